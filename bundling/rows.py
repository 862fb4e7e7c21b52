"""Training rows, as a reader gives them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dialect_onnx.reading.labelled import Reader

from .writing import read_written

_PARTS = 5


class Row(NamedTuple):
    """`source` is what validation leaves out as a whole. A row that has none is only fitted, and a
    row of no weight only validated on."""

    text: str
    label: str
    source: str | None = None
    weight: float = 1.0


class Training(NamedTuple):
    texts: list[str]
    labels: list[str]
    sources: list[str | None]
    weights: list[float]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Training":
        return cls(*map(list, zip(*rows, strict=True)))


def read_rows(path: Path, source: str | None = None) -> list[Row]:
    rows = Reader().read([str(path)])
    return [Row(text, label, source) for text, label in zip(rows.texts, rows.labels, strict=True)]


def written_rows(model: str, weights: Mapping[str, float], labels: str = "*") -> Iterator[Row]:
    """Each sentence and each entry of a list as a row, with the weight of its kind of section."""
    for label, sections in read_written(model, labels).items():
        for kind, weight in weights.items():
            yield from (Row(text, label, None, weight) for text in dict.fromkeys(sections[kind]))


def evened(rows: Sequence[Row], words: int) -> Iterator[Row]:
    """Past so many words, a label's rows from one source count only by the root of their number.

    A corpus has its own topics and habits, and would otherwise claim them all for its label.
    """
    sizes = Counter[tuple[str | None, str]]()
    for row in rows:
        sizes[row.source, row.label] += len(row.text.split())
    for row in rows:
        yield row._replace(weight=row.weight * min(words / sizes[row.source, row.label], 1) ** 0.5)


def in_parts(rows: Sequence[Row], source: str) -> Iterator[Row]:
    """A source that validation cannot spare whole, as several. Each label's rows are dealt in turn,
    so that sentences which were written as pairs stay together."""
    dealt = Counter[tuple[str | None, str]]()
    for row in rows:
        yield row._replace(source=f"{source}-{dealt[row.source, row.label] % _PARTS}")
        dealt[row.source, row.label] += 1
