"""The BERT model: its stored tensors, and its runtime on ONNX Runtime."""
