"""Counting a text that is too long for one batch."""

import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

from .batch import Batch

WINDOW = 2**18
"""A text of more characters than this is counted in windows."""
_OVERLAP = 2**13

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
    for start in range(WINDOW - _OVERLAP, len(text) - _OVERLAP, WINDOW - _OVERLAP):
        window = counter(Batch([text[start : start + WINDOW]]))
        overlap = counter(Batch([text[start : start + _OVERLAP]]))
        totals = tuple(map(operator.sub, map(operator.add, totals, window), overlap))
    return cast(Counts, totals)
