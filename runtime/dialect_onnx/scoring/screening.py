"""A batch's words in a model's lexicon, as the guard judges them."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..features.lexicon import Found, Lexicon
from ..folder.files import ModelFolder
from .guard import Guard, Tally


class Screened(NamedTuple):
    found: Found
    tally: Array
    """[5, texts]: a `Tally`."""


class Screen:
    def __init__(self, folder: ModelFolder) -> None:
        self.lexicon, self.guard = Lexicon.load(folder), Guard.load(folder)

    def read(self, batch: Batch, leave_out: bool) -> Screened:
        """With `leave_out`, foreign words are found as if unknown, and as having no letters."""
        found = self.lexicon.find(batch.words(self.lexicon.folding))
        if self.guard is None:
            return Screened(
                found,
                np.tile(np.add.reduceat(found.letters, found.firsts), (len(Tally._fields), 1)),
            )
        words = self.guard.weigh(found)
        if leave_out and self.guard.settings.leaves_out:
            found = self.lexicon.without(found, self.guard.foreign_words(words))
        return Screened(found, np.add.reduceat(words, found.firsts, axis=1))

    def judge(self, tally: Array) -> tuple[Array, Array, Array]:
        """Which texts are empty, which foreign, and how much speaks for the language in each."""
        texts = Tally(*tally)
        if self.guard is None:
            return texts.letters == 0, np.zeros(len(texts.letters), bool), 0 * texts.support
        return texts.letters == 0, self.guard.refuses(texts), texts.support
