"""Texts in bounded batches, so that memory does not grow with the input."""

import operator
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from .arrays import lengths_of
from .features.words import Words
from .texts import check_length

WINDOW = 2**18
"""A text of more characters than this is counted in windows."""
_OVERLAP = 2**13
_OVERHEAD = 16  # what a text costs beyond its characters, so that empty ones fill a batch too
_PATIENCE = 0.05  # seconds that a stream's batch may take to fill

Counts = TypeVar("Counts", bound=tuple[Any, ...])


class Batch:
    """Some texts, or one long one. Their words are found once, whoever asks."""

    __slots__ = ("_words", "texts")

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._words: dict[bool, Words] = {}

    def words(self, style: bool) -> Words:
        if style not in self._words:
            self._words[style] = Words(self.texts, style)
        return self._words[style]

    def count(self, counter: Callable[["Batch"], Counts]) -> Counts:
        """Apply a counter whose results add up over the parts of a text.

        count(ABC) = count(AB) + count(BC) - count(B) when nothing counted spans all of B: whatever
        the cuts do to words and n-grams, they do once in a window and once in an overlap.
        """
        text = self.texts[0]
        if len(text) <= WINDOW:
            return counter(self)
        totals: tuple[Any, ...] = counter(Batch([text[:WINDOW]]))
        for start in range(WINDOW - _OVERLAP, len(text) - _OVERLAP, WINDOW - _OVERLAP):
            window = counter(Batch([text[start : start + WINDOW]]))
            overlap = counter(Batch([text[start : start + _OVERLAP]]))
            totals = tuple(map(operator.sub, map(operator.add, totals, window), overlap))
        return cast(Counts, totals)


def batches(texts: Sequence[str], size: int) -> Iterator[Batch]:
    """Cut texts into batches of at most `size` characters. A longer text is a batch alone."""
    ends = np.cumsum(lengths_of(texts) + _OVERHEAD)
    start = 0
    while start < len(texts):
        room = size + (ends[start - 1] if start else 0)
        stop = max(int(ends.searchsorted(room, side="right")), start + 1)
        check_length(texts[start])
        yield Batch(texts[start:stop])
        start = stop


def arrivals(items: Iterable[object], size: int) -> Iterator[list[object]]:
    """Group a stream's items: one by one while they trickle in, more while they pour in."""
    group: list[object] = []
    wanted, characters, began = 1, 0, time.monotonic()
    try:
        for item in items:
            group.append(item)
            characters += _OVERHEAD + (len(item) if isinstance(item, str) else 0)
            waited = time.monotonic() - began
            if len(group) >= wanted or characters >= size or waited > _PATIENCE:
                wanted = 2 * len(group) if waited < min(0.001 * len(group), _PATIENCE) else 1
                yield group
                group, characters, began = [], 0, time.monotonic()
    except Exception:
        yield group  # what was read before the source failed is still answered
        raise
    if group:
        yield group
