"""Adds a dialect column to a pandas DataFrame."""

import pandas as pd

import dialect_onnx

frame = pd.DataFrame({"text": ["شو بدك تعمل هلق؟ انا كتير تعبان", None, "See you on Monday then"]})
predictions = dialect_onnx.load().classify_many(frame["text"])
frame["dialect"], frame["reason"] = predictions.labels, predictions.reasons
print(frame[["dialect", "reason"]])
