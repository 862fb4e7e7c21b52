"""Fitting a model and scoring it on rows that it has not seen, for `train` and `compare`."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from dialect_onnx.classifier import Classifier
from dialect_onnx.errors import DialectError
from dialect_onnx.prediction import Predictions
from dialect_onnx.reading.labelled import Labelled
from dialect_onnx.reports.evaluation import Report, evaluate, report_on
from dialect_onnx.reports.marking import mark

from .adapting.system import Adapter
from .examples import Examples
from .fitted import Fitted
from .fitting import Afresh
from .rows import hold_out

SMALL = 1500
"""Below so many rows, a fifth is too few to score on, and each fold takes its turn.

So it does with groups, which are few and of uneven sizes however many the rows are.
"""


class Trained(NamedTuple):
    fitted: Fitted
    report: Report
    base: Report | None
    """How the model that was adapted does on the same rows."""


@dataclass(frozen=True)
class Trials:
    """`as_classifier` converts a model, so that it is scored as users will run it."""

    rows: Labelled
    as_classifier: Callable[[Fitted], Classifier]

    def train(self, learner: Afresh | Adapter, dev: Labelled | None) -> Trained:
        """All rows are fitted. Without `dev`, other models of four fifths of them are scored."""
        examples = _examples(self.rows)
        examples.count_labels(learner.labels)
        splits = [] if dev else hold_out(self.rows, learner.seed)
        fitted = learner.fit(examples)
        models: Iterable[Fitted]
        if dev:
            data, held, models = "the dev data", [dev], [fitted]
        elif len(self.rows.texts) < SMALL or any(self.rows.groups):
            data, held = "cross-validation", [rest for _, rest in splits]
            models = (learner.fit(_examples(part), like=fitted) for part, _ in splits)
        else:
            part, rest = splits[0]
            data, held, models = "a held-out fifth", [rest], [learner.fit(_examples(part))]
        trials = zip(map(self.as_classifier, models), held, strict=True)
        parts = [model.classify_many(rest.texts) for model, rest in trials]
        texts = [text for rest in held for text in rest.texts]
        labels = [label for rest in held for label in rest.labels]
        groups = [group for rest in held for group in rest.groups]

        def scored(predictions: Predictions) -> Report:
            marked = mark(predictions, texts, labels, also=fitted.labels)
            return report_on(marked, groups) | {"data": data}

        base = learner.base.classify_many(texts) if isinstance(learner, Adapter) else None
        return Trained(fitted, scored(Predictions.joined(parts)), scored(base) if base else None)

    def compare(self, learners: Sequence[Afresh], dev: Labelled) -> list[dict[str, Any]]:
        """Best first. A recipe that cannot be fitted has an `error`, and the others still run."""
        (examples := _examples(self.rows)).count_labels()
        cache: dict[str, Any] = {}
        ranking: list[dict[str, Any]] = []
        for learner in learners:
            began = time.monotonic()
            try:
                model = self.as_classifier(replace(learner, cache=cache).fit(examples))
                report = evaluate(model, dev.texts, dev.labels)
                outcome = {key: report[key] for key in ("macro_f1", "accuracy", "voters")}
            except DialectError as error:
                outcome = {"error": str(error)}
            seconds = time.monotonic() - began
            ranking.append({"recipe": learner.recipe.name, **outcome, "seconds": seconds})
        return sorted(ranking, key=lambda entry: -entry.get("macro_f1", -1))


def _examples(rows: Labelled) -> Examples:
    return Examples.of(rows.texts, rows.labels, rows.groups or None)
