"""Cutting a list of texts into batches."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..arrays import lengths_of
from ..texts import check_length
from .batch import Batch

OVERHEAD = 16
"""What a text costs beyond its characters, so that empty ones fill a batch too."""


def batches(texts: Sequence[str], size: int) -> Iterator[Batch]:
    """Cut texts into batches of at most `size` characters. A longer text is a batch alone."""
    lengths = lengths_of(texts)
    ends = np.cumsum(lengths + OVERHEAD)
    start = 0
    while start < len(texts):
        room = size + (ends[start - 1] if start else 0)
        stop = max(int(ends.searchsorted(room, side="right")), start + 1)
        if stop < len(texts):
            _keep_freed_memory()
        check_length(texts[start])
        yield Batch(texts[start:stop], lengths[start:stop])
        start = stop


@cache
def _keep_freed_memory() -> None:
    """glibc hands each batch's memory back to the system and faults it in again for the next,
    until it has once seen a larger block freed. This untouched block spares a third of the time."""
    np.empty(2**24, np.uint8)
