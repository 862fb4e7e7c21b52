"""The language guard: which words are foreign, and whether enough of a text is not.

A word's evidence is the log-odds that it is of the model's language rather than of any other. A
known word has it in its row. An unknown one sums those of its n-grams.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..features.lexicon import Found
from ..folder.files import ModelFolder
from ..folder.pipeline import GuardSettings


class Tally(NamedTuple):
    """What the guard counts, of each word or summed over each text."""

    letters: Array
    native: Array
    """The letters that are of the model's script."""
    in_script: Array
    """The words that have such a letter."""
    evidence: Array
    support: Array
    """The evidence of only those words that speak for the language."""


@dataclass
class Guard:
    """weights [rows, 2] int16: each lexicon row's evidence, and its native letters.
    floors [letters]: the least evidence for each letter, by the text's number of native letters.
    """

    weights: Array
    floors: Array
    settings: GuardSettings

    def __post_init__(self) -> None:
        # Both columns in one integer, so that one lookup and one sum serve both.
        self._packed = (self.weights[:, 0].astype(np.int64) << 32) + self.weights[:, 1]

    @classmethod
    def load(cls, folder: ModelFolder) -> "Guard | None":
        pipeline = folder.pipeline
        if pipeline.guard is None:
            return None
        weights = folder.table("guard-weights", np.int16, pipeline.lexicon.rows, 2)
        return cls(weights, folder.table("guard-floors", np.float64, None), pipeline.guard)

    def tables(self) -> dict[str, Array]:
        return {"guard-weights": self.weights, "guard-floors": self.floors}

    def weigh(self, found: Found) -> Array:
        """[5, words]: each word's `Tally`."""
        packed = self._packed.take(found.word_ids)
        packed[found.unknown] = np.add.reduceat(
            self._packed.take(found.ngram_ids), found.spellings[:-1]
        )
        words = np.empty((len(Tally._fields), len(packed)), np.int64)
        letters, native, in_script, evidence, support = words
        letters[:] = found.letters
        np.bitwise_and(packed, 0xFFFFFFFF, out=native)
        np.minimum(native, 1, out=in_script)
        np.right_shift(packed, 32, out=evidence)
        spelt = np.minimum(evidence.take(found.unknown), self.settings.cap)
        evidence[found.unknown] = np.maximum(spelt, self.settings.foreign)
        np.maximum(evidence, 0, out=support)
        return words

    def foreign_words(self, words: Array) -> Array:
        """Those that speak strongly for another language, or are in another script."""
        letters, native, _, evidence, _ = words
        foreign: Array = evidence <= self.settings.foreign
        foreign |= native * self.settings.script_share < letters
        return foreign

    def refuses(self, texts: Tally) -> Array:
        """A text passes as a whole, or as a mixed one with enough words of the language."""
        letters, native, in_script, evidence, support = texts
        settings = self.settings
        credit = evidence + settings.allowance * in_script
        foreign: Array = credit < self.floors.take(native, mode="clip") * native
        foreign &= (support - settings.enough) * settings.outweighed < support - evidence
        foreign |= native * settings.script_share < letters
        return foreign
