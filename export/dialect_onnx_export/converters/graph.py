"""A little notation over skl2onnx, and the call that turns an estimator into bytes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from onnx import helper, numpy_helper
from skl2onnx import convert_sklearn, update_registered_converter

from dialect_onnx.arrays import Array

# IR version 8, which every supported onnxruntime loads.
_OPSETS = {"": 17, "ai.onnx.ml": 3}


class Graph:
    """Adds nodes to an skl2onnx container. Arrays among a node's inputs become constants."""

    def __init__(self, scope: Any, container: Any) -> None:
        self._scope, self._container = scope, container

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.outputs(1, operator, *inputs, **attributes)[0]

    def outputs(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [self._scope.get_unique_variable_name(operator.lower()) for _ in range(count)]
        self.write(names, operator, *inputs, **attributes)
        return names

    def write(self, names: list[str], operator: str, *inputs: Any, **attributes: Any) -> None:
        given = [i if isinstance(i, str) else self._constant(np.asarray(i)) for i in inputs]
        name = self._scope.get_unique_operator_name(operator)
        self._container.add_node(operator, given, names, name=name, **attributes)

    def cast(self, value: str, dtype: type[np.generic]) -> str:
        return self("Cast", value, to=helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))

    def sums_between(self, rows: str, bounds: str, axis: int) -> str:
        """Sum `rows` between consecutive bounds. One spare row must follow the last bound."""
        totals = self("Gather", self("CumSum", rows, axis, exclusive=1), bounds, axis=axis)
        return self("Sub", self.slice(totals, 1, None, axis), self.slice(totals, 0, -1, axis))

    def slice(self, value: str, start: int, stop: int | None, axis: int) -> str:
        return self("Slice", value, [start], [2**62 if stop is None else stop], [axis])

    def _constant(self, array: Array) -> str:
        name: str = self._scope.get_unique_variable_name("constant")
        self._container.initializers.append(numpy_helper.from_array(array, name))
        return name


def register(wrapper: type, build: Callable[..., str], output: Callable[[Any], Any]) -> None:
    """Register `build(graph, estimator, *inputs)` as the converter of one of our wrapper classes.

    Registration is process-wide, so scikit-learn's own classes keep their stock converters.
    """

    def parse(scope: Any, model: Any, inputs: Any, custom_parsers: Any = None) -> Any:
        operator = scope.declare_local_operator(wrapper.__name__, model)
        operator.inputs = inputs
        operator.outputs.append(scope.declare_local_variable("scores", output(model)))
        return operator.outputs

    def convert(scope: Any, operator: Any, container: Any) -> None:
        graph = Graph(scope, container)
        scores = build(graph, operator.raw_operator, *operator.input_full_names)
        graph.write(operator.output_full_names, "Identity", scores)

    update_registered_converter(wrapper, wrapper.__name__, lambda _: None, convert, parser=parse)


def serialise(name: str, estimator: Any, inputs: Sequence[Any], options: Any = None) -> bytes:
    """Convert with skl2onnx. The same estimator always gives the same bytes."""
    model = convert_sklearn(estimator, name, list(inputs), target_opset=_OPSETS, options=options)
    opsets = sorted({(opset.domain, opset.version) for opset in model.opset_import})
    del model.opset_import[:]
    model.opset_import.extend(helper.make_opsetid(*opset) for opset in opsets)
    return bytes(model.SerializeToString())
