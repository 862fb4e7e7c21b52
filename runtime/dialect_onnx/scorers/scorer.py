"""What every scorer gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ..arrays import Array
from ..batch import Batch

EXCLUDED = -1.0
"""The score of a label that was not a candidate."""


class Scored(NamedTuple):
    """scores [texts, labels]; empty and foreign [texts] bool; votes [texts, voters] of labels."""

    scores: Array
    empty: Array
    foreign: Array
    votes: Array


class Scorer(Protocol):
    labels: Sequence[str]
    voters: Sequence[str]
    batch_size: int

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        """`allowed` is a mask over the labels, or None for all of them."""
