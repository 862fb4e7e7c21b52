"""The only module that imports onnxruntime."""

import os

from .arrays import Array
from .errors import DialectError
from .folder import ModelFolder

# onnxruntime's telemetry writes a device id, opens a socket and hangs forked children. Only this
# variable stops it, and only when it is set before the import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime


class Session:
    """One voter's graph. It has a single thread, which keeps it safe across `fork`."""

    def __init__(self, folder: ModelFolder, voter: str) -> None:
        self._name = f"{folder.name}/{voter}.onnx"
        graph = folder.files[f"{voter}.onnx"]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it keeps a plan for every input shape ever seen
        # A graph may name other files for its weights; there are none under the null device.
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", os.devnull
        )
        try:
            self._session = onnxruntime.InferenceSession(
                graph, options, providers=["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # onnxruntime's errors have no narrower base class
            raise DialectError(f"{self._name} cannot be loaded: {error}") from None
        self._outputs = [self._session.get_outputs()[-1].name]

    def run(self, inputs: dict[str, Array]) -> Array:
        """Return the graph's last output, which is its scores."""
        try:
            scores: Array = self._session.run(self._outputs, inputs)[0]
        except Exception as error:
            raise DialectError(f"{self._name} cannot be run: {error}") from None
        return scores
