"""A batch's words, tied to their places in the original texts."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ..arrays import Array, CharacterTable, code_points, lengths_of, running_total
from ..batching.batch import Batch
from ..cleaning.folding import BETWEEN_TEXTS, OPENER, WHITE, Folding
from ..cleaning.markup import blank_markup
from ..features.lexicon import Found
from ..features.words import Words
from ..scoring.additive import AdditiveScorer

# Kinds of character. Folding would make white space of a DISRUPTIVE one, or markup.
_DISRUPTIVE, _OTHER, _FULL_STOP, _WHITE, _LINE_END = range(1, 6)


def _kind_of(character: str) -> int:
    if character.isspace():
        return _LINE_END if character in "\n\r\u2029" else _WHITE
    if character in "<&" or " " in unicodedata.normalize("NFKC", character):
        return _DISRUPTIVE
    return _FULL_STOP if character in ".!?؟…" else _OTHER


_KINDS = CharacterTable(_kind_of, np.uint8)


class Tokens:
    """A token stands between white space and holds a word. Each text opens with an empty one.

    Folding moves characters, but keeps each white one. So a word is in the token after as many
    white characters of the original as stand before it in the folded codes.

    firsts  [texts] each text's first token
    starts  [tokens] offsets into the token's own text, as are `ends`
    pauses  [tokens] 1 after the end of a sentence, 2 after the end of a line, else 0
    """

    def __init__(self, texts: Sequence[str]) -> None:
        plain = list(map(blank_markup, texts))
        points = code_points(BETWEEN_TEXTS.join(["", *plain, ""]))
        kinds, lowest = _KINDS.apply(points)
        if lowest == _DISRUPTIVE:
            disruptive = "".join(map(chr, set(points[kinds == _DISRUPTIVE].tolist())))
            plain = [re.sub(f"[{disruptive}]", "*", text) for text in plain]
        self.batch = Batch(plain)
        words = self.batch.words(Folding.PLAIN)
        numbers = _numbers(words)
        is_new = np.concatenate(([True], numbers[1:] != numbers[:-1]))
        self._numbers, self._plain_starts = numbers[is_new], is_new.nonzero()[0]
        self.firsts = self._plain_starts.searchsorted(words.firsts)
        self.counts = np.diff(self.firsts, append=len(self._numbers))

        white = (kinds >= _WHITE).nonzero()[0]
        before = white.take(self._numbers - 1, mode="clip")
        origins = running_total(lengths_of(plain) + len(BETWEEN_TEXTS))[:-1] + len(BETWEEN_TEXTS)
        self.starts = before + 1 - origins.repeat(self.counts)
        self.ends = white.take(self._numbers, mode="clip") - origins.repeat(self.counts)
        line_ends = (kinds == _LINE_END).nonzero()[0].searchsorted(before, "right")
        after_stop = kinds.take(before - 1) == _FULL_STOP
        self.pauses = np.where(np.diff(line_ends, prepend=0), 2, after_stop)

    def word_starts(self, folding: Folding) -> Array:
        """[tokens] the index of each one's first word."""
        if folding is Folding.PLAIN:
            return self._plain_starts
        starts: Array = _numbers(self.batch.words(folding)).searchsorted(self._numbers)
        return starts

    def sums(self, scorer: AdditiveScorer, found: Found) -> tuple[Array, Array]:
        """Each token's sums of weights, and where its words start among those that were found."""
        starts = found.indices.searchsorted(self.word_starts(scorer.screen.lexicon.folding))
        return scorer.session.run(found.places(starts)._asdict()), starts


def _numbers(words: Words) -> Array:
    """How many white characters stand before each word. An opener has taken the place of one."""
    white = ((words.codes == WHITE) | (words.codes == OPENER)).nonzero()[0]
    numbers: Array = white.searchsorted(words.before, "right")
    return numbers
