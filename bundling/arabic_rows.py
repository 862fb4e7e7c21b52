"""The real rows of the Arabic models, from every corpus that may ship."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from dialect_onnx_train.folded import fold_texts

from .arabic_open import read_arabic_open
from .rows import Row, read_rows

_MORE = (
    "ksu-tweets",
    "adi5",
    "naous-dialogues",
    "isarcasmeval",
    "arbanking77",
    "tatoeba",
    "ai-for-rim",
    "dah",
)
_ARABIC_WORD = re.compile("[\u0621-\u06d3]+")


def open_rows(corpora: Path) -> list[Row]:
    return list(read_arabic_open(corpora / "arabic-open"))


def more_rows(corpora: Path) -> Iterator[Row]:
    for name in _MORE:
        yield from read_rows(corpora / f"arabic-more/{name}.tsv", name)


def arabic_words(rows: Sequence[Row]) -> list[Row]:
    """Each row as its folded words in Arabic script."""
    folded = fold_texts([row.text for row in rows], style=False)
    texts = (" ".join(_ARABIC_WORD.findall(text)) for text in folded)
    return [row._replace(text=text) for row, text in zip(rows, texts, strict=True) if text]


def distinct_phrases(rows: Sequence[Row]) -> list[Row]:
    """Each distinct text's Arabic words, where it has at least two."""
    return list({row.text: row for row in arabic_words(rows) if " " in row.text}.values())
