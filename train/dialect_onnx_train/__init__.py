"""Fits dialect models with scikit-learn."""

from dialect_onnx.errors import needs_extra

with needs_extra("train", "training or exporting"):
    from .estimator import DialectClassifier
    from .fitted import Fitted
    from .fitting import fit
    from .recipe import Recipe, load_recipe

__all__ = ["DialectClassifier", "Fitted", "Recipe", "fit", "load_recipe"]
