"""The fitted `ngram` voter."""

from numbers import Real
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils._param_validation import Interval, StrOptions

from dialect_onnx.arrays import Array
from dialect_onnx.calibration import Calibration


class AdditiveClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A blend of linear SVMs and naive Bayes, pruned and rounded to whole numbers.

    `scaling` and `C` are the SVMs' settings; None leaves them to validation. Without `bias`, no
    label is favoured before a text is read. `search.fit_ngram` fits it, from texts.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "scaling": [StrOptions({"idf", "contrast"}), None],
        "C": [Interval(Real, 0, None, closed="neither"), None],
        "bias": ["boolean"],
    }

    classes_: Array
    coef_: Array
    """[heads * labels, features], or [heads, features] for two labels."""
    calibration_: Calibration

    def __init__(
        self,
        scaling: str | None = None,
        C: float | None = None,  # noqa: N803
        bias: bool = True,
    ) -> None:
        self.scaling, self.C, self.bias = scaling, C, bias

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
