"""Exports fitted models to ONNX, behind a parity gate."""

from dialect_onnx.errors import needs_extra

with needs_extra("train", "exporting"):
    from .card import Provenance
    from .exporting import export

__all__ = ["Provenance", "export"]
