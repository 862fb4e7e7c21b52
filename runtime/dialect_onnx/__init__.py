"""Tells which dialect a text is written in."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import DialectError

if TYPE_CHECKING:
    from .classifier import Classifier, classify, load
    from .parts.explanation import Explanation, Span
    from .parts.segmentation import Segment
    from .prediction import Prediction, Predictions

__version__ = "0.2.0"
__all__ = [
    "Classifier",
    "DialectError",
    "Explanation",
    "Prediction",
    "Predictions",
    "Segment",
    "Span",
    "classify",
    "load",
]

# Imported on first use, so that `dialect-onnx --help` does not wait for numpy and onnxruntime.
_MODULES = {
    "Classifier": ".classifier",
    "classify": ".classifier",
    "load": ".classifier",
    "Explanation": ".parts.explanation",
    "Span": ".parts.explanation",
    "Segment": ".parts.segmentation",
    "Prediction": ".prediction",
    "Predictions": ".prediction",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_MODULES[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
