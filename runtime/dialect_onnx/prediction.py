"""Results, and the rule for when there is no answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, overload

import numpy as np

from .arrays import Array
from .scoring.scorer import EXCLUDED, NO_VOTE, Scored

UNDETERMINED = "und"

Reason = Literal["empty", "other-language", "low-confidence"]
_REASONS: tuple[Reason | None, ...] = (None, "low-confidence", "other-language", "empty")
_LOW_CONFIDENCE, _OTHER_LANGUAGE, _EMPTY = 1, 2, 3


@dataclass(frozen=True)
class Prediction:
    """The answer for one text."""

    label: str
    """The dialect, or `und` when there is no answer."""
    confidence: float
    """A calibrated probability or a share of votes; 0 for empty text and other languages."""
    guess: str | None
    """The model's best label, even where `label` is `und`."""
    reason: Reason | None
    """Why `label` is `und`."""
    scores: dict[str, float]
    """The probability or share of votes of each candidate label."""
    votes: dict[str, str]
    """Each voter's choice, for voting models."""


class Predictions(Sequence[Prediction]):
    """The answers for many texts, held in columns. A `Prediction` is made when one is asked for."""

    def __init__(
        self, names: Sequence[str], voters: Sequence[str], scored: Scored, min_confidence: float
    ) -> None:
        self._names, self._voters = names, voters
        self._scored, self._min_confidence = scored, min_confidence
        self._best: Array = scored.scores.argmax(1)
        self._confidences: Array = scored.scores[np.arange(len(self._best)), self._best]
        self._guessed: Array = (self._confidences != EXCLUDED) & ~scored.empty
        self._reasons: Array = np.where(self._confidences < min_confidence, _LOW_CONFIDENCE, 0)
        self._reasons[scored.foreign] = _OTHER_LANGUAGE
        self._reasons[scored.empty] = _EMPTY
        self._confidences[self._reasons > _LOW_CONFIDENCE] = 0

    @cached_property
    def labels(self) -> list[str]:
        return _pick((*self._names, UNDETERMINED), np.where(self._reasons, -1, self._best))

    @cached_property
    def confidences(self) -> list[float]:
        return list(self._confidences.tolist())

    @cached_property
    def guesses(self) -> list[str | None]:
        return _pick((*self._names, None), np.where(self._guessed, self._best, -1))

    @cached_property
    def reasons(self) -> list[Reason | None]:
        return _pick(_REASONS, self._reasons)

    @cached_property
    def votes(self) -> dict[str, list[str]]:
        """Each voter's choices, with `und` where there is no guess."""
        votes = np.where(self._guessed, self._scored.votes.T, NO_VOTE)
        names = (*self._names, UNDETERMINED)
        return {voter: _pick(names, its) for voter, its in zip(self._voters, votes, strict=True)}

    @property
    def columns(self) -> list[str]:
        """The label of each column of `scores`."""
        return list(self._names)

    @cached_property
    def scores(self) -> Array:
        """[texts, labels] float64, with 0 for a label that was not a candidate."""
        return np.where(self._guessed[:, None], self._scored.scores.clip(0), 0.0)

    def totals(self, weights: Array | None = None) -> Counter[tuple[str, str | None]]:
        """The number of texts, or the sum of their weights, by label and reason."""
        kinds = [*((name, None) for name in self._names), *((UNDETERMINED, r) for r in _REASONS)]
        indices = np.where(self._reasons, len(self._names) + self._reasons, self._best)
        counts, sums = (np.bincount(indices, its, len(kinds)) for its in (None, weights))
        return Counter({kinds[index]: int(sums[index]) for index in counts.nonzero()[0].tolist()})

    def top(self, count: int) -> list[list[tuple[str, float]]]:
        """Each text's best labels and their scores, best first."""
        scores = np.where(self._guessed[:, None], self._scored.scores, EXCLUDED)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :count]
        rows = zip(
            _pick(self._names, order), np.take_along_axis(scores, order, 1).tolist(), strict=True
        )
        return [[pair for pair in zip(*row, strict=True) if pair[1] != EXCLUDED] for row in rows]

    def take(self, rows: Array | slice) -> "Predictions":
        """The answers at some indices, or under a mask."""
        return Predictions(self._names, self._voters, self._scored.take(rows), self._min_confidence)

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        """Of models with the same labels and voters."""
        first, scored = parts[0], Scored.joined([part._scored for part in parts])
        return cls(first._names, first._voters, scored, first._min_confidence)

    def __len__(self) -> int:
        return len(self._best)

    @overload
    def __getitem__(self, index: int) -> Prediction: ...
    @overload
    def __getitem__(self, index: slice) -> "Predictions": ...
    def __getitem__(self, index: int | slice) -> "Prediction | Predictions":
        if isinstance(index, slice):
            return self.take(index)
        reason = _REASONS[self._reasons.item(index)]
        if not self._guessed.item(index):
            return Prediction(UNDETERMINED, 0.0, None, reason, {}, {})
        names, guess = self._names, self._names[self._best.item(index)]
        scores = zip(names, self._scored.scores[index].tolist(), strict=True)
        votes = zip(self._voters, self._scored.votes[index].tolist(), strict=True)
        return Prediction(
            UNDETERMINED if reason else guess,
            self._confidences.item(index),
            guess,
            reason,
            {name: score for name, score in scores if score != EXCLUDED},
            {voter: names[vote] for voter, vote in votes if vote != NO_VOTE},
        )

    def __iter__(self) -> Iterator[Prediction]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Predictions | list) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"<{len(self):,} predictions: {self[:5].labels}{'...' * (len(self) > 5)}>"


def _pick(values: Sequence[Any], indices: Array) -> list[Any]:
    picked: list[Any] = np.array(values, object).take(indices).tolist()
    return picked
