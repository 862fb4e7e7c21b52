"""What every scorer gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch

EXCLUDED = -1.0
"""The score of a label that was not a candidate."""
NO_VOTE = -1
"""The vote of a voter whose model did not answer."""


class Scored(NamedTuple):
    """scores [texts, labels]; empty and foreign [texts] bool; votes [texts, voters] of labels.
    support [texts] is how much of each text speaks for the model's language.
    """

    scores: Array
    empty: Array
    foreign: Array
    support: Array
    votes: Array

    def take(self, rows: Array | slice) -> "Scored":
        return Scored(*(column[rows] for column in self))

    @classmethod
    def joined(cls, parts: Sequence["Scored"]) -> "Scored":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Scorer(Protocol):
    labels: Sequence[str]
    voters: Sequence[str]
    batch_size: int

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        """`allowed` is a mask over the labels, or None for all of them. Without `guard`, foreign
        words count too; foreign texts are marked either way."""


class ModelScorer(Scorer, Protocol):
    """The scorer of one model folder."""

    def ask_voters(self, batch: Batch) -> Array:
        """[texts, voters, labels]: each voter's own scores, highest for its choice."""
