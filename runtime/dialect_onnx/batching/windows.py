"""Counting a text that is too long for one batch."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numpy as np

from ..arrays import Array
from ..cleaning.markup import blank_markup
from .batch import Batch

WINDOW = 2**18
"""A text of more characters than this is counted in windows."""
OVERLAP = 2**13

Counts = TypeVar("Counts", bound=tuple[Any, ...])


def count_in_windows(batch: Batch, counter: Callable[[Batch], Counts]) -> Counts:
    """Apply a counter whose results add up over the parts of a text.

    count(ABC) = count(AB) + count(BC) - count(B) when nothing counted spans all of B: whatever
    the cuts do to words and n-grams, they do once in a window and once in an overlap.
    """
    text = batch.texts[0]
    if len(text) <= WINDOW:
        return counter(batch)
    totals: tuple[Any, ...] = counter(Batch([text[:WINDOW]]))
    for start in range(WINDOW - OVERLAP, len(text) - OVERLAP, WINDOW - OVERLAP):
        window = counter(Batch([text[start : start + WINDOW]]))
        overlap = counter(Batch([text[start : start + OVERLAP]]))
        totals = tuple(map(operator.sub, map(operator.add, totals, window), overlap))
    return cast(Counts, totals)


def count_words_in_windows(
    batch: Batch, counter: Callable[[Batch], tuple[Array, ...]]
) -> tuple[Array, ...]:
    """Apply a counter of words, whose first result starts with their letters.

    The windows' sums are scaled down to the letters of the fullest window. Only their proportions
    matter at that length, and so a word that fills many windows still counts once.
    """
    if len(batch.texts[0]) <= WINDOW:
        return counter(batch)
    counts = [counter(Batch([window])) for window in windows(blank_markup(batch.texts[0]))]
    letters = [its[0].item(0) for its in counts]
    scale = max(letters) / max(sum(letters), 1)
    return tuple(np.rint(sum(its) * scale).astype(np.int64) for its in zip(*counts, strict=True))


def windows(text: str) -> Iterator[str]:
    """Consecutive parts, cut at a space where there is one near."""
    start = 0
    while start < len(text):
        end = start + WINDOW
        if end < len(text):
            end = text.rfind(" ", end - OVERLAP, end) + 1 or end
        yield text[start:end]
        start = end
