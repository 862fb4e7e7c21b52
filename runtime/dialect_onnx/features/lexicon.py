"""The features of `ngram` models and of the guard: one row of weights for each place in a text.

A known word is one place: its row holds its own weight and those of all its character n-grams, and
the row of a known pair of words holds its first word's as well. An unknown word is one place for
each character, where the row of the longest known n-gram holds those of its prefixes.

Longer matches have lower rows and `missing` is the last, so the longest match is a minimum.
A word counts once, where it last stands in its text, so that repeating words adds nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..cleaning.folding import Folding
from ..folder.files import ModelFolder
from .keys import KeyTable, Substrings, keys_of
from .words import Words

LONGEST_NGRAM = 5
PAIR = np.array(0xC2B2AE3D27D4EB4F, np.uint64)
"""A pair's key is its first word's times this, plus its second word's."""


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


class Found(NamedTuple):
    """The words of a batch that count, and their rows.

    indices    [words] where each stands among the batch's `Words`
    letters    [words]
    word_ids   [words] the row of its pair with the next word, or else its own
    firsts     [texts] each text's first word
    unknown    [unknown] the words that have no row
    spellings  [unknown] where each one's n-grams start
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
        last = len(self.ngram_ids) - 1
        spellings = np.concatenate((self.spellings, (last,)))[self.unknown.searchsorted(starts)]
        return Places(
            ids, np.concatenate((starts, spellings + len(self.word_ids), (len(ids) - 1,)))
        )


class Lexicon:
    def __init__(self, words: KeyTable, ngrams: KeyTable, folding: Folding, repeats: bool) -> None:
        """With `repeats`, as in format version 1, every use of a word counts."""
        self.words, self.ngrams = words, ngrams
        self.folding, self.repeats = folding, repeats
        self.missing = words.missing

    @classmethod
    def build(cls, vocabulary: Vocabulary, folding: Folding) -> "Lexicon":
        first, second = (keys_of([pair.split()[i] for pair in vocabulary.pairs]) for i in (0, 1))
        word_keys = np.concatenate([first * PAIR + second, keys_of(vocabulary.words)])
        split, missing = len(word_keys), len(word_keys) + len(vocabulary.ngrams)
        return cls(
            KeyTable.build(word_keys, np.arange(split), missing),
            KeyTable.build(keys_of(vocabulary.ngrams), np.arange(split, missing), missing),
            folding,
            repeats=False,
        )

    @classmethod
    def load(cls, folder: ModelFolder) -> "Lexicon":
        rows, folding, repeats = folder.pipeline.lexicon
        words, ngrams = (KeyTable.load(folder, name, rows - 1) for name in ("words", "ngrams"))
        return cls(words, ngrams, Folding(folding), repeats)

    def tables(self) -> dict[str, Array]:
        return self.words.tables("words") | self.ngrams.tables("ngrams")

    def find(self, words: Words, repeats: bool = False) -> Found:
        indices = np.arange(len(words.keys)) if repeats or self.repeats else words.last_uses()
        keys = np.empty((2, len(indices)), np.uint64)
        words.keys.take(indices, out=keys[0], mode="clip")
        np.multiply(keys[0], PAIR, out=keys[1])
        keys[1, :-1] += words.keys[1:].take(indices[:-1])
        rows = self.words.find(keys)
        word_ids = np.minimum(rows[0], rows[1])

        # An n-gram that runs into the next word has a space inside it, and none such is known.
        unknown = (word_ids == self.missing).nonzero()[0]
        codes, spellings = words.spelled_out(indices.take(unknown), padding=LONGEST_NGRAM)
        ngram_ids = np.minimum.reduce(self.ngrams.find(Substrings(codes).windows(1, LONGEST_NGRAM)))
        letters, firsts = words.letters.take(indices), indices.searchsorted(words.firsts)
        return Found(indices, letters, word_ids, firsts, unknown, spellings, ngram_ids)

    def without(self, found: Found, left_out: Array) -> Found:
        """Give the words under a mask no row and no letters, in place."""
        if left_out.any():
            found.word_ids[left_out], found.letters[left_out] = self.missing, 0
            widths = np.diff(found.spellings, append=len(found.ngram_ids))
            found.ngram_ids[left_out.take(found.unknown).repeat(widths)] = self.missing
        return found
