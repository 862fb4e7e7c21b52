"""Texts as `ngram` models and the guard see them, and the variants that training adds."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from dialect_onnx.batching.cutting import batches
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.cleaning.folding import VOWELLED, Folding

_ACCENT = re.compile("[\u0300-\u036f]")


def folding_of(style: bool) -> Folding:
    return Folding.STYLE if style else Folding.PLAIN


def fold_texts(texts: Sequence[str], style: bool) -> list[str]:
    """Each text as its folded words, separated by spaces."""
    folding = folding_of(style)
    return [text for batch in batches(texts, WINDOW) for text in batch.words(folding).strings()]


def count_letters(word: str) -> int:
    """Of a folded word, which is all letters or has none."""
    return len(word) if is_letter(word[0]) and word != chr(VOWELLED) else 0


@cache
def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LM"


def strip_diacritics(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))


def excerpt(folded: str, length: int, position: float) -> str:
    """About `length` characters, from `position` (0 to 1) of the way through, in whole words
    where the script has spaces."""
    start = int(position * max(len(folded) - length, 0))
    start = folded.rfind(" ", max(start - 16, 0), start) + 1 or (start if start > 16 else 0)
    end = folded.find(" ", start + length, start + length + 16)
    return folded[start : end if end > 0 else start + length + 16].strip()
