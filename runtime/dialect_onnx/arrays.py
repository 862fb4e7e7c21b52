"""Array idioms that the feature extractors share."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


def code_points(text: str) -> Array:
    """View a non-empty string as uint32. Lone surrogates pass through."""
    return np.array([text]).view(np.uint32)


def lengths_of(strings: Sequence[str]) -> Array:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def runs(inside: Array) -> tuple[Array, Array]:
    """Bound each run of True in an array that starts and ends with False.

    Returns the index just before each run and the index of its last element.
    """
    edges = (inside[1:] != inside[:-1]).nonzero()[0]
    return edges[0::2], edges[1::2]


def running_total(counts: Array) -> Array:
    """[a, b, c] -> [0, a, a+b, a+b+c]: where each of some consecutive pieces starts and ends."""
    totals = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, out=totals[1:])
    return totals


def ranges(starts: Array, lengths: Array) -> Array:
    """The indices of some stretches, one stretch after another."""
    indices: Array = (starts + lengths - np.add.accumulate(lengths)).repeat(lengths)
    indices += np.arange(len(indices))
    return indices


def without(array: Array, indices: Array) -> Array:
    """`np.delete` of sorted indices. Where they are few, copying the rest is far faster."""
    if 500 * len(indices) > len(array):
        kept = np.ones(len(array), bool)
        kept[indices] = False
        return array[kept]
    bounds = pairwise([-1, *indices.tolist(), len(array)])
    return np.concatenate([array[before + 1 : after] for before, after in bounds])


class CharacterTable:
    """A rule from a character to a positive integer, applied to a whole array by lookup.

    The rule runs once for each character that is ever met, so nothing is built at import. Threads
    may race to fill an entry: they write the same value.
    """

    def __init__(self, rule: Callable[[str], int], dtype: type[np.integer[Any]]) -> None:
        self._rule = rule
        self._table = np.zeros(0x110000, dtype)

    def apply(self, points: Array) -> tuple[Array, int]:
        """Return the rule's value for each code point, and the lowest of those values."""
        values = self._table.take(points, mode="wrap")  # the fastest; no point is out of range
        if lowest := values.item(values.argmin()):
            return values, lowest
        for point in set(points[values == 0].tolist()):
            self._table[point] = self._rule(chr(point))
        return self.apply(points)
