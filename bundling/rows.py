"""Training rows, as a reader gives them."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from .writing import Sections

_SHARE_OF_CORE = 0.4


class Row(NamedTuple):
    """`source` is what validation leaves out as a whole. A made-up row has none."""

    text: str
    label: str
    source: str | None = None


class Training(NamedTuple):
    texts: list[str]
    labels: list[str]
    sources: list[str | None]

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Training":
        return cls(*map(list, zip(*rows, strict=True)))


def draw_phrase(written: Sections, chance: random.Random) -> str:
    return chance.choice(written["core" if chance.random() < _SHARE_OF_CORE else "words"])
