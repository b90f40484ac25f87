"""Turns BERT layers' weights into an 8-bit ONNX graph, which needs no PyTorch to build or run."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from agl.text.encoder.files import HEADS, WIDTH

Weights = Callable[[str], NDArray[np.float32]]

# Seven bits, because AVX2's 8-bit multiply overflows with more, and machines would then disagree.
_LARGEST_WEIGHT = 63


def build_graph(weights: Weights, layers: Iterable[int]) -> bytes:
    """A model from one line's token states to its states after `layers`, both [tokens, width]."""
    graph, states = _Graph(weights), "states"
    for layer in layers:
        states = graph.layer(states, f"encoder.layer.{layer}")
    given, returned = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["tokens", WIDTH])
        for name in ("states", states)
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "layers", [given], [returned], graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())


def quantise(
    matrix: NDArray[np.float32], largest: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Each row as whole numbers up to `largest`, and the scale that restores it."""
    scales = (np.abs(matrix).max(axis=1).clip(min=1e-9) / largest).astype(np.float32)
    return np.round(matrix / scales[:, None]).astype(np.int8), scales


class _Graph:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def layer(self, states: str, name: str) -> str:
        attended = self.linear(self.attention(states, name), f"{name}.attention.output.dense")
        states = self.add_and_norm(attended, states, f"{name}.attention.output.LayerNorm")
        widened = self.node("Gelu", self.linear(states, f"{name}.intermediate.dense"))
        narrowed = self.linear(widened, f"{name}.output.dense")
        return self.add_and_norm(narrowed, states, f"{name}.output.LayerNorm")

    def attention(self, states: str, name: str) -> str:
        def by_head(part: str, order: list[int]) -> str:
            projected = self.linear(states, f"{name}.attention.self.{part}")
            split = self.node("Reshape", projected, np.array([-1, HEADS, WIDTH // HEADS]))
            return self.node("Transpose", split, perm=order)

        scores = self.node("MatMul", by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]))
        scaled = self.node("Mul", scores, np.array((WIDTH // HEADS) ** -0.5, np.float32))
        mixed = self.node("MatMul", self.node("Softmax", scaled), by_head("value", [1, 0, 2]))
        joined = self.node("Transpose", mixed, perm=[1, 0, 2])
        return self.node("Reshape", joined, np.array([-1, WIDTH]))

    def linear(self, states: str, name: str) -> str:
        rows, scales = quantise(self.weights(f"{name}.weight"), _LARGEST_WEIGHT)
        inputs = (states, rows.T, scales, "", self.weights(f"{name}.bias"))
        return self.node("DynamicQuantizeMatMul", *inputs, domain="com.microsoft")

    def add_and_norm(self, states: str, residual: str, name: str) -> str:
        gain, bias = self.weights(f"{name}.weight"), self.weights(f"{name}.bias")
        total = self.node("Add", states, residual)
        return self.node("LayerNormalization", total, gain, bias, epsilon=1e-12)

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [it if isinstance(it, str) else self.constant(it) for it in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name
