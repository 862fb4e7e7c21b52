"""Fitting the language guard, on nothing but the model's own training text.

A word's familiarity is how much likelier it is in that text than its letters would be by chance.
A known word takes that from its frequency. An unknown one takes it, at a discount, from a
character model that predicts each letter from those after it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress

import numpy as np

from dialect_onnx.arrays import Array
from dialect_onnx.batching.cutting import batches
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.features.lexicon import LONGEST_NGRAM, Lexicon, Vocabulary
from dialect_onnx.scoring.guard import Guard

from .folded import excerpt, strip_diacritics
from .ngram.vectorizer import count_ngrams, learn_ngrams

_UNIT = 32  # familiarity is stored in whole 32nds of a nat
_DISCOUNT = 0.3
_BACK_OFF = math.log(0.4)
_SHARE_OF_TYPICAL = 0.325
_LEAST_CHANCE = -4.0  # so that a letter that the language hardly uses counts against a text
_PASSAGE = 14
_FEWEST_WORDS = 1000
_TRIAL_LENGTHS = (4, 8, 16, 32, 64, 128, 256)


def guard_vocabulary(folded: Sequence[str], most: int) -> Vocabulary:
    """The commonest words and n-grams, for a model that has no lexicon of its own."""
    counts = _count_words(folded)
    frequencies = np.array(list(counts.values()))
    ngrams = learn_ngrams(list(counts), frequencies, minimum=1)
    totals = frequencies @ count_ngrams(list(counts), ngrams)
    totals[[len(ngram) == 1 for ngram in ngrams]] += totals.max()
    kept = np.sort(np.argsort(-totals, kind="stable")[: most // 2])
    words = [word for word, _ in counts.most_common(most // 2)]
    return Vocabulary([], words, [ngrams[index] for index in kept])


def fit_guard(folded: Sequence[str], held_out: Array, vocabulary: Vocabulary, style: bool) -> Guard:
    """Weights come from all texts. Floors come from how held-out texts fare without their own."""
    counts = _count_words(folded)
    weigher = _Weigher(list(counts), vocabulary)
    weights = weigher.weigh(counts)
    if len(counts) < _FEWEST_WORDS or held_out.sum() < 10:
        return Guard(weights, np.array([-1e9]))  # too little to know more than the script
    fitted = _count_words([text for text, out in zip(folded, held_out, strict=True) if not out])
    trial, lexicon = Guard(weigher.weigh(fitted), np.zeros(1)), Lexicon.build(vocabulary)
    random = np.random.default_rng(0)
    texts = [folded[row] for row in random.choice(np.flatnonzero(held_out), 3000)]
    sizes, typical, spreads = [], 0.0, []
    for length in _TRIAL_LENGTHS:
        pieces = [excerpt(text, length, random.random()) for text in texts]
        familiarity, native = _measure(trial, lexicon, pieces, style)
        per_letter = familiarity / np.maximum(native, 1)
        low, typical = np.quantile(per_letter, [0.025, 0.5])
        sizes.append(native.mean())
        spreads.append((typical - low) / 2)
    # A text is refused only if it is both far below the typical and unusual for its length. Short
    # texts have the heavier tails, so they are given more spreads of room.
    letters = np.arange(1, 512)
    lowest = typical - (2.2 + 18 / letters) * np.interp(letters, np.sort(sizes), spreads)
    return Guard(weights, np.minimum(lowest, _SHARE_OF_TYPICAL * typical))


def without_quotations(folded: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Drop passages that have almost none of their label's commonest words, which make up half of
    any other. News quotes much English, and the guard must not come to know it."""
    counts = defaultdict[str, Counter[str]](Counter)
    for text, label in zip(folded, labels, strict=True):
        counts[label].update(text.split())
    common = {}
    for label, its in counts.items():
        ranked = np.sort([0, *its.values()])
        median = ranked[ranked.cumsum().searchsorted(its.total() / 2)]
        common[label] = {word for word, count in its.items() if count >= median}
    kept = []
    for text, label in zip(folded, labels, strict=True):
        words = text.split()
        if len(words) > 2 * _PASSAGE:
            is_common = np.fromiter(map(common[label].__contains__, words), np.int8, len(words))
            foreign = np.convolve(is_common, np.ones(_PASSAGE), "valid") <= 1
            words = list(compress(words, np.convolve(foreign, np.ones(_PASSAGE)) == 0))
        kept.append(" ".join(words) or text)
    return kept


def _count_words(folded: Sequence[str]) -> Counter[str]:
    """Words count as written and without diacritics, since people type both."""
    counts = Counter(word for text in folded for word in text.split())
    for word, count in list(counts.items()):
        if (stripped := strip_diacritics(word)) != word:
            counts[stripped] += count
    return counts


class _Weigher:
    """Gives a lexicon's rows their familiarity, from any counts of the same words."""

    def __init__(self, words: Sequence[str], vocabulary: Vocabulary) -> None:
        self._words, self._vocabulary = words, vocabulary
        self._spellings = count_ngrams(words, vocabulary.ngrams)
        self._ngram_lexicon = Lexicon.build(Vocabulary([], [], vocabulary.ngrams))

    def weigh(self, counts: Counter[str]) -> Array:
        """[rows, 2]: familiarity and native letters."""
        _, words, ngrams = self._vocabulary
        # Unknown words resemble rare words, and not common ones.
        damped = np.sqrt([counts[word] for word in self._words])
        seen = dict(zip(ngrams, (damped @ self._spellings).tolist(), strict=True))
        seen[" "] = float(damped.sum())
        characters = {c: total + 1 for c, total in seen.items() if len(c) == 1}
        everything = sum(characters.values())
        shares = {c: total / everything for c, total in characters.items()}
        by_chance = defaultdict[str, float](lambda: _LEAST_CHANCE)
        by_chance |= {c: max(math.log(share), _LEAST_CHANCE) for c, share in shares.items()}

        ngram_rows = np.zeros((len(ngrams) + 1, 2), np.int16)
        ngram_rows[:-1, 0] = [
            round(_UNIT * _DISCOUNT * (log - by_chance[ngram[0]]))
            for ngram, log in zip(ngrams, _log_likelihoods(ngrams, seen, shares), strict=True)
        ]
        ngram_rows[:-1, 1] = [ngram[0].isalpha() for ngram in ngrams]
        speller = Guard(ngram_rows, np.zeros(1))
        word_rows = np.column_stack(_measure(speller, self._ngram_lexicon, words, style=True))
        tokens = counts.total()
        for row, word in enumerate(words):
            if counts[word]:
                gain = math.log(counts[word] / tokens) - sum(by_chance[c] for c in f"{word} ")
                # Tempered by length, or one long borrowed word would vouch for a whole sentence.
                word_rows[row, 0] = _UNIT * gain * (6 / (len(word) + 1)) ** 0.5
        word_rows[word_rows[:, 1] == 0] = 0  # punctuation and digits say nothing of the language
        pair_rows = word_rows[self._vocabulary.first_words()]
        rows = np.concatenate([pair_rows, word_rows, ngram_rows])
        return rows.clip(-(2**15), 2**15 - 1).astype(np.int16)


def _log_likelihoods(
    ngrams: Sequence[str], seen: dict[str, float], shares: dict[str, float]
) -> list[float]:
    """Of each n-gram's first character, given that the n-gram is the longest match there."""
    likelihood, logs = dict(shares), []
    for ngram in reversed(ngrams):  # shortest first
        if len(ngram) > 1:
            shorter = likelihood.get(ngram[:-1]) or shares.get(ngram[0]) or min(shares.values())
            context = max(seen.get(ngram[1:], 0), seen[ngram])
            likelihood[ngram] = 0.8 * seen[ngram] / context + 0.2 * shorter if context else shorter
        # A longest match that stops inside a word says that no longer one is known.
        unmatched = 0 if ngram.endswith(" ") else min(LONGEST_NGRAM - len(ngram), 2)
        logs.append(math.log(likelihood[ngram]) + unmatched * _BACK_OFF)
    return logs[::-1]


def _measure(
    guard: Guard, lexicon: Lexicon, texts: Sequence[str], style: bool
) -> tuple[Array, Array]:
    counts = [guard.count(lexicon.find(batch.words(style))) for batch in batches(texts, WINDOW)]
    familiarity, native = np.concatenate([np.zeros((2, 0), np.int64), *counts], axis=1)
    return familiarity, native
