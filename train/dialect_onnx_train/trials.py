"""Fitting a recipe and scoring it on rows that it has not seen, for `train` and `compare`."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from dialect_onnx.classifier import Classifier
from dialect_onnx.errors import DialectError
from dialect_onnx.reading.labelled import Labelled
from dialect_onnx.reports.evaluation import Report, evaluate

from .fitted import Fitted
from .fitting import check_labels, fit, make_cleaner
from .recipe import Recipe, load_variants
from .rows import hold_out


def checked_variants(recipes: Iterable[str]) -> list[Recipe]:
    """Whatever can be refused in some recipes is refused before the data is read."""
    variants = [variant for recipe in recipes for variant in load_variants(recipe)]
    for variant in variants:
        make_cleaner(variant)
    return variants


@dataclass(frozen=True)
class Trials:
    """`as_classifier` converts a model, so that it is scored as users will run it."""

    rows: Labelled
    seed: int
    as_classifier: Callable[[Fitted], Classifier]
    progress: Callable[[str], None]

    def __post_init__(self) -> None:
        check_labels(self.rows.texts, self.rows.labels)

    def train(self, recipe: Recipe, dev: Labelled | None) -> tuple[Fitted, Report]:
        """Without `dev`, a model of four fifths is scored on the rest; then all rows are fitted."""
        if dev is not None:
            fitted = self._fit(self.rows, recipe)
            return fitted, self._score(fitted, dev) | {"data": "the dev data"}
        part, rest = hold_out(self.rows, self.seed)
        report = self._score(self._fit(part, recipe), rest)
        data = "a held-out fifth, before all rows were fitted"
        return self._fit(self.rows, recipe), report | {"data": data}

    def compare(self, recipes: Sequence[Recipe], dev: Labelled) -> list[dict[str, Any]]:
        """Best first. A recipe that cannot be fitted has an `error`, and the others still run."""
        cache: dict[str, Any] = {}
        ranking: list[dict[str, Any]] = []
        for number, recipe in enumerate(recipes, 1):
            self.progress(f"recipe {number} of {len(recipes)}")
            began = time.monotonic()
            try:
                fitted = fit(self.rows.texts, self.rows.labels, recipe, seed=self.seed, cache=cache)
                report = self._score(fitted, dev)
                outcome = {key: report[key] for key in ("macro_f1", "accuracy", "voters")}
            except DialectError as error:
                outcome = {"error": str(error)}
            ranking.append({"recipe": recipe.name, **outcome, "seconds": time.monotonic() - began})
        return sorted(ranking, key=lambda entry: -entry.get("macro_f1", -1))

    def _fit(self, rows: Labelled, recipe: Recipe) -> Fitted:
        return fit(rows.texts, rows.labels, recipe, seed=self.seed, report=self.progress)

    def _score(self, fitted: Fitted, rows: Labelled) -> Report:
        return evaluate(self.as_classifier(fitted), rows.texts, rows.labels)
