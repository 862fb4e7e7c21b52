"""What callers give to `fit`, checked."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import compress
from typing import TypeVar
from uuid import UUID

import numpy as np

from dialect_onnx.arrays import Array
from dialect_onnx.batching.cutting import batches
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.cleaning.folding import Folding
from dialect_onnx.errors import DialectError
from dialect_onnx.prediction import UNDETERMINED
from dialect_onnx.reading.labelled import respell
from dialect_onnx.texts import as_text, as_texts, check_many

Item = TypeVar("Item")

_SAMPLE = 1000


@dataclass(frozen=True)
class Examples:
    """Each field has an entry for each text. `fit` says what they mean."""

    texts: list[str]
    labels: list[str]
    groups: list[str]
    sources: list[str | None]
    weights: Array

    @classmethod
    def of(
        cls,
        texts: Iterable[str | None],
        labels: Iterable[object],
        groups: Iterable[object] | None = None,
        sources: Iterable[str | None] | None = None,
        weights: Iterable[float] | None = None,
    ) -> "Examples":
        check_many(texts, "put the texts in a list")
        raw = as_texts(texts)

        def column(name: str, given: Iterable[Item] | None, default: Item) -> list[Item]:
            items = [default] * len(raw) if given is None else list(given)
            if len(items) != len(raw):
                raise DialectError(f"there are {len(raw):,} texts but {len(items):,} {name}")
            return items

        names = list(map(name_of, column("labels", labels, "")))
        if blank := [row for row, name in enumerate(names) if not name.strip()]:
            raise DialectError(f"text {blank[0]} has no label; label it or leave it out")
        worth = np.array(column("weights", weights, 1.0), float)
        if worth.ndim > 1 or not (np.isfinite(worth) & (worth >= 0)).all():
            raise DialectError("give each text one weight, of 0 or more")
        given = column("groups", groups, "")
        authors = [
            str(its) if isinstance(its, UUID | tuple | date) else name_of(its) for its in given
        ]
        return cls(raw, respell(names), authors, column("sources", sources, ""), worth)

    def sample(self) -> list[str]:
        return self.texts[:: -(-len(self.texts) // _SAMPLE)]

    def count_labels(self, known: Sequence[str] = ()) -> dict[str, int]:
        """Each label's rows, in sorted order. Data that nothing can learn from is refused.

        `known` are the labels of a model that is being adapted, which need no rows.
        """
        texts, counts = self.texts, Counter(self.labels)
        rows = {label: counts[label] for label in sorted({*known, *counts})}
        if not texts:
            raise DialectError("the data has no rows; add rows of at least two labels")
        if len(rows) < 2:
            raise DialectError(
                f"the data has only one label, '{self.labels[0]}'; add rows of another, or add "
                "this one to a model with --from (in Python, start=)"
            )
        if lonely := [label for label, count in rows.items() if count == 1 and label not in known]:
            raise DialectError(
                f"only one row has the label {', '.join(map(repr, lonely[:5]))}"
                f"{', among others' * (len(lonely) > 5)}; add rows, correct the label or remove "
                "the row (in a folder for each label, a file is one row)"
            )
        if weightless := sorted(counts.keys() - set(compress(self.labels, self.weights))):
            raise DialectError(f"every row labelled '{weightless[0]}' has the weight 0")
        if UNDETERMINED in rows:
            raise DialectError(f"the label '{UNDETERMINED}' means no answer; rename or remove it")
        if not any(batch.words(Folding.PLAIN).letters.any() for batch in batches(texts, WINDOW)):
            raise DialectError("no text has a letter in it; check that the right column is read")
        return rows


def name_of(value: object) -> str:
    """A label or a group may be a number. A missing one is empty."""
    is_number = isinstance(value, int | float | np.number | np.bool_) and value == value
    return str(value if is_number else as_text(value))
