"""A batch of texts as folded words."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, ranges, running_total, runs
from ..cleaning.folding import NOT_A_LETTER, OPENER, SPACE, VOWELLED, Folding, fold
from .keys import Substrings, keys_of

_OPENER_KEY, _VOWELLED_KEY = map(np.asarray, keys_of([chr(OPENER), chr(VOWELLED)]))
_NEXT_TEXT = np.uint64(0xD6E8FEB86659FD93)  # any odd number with well-mixed bits


class Words:
    """Every text's words, one after another. Each text's first word is the opener.

    The opener keeps texts apart, and gives an empty text a word for `reduceat` to sum.

    codes    [characters] folded code points
    before   [words] the position just before each word
    lengths  [words]
    keys     [words]
    firsts   [texts] the index of each text's first word
    letters  [words] the length, or 0 for punctuation and for the words that folding adds
    """

    __slots__ = ("_last_uses", "before", "codes", "firsts", "keys", "lengths", "letters")

    def __init__(
        self, texts: Sequence[str], folding: Folding, lengths: Array | None = None
    ) -> None:
        codes = fold(texts, folding, lengths)
        if style := folding is Folding.STYLE:
            before, last, is_letters = _letters_and_marks(codes)
            codes &= NOT_A_LETTER - 1
        else:
            before, last = runs(codes > SPACE)
        self.codes, self.before = codes, before
        self._last_uses: Array | None = None
        self.lengths = last - before
        self.keys = Substrings(codes).between(before, last)
        self.firsts = (self.keys == _OPENER_KEY).nonzero()[0]
        self.letters: Array = self.lengths * is_letters if style else self.lengths.copy()
        self.letters[self.firsts] = 0
        if folding is Folding.PLAIN:
            self.letters[self.keys == _VOWELLED_KEY] = 0

    def sizes(self) -> Array:
        """[texts] each text's number of letters."""
        sizes: Array = np.add.reduceat(self.letters, self.firsts)
        return sizes

    def last_uses(self) -> Array:
        """The indices of the words that do not come again in their text, in order.

        Each word becomes one integer: a hash of its key and its text, above its own index counted
        down. One sort then puts the uses of a word side by side, with the last one first.
        """
        if self._last_uses is not None:
            return self._last_uses
        index_bits = np.array((1 << len(self.keys).bit_length()) - 1, np.uint64)
        marks = np.zeros(len(self.keys), np.uint64)
        marks[self.firsts] = _NEXT_TEXT
        np.add.accumulate(marks, out=marks)
        marks += self.keys
        marks |= index_bits
        marks -= np.arange(len(marks), dtype=np.uint64)
        marks.sort()
        repeats = marks[1:].compress(marks[:-1] ^ marks[1:] <= index_bits)
        is_earlier = np.zeros(len(marks), bool)
        is_earlier[(~repeats & index_bits).view(np.int64)] = True
        self._last_uses = (~is_earlier).nonzero()[0]
        return self._last_uses

    def spelled_out(self, chosen: Array, padding: int) -> tuple[Array, Array]:
        """Lay out the chosen words, with a space before each and `padding` spaces at the end.

        Returns those codes, and the position of the space before each word and after the last.
        """
        widths = self.lengths.take(chosen) + 1
        spaces, sources = running_total(widths), ranges(self.before.take(chosen), widths)
        laid = np.empty(len(sources) + padding + 1, self.codes.dtype)
        laid.fill(SPACE)
        self.codes.take(sources, out=laid[1 : len(sources) + 1], mode="clip")
        laid[1:][spaces[:-1]] = SPACE
        return laid, spaces

    def strings(self) -> list[str]:
        """Each text as its words, with single spaces between them."""
        laid, _ = self.spelled_out(np.arange(len(self.keys)), padding=0)
        joined = laid.astype("<u4").tobytes().decode("utf-32-le")
        return [text.strip(" ") for text in joined.split(chr(OPENER))[1:]]


def _letters_and_marks(codes: Array) -> tuple[Array, Array, Array]:
    """A run of punctuation and digits is a word too, even where it touches letters."""
    kinds = (codes > SPACE).view(np.int8) + (codes >= NOT_A_LETTER).view(np.int8)
    edges = (kinds[1:] != kinds[:-1]).nonzero()[0]
    ended = kinds[edges]
    words = (ended != 0).nonzero()[0]
    return edges[words - 1], edges[words], ended[words] == 1
