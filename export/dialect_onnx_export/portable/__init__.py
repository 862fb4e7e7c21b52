"""An `ngram` model as one graph, from UTF-8 bytes to a label.

Each module restates a step of the runtime in ONNX operators, with the runtime's own tables,
constants and regular expressions. A gate compares the two before anything is written.
"""
