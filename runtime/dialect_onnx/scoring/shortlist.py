"""Which of several models are worth asking about a text. None is loaded to find out."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..batching.windows import count_words_in_windows
from ..cleaning.folding import Folding
from ..features.words import Words
from .members import SIGNATURE_BITS, Member

SIGNATURE_UNIT = 8
"""A signature holds log frequencies in 8ths of a nat."""

# A model is asked unless another's common words fit the text better by this much, over the number
# of words and a few more. So a long text that fits none of them well is put to only one.
_MARGIN, _FEW_WORDS = 60 * SIGNATURE_UNIT, 4


class Scripts:
    """How many of a text's letters are in each member's script. A word counts by its first."""

    def __init__(self, members: Sequence[Member]) -> None:
        scripts = [tuple(member.pipeline.blocks) for member in members]
        distinct = list(dict.fromkeys([(), *scripts]))
        self._script_of = list(map(distinct.index, scripts))
        # A model that states no script takes every letter.
        self._masks = np.array([np.isin(np.arange(256), its) | (not its) for its in distinct])

    def letters(self, batch: Batch) -> tuple[Array, Array]:
        """[texts] all letters, and [members, texts] those in each script."""
        sizes, letters = count_words_in_windows(batch, self._count)
        return sizes, letters

    def in_runs(self, words: Words, starts: Array) -> tuple[Array, Array]:
        """The same for the runs of words that open at `starts`."""
        blocks = words.codes[1:].take(words.before) >> 8
        counts = np.add.reduceat(self._masks.take(blocks, 1) * words.letters, starts, 1)
        return counts[0], counts.take(self._script_of, axis=0)

    def _count(self, batch: Batch) -> tuple[Array, Array]:
        words = batch.words(Folding.PLAIN)
        return self.in_runs(words, words.firsts)


class Rivals:
    """Members of one script, told apart by the words that are commonest in each one's language."""

    def __init__(self, signatures: dict[int, Array]) -> None:
        self.members, self._signatures = list(signatures), list(signatures.values())

    def shortlist(self, batch: Batch, rows: Array | slice, in_script: Array) -> Array:
        """Narrow a mask [members, rows]."""
        _, words, fits = count_words_in_windows(batch, self._count)
        return in_script & self.near_best(fits[:, rows] * in_script, words[rows])

    @staticmethod
    def near_best(fits: Array, words: Array) -> Array:
        near: Array = (fits.max(axis=0) - fits) * (words + _FEW_WORDS) <= _MARGIN
        return near

    def fits(self, keys: Array, starts: Array) -> Array:
        """[members, runs]: each signature's sum over the runs of words that open at `starts`."""
        buckets = (keys >> np.uint64(64 - SIGNATURE_BITS)).view(np.int64)
        values = np.empty((len(self.members), len(buckets)), np.uint8)
        for signature, row in zip(self._signatures, values, strict=True):
            signature.take(buckets, out=row, mode="wrap")
        fits: Array = np.add.reduceat(values, starts, 1, np.int32)
        return fits

    def _count(self, batch: Batch) -> tuple[Array, Array, Array]:
        words = batch.words(Folding.PLAIN)
        # A word counts once, or repeating a text would narrow its shortlist.
        once = words.last_uses()
        firsts = once.searchsorted(words.firsts)
        counts = np.add.reduceat(np.minimum(words.letters.take(once), 1), firsts)
        return words.sizes(), counts, self.fits(words.keys.take(once), firsts)


def rivals_among(members: Sequence[Member]) -> list[Rivals]:
    sharing = defaultdict[int, dict[int, Array]](dict)
    for index, member in enumerate(members):
        if member.pipeline.blocks and (signature := member.signature()) is not None:
            sharing[member.pipeline.blocks[0]][index] = signature
    return [Rivals(group) for group in sharing.values() if len(group) > 1]
