"""skl2onnx converters, one module for each kind of features. All use standard operators."""
