"""The features of `ngram` models and of the guard: one row of weights for each place in a text.

A known word is one place: its row holds its own weight and those of all its character n-grams, and
the row of a known pair of words holds its first word's as well. An unknown word is one place for
each character, where the row of the longest known n-gram holds those of its prefixes.

Longer matches have lower rows and `missing` is the last, so the longest match is a minimum.
A word counts once, where it last stands in its text, so that repeating words adds nothing.
A lexicon may skim: pass over the unknown words of a text that has plenty of known ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, ranges
from ..cleaning.folding import Folding
from ..folder.files import ModelFolder
from ..folder.pipeline import LexiconSettings
from .keys import KeyTable, Substrings, keys_of
from .words import Words

LONGEST_NGRAM = 5
PAIR = np.array(0xC2B2AE3D27D4EB4F, np.uint64)
"""A pair's key is its first word's times this, plus its second word's."""
SKIM_KNOWN, SKIM_RATIO = 64, 4
"""A text is skimmed from this many known words, if it has so many of them to each unknown one.

Text in another language has more unknown words than that, and the guard needs their spelling.
"""


class Vocabulary(NamedTuple):
    """A lexicon's entries in row order: pairs, words, then n-grams from longest to shortest."""

    pairs: Sequence[str]
    words: Sequence[str]
    ngrams: Sequence[str]

    def first_words(self) -> Array:
        """Where each pair's first word stands among the words."""
        place = {word: index for index, word in enumerate(self.words)}
        return np.array([place[pair.partition(" ")[0]] for pair in self.pairs], np.int64)


NO_ENTRIES = Vocabulary([], [], [])


class Places(NamedTuple):
    """ids [places]: every text's words, then every text's n-grams, then one that is missing.
    bounds [2 * texts + 1]: where each of those runs starts.
    """

    ids: Array
    bounds: Array


class Found(NamedTuple):
    """The words of a batch that count, and their rows.

    indices    [words] where each stands among the batch's `Words`
    letters    [words]
    word_ids   [words] the row of its pair with the next word, or else its own
    firsts     [texts] each text's first word
    unknown    [unknown] the words that have no row
    spellings  [unknown + 1] where each one's n-grams start, and where the last one's end
    ngram_ids  [n-grams + 1]; the last is missing
    """

    indices: Array
    letters: Array
    word_ids: Array
    firsts: Array
    unknown: Array
    spellings: Array
    ngram_ids: Array

    def places(self, starts: Array) -> Places:
        """A graph's input, for the runs of words that open at `starts`."""
        ids = np.concatenate((self.word_ids, self.ngram_ids))
        spellings = self.spellings.take(self.unknown.searchsorted(starts))
        return Places(
            ids, np.concatenate((starts, spellings + len(self.word_ids), (len(ids) - 1,)))
        )


class Lexicon:
    def __init__(self, words: KeyTable, ngrams: KeyTable, settings: LexiconSettings) -> None:
        self.words, self.ngrams, self.settings = words, ngrams, settings
        self.folding, self.missing = Folding(settings.folding), words.missing

    @classmethod
    def build(cls, vocabulary: Vocabulary, folding: Folding, skims: bool = False) -> "Lexicon":
        first, second = (keys_of([pair.split()[i] for pair in vocabulary.pairs]) for i in (0, 1))
        word_keys = np.concatenate([first * PAIR + second, keys_of(vocabulary.words)])
        split, missing = len(word_keys), len(word_keys) + len(vocabulary.ngrams)
        return cls(
            KeyTable.build(word_keys, np.arange(split), missing),
            KeyTable.build(keys_of(vocabulary.ngrams), np.arange(split, missing), missing),
            LexiconSettings(missing + 1, folding.value, skims=skims),
        )

    @classmethod
    def load(cls, folder: ModelFolder) -> "Lexicon":
        settings = folder.pipeline.lexicon
        words, ngrams = (
            KeyTable.load(folder, name, settings.rows - 1) for name in ("words", "ngrams")
        )
        return cls(words, ngrams, settings)

    def tables(self) -> dict[str, Array]:
        return self.words.tables("words") | self.ngrams.tables("ngrams")

    def find(self, words: Words, every: bool = False) -> Found:
        """With `every`, each use of each word is found, whatever the settings."""
        indices = (
            np.arange(len(words.keys)) if every or self.settings.repeats else words.last_uses()
        )
        letters, firsts = words.letters.take(indices), indices.searchsorted(words.firsts)
        keys = np.empty((2, len(indices)), np.uint64)
        words.keys.take(indices, out=keys[0], mode="clip")
        np.multiply(keys[0], PAIR, out=keys[1])
        keys[1, :-1] += words.keys[1:].take(indices[:-1])
        rows = self.words.find(keys)
        word_ids = np.minimum(rows[0], rows[1])
        unknown = (word_ids == self.missing).nonzero()[0]
        if self.settings.skims and not every and len(indices) > SKIM_KNOWN:
            passed_over = _skimmed(unknown, np.append(firsts, len(indices)))
            letters[unknown[passed_over]], unknown = 0, unknown[~passed_over]

        # An n-gram that runs into the next word has a space inside it, and none such is known.
        codes, spellings = words.spelled_out(indices.take(unknown), padding=LONGEST_NGRAM)
        ngram_ids = np.minimum.reduce(self.ngrams.find(Substrings(codes).windows(1, LONGEST_NGRAM)))
        return Found(indices, letters, word_ids, firsts, unknown, spellings, ngram_ids)

    def without(self, found: Found, left_out: Array) -> Found:
        """Give the words under a mask no row and no letters, in place."""
        if len(words := left_out.nonzero()[0]):
            found.word_ids[words], found.letters[words] = self.missing, 0
            spelled = left_out.take(found.unknown).nonzero()[0]
            starts, ends = found.spellings.take(spelled), found.spellings[1:].take(spelled)
            found.ngram_ids[ranges(starts, ends - starts)] = self.missing
        return found


def _skimmed(unknown: Array, bounds: Array) -> Array:
    """A mask of the unknown words whose text is skimmed. Each text's opener is one of them."""
    each = np.diff(unknown.searchsorted(bounds))
    known = np.diff(bounds) - each
    skimmed: Array = (known >= np.maximum(SKIM_RATIO * (each - 1), SKIM_KNOWN)).repeat(each)
    return skimmed
