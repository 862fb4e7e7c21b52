"""The only module that imports onnxruntime."""

import os

from ..arrays import Array
from ..errors import DialectError
from ..folder.files import ModelFolder
from .external_weights import has_external_weights

# onnxruntime's telemetry writes a device id, opens a socket and hangs forked children. Only this
# variable stops it, and only when it is set before the import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime


class _CpuSession(onnxruntime.InferenceSession):  # type: ignore[misc]
    """After a failure, onnxruntime prints a banner to standard output and tries again. Only recent
    versions take an argument against that; all of them consult this attribute."""

    _enable_fallback = property(lambda session: False, lambda session, value: None)


class Session:
    """One graph. It has a single thread, which keeps it safe across `fork`."""

    def __init__(self, graph: bytes, name: str) -> None:
        self._graph, self._name = graph, name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it keeps a plan for every input shape ever seen
        options.add_session_config_entry("session.load_model_format", "ONNX")
        try:
            if has_external_weights(graph):
                raise ValueError("it names other files for its weights")
            self._session = _CpuSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no narrower base class
            raise DialectError(f"{self._name} cannot be loaded: {error}") from None
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __reduce__(self) -> tuple[type["Session"], tuple[bytes, str]]:
        return Session, (self._graph, self._name)

    @classmethod
    def of_voter(cls, folder: ModelFolder, voter: str) -> "Session":
        return cls(folder.files[f"{voter}.onnx"], f"{folder.name}/{voter}.onnx")

    def run(self, inputs: dict[str, Array]) -> Array:
        """Return the graph's last output, which is a voter's scores."""
        return self._run(self._outputs[-1:], inputs)[0]

    def run_all(self, inputs: dict[str, Array]) -> list[Array]:
        return self._run(self._outputs, inputs)

    def _run(self, names: list[str], inputs: dict[str, Array]) -> list[Array]:
        try:
            outputs: list[Array] = self._session.run(names, inputs)
        except Exception as error:
            raise DialectError(f"{self._name} cannot be run: {error}") from None
        return outputs
