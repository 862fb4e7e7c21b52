"""The training rows of the bundled `ro`.

MOROCO masks every name, so alone it cannot teach what the names in ordinary text say. Short made-up
rows of places, institutions and wordings add that, as one piece of evidence among the rest.
"""

import random
from collections.abc import Sequence

from .phrases import Training, read_phrases

_MADE_UP_FOR_EACH = 1000
_PHRASES_IN_A_ROW = 2


def with_names(texts: Sequence[str], labels: Sequence[str]) -> Training:
    chance = random.Random(0)
    made_up = [
        (" ".join(its.draw(chance) for _ in range(_PHRASES_IN_A_ROW)), label, None)
        for label, its in read_phrases("romanian").items()
        for _ in range(_MADE_UP_FOR_EACH)
    ]
    real = [(text, label, "moroco") for text, label in zip(texts, labels, strict=True)]
    return Training.of([*real, *made_up])
