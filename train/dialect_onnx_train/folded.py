"""Texts as `ngram` models and the guard see them, and the variants that training adds."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from dialect_onnx.batching.cutting import batches
from dialect_onnx.batching.windows import WINDOW

_ACCENT = re.compile("[\u0300-\u036f]")


def fold_texts(texts: Sequence[str], style: bool) -> list[str]:
    """Each text as its folded words, separated by spaces."""
    return [text for batch in batches(texts, WINDOW) for text in batch.words(style).strings()]


def count_letters(texts: Sequence[str], style: bool = False) -> np.ndarray:
    sizes = [batch.words(style).sizes for batch in batches(texts, WINDOW)]
    return np.concatenate([np.zeros(0, np.int64), *sizes])


def strip_diacritics(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def excerpt(folded: str, length: int, position: float) -> str:
    """About `length` characters, from `position` (0 to 1) of the way through, in whole words
    where the script has spaces."""
    start = int(position * max(len(folded) - length, 0))
    start = folded.rfind(" ", max(start - 16, 0), start) + 1 or (start if start > 16 else 0)
    end = folded.find(" ", start + length, start + length + 16)
    return folded[start : end if end > 0 else start + length + 16].strip()
