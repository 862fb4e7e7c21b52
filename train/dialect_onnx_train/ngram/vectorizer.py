"""Counts of character n-grams, words and word pairs, by scikit-learn's vectorizers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from dialect_onnx.arrays import Array
from dialect_onnx.features.lexicon import LONGEST_NGRAM, Vocabulary

PAIR, WORD, NGRAM = range(3)
_LONGEST_TERM = 40  # a longer run of letters is a sentence in a script without spaces


class NgramVectorizer:
    """The oracle for the runtime's lexicon. Columns are in the order of the lexicon's rows."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @classmethod
    def learn(cls, folded: Sequence[str], min_df: int) -> "NgramVectorizer":
        counter = _word_counter(ngram_range=(1, 2))
        counts = counter.fit_transform(folded)
        frequencies = np.bincount(counts.indices)
        order = np.argsort(-frequencies, kind="stable")  # so that busy rows share cache lines
        terms, frequencies = counter.get_feature_names_out()[order], frequencies[order]
        is_pair = np.array([" " in term for term in terms])
        short = np.array([len(term) <= _LONGEST_TERM for term in terms])
        # Rare words stay: a known word is one lookup, and an unknown one five for each letter.
        pairs, words = terms[short & is_pair & (frequencies >= min_df)], terms[short & ~is_pair]
        ngrams = learn_ngrams(terms[~is_pair], frequencies[~is_pair], min_df)
        return cls(Vocabulary(pairs.tolist(), words.tolist(), ngrams))

    @cached_property
    def kinds(self) -> Array:
        return np.repeat([PAIR, WORD, NGRAM], [len(terms) for terms in self.vocabulary])

    @cached_property
    def first_words(self) -> Array:
        """The column of each pair's first word."""
        return self.vocabulary.first_words() + len(self.vocabulary.pairs)

    @cached_property
    def spellings(self) -> Any:
        """[words, n-grams]: how often each word holds each n-gram."""
        return count_ngrams(self.vocabulary.words, self.vocabulary.ngrams)

    def count(self, folded: Sequence[str]) -> Any:
        """N-grams never span words, so each distinct word's n-grams are counted only once."""
        pairs, words, ngrams = self.vocabulary
        others = {word for text in folded for word in text.split()}.difference(words)
        spelled = [*sorted(others), " "]  # never a word, but scikit-learn needs some vocabulary
        counter = _word_counter(ngram_range=(1, 2), vocabulary=[*pairs, *words, *spelled])
        counts = counter.transform(folded)
        spellings = sparse.vstack([self.spellings, count_ngrams(spelled, ngrams)], format="csr")
        of_ngrams = counts[:, len(pairs) :] @ spellings
        return sparse.hstack([counts[:, : len(pairs) + len(words)], of_ngrams], format="csr")

    def select(self, kept: Array) -> "NgramVectorizer":
        parts = (
            [term for term, keep in zip(terms, kept[self.kinds == kind], strict=True) if keep]
            for kind, terms in enumerate(self.vocabulary)
        )
        selected = NgramVectorizer(Vocabulary(*parts))
        selected.spellings = self.spellings[kept[self.kinds == WORD]][:, kept[self.kinds == NGRAM]]
        return selected

    def lexicon_rows(self, weights: Array) -> Array:
        """Add into each feature's weights those of the shorter features that it implies."""
        pairs, words, own = (weights[self.kinds == kind] for kind in (PAIR, WORD, NGRAM))
        words += self.spellings.astype(weights.dtype) @ own
        pairs += words[self.first_words - len(pairs)]
        ngrams = own.copy()
        row_of = {ngram: row for row, ngram in enumerate(self.vocabulary.ngrams)}
        for length in range(1, LONGEST_NGRAM):
            prefixes = np.array([row_of.get(g[:length], -1) if g[length:] else -1 for g in row_of])
            ngrams[prefixes >= 0] += own[prefixes[prefixes >= 0]]
        return np.concatenate([pairs, words, ngrams, np.zeros_like(own[:1])])


def learn_ngrams(words: Sequence[str] | Array, frequencies: Array, minimum: int) -> list[str]:
    """The words' frequent n-grams, longest first, and every letter of their alphabets.

    A letter that the alphabet has and the language never uses is what the guard looks for.
    """
    counter = _ngram_counter()
    totals = frequencies @ counter.fit_transform(words)
    ngrams = counter.get_feature_names_out()
    is_letter = np.array([len(ngram) == 1 and ngram.isalpha() for ngram in ngrams])
    blocks = np.bincount([ord(letter) >> 8 for letter in ngrams[is_letter]], totals[is_letter])
    alphabets = np.flatnonzero(blocks[:0x20] > blocks.sum() / 100)  # later blocks hold ideographs
    characters = (chr(block << 8 | low) for block in alphabets for low in range(256))
    letters = {c for c in characters if c.isalpha() and c == c.casefold()}
    total_of = dict(zip(ngrams.tolist(), totals.tolist(), strict=True))
    kept = {*ngrams[totals >= minimum], *letters} - {" "}
    return sorted(kept, key=lambda ngram: (-len(ngram), -total_of.get(ngram, 0), ngram))


def count_ngrams(words: Sequence[str], ngrams: Sequence[str]) -> Any:
    return _ngram_counter(vocabulary=ngrams).transform([*words, ""])[:-1]  # it refuses no words


def _word_counter(**settings: Any) -> CountVectorizer:
    return CountVectorizer(
        tokenizer=str.split, token_pattern=None, lowercase=False, dtype=np.float32, **settings
    )


def _ngram_counter(**settings: Any) -> CountVectorizer:
    return CountVectorizer(
        analyzer="char_wb",
        ngram_range=(1, LONGEST_NGRAM),
        lowercase=False,
        dtype=np.float32,
        **settings,
    )
