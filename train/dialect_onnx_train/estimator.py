"""Training as a scikit-learn estimator over raw strings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from dialect_onnx.arrays import Array
from dialect_onnx.errors import DialectError
from dialect_onnx.folder.catalog import ModelName
from dialect_onnx.reading.labelled import label_key

from .examples import name_of
from .fitting import DEFAULT_RECIPE, fit
from .recipe import RecipeLike, load_recipe


@dataclass(eq=False, repr=False)
class DialectClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """For `cross_val_score`, `GridSearchCV` and pipelines. `export` takes it once it is fitted.

    It answers one of `classes_` for every text: the language guard acts only in the exported model.
    The parameters are those of `fit`.
    """

    recipe: RecipeLike = DEFAULT_RECIPE
    settings: dict[str, Any] | None = None
    """Changes to the recipe, by dotted key: `{"voters.additive.smoothing": 5}`."""
    start: ModelName | None = None
    max_size: float | None = None
    random_state: int = 0

    def fit(
        self,
        X: Iterable[str | None],  # noqa: N803
        y: Any,
        sample_weight: Iterable[float] | None = None,
        groups: Iterable[object] | None = None,
    ) -> "DialectClassifier":
        given = column_or_1d(y, warn=True).tolist()
        self.fitted_ = fit(
            X,
            given,
            load_recipe(self.recipe).changed(self.settings) if self.settings else self.recipe,
            start=self.start,
            seed=self.random_state,
            max_size=self.max_size,
            groups=groups,
            weights=sample_weight,
        )
        # A model's labels are strings. The caller gets back its own, in scikit-learn's order.
        own = {label_key(name_of(label)): label for label, _ in Counter(given).most_common()[::-1]}
        if len(own) < len(self.fitted_.labels) and not isinstance(given[0], str):
            raise DialectError("the labels of `start` are strings, so y's must be strings too")
        classes = np.array([own.get(label_key(name), name) for name in self.fitted_.labels])
        self._order = np.argsort(classes, kind="stable")
        self.classes_ = classes[self._order]
        return self

    def predict(self, X: Iterable[str | None]) -> Array:  # noqa: N803
        check_is_fitted(self)
        labels: Array = self.classes_[
            np.argsort(self._order)[self.fitted_.scores(X).argmax(axis=1)]
        ]
        return labels

    def predict_proba(self, X: Iterable[str | None]) -> Array:  # noqa: N803
        """Probabilities, or with a voting recipe each label's share of the votes."""
        check_is_fitted(self)
        return self.fitted_.scores(X)[:, self._order]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
