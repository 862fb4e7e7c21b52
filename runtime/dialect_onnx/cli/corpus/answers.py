"""What is added to each text: its answer, and what else the user asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, NamedTuple

from ...classifier import Classifier
from ...prediction import Predictions

NAMES = ("source", "line", "label", "confidence", "guess", "reason")


class Answers(NamedTuple):
    predictions: Predictions
    extras: dict[str, list[Any]]
    """Columns of lists and objects, as JSON holds them."""


@dataclass(frozen=True)
class Questions:
    model: Classifier
    only: list[str] | None
    min_confidence: float
    top: int | None
    segments: bool
    explain: bool

    def names(self) -> list[str]:
        asked = {"votes": self.model.voters, "top": self.top, "evidence": self.explain}
        asked |= dict.fromkeys(("segments", "shares"), self.segments)
        return [*NAMES, *filter(asked.get, asked)]

    def ask(self, texts: Sequence[str]) -> Answers:
        choices: dict[str, Any] = {"only": self.only, "min_confidence": self.min_confidence}
        predictions = self.model.classify_many(texts, **choices)
        extras: dict[str, list[Any]] = {}
        if self.top:
            extras["top"] = _scored(predictions.top(self.top), "label", "score")
        if self.explain:
            extras["evidence"] = _scored(self.model.evidence(texts, predictions), "text", "weight")
        if self.segments:
            from ...parts.segmentation import shares_of

            segments = self.model.segment_many(texts, **choices)
            extras["segments"] = [
                [vars(it) | {"confidence": round(it.confidence, 6)} for it in its]
                for its in segments
            ]
            extras["shares"] = [
                {label: round(share, 6) for label, share in its.items()}
                for its in map(shares_of, texts, segments)
            ]
        return Answers(predictions, extras)


def _scored(rows: Iterable[list[tuple[str, float]]], name: str, score: str) -> list[Any]:
    return [[{name: first, score: round(second, 6)} for first, second in row] for row in rows]


def beside(ours: Iterable[str], theirs: Sequence[str], prefix: str) -> list[str]:
    """Our names give way to the user's: `label` becomes `dialect_label`."""
    taken = {name.strip().casefold() for name in theirs}
    names = (prefix + name if prefix or name not in taken else f"dialect_{name}" for name in ours)
    return numbered(names, theirs)


def numbered(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Make names distinct, from each other and from those taken: `name`, `name_2`, `name_3`."""
    used, chosen = set(taken), []
    for name in names:
        candidates = chain([name], (f"{name}_{number}" for number in count(2)))
        chosen.append(next(free for free in candidates if free not in used))
        used.add(chosen[-1])
    return chosen
