"""From UTF-8 to code points, and the runtime's rules for a character as tables by code point."""

import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

from dialect_onnx.arrays import Array

from .notation import Builder, Value

EDGE = 0x110000
"""The point before and after a text. No pattern matches it."""
_REPLACEMENT = 0xFFFD


def decode(utf8: Value) -> Value:
    """[points]. A malformed sequence is U+FFFD, and a stray continuation byte nothing."""
    graph, byte = utf8.graph, np.arange(256)
    continues = byte >> 6 == 0b10
    lengths = np.select([byte < 0x80, byte < 0xE0, byte < 0xF0], [1, 2, 3], 4)
    shifts = lengths[:, None] - 1 - np.arange(4)
    # What each of the four bytes from a first byte on is worth. No other byte may continue it.
    worth = np.where(shifts >= 0, 64 ** shifts.clip(0), 0) * [0, 1, 1, 1]
    own = (byte - np.take([0, 0xC0, 0xE0, 0xF0], lengths - 1)) * 64 ** (lengths - 1)
    bits = np.where(continues, byte - 0x80, -(2**24))
    least = np.take([0, 0x80, 0x800, 0x10000], lengths - 1)

    given = utf8.cast()
    starts = given.indices().only(given.of(~continues))
    first, four = given[starts], graph.join(given, [0, 0, 0])[starts.column() + np.arange(4)]
    points = first.of(own) + (four.of(bits) * first.of(worth)).sum(axis=1)
    return ((points >= first.of(least)) & (points < EDGE)).where(points, _REPLACEMENT)


@cache
def distinct_characters() -> str:
    """Those that a rule may tell apart: past 16 bits, most points are unassigned or private."""
    return "".join(
        character
        for point, character in enumerate(map(chr, range(EDGE)))
        if point <= 0xFFFF or point & 0xFFFE == 0xFFFE or _is_assigned(character)
    )


def _is_assigned(character: str) -> bool:
    return unicodedata.category(character) not in ("Cn", "Co")


@cache
def apply_to_all(rule: Callable[[str], int]) -> Array:
    return np.fromiter(map(rule, distinct_characters()), np.int64)


def tabulate(graph: Builder, values: Array, at_edge: int) -> Value:
    """[EDGE + 1] int32, from a value for each of the distinct characters.

    A table is mostly level, or rises with the points. So the file holds only where its slope
    changes, and the host sums that twice as it loads the graph.
    """
    table = np.full(EDGE + 1, values[_REPLACEMENT])
    table[list(map(ord, distinct_characters()))] = values
    table[EDGE] = at_edge
    bends = np.diff(table, 2, prepend=[0, 0]).astype(np.int32)
    places = np.flatnonzero(bends).astype(np.int32)
    zeros = graph("Expand", np.int32(0), [len(table)])
    return zeros.put(places, bends[places]).running_sum().running_sum()
