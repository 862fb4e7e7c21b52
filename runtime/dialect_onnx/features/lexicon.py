"""The features of `ngram` models and of the guard: one row of weights for each place in a text.

A known word is one place: its row holds its own weight and those of all its character n-grams, and
the row of a known pair of words holds its first word's as well. An unknown word is one place for
each character, where the row of the longest known n-gram holds those of its prefixes.

Longer matches have lower rows and `missing` is the last, so the longest match is a minimum.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..folder.files import ModelFolder
from .keys import KeyTable, Substrings, keys_of
from .words import Words

LONGEST_NGRAM = 5
_PAIR = np.array(0xC2B2AE3D27D4EB4F, np.uint64)


class Vocabulary(NamedTuple):
    """A lexicon's entries in row order: pairs, words, then n-grams from longest to shortest."""

    pairs: Sequence[str]
    words: Sequence[str]
    ngrams: Sequence[str]

    def first_words(self) -> Array:
        """Where each pair's first word stands among the words."""
        place = {word: index for index, word in enumerate(self.words)}
        return np.array([place[pair.partition(" ")[0]] for pair in self.pairs], np.int64)


class Places(NamedTuple):
    """ids [places]: every text's words, then every text's n-grams, then one that is missing.
    bounds [2 * texts + 1]: where each of those runs starts.
    """

    ids: Array
    bounds: Array


class Lexicon:
    def __init__(self, words: KeyTable, ngrams: KeyTable) -> None:
        self._words, self._ngrams = words, ngrams
        self.missing = words.missing

    @classmethod
    def build(cls, vocabulary: Vocabulary) -> "Lexicon":
        first, second = (keys_of([pair.split()[i] for pair in vocabulary.pairs]) for i in (0, 1))
        word_keys = np.concatenate([first * _PAIR + second, keys_of(vocabulary.words)])
        split, missing = len(word_keys), len(word_keys) + len(vocabulary.ngrams)
        return cls(
            KeyTable.build(word_keys, np.arange(split), missing),
            KeyTable.build(keys_of(vocabulary.ngrams), np.arange(split, missing), missing),
        )

    @classmethod
    def load(cls, folder: ModelFolder) -> "Lexicon":
        missing = folder.pipeline.lexicon.rows - 1
        return cls(*(KeyTable.load(folder, name, missing) for name in ("words", "ngrams")))

    def tables(self) -> dict[str, Array]:
        return self._words.tables("words") | self._ngrams.tables("ngrams")

    def find(self, words: Words) -> Places:
        keys = np.empty((2, len(words.keys)), np.uint64)
        keys[:] = words.keys
        np.add(words.keys[:-1] * _PAIR, words.keys[1:], out=keys[1, :-1])
        rows = self._words.find(keys)
        word_ids = np.minimum(rows[0], rows[1])

        # Openers are never known, so each text has n-gram places too. An n-gram that runs into
        # the next word has a space inside it, and no such n-gram is known.
        unknown = (word_ids == self.missing).nonzero()[0]
        codes, spaces = words.spelled_out(unknown, padding=LONGEST_NGRAM)
        ngram_ids = np.minimum.reduce(
            self._ngrams.find(Substrings(codes).windows(1, LONGEST_NGRAM))
        )
        ngram_starts = spaces[unknown.searchsorted(words.firsts)] + len(word_ids)
        ids = np.concatenate((word_ids, ngram_ids))
        return Places(ids, np.concatenate((words.firsts, ngram_starts, (len(ids) - 1,))))
