"""Exports fitted models to ONNX, behind a parity gate."""

from dialect_onnx.errors import needs_extra

with needs_extra("train", "exporting"):
    from .card import Provenance
    from .conversion import as_classifier
    from .exporting import check_destination, export
    from .portable.exporting import single_graph

__all__ = ["Provenance", "as_classifier", "check_destination", "export", "single_graph"]
