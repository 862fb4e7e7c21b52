"""The training rows of `pt`, `es`, `bs-hr-sr` and `id-ms`: news, translations and written text."""

from collections.abc import Iterator
from pathlib import Path

from .rows import Row, Training, in_parts, read_rows, written_rows
from .serbian import in_both_scripts, to_latin
from .writing import read_written

DSLCC_LABELS = {"my": "ms", "es-AR": "es-419"}

# Chosen by leaving DSLCC out, in part and whole, and then NTREX or Bosque.
_WRITTEN = {"sentences": 5, "words": 6, "core": 20, "names": 5}
_NEWS, _SOFTWARE = 3.0, 0.25
_SOFTWARE_CORPORA = ("android", "mozilla-www")


def portuguese(corpora: Path) -> Training:
    return Training.of(_rows(corpora, "pt"))


def spanish(corpora: Path) -> Training:
    return Training.of(_rows(corpora, "es"))


def bosnian_croatian_serbian(corpora: Path) -> Training:
    return Training.of(in_both_scripts(_rows(corpora, "bs-hr-sr")))


def indonesian_malay(corpora: Path) -> Training:
    return Training.of(_rows(corpora, "id-ms"))


def _rows(corpora: Path, model: str) -> list[Row]:
    labels = read_written(model).keys()
    found = {(to_latin(row.text), row.label): row for row in _real(corpora) if row.label in labels}
    real = [row._replace(text=text) for (text, _), row in found.items()]
    return [*real, *written_rows(model, _WRITTEN)]


def _real(corpora: Path) -> Iterator[Row]:
    for path in sorted(corpora.glob("varieties/*.tsv")):
        weight = _SOFTWARE if path.stem in _SOFTWARE_CORPORA else 1
        yield from (row._replace(weight=weight) for row in read_rows(path, path.stem))
    news = read_rows(corpora / "dslcc/train.tsv") + read_rows(corpora / "dslcc/dev.tsv")
    yield from in_parts(
        [Row(r.text, DSLCC_LABELS.get(r.label, r.label), None, _NEWS) for r in news], "dslcc"
    )
