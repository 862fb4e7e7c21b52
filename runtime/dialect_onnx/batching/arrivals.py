"""Grouping the items of a stream as they arrive."""

import time
from collections.abc import Iterable, Iterator

from .cutting import OVERHEAD

_PATIENCE = 0.05  # seconds that a stream's batch may take to fill


def arrivals(items: Iterable[object], size: int) -> Iterator[list[object]]:
    """Group a stream's items: one by one while they trickle in, more while they pour in."""
    group: list[object] = []
    wanted, characters, began = 1, 0, time.monotonic()
    try:
        for item in items:
            group.append(item)
            characters += OVERHEAD + (len(item) if isinstance(item, str) else 0)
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
