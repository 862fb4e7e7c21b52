"""The fitted `ngram` voter."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils._param_validation import Interval

from dialect_onnx.arrays import Array
from dialect_onnx.calibration import Calibration


class AdditiveClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A blend of linear SVMs and naive Bayes, pruned and rounded to whole numbers.

    `idf` and `contrast` are the C of the SVM with that scaling of features, or 0 to leave it out.
    Naive Bayes adds `smoothing` to its counts, and scales weights by idf to the power `rarity`.
    Without `bias`, no label is favoured before a text is read. `fitting.fit_ngram` fits it.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "idf": [Interval(Real, 0, None, closed="left")],
        "contrast": [Interval(Real, 0, None, closed="left")],
        "smoothing": [Interval(Real, 0, None, closed="neither")],
        "rarity": [Interval(Real, 0, 2, closed="both")],
        "bias": ["boolean"],
    }

    classes_: Array
    coef_: Array
    """[heads * labels, features], or [heads, features] for two labels."""
    calibration_: Calibration

    def __init__(
        self,
        idf: float = 0.2,
        contrast: float = 4.0,
        smoothing: float = 1.0,
        rarity: float = 0.5,
        bias: bool = True,
    ) -> None:
        self.idf, self.contrast, self.bias = idf, contrast, bias
        self.smoothing, self.rarity = smoothing, rarity

    def decision_function(self, features: Any) -> Array:
        """Each head's sums. `features` ends with a column of sizes, as the vectorizer gives it."""
        sums: Array = features[:, :-1].astype(np.int64) @ self.coef_.T
        return sums

    def predict_proba(self, features: Any) -> Array:
        sizes = features[:, -1].toarray().ravel().astype(np.int64)
        return self.calibration_.probabilities(self.decision_function(features), sizes)

    def predict(self, features: Any) -> Array:
        labels: Array = self.classes_[self.predict_proba(features).argmax(axis=1)]
        return labels
