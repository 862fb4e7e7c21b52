"""A batch of texts as folded words."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, runs
from ..cleaning.folding import NOT_A_LETTER, OPENER, SPACE, fold
from .keys import Substrings, keys_of

_OPENER_KEY = keys_of([chr(OPENER)]).reshape(())


class Words:
    """Every text's words, one after another. Each text's first word is the opener.

    The opener keeps texts apart, and gives an empty text a word for `reduceat` to sum.

    codes    [characters] folded code points
    before   [words] the position just before each word
    lengths  [words]
    keys     [words]
    firsts   [texts] the index of each text's first word
    sizes    [texts] the number of letters in each text
    """

    __slots__ = ("before", "codes", "firsts", "keys", "lengths", "sizes")

    def __init__(self, texts: Sequence[str], style: bool) -> None:
        codes = fold(texts, style)
        if style:
            before, last, is_letters = _letters_and_marks(codes)
            codes &= NOT_A_LETTER - 1
        else:
            before, last = runs(codes > SPACE)
        self.codes, self.before = codes, before
        self.lengths = last - before
        self.keys = Substrings(codes).between(before, last)
        self.firsts = (self.keys == _OPENER_KEY).nonzero()[0]
        letters = self.lengths * is_letters if style else self.lengths
        self.sizes: Array = np.add.reduceat(letters, self.firsts) - 1

    def spelled_out(self, chosen: Array, padding: int) -> tuple[Array, Array]:
        """Lay out the chosen words, with a space before each and `padding` spaces at the end.

        Returns those codes, and the position of the space before each word.
        """
        widths = self.lengths[chosen] + 1
        ends = np.add.accumulate(widths)
        spaces = ends - widths
        sources = (self.before[chosen] - spaces).repeat(widths)
        sources += np.arange(len(sources))
        laid = np.empty(len(sources) + padding + 1, self.codes.dtype)
        laid.fill(SPACE)
        self.codes.take(sources, out=laid[1 : len(sources) + 1], mode="clip")
        laid[1:][spaces] = SPACE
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
