"""An adapted model as a kind of model, and the learner that makes one."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sklearn.preprocessing import FunctionTransformer
from threadpoolctl import threadpool_limits

from dialect_onnx.classifier import Classifier
from dialect_onnx.errors import DialectError
from dialect_onnx.folder import catalog
from dialect_onnx.folder.files import ModelFolder
from dialect_onnx.reading.labelled import respell
from dialect_onnx.scoring.additive import AdditiveScorer
from dialect_onnx.scoring.opening import ngram_folder

from ..examples import Examples
from ..fitted import Fitted
from ..privacy import without_emails
from ..recipe import Recipe
from ..system import FittedSystem, Progress
from .classifier import AdaptedClassifier
from .guard import widened
from .original import Original


class AdaptedSystem(FittedSystem):
    """It keeps the base's lexicon and pipeline, and so its size and speed."""

    def __init__(self, folder: ModelFolder, examples: Examples, seed: int) -> None:
        self.folder, self.seed = folder, seed
        self.recipe = Recipe(
            f"adapted from {Path(folder.name).resolve().name}",
            features={"kind": "ngram"},
            voters={"additive": {}},
            cleaning=list(folder.pipeline.cleaning),
            guard=folder.pipeline.guard is not None,
        )
        base = Original(scorer := AdditiveScorer(folder))
        cleaned: Sequence[str] = scorer.clean(list(map(without_emails, examples.texts)))
        self.guard = scorer.screen.guard = widened(base, cleaned, examples.labels)
        self.voter = AdaptedClassifier(base, seed).fit(cleaned, examples.labels, examples.weights)
        self.vectorizer, self.voters = FunctionTransformer(), {"additive": self.voter}


class Adapter:
    def __init__(self, start: catalog.ModelName, seed: int, report: Progress) -> None:
        self._folder, self.seed, self._report = ngram_folder(start, "adapted"), seed, report
        self.base, self.labels = Classifier([self._folder]), self._folder.labels

    def fit(self, examples: Examples, like: Fitted | None = None) -> Fitted:
        """`like` would spare fitting a guard, which adapting never does."""
        examples = replace(examples, labels=respell(examples.labels, preferred=self.labels))
        old = {_letters_of(label): label for label in self.labels}
        for label in set(examples.labels).difference(self.labels):
            if meant := old.get(_letters_of(label)):
                raise DialectError(f"the base has no label '{label}'; is '{meant}' meant?")
        rows = examples.count_labels(self.labels)
        self._report("adapting")
        with threadpool_limits(1):
            system = AdaptedSystem(self._folder, examples, self.seed)
        return Fitted(system, rows, system.voter.base.scorer.clean, examples.sample())


def _letters_of(label: str) -> str:
    return "".join(filter(str.isalnum, label.casefold())) or label
