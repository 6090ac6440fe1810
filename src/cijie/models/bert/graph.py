"""The encoder and the decoder as an ONNX graph, from summed embeddings to BMES logits.

The graph is built from the weights at each load and never read from a model folder, so a folder
holds its weights once and cannot bring a computation of its own.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from cijie.models.bert.session import Session
from cijie.models.bert.weights import EMBEDDING_NORM, BertWeights, layer_name

_CONTRIB = "com.microsoft"
# With larger weights, sums saturate on processors without VNNI and not on those with it.
_MAX_WEIGHT = 63
_TINY = np.array(1e-12, np.float32)


class _Builder:
    def __init__(self, weights: BertWeights) -> None:
        self._weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def apply(self, operation: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operation}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operation, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def linears(self, hidden: str, *names: str) -> list[str]:
        """Several linear layers on one input."""
        matrices = [self._weights.matrices[f"{name}.weight"].rows() for name in names]
        if self._weights.settings.weight_bits == 32:
            products = [self.apply("MatMul", hidden, matrix.T) for matrix in matrices]
        else:
            products = self._integer_products(hidden, matrices)
        biases = [self._weights.floats[f"{name}.bias"] for name in names]
        return [self.apply("Add", *pair) for pair in zip(products, biases, strict=True)]

    def _integer_products(self, hidden: str, matrices: list[NDArray[np.float32]]) -> list[str]:
        # Each token is scaled by itself. ONNX Runtime's own dynamic quantisation takes one scale
        # from the whole batch, which would let a line's neighbours change its cuts.
        one, zero_point = np.array(1, np.float32), np.array(128, np.uint8)
        peaks = self.apply("ReduceMax", self.apply("Abs", hidden), np.array([-1]))
        steps = self.apply("Div", self.apply("Max", peaks, _TINY), np.array(127, np.float32))
        codes = self.apply("QuantizeLinear", self.apply("Div", hidden, steps), one, zero_point)
        products = []
        for matrix in matrices:
            scales = np.maximum(np.abs(matrix).max(axis=1), _TINY) / np.float32(_MAX_WEIGHT)
            weights = np.rint(matrix / scales[:, None]).astype(np.int8).T
            product = self.apply(
                "MatMulIntegerToFloat", codes, weights, one, scales, zero_point, domain=_CONTRIB
            )
            products.append(self.apply("Mul", product, steps))
        return products

    def norm(self, hidden: str, name: str) -> str:
        gain, bias = self._weights.floats[f"{name}.weight"], self._weights.floats[f"{name}.bias"]
        epsilon = float(self._weights.settings.norm_epsilon)
        return self.apply("LayerNormalization", hidden, gain, bias, epsilon=epsilon)

    def layer(self, hidden: str, name: str) -> str:
        names = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
        parts = self.linears(hidden, *names)
        n_heads = self._weights.settings.n_heads
        attended = self.apply("MultiHeadAttention", *parts, domain=_CONTRIB, num_heads=n_heads)
        hidden = self._close(hidden, attended, f"{name}.attention.output")
        inner = self.apply("Gelu", *self.linears(hidden, f"{name}.intermediate.dense"))
        return self._close(hidden, inner, f"{name}.output")

    def _close(self, residual: str, hidden: str, name: str) -> str:
        total = self.apply("Add", residual, *self.linears(hidden, f"{name}.dense"))
        return self.norm(total, f"{name}.LayerNorm")


def make_session(weights: BertWeights) -> Session:
    builder = _Builder(weights)
    hidden = builder.norm("embeddings", EMBEDDING_NORM)
    for index in range(weights.settings.n_layers):
        hidden = builder.layer(hidden, layer_name(index))
    product = builder.apply("MatMul", hidden, weights.floats["decoder.weight"].T)
    logits = builder.apply("Add", product, weights.floats["decoder.bias"])

    shape: list[str | int] = ["batch", "tokens", weights.settings.width]
    graph = helper.make_graph(
        builder.nodes,
        "cijie",
        [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(logits, TensorProto.FLOAT, None)],
        builder.constants,
    )
    versions = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
    model = helper.make_model(graph, opset_imports=versions, ir_version=9)
    return Session(model.SerializeToString())
