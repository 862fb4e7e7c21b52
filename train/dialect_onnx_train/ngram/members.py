"""The linear models that an `ngram` model blends. Each comes out as weights on raw counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from dialect_onnx.arrays import Array

from .vectorizer import NGRAM, PAIR, WORD, NgramVectorizer

# A word has some twenty n-grams, which would drown it at equal weight. Pairs, words, n-grams:
_EMPHASIS = {"idf": (1.5, 2, 1), "contrast": (3, 3, 1), "bayes": (2, 3, 1)}


@dataclass(frozen=True)
class Rows:
    """Counted texts: counts [rows, features]; sizes, labels (as indices) and folds [rows]."""

    counts: Any
    sizes: Array
    labels: Array
    folds: Array

    def __getitem__(self, chosen: Array) -> "Rows":
        if chosen.all():
            return self
        return Rows(*(column[chosen] for column in vars(self).values()))

    def scores(self, weights: Array) -> Array:
        """[rows, columns]: the sum of weights over the square root of the text's size."""
        scores: Array = self.counts @ weights / np.sqrt(self.sizes + 1.0)[:, None]
        return scores


def fit_bayes(rows: Rows, kinds: Array, labels: int, smoothing: float, rarity: float) -> Array:
    """[features, columns]. A text counts once for a feature. Counts are scaled to labels of
    equal size before they are smoothed, so a feature that was never seen favours no label."""
    bayes = MultinomialNB().partial_fit(rows.counts.sign(), rows.labels, np.arange(labels))
    counts = bayes.feature_count_.T.astype(np.float32)
    shares = (counts.sum(axis=0) + 1) / counts.sum()
    weights = np.log(counts / shares + smoothing)
    idf = _idf(counts.sum(axis=1), rows)
    weights *= (np.array(_EMPHASIS["bayes"])[kinds] * idf**rarity)[:, None]
    return _standardised(weights[:, 1:] - weights[:, :1] if labels == 2 else weights, rows)


def fit_svm(
    rows: Rows, whole: Rows, kinds: Array, labels: int, scaling: str, cost: float, bias: bool
) -> Array:
    """[features, columns]: one LinearSVC for each label, on features scaled as `whole` suggests.

    `idf` favours rare features, and `contrast` those that tell the label from the rest.
    """
    features = len(kinds)
    frequencies = np.bincount(whole.counts.indices, minlength=features)
    idf = _idf(frequencies, whole)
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
            C=cost, class_weight=balance, fit_intercept=bias, dual=True, tol=0.1, random_state=0
        )
        weights[:, column] = svm.fit(scaled, positive).coef_[0] * scale
    return _standardised(weights, whole)


def strongest(
    members: Sequence[Array], whole: Rows, vectorizer: NgramVectorizer, most: int
) -> Array:
    """A mask of at most `most` features: those that move scores most, and those the guard needs."""
    kinds = vectorizer.kinds
    if len(kinds) <= most:
        return np.ones(len(kinds), bool)
    frequencies = np.bincount(whole.counts.indices, minlength=len(kinds))
    importance = frequencies * sum(np.square(weights).sum(axis=1) for weights in members)
    for kind in (WORD, NGRAM):
        commonest = np.argsort(-np.where(kinds == kind, frequencies, 0), kind="stable")
        importance[commonest[: min(most // 8, np.count_nonzero(kinds == kind))]] = np.inf
    letters = sum(len(ngram) == 1 for ngram in vectorizer.vocabulary.ngrams)
    if letters < most // 2:
        importance[len(kinds) - letters :] = np.inf
    # A pair's row includes its first word's, so the word must outrank the pair.
    np.maximum.at(importance, vectorizer.first_words, importance[kinds == PAIR])
    kept = np.zeros(len(kinds), bool)
    kept[np.lexsort((kinds == PAIR, -importance))[:most]] = True
    return kept


def _idf(frequencies: Array, rows: Rows) -> Array:
    idf: Array = np.log((len(rows.sizes) + 1) / (frequencies + 1)) + 1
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
