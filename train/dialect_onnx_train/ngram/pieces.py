"""The pieces of text that an `ngram` model is fitted on, and those that it is tried on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dialect_onnx.arrays import Array

from ..folded import excerpt, strip_diacritics
from ..splits import NEVER

LONG = 500
"""Characters. Where the usual text is this long, a second head is fitted for short ones."""

_SENTENCE = 120  # characters
_MOST_SENTENCES = 120_000
_MOST_HELD_OUT = 20_000
_EXCERPTS_OF_A_LONG_TEXT = 8
_SHORTEST_EXCERPT = 4
_MOST_JOINED = 40


@dataclass(frozen=True)
class Pieces:
    """Texts, and for each the training row that it came from."""

    texts: Sequence[str]
    origins: Array

    @classmethod
    def whole(cls, folded: Sequence[str], also_stripped: bool) -> "Pieces":
        """Every row, and if asked a second copy of each without diacritics."""
        texts = [*folded, *map(strip_diacritics, folded if also_stripped else ())]
        return cls(texts, np.arange(len(texts)) % len(folded))

    def excerpts(self, chosen: Array, lengths: Array, random: np.random.Generator) -> "Pieces":
        cuts = zip(
            chosen.tolist(), lengths.tolist(), random.random(len(chosen)).tolist(), strict=True
        )
        texts = [excerpt(self.texts[row], length, position) for row, length, position in cuts]
        return Pieces(texts, self.origins[chosen])


def sentences(whole: Pieces, lengths: Array, random: np.random.Generator) -> Pieces:
    """A longer text gives more, but only by its square root, or it would drown the short ones."""
    wanted = (np.sqrt(lengths[whole.origins]) / 4).astype(int).clip(1)
    chosen = np.sort(random.permutation(np.arange(len(wanted)).repeat(wanted))[:_MOST_SENTENCES])
    return whole.excerpts(chosen, np.full(len(chosen), _SENTENCE), random)


def held_out(folds: Array, random: np.random.Generator) -> Array:
    return np.sort(random.permutation(np.flatnonzero(folds != NEVER))[:_MOST_HELD_OUT])


def shortened(whole: Pieces, held: Array, usual: float, random: np.random.Generator) -> Pieces:
    """Excerpts of the held-out rows, or of their copies, at every length below the usual."""
    rows = int(whole.origins.max()) + 1
    chosen = held.repeat(_EXCERPTS_OF_A_LONG_TEXT if usual > LONG else 1)
    chosen += rows * random.integers(len(whole.texts) // rows, size=len(chosen))
    low, high = np.log([_SHORTEST_EXCERPT, usual + _SHORTEST_EXCERPT])
    logs = random.uniform(low, high, len(chosen))
    return whole.excerpts(chosen, np.exp(logs).astype(int), random)


def lengthened(
    whole: Pieces, held: Array, targets: Array, folds: Array, random: np.random.Generator
) -> Pieces:
    """Documents joined from held-out rows of one label and fold, so that a corpus of short texts
    also shows how sure a long one is. No row is in two of them."""
    texts, origins = [], []
    groups = folds[held] * (targets.max() + 1) + targets[held]
    for group in np.unique(groups):
        rows = random.permutation(held[groups == group]).tolist()
        while len(rows) > 1:
            count = int(np.exp(random.uniform(np.log(2), np.log(_MOST_JOINED))))
            texts.append(" ".join(whole.texts[row] for row in rows[-count:]))
            origins.append(rows[-1])
            del rows[-count:]
    return Pieces(texts, np.array(origins, np.int64))
