"""Writing an ONNX graph as Python expressions, with branches and loops."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from dialect_onnx.arrays import Array

_TO_THE_END = 2**62


def _operator(name: str, swapped: bool = False) -> Callable[["Value", Any], "Value"]:
    return lambda one, other: one.graph(name, *((other, one) if swapped else (one, other)))


@dataclass(frozen=True, eq=False)
class Value:
    """A tensor that the graph computes. Numbers are int64 and masks bool, unless they are cast."""

    graph: "Builder"
    name: str

    __add__, __sub__, __mul__ = _operator("Add"), _operator("Sub"), _operator("Mul")
    __rsub__, __rtruediv__ = _operator("Sub", swapped=True), _operator("Div", swapped=True)
    __truediv__ = __floordiv__ = _operator("Div")  # of integers, it rounds towards 0
    __mod__, __and__, __or__ = _operator("Mod"), _operator("And"), _operator("Or")
    __lt__, __le__ = _operator("Less"), _operator("LessOrEqual")
    __gt__, __ge__ = _operator("Greater"), _operator("GreaterOrEqual")
    equals, at_most, at_least = _operator("Equal"), _operator("Min"), _operator("Max")

    def __invert__(self) -> "Value":
        return self.graph("Not", self)

    def __getitem__(self, index: "Value | int | slice") -> "Value":
        if not isinstance(index, slice):
            return self.graph("Gather", self, index)
        bounds = index.start or 0, _TO_THE_END if index.stop is None else index.stop
        return self.graph("Slice", self, *map(self.graph.vector, bounds))

    def of(self, table: Any) -> "Value":
        """The entries of a table at these indices."""
        return self.graph("Gather", table, self)

    def where(self, yes: Any, no: Any) -> "Value":
        return self.graph("Where", self, yes, no)

    def only(self, mask: "Value") -> "Value":
        return self.graph("Compress", self, mask, axis=0)

    def cast(self, dtype: type = np.int64) -> "Value":
        return self.graph("Cast", self, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def size(self) -> "Value":
        return self.graph("Size", self)

    def indices(self) -> "Value":
        return self.graph("Range", 0, self.size(), 1)

    def column(self) -> "Value":
        return self.graph("Unsqueeze", self, [1])

    def reversed(self) -> "Value":
        return self.graph("Slice", self, [-1], [-_TO_THE_END], [0], [-1])

    def running_sum(self, axis: int = 0, exclusive: bool = False) -> "Value":
        return self.graph("CumSum", self, axis, exclusive=int(exclusive))

    def sum(self, axis: int = 0) -> "Value":
        return self.graph("ReduceSum", self, [axis], keepdims=0)

    def any(self) -> "Value":
        return self.cast().sum().cast(bool)

    def zeros(self) -> "Value":
        zero = numpy_helper.from_array(np.zeros(1, np.int64))
        return self.graph("ConstantOfShape", self.graph("Shape", self), value=zero)

    def put(self, places: Any, values: Any, reduction: str = "none") -> "Value":
        """A copy with some entries replaced, or added to."""
        return self.graph("ScatterElements", self, places, values, reduction=reduction)


@dataclass
class _Scope:
    nodes: list[NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)
    known: dict[Hashable, list[Value]] = field(default_factory=dict)


class Builder:
    """Whatever is asked for twice is made once. So a helper need not keep what it computed, which
    would be wrong where it was computed inside a branch."""

    def __init__(self) -> None:
        self._scopes, self._numbers = [_Scope()], count()

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        return self.outputs(1, operator, *inputs, **attributes)[0]

    def outputs(self, number: int, operator: str, *inputs: Any, **attributes: Any) -> list[Value]:
        names = [its.name for its in map(self.constant, inputs)]
        key = (operator, *names, repr(attributes))
        for scope in self._scopes:
            if key in scope.known:
                return scope.known[key]
        made = self._scopes[-1].known[key] = self._node(number, operator, names, attributes)
        return made

    def constant(self, content: Any) -> Value:
        if isinstance(content, Value):
            return content
        array: Array = np.asarray(content)
        scope, key = self._scopes[-1], (array.dtype.str, array.shape, array.tobytes())
        if key not in scope.known:
            scope.known[key] = [self._value()]
            scope.constants.append(numpy_helper.from_array(array, scope.known[key][0].name))
        return scope.known[key][0]

    def vector(self, number: Value | int) -> Value:
        is_computed = isinstance(number, Value)
        return self("Reshape", number, [1]) if is_computed else self.constant([number])

    def join(self, *parts: Any) -> Value:
        return self("Concat", *parts, axis=0)

    def when(self, condition: Value, change: Callable[[], Value], otherwise: Value) -> Value:
        """`change` costs nothing where the condition does not hold."""
        branches = {
            "then_branch": self._subgraph([], lambda: [change()]),
            "else_branch": self._subgraph([], lambda: [otherwise]),
        }
        return self._node(1, "If", [condition.name], branches)[0]

    def loop(self, first: Value, step: Callable[[Value], Sequence[Value]]) -> list[Value]:
        """`step` gives whether to go on, the next state, and whatever is to be collected.

        It runs at least once. Returns the last state, then each collection stacked.
        """
        kinds = TensorProto.INT64, TensorProto.BOOL, TensorProto.INT64
        _, _, state = given = [self._value() for _ in kinds]
        inputs = [
            helper.make_tensor_value_info(its.name, kind, None if its is state else [])
            for its, kind in zip(given, kinds, strict=True)
        ]
        body = self._subgraph(inputs, lambda: step(state))
        names = ["", self.constant(True).name, first.name]
        return self._node(len(body.output) - 1, "Loop", names, {"body": body})

    def finish(
        self, name: str, inputs: Sequence[ValueInfoProto], outputs: Sequence[tuple[Value, Any]]
    ) -> GraphProto:
        """Each output is a value, with the description of it that hosts see."""
        scope = self._scopes.pop()
        scope.nodes += [helper.make_node("Identity", [v.name], [its.name]) for v, its in outputs]
        described = [its for _, its in outputs]
        return helper.make_graph(scope.nodes, name, inputs, described, scope.constants)

    def _subgraph(
        self, inputs: Sequence[ValueInfoProto], build: Callable[[], Sequence[Value]]
    ) -> GraphProto:
        self._scopes.append(_Scope())
        outputs = [
            (its, helper.make_empty_tensor_value_info(self._value().name)) for its in build()
        ]
        return self.finish(self._value().name, inputs, outputs)

    def _node(
        self, number: int, operator: str, inputs: list[str], attributes: dict[str, Any]
    ) -> list[Value]:
        made = [self._value() for _ in range(number)]
        names = [its.name for its in made]
        self._scopes[-1].nodes.append(helper.make_node(operator, inputs, names, **attributes))
        return made

    def _value(self) -> Value:
        return Value(self, f"v{next(self._numbers)}")
