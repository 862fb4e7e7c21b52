"""How many features fit in a model folder of a given size."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dialect_onnx.errors import DialectError
from dialect_onnx.scoring.members import SIGNATURE_BITS

MEGABYTE = 10**6
_LARGEST = 2000  # MB; a graph cannot be larger
_KEY_BYTES = 11  # a slot at 8/9 load, and a quarter of a multiplier
_GUARD_BYTES = 4
_GUARD_ROWS = 60_000
_GUARD_SHARE = 0.25  # of a lexicon that it shares; the commonest words serve both
_OVERHEAD = 24_000  # the manifest, the card and the small tables
_ROOM_FOR_SIGNATURE = 1  # MB


def guard_rows(max_size: float | None) -> int:
    """A voting model's guard has its own lexicon, which gets at most a tenth of the budget."""
    if max_size is None:
        return _GUARD_ROWS
    return int(np.clip(max_size * MEGABYTE / 10 / (_KEY_BYTES + _GUARD_BYTES), 500, _GUARD_ROWS))


def shared_guard_rows(max_size: float | None, labels: int) -> int:
    return min(int(_GUARD_SHARE * lexicon_rows(max_size, labels, heads=1)) + 100, _GUARD_ROWS)


def has_signature(max_size: float | None) -> bool:
    return max_size is None or max_size >= _ROOM_FOR_SIGNATURE


def lexicon_rows(max_size: float | None, labels: int, heads: int) -> int:
    row = _KEY_BYTES + _GUARD_BYTES + 2 * heads * _columns(labels)
    return _rows(max_size or _LARGEST, row, fixed=_overhead(max_size) + 700 * labels * (heads + 1))


def tfidf_terms(max_size: float, labels: int, voters: Mapping[str, Any], guard: bool) -> int:
    columns, fixed = 0, _overhead(max_size) + 500 * labels * len(voters)
    for voter in voters.values():
        if hasattr(voter, "hidden_layer_sizes"):
            hidden = np.atleast_1d(voter.hidden_layer_sizes).tolist()
            columns += hidden[0]
            fixed += 8 * sum(a * b for a, b in zip(hidden, [*hidden[1:], labels], strict=True))
        else:
            columns += labels
    if guard:
        fixed += guard_rows(max_size) * (_KEY_BYTES + _GUARD_BYTES)
    return _rows(max_size, _KEY_BYTES + 4 + 4 * columns, fixed)


def _overhead(max_size: float | None) -> int:
    return _OVERHEAD + (1 << SIGNATURE_BITS) * has_signature(max_size)


def _columns(labels: int) -> int:
    return 1 if labels == 2 else labels


def _rows(max_size: float, row: int, fixed: int) -> int:
    fewest = 500
    if (rows := int((max_size * MEGABYTE - fixed) / row)) < fewest:
        needed = (fixed + fewest * row) / MEGABYTE
        raise DialectError(f"{max_size} MB is too small for this model; allow {needed + 0.01:.2f}")
    return rows
