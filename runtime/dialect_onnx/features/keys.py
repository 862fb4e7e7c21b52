"""Strings as 64-bit keys, and a table that finds a key's row with no loop.

The key of c1 c2 ... cn is c1*P + c2*P^2 + ... modulo 2^64. One running sum over a batch then gives
the key of any substring, of any length and in any script, by a subtraction and a multiplication.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..arrays import Array, code_points, lengths_of, running_total
from ..folder.files import ModelFolder

BASE = 0x9E3779B97F4A7C15


class Substrings:
    """Keys of the substrings of some non-zero codes. A substring is given as (before, last]."""

    __slots__ = ("_inverses", "_sums")

    def __init__(self, codes: Array) -> None:
        bits = len(codes).bit_length()
        powers, self._inverses = (_powers if bits <= 20 else _powers.__wrapped__)(bits)
        self._sums = codes.astype(np.uint64)
        self._sums *= powers[: len(codes)]
        np.add.accumulate(self._sums, out=self._sums)

    def between(self, before: Array, last: Array) -> Array:
        """[n] keys, of the codes after each `before` up to and including its `last`."""
        keys: Array = self._sums.take(last)
        keys -= self._sums.take(before)
        keys *= self._inverses.take(before)
        return keys

    def windows(self, shortest: int, longest: int) -> Array:
        """[lengths, positions] keys of the windows after each position.

        The last `longest` codes start no window, so callers pad their codes with as many.
        """
        count = len(self._sums) - longest
        shape = (longest - shortest + 1, count)
        ends = np.ndarray(shape, np.uint64, self._sums.data, 8 * shortest, (8, 8))
        keys: Array = ends - self._sums[:count]
        keys *= self._inverses[:count]
        return keys


def keys_of(strings: Sequence[str], shift: int = 0) -> Array:
    """The key of each whole string, with `shift` added to its code points."""
    keys = [np.zeros(0, np.uint64)]
    for start in range(0, len(strings), 8192):
        some = strings[start : start + 8192]
        bounds = running_total(lengths_of(some))
        codes = code_points(f" {''.join(some)} ") + np.uint32(shift)
        keys.append(Substrings(codes).between(bounds[:-1], bounds[1:]))
    return np.concatenate(keys)


@cache
def _powers(bits: int) -> tuple[Array, Array]:
    """P^(i+1) and P^-(i+1) for each i below 2^bits. Only those of usual sizes are kept."""
    powers, inverses = (
        np.multiply.accumulate(np.full(1 << bits, base, np.uint64))
        for base in (BASE, pow(BASE, -1, 2**64))
    )
    return powers, inverses


class KeyTable:
    """A perfect hash table from keys to rows.

    A key's bucket holds a multiplier, chosen at export, that sends the bucket's keys to free slots.
    A slot holds `key ^ row`. So `slot ^ key` is the row for a known key, and for any other key a
    huge number, which is clipped to `missing`.
    """

    def __init__(self, multipliers: Array, slots: Array, missing: int) -> None:
        self.multipliers, self.slots, self.missing = multipliers, slots, missing
        self.bucket_width = _width_of(len(multipliers))
        self.slot_width = _width_of(len(slots))
        self._missing = np.array(missing, np.uint64)

    def find(self, keys: Array) -> Array:
        """The int64 row of each key, in the keys' shape."""
        places = self.multipliers.take((keys // self.bucket_width).view(np.int64))
        places *= keys
        places //= self.slot_width
        rows: Array = self.slots.take(places.view(np.int64))
        rows ^= keys
        np.minimum(rows, self._missing, out=rows)
        return rows.view(np.int64)

    @classmethod
    def build(cls, keys: Array, rows: Array, missing: int) -> "KeyTable":
        """Place the fullest buckets first. Each round, all unplaced ones of a size try again."""
        if len(np.unique(keys)) != len(keys):
            raise ValueError("two features have the same key")
        multipliers = np.ones(len(keys) // 4 + 2, np.uint64)
        slots = np.zeros(len(keys) * 9 // 8 + 16, np.uint64)
        taken, claims = np.zeros(len(slots), bool), np.zeros(len(slots), np.int64)
        buckets = (keys // _width_of(len(multipliers))).view(np.int64)
        sizes = np.bincount(buckets)[buckets]
        random = np.random.default_rng(0)
        for size in np.unique(sizes)[::-1]:
            members = np.flatnonzero(sizes == size)
            waiting = members[np.argsort(buckets[members], kind="stable")].reshape(-1, size)
            while len(waiting):
                tried = random.integers(2**64, size=(len(waiting), 1), dtype=np.uint64)
                places = (keys[waiting] * tried // _width_of(len(slots))).view(np.int64)
                free = np.flatnonzero(~taken[places].any(axis=1))
                claims[places[free]] = waiting[free]
                won = free[(claims[places[free]] == waiting[free]).all(axis=1)]
                taken[places[won]] = True
                slots[places[won]] = keys[waiting[won]] ^ rows[waiting[won]].astype(np.uint64)
                multipliers[buckets[waiting[won, 0]]] = tried[won, 0]
                waiting = np.delete(waiting, won, axis=0)
        return cls(multipliers, slots, missing)

    @classmethod
    def load(cls, folder: ModelFolder, name: str, missing: int) -> "KeyTable":
        multipliers = folder.table(f"{name}-multipliers", np.uint64, None)
        return cls(multipliers, folder.table(f"{name}-slots", np.uint64, None), missing)

    def tables(self, name: str) -> dict[str, Array]:
        return {f"{name}-multipliers": self.multipliers, f"{name}-slots": self.slots}


def _width_of(parts: int) -> Array:
    """The divisor that cuts the 64-bit range into `parts`."""
    return np.array(2**64 // parts + 1, np.uint64)
