"""Quantize an ONNX graph's matrix products to int8, with a scale for each token.

ONNX Runtime's own quantizer takes one scale for a whole batch, so that a row's answer depends on the other rows.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, helper, numpy_helper

# A CPU without VNNI adds two products in 16 bits. Weights of the full range overflow that, with no error.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT, _INPUT_ZERO = 127, 128
_LEAST_SCALE = 1e-20
_RUNTIME_DOMAIN = "com.microsoft"


def quantize(model: ModelProto) -> None:
    """Quantize the graph in place. Products that depend on no input stay, since ONNX Runtime computes them once."""
    graph = model.graph
    weights, varying = dict(_matrices(graph)), {given.name for given in graph.input}
    builder = _GraphBuilder(graph)
    for node in graph.node:
        if not varying.isdisjoint(node.input):
            varying.update(node.output)
        if node.op_type == "MatMul" and node.input[0] in varying and node.input[1] in weights:
            builder.multiply(node.input[0], weights[node.input[1]], node.output[0])
        elif node.op_type == "Gelu":
            # The exact one takes a fifth of the time, and differs by much less than the rounding that follows.
            builder.add("Gelu", *node.input, output=node.output[0], approximate="tanh")
        else:
            builder.nodes.append(node)
    graph.CopyFrom(builder.without_unused())
    model.opset_import.append(helper.make_opsetid(_RUNTIME_DOMAIN, 1))


def _matrices(graph: GraphProto) -> Iterator[tuple[str, np.ndarray]]:
    """Yield each weight matrix by its name. One that is used twice is reached through a Transpose node."""
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer if len(tensor.dims) == 2}
    yield from stored.items()
    for node in graph.node:
        if node.op_type == "Transpose" and node.input[0] in stored:
            yield node.output[0], stored[node.input[0]].T


class _GraphBuilder:
    def __init__(self, graph: GraphProto) -> None:
        self.graph, self.nodes, self.constants = graph, list[NodeProto](), list(graph.initializer)
        self._names = (f"int8_{number}" for number in count())
        self._rounded: dict[str, tuple[str, str]] = {}
        self._step, self._zero = self.constant(np.float32(1 / _LARGEST_INPUT)), self.constant(np.uint8(_INPUT_ZERO))

    def multiply(self, tokens: str, weight: np.ndarray, output: str) -> None:
        """Add the int8 product of `tokens` [..., inputs] and `weight` [inputs, outputs], with a scale per output."""
        if tokens not in self._rounded:
            self._rounded[tokens] = self._round(tokens)
        rounded, largest = self._rounded[tokens]
        steps = np.abs(weight).max(0).clip(_LEAST_SCALE) / _LARGEST_WEIGHT
        whole = self.constant(np.rint(weight / steps).astype(np.int8))
        factors = rounded, whole, self._step, self.constant(steps), self._zero
        self.add("Mul", self.add("MatMulIntegerToFloat", *factors, domain=_RUNTIME_DOMAIN), largest, output=output)

    def add(self, operation: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operation, inputs, [output or next(self._names)], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return self.constants[-1].name

    def without_unused(self) -> GraphProto:
        graph, nodes, used = self.graph, [], {output.name for output in self.graph.output}
        for node in reversed(self.nodes):
            if not used.isdisjoint(node.output):
                nodes.append(node)
                used.update(node.input)
        constants = [tensor for tensor in self.constants if tensor.name in used]
        shapes = [shape for shape in graph.value_info if shape.name in used]
        return helper.make_graph(nodes[::-1], graph.name, graph.input, graph.output, constants, value_info=shapes)

    def _round(self, tokens: str) -> tuple[str, str]:
        """Quantize each token against its largest entry, and return the result and that entry."""
        largest = self.add("ReduceMax", self.add("Abs", tokens), self.constant([-1]))
        largest = self.add("Max", largest, self.constant(np.float32(_LEAST_SCALE)))
        shares = self.add("Mul", tokens, self.add("Reciprocal", largest))
        return self.add("QuantizeLinear", shares, self._step, self._zero), largest
