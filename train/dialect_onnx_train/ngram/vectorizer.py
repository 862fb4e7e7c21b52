"""Counts of character n-grams, words and word pairs."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from dialect_onnx.arrays import Array
from dialect_onnx.features.lexicon import LONGEST_NGRAM, SKIM_KNOWN, SKIM_RATIO, Vocabulary

from ..folded import count_letters
from .spelling import count_ngrams, longest_first, ngrams_of

PAIR, WORD, NGRAM = range(3)
LONGEST_TERM = 40  # a longer run of letters is a sentence in a script without spaces


class NgramVectorizer:
    """The oracle for the runtime's lexicon. Columns are in the order of the lexicon's rows."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    @classmethod
    def learn(
        cls, folded: Sequence[str], weights: Array, min_df: int, required: Vocabulary
    ) -> "NgramVectorizer":
        """Commonest first, so that busy rows share cache lines."""
        counts = Counter[str]()
        for text, uses in zip(folded, np.ceil(weights).astype(int).tolist(), strict=True):
            counts.update(dict.fromkeys(terms_of(text), uses))
        terms = [(term, n) for term, n in counts.most_common() if len(term) <= LONGEST_TERM]
        pairs = [term for term, n in terms if n >= min_df and " " in term]
        # Rare words stay: a known word is one lookup, and an unknown one five for each letter.
        words = dict.fromkeys([*(term for term, _ in terms if " " not in term), *required.words])
        ngrams = _learn_ngrams({w: n for w, n in counts.items() if " " not in w}, min_df)
        return cls(Vocabulary(pairs, list(words), longest_first([*ngrams, *required.ngrams])))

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

    def count(
        self, folded: Sequence[str], left_out: Container[str] = (), skim: bool = False
    ) -> tuple[Any, Array]:
        """The features [texts, rows], and each text's letters, less the words that are left out.

        N-grams never span words, so each distinct word's n-grams are counted only once.
        """
        pairs, words, ngrams = self.vocabulary
        others = {word for text in folded for word in text.split()}.difference(words)
        spelled = [*sorted(others), "\1"]  # never a word, but scikit-learn needs some vocabulary
        counter = CountVectorizer(
            analyzer=lambda text: terms_of(text, left_out, self.skimmed(text) if skim else ()),
            vocabulary=[*pairs, *words, *spelled],
            lowercase=False,
            dtype=np.float32,
        )
        counts = counter.transform(folded)
        uses = counts[:, len(pairs) :]
        spellings = sparse.vstack([self.spellings, count_ngrams(spelled, ngrams)], format="csr")
        features = sparse.hstack([counts[:, : len(pairs) + len(words)], uses @ spellings], "csr")
        sizes = uses @ np.array(list(map(count_letters, [*words, *spelled])), np.float64)
        return features, sizes.astype(np.int64)

    def skimmed(self, folded: str) -> set[str]:
        """The unknown words of a text that has plenty of known ones."""
        words = set(folded.split())
        unknown = words - self._words
        known = len(words) - len(unknown)
        return unknown if known >= max(SKIM_KNOWN, SKIM_RATIO * len(unknown)) else set()

    @cached_property
    def _words(self) -> set[str]:
        return set(self.vocabulary.words)

    def holds(self, entries: Vocabulary) -> Array:
        """A mask of the columns of some entries."""
        parts = zip(self.vocabulary, map(set, entries), strict=True)
        return np.array([term in wanted for terms, wanted in parts for term in terms])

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


def terms_of(folded: str, left_out: Container[str] = (), skimmed: Container[str] = ()) -> list[str]:
    """Each word once, and its pair with the word that follows its last use."""
    words = folded.split()
    following = dict(zip_longest(words, words[1:]))
    kept = [word for word in following if word not in left_out and word not in skimmed]
    return [*kept, *(f"{word} {following[word]}" for word in kept if following[word])]


def _learn_ngrams(words: Mapping[str, int], minimum: int) -> list[str]:
    """The n-grams that occur so often, commonest first."""
    ngrams = ngrams_of(list(words))
    totals = np.array(list(words.values())) @ count_ngrams(list(words), ngrams)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals >= minimum)]
    return [ngrams[index] for index in order.tolist() if ngrams[index] != " "]
