"""The training rows of the bundled `ro`.

MOROCO masks every name, so alone it cannot teach what the names in ordinary text say. Short made-up
rows of places, institutions and wordings add that, as one piece of evidence among the rest.
"""

import random
from pathlib import Path

from .held_out import read
from .rows import Row, Training, draw_phrase
from .writing import read_written

_MADE_UP_FOR_EACH = 1000
_PHRASES_IN_A_ROW = 2


def moroco(corpora: Path) -> Training:
    _, texts, labels = read(corpora / "moroco/train.tsv")
    return Training(texts, labels, ["moroco"] * len(texts))


def with_names(corpora: Path) -> Training:
    chance = random.Random(0)
    made_up = [
        Row(" ".join(draw_phrase(its, chance) for _ in range(_PHRASES_IN_A_ROW)), label)
        for label, its in read_written("ro").items()
        for _ in range(_MADE_UP_FOR_EACH)
    ]
    return Training.of([*map(Row, *moroco(corpora)), *made_up])
