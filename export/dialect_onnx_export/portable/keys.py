"""`features/keys.py` in signed integers, whose products wrap around just as unsigned ones do."""

from collections.abc import Sequence

import numpy as np

from dialect_onnx.arrays import Array
from dialect_onnx.features.keys import BASE, KeyTable, keys_of

from .notation import Value


def signed(numbers: Array | int) -> Array:
    return np.asarray(numbers, np.uint64).view(np.int64)


def powers(count: int) -> Array:
    """What each character of a string is multiplied by."""
    return signed(np.multiply.accumulate(np.full(count, BASE, np.uint64)))


def find(table: KeyTable, keys: Value) -> Value:
    """The row of each key, or `table.missing`."""
    buckets = _divide(keys, int(table.bucket_width))
    places = _divide(buckets.of(signed(table.multipliers)) * keys, int(table.slot_width))
    rows = keys.graph("BitwiseXor", places.of(signed(table.slots)), keys)
    return rows.cast(np.uint64).at_most(np.uint64(table.missing)).cast()


def find_among(strings: Sequence[str], points: Value, starts: Value, ends: Value) -> Value:
    """For each stretch of points, its index among some strings, or else their number."""
    width = max(map(len, strings)) + 1
    places = starts.column() + np.arange(width)
    inside = points[places.at_most(points.size() - 1)] * (places < ends.column()).cast()
    # ReduceSum may go through floating point, which a running sum never does.
    terms = (inside * powers(width)).running_sum(axis=1)
    table = KeyTable.build(keys_of(strings), np.arange(len(strings)), len(strings))
    return find(table, points.graph("Gather", terms, width - 1, axis=1))


def _divide(keys: Value, width: int) -> Value:
    """Unsigned division, which older runtimes lack. They have the remainder. Without that, what is
    left divides exactly, and so by multiplying with an inverse."""
    twos = width & -width
    exact = keys - (keys.cast(np.uint64) % np.uint64(width)).cast()
    quotients = exact * signed(pow(width // twos, -1, 2**64))
    return quotients // twos if twos > 1 else quotients
