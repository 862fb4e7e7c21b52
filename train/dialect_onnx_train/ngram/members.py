"""The linear models that an `ngram` model blends. Each comes out as weights on raw counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from dialect_onnx.arrays import Array

from .vectorizer import PAIR, WORD, NgramVectorizer

# A word has some twenty n-grams, which would drown it at equal weight. Pairs, words, n-grams:
_EMPHASIS = {"idf": (1.5, 2, 1), "contrast": (3, 3, 1)}
_BAYES_PAIRS = 2
_PASSES = 300  # twenty usually do, but rows under two labels can take all of liblinear's 1,000
_BORROWED = 0.15  # the share of a dialect's text that is the standard language


@dataclass(frozen=True)
class Rows:
    """Counted texts: counts [rows, features]. The rest are [rows], with labels as indices."""

    counts: Any
    sizes: Array
    labels: Array
    folds: Array
    weights: Array

    def __getitem__(self, chosen: Array) -> "Rows":
        if chosen.all():
            return self
        return Rows(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        counts, *others = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(sparse.vstack(counts, "csr"), *map(np.concatenate, others))

    def scores(self, weights: Array) -> Array:
        """[rows, columns]: the sum of weights over the square root of the text's size."""
        scores: Array = self.counts @ weights / np.sqrt(self.sizes + 1.0)[:, None]
        return scores


@dataclass(frozen=True)
class Bayes:
    """Naive Bayes. A text counts once for a feature, by its weight.

    Counts are scaled to labels of equal size before they are smoothed, so a feature that was never
    seen favours no label.
    """

    smoothing: float
    rarity: float
    words: float
    standard: int | None = None
    """The label of the standard language, which every other label borrows from."""

    def fit(self, rows: Rows, kinds: Array, labels: int) -> Array:
        """[features, columns]"""
        bayes = MultinomialNB()
        bayes.partial_fit(rows.counts.sign(), rows.labels, np.arange(labels), rows.weights)
        counts = bayes.feature_count_.T.astype(np.float32)
        rates = counts / ((counts.sum(axis=0) + 1) / counts.sum())
        if self.standard is not None:
            rates += _BORROWED * (rates[:, [self.standard]] - rates)
        weights = np.log(rates + self.smoothing)
        idf = _idf(counts.sum(axis=1), rows.weights.sum())
        weights *= (np.array([_BAYES_PAIRS, self.words, 1])[kinds] * idf**self.rarity)[:, None]
        return _standardised(weights[:, 1:] - weights[:, :1] if labels == 2 else weights, rows)


def fit_svm(
    rows: Rows, whole: Rows, kinds: Array, labels: int, scaling: str, cost: float, bias: bool
) -> Array:
    """[features, columns]: one LinearSVC for each label, on features scaled as `whole` suggests.

    `idf` favours rare features, and `contrast` those that tell the label from the rest.
    """
    features = len(kinds)
    frequencies = np.bincount(whole.counts.indices, minlength=features)
    idf = _idf(frequencies, len(whole.sizes))
    emphasis = np.array(_EMPHASIS[scaling])[kinds]
    scaled = rows.counts.astype(np.float64)  # this copy may order each row's entries anew
    values = scaled.data / np.sqrt(rows.sizes + 1.0).repeat(np.diff(scaled.indptr))
    energy = np.bincount(scaled.indices, values**2, features) / len(rows.sizes)
    targets = [1] if labels == 2 else range(labels)
    weights = np.zeros((features, len(targets)), np.float32)
    for column, label in enumerate(targets):
        positive = rows.labels == label
        if positive.all() or not positive.any():
            continue
        scale = idf * emphasis
        if scaling == "contrast":
            inside = np.bincount(whole.counts[whole.labels == label].indices, minlength=features)
            scale *= _contrast(inside, frequencies - inside) / np.sqrt(idf)
        scale /= np.sqrt(energy @ scale**2) or 1  # rows of length 1, so that C means one thing
        np.multiply(values, scale[scaled.indices], out=scaled.data)
        balance = "balanced" if labels == 2 else {True: 1 / positive.mean() / labels}
        svm = LinearSVC(
            C=cost,
            class_weight=balance,
            fit_intercept=bias,
            dual=True,
            tol=0.1,
            max_iter=_PASSES,
            random_state=0,
        )
        weights[:, column] = svm.fit(scaled, positive, rows.weights).coef_[0] * scale
    return _standardised(weights, whole)


def strongest(
    members: Sequence[Array], whole: Rows, vectorizer: NgramVectorizer, required: Array, most: int
) -> Array:
    """A mask of at most `most` features: those that move scores most, and the required ones."""
    kinds = vectorizer.kinds
    if len(kinds) <= most:
        return np.ones(len(kinds), bool)
    frequencies = whole.weights @ whole.counts.sign()
    importance = frequencies * sum(np.square(weights).sum(axis=1) for weights in members)
    # The commonest words stay for speed, whatever they say.
    commonest = np.argsort(-np.where(kinds == WORD, frequencies, 0), kind="stable")
    importance[commonest[: min(most // 8, np.count_nonzero(kinds == WORD))]] = np.inf
    importance[required] = np.inf
    # A pair's row includes its first word's, so the word must outrank the pair.
    np.maximum.at(importance, vectorizer.first_words, importance[kinds == PAIR])
    kept = np.zeros(len(kinds), bool)
    kept[np.lexsort((kinds == PAIR, -importance))[:most]] = True
    return kept


def _idf(frequencies: Array, texts: float) -> Array:
    idf: Array = np.log((texts + 1) / (frequencies + 1)) + 1
    return idf


def _contrast(inside: Array, outside: Array) -> Array:
    """The size of each feature's smoothed log-ratio between one label and the others."""
    share = (inside.sum() + 1) / (inside.sum() + outside.sum() + 2)
    contrast: Array = np.abs(np.log((inside / share + 2) / (outside / (1 - share) + 2)))
    return contrast


def _standardised(weights: Array, rows: Rows) -> Array:
    """Centre each feature's weights, and give scores a spread of 1, so that members compare."""
    if weights.shape[1] > 1:
        weights -= weights.mean(axis=1, keepdims=True)
    return weights / np.float32(rows.scores(weights).std() or 1)
