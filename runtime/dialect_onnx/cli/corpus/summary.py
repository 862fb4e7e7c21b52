"""How many rows and characters a run met, by label and by reason."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...arrays import lengths_of
from ...prediction import Predictions


@dataclass
class Counts:
    """Each is by a pair of a label and a reason."""

    rows: Counter[tuple[str, str | None]] = field(default_factory=Counter)
    characters: Counter[tuple[str, str | None]] = field(default_factory=Counter)

    @classmethod
    def of(cls, texts: Sequence[str], predictions: Predictions) -> "Counts":
        return cls(predictions.totals(), predictions.totals(lengths_of(texts)))

    def add(self, other: "Counts") -> None:
        self.rows.update(other.rows)
        self.characters.update(other.characters)

    def as_json(self) -> dict[str, Any]:
        return {
            "rows": self.rows.total(),
            "characters": self.characters.total(),
            "labels": _by(0, self.rows),
            "reasons": _by(1, self.rows),
            "characters_by_label": _by(0, self.characters),
            "characters_by_reason": _by(1, self.characters),
        }


def _by(side: int, counts: Counter[tuple[str, str | None]]) -> dict[str, int]:
    totals = Counter[str]()
    for pair, count in sorted(counts.items(), key=str):
        if name := pair[side]:
            totals[name] += count
    return dict(totals.most_common())
