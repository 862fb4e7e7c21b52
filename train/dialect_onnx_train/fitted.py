"""A fitted model, as scikit-learn objects."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dialect_onnx.arrays import Array
from dialect_onnx.cleaning import Cleaner
from dialect_onnx.features.lexicon import Vocabulary
from dialect_onnx.texts import as_texts, check_many

from .guard.fitted import FittedGuard
from .recipe import Recipe
from .system import FittedSystem


@dataclass(repr=False)
class Fitted:
    """What `fit` returns and `export` takes. Its predictions are scikit-learn's, with no guard."""

    system: FittedSystem
    rows: dict[str, int]
    """The number of training rows of each label, in sorted order."""
    cleaner: Cleaner
    sample: list[str]
    """Training texts for the parity gate. They are not written into the model."""
    own_guard: FittedGuard | None = None
    """The guard as it was fitted, before it shares the system's lexicon."""

    @cached_property
    def guard(self) -> FittedGuard | None:
        guard = self.own_guard
        return guard and guard.within(self.system.vocabulary() or guard.vocabulary)

    @property
    def recipe(self) -> Recipe:
        return self.system.recipe

    @property
    def vectorizer(self) -> Any:
        return self.system.vectorizer

    @property
    def voters(self) -> dict[str, Any]:
        return self.system.voters

    @property
    def vocabulary(self) -> Vocabulary | None:
        """The lexicon's entries, for `ngram` features and for the guard."""
        return self.guard.vocabulary if self.guard else self.system.vocabulary()

    @property
    def labels(self) -> list[str]:
        return list(self.rows)

    def transform(self, texts: Iterable[str | None]) -> Any:
        check_many(texts, "put a single text in a list")
        return self.vectorizer.transform(self.cleaner(as_texts(texts)))

    def votes(self, texts: Iterable[str | None]) -> dict[str, list[str]]:
        check_many(texts, "put a single text in a list")
        if not (texts := list(texts)):
            return {name: [] for name in self.voters}
        features = self.transform(texts)
        return {name: voter.predict(features).tolist() for name, voter in self.voters.items()}

    def predict(self, texts: Iterable[str | None]) -> list[str]:
        return self.majority(np.array(list(self.votes(texts).values())))

    def scores(self, texts: Iterable[str | None]) -> Array:
        """[texts, labels]: an `ngram` model's probabilities, or else the shares of the votes."""
        check_many(texts, "put a single text in a list")
        if not (texts := as_texts(texts)):
            return np.empty((0, len(self.labels)))
        if self.recipe.features["kind"] == "ngram":
            probabilities: Array = self.voters["additive"].predict_proba(self.transform(texts))
            return probabilities
        votes = np.array(list(self.votes(texts).values()), object)
        return self._tally(votes) / len(votes)

    def majority(self, votes: Array) -> list[str]:
        """From [voters, texts]. The runtime's oracle: a tie goes to the first label, as in a hard
        VotingClassifier."""
        return [self.labels[index] for index in self._tally(votes).argmax(axis=1)]

    def _tally(self, votes: Array) -> Array:
        return np.column_stack([(votes == label).sum(axis=0) for label in self.labels])

    def __repr__(self) -> str:
        return f"<Fitted {self.recipe.name}: {self.labels}, voters {list(self.voters)}>"
