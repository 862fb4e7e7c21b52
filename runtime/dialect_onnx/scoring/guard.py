"""The language guard: is a text as familiar as the model's own training text?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..features.lexicon import Lexicon, Places
from ..folder.files import ModelFolder

NATIVE_SHARE = 4
"""At least one letter in this many must belong to a script that the model was trained on."""


@dataclass
class Guard:
    """weights [rows, 2] int16: each lexicon row's familiarity, and its letters in a known script.
    floors [letters]: the least familiarity for each letter, by the text's number of such letters.
    """

    weights: Array
    floors: Array

    def __post_init__(self) -> None:
        # Both columns in one integer, so that one lookup and one sum serve both.
        self._packed = (self.weights[:, 0].astype(np.int64) << 32) + self.weights[:, 1]

    @classmethod
    def load(cls, folder: ModelFolder, lexicon: Lexicon) -> "Guard":
        weights = folder.table("guard-weights", np.int16, lexicon.missing + 1, 2)
        return cls(weights, folder.table("guard-floors", np.float64, None))

    def tables(self) -> dict[str, Array]:
        return {"guard-weights": self.weights, "guard-floors": self.floors}

    def count(self, places: Places) -> tuple[Array, Array]:
        """Each text's familiarity, and its number of letters in a known script."""
        sums = np.add.reduceat(self._packed.take(places.ids), places.bounds)
        texts = len(sums) // 2
        sums = sums[:texts] + sums[texts:-1]
        return sums >> 32, sums & 0xFFFFFFFF


def refused(guard: Guard | None, sizes: Array, counts: Sequence[Array]) -> Array:
    """Which texts are in another language, from what the guard counted. No guard refuses none."""
    if guard is None:
        return np.zeros(len(sizes), bool)
    familiarity, native = counts
    foreign: Array = familiarity < guard.floors.take(native, mode="clip") * native
    foreign |= native * NATIVE_SHARE < sizes
    return foreign
