"""The adapted voter: a softmax that corrects the base's logits, folded back into its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from dialect_onnx.arrays import Array
from dialect_onnx.scoring.calibration import Calibration

from ..ngram.blending import gains_by_label
from ..ngram.classifier import LARGEST_ROW
from .imitation import imitate, thin_out
from .original import USUAL_SIZE, Counts, Kinds, Original

# All were chosen on NADI's training tweets, MOROCO's tweets and AOC, and by adding each of four
# dialects to a model that lacked it. First, the width of each part's prior, in log-odds:
_OTHERS_EVIDENCE = 0.04  # how much of the base's evidence for one label goes to another
_OWN_EVIDENCE = 0.12  # how much more or less a label's own evidence counts
_BIAS = 0.7
_BIAS_BY_LENGTH = 0.4
_WORD_OF_OLD_LABEL = 0.6
_WORD_OF_NEW_LABEL = 1.8
_NGRAM_SHARE = 0.3  # of a word's: an unknown word has a row for each letter

_KEPT = 0.2  # the weight of a label that has no rows, as a share of a usual label's
_KEPT_BESIDE_NEW = 0.45  # more, since a new label must also be told from it
_BALANCE = 0.3  # from labels as common as they are, at 0, to equal labels at 1
_FEWEST_IMITATIONS = 6000
_THINNING = 0.2  # the share of its words that each copy of a row lacks
_MOST_COPIES = 5
_ENOUGH_ROWS = 15_000  # with their copies
_SIZES = 10, 300  # letters; outside these, length changes a bias no further


@dataclass(eq=False, repr=False)
class AdaptedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The correction has three parts: a mix of the base's own evidence, a bias for each label, and
    weights on the rows that the new texts take. With none, it is the base."""

    base: Original
    random_state: int = 0

    def fit(
        self, cleaned: Sequence[str], labels: Sequence[str], sample_weight: Array
    ) -> "AdaptedClassifier":
        base, old = self.base, self.base.scorer.labels
        self.classes_ = np.array(sorted({*old, *labels}), object)
        # [old labels, labels]: where each of the base's goes
        places = np.equal.outer(np.array(old, object), self.classes_).astype(float)
        real, kinds = base.count(cleaned, leave_out=True), base.kinds(cleaned)
        targets = self.classes_.searchsorted(np.array(labels, object))
        counts, truth = self._examples(real, kinds, targets, sample_weight, places)

        taken, priors = _priors(real, kinds, places)
        evidence, biases = base.evidence(counts)
        on_rows = counts.rows[:, taken] * base.worth(counts.sizes)[:, None]
        features = sparse.hstack([evidence, _by_size(counts.sizes), on_rows], "csr")
        found = _fit_softmax(features, (evidence + _centred(biases)) @ places, truth, priors)

        mixing, bias, corrections = np.split(found, [len(old), len(old) + 2])
        weights = base.weights @ (places + mixing).astype(np.float32)
        weights[taken] += corrections[:, None] * base.units[:, None]
        self._round(
            weights, _centred(base.biases) @ places + _by_size(np.append(0, base.edges)) @ bias
        )
        return self

    def lexicon_rows(self) -> Array:
        return self.rows_

    def predict_proba(self, cleaned: Sequence[str]) -> Array:
        rows, sizes = self.base.count(cleaned, leave_out=False)
        return self.calibration_.probabilities(rows.astype(np.int64) @ self.rows_, sizes)

    def predict(self, cleaned: Sequence[str]) -> Any:
        return self.classes_[self.predict_proba(cleaned).argmax(axis=1)]

    def _examples(
        self, real: Counts, kinds: Kinds, targets: Array, weights: Array, places: Array
    ) -> tuple[Counts, Array]:
        """Texts, and [texts, labels] their weight under each label. Where some of the base's labels
        have no rows, imitations that the base labels keep them from being unlearned."""
        random = np.random.default_rng(self.random_state)
        rows = np.bincount(targets, minlength=len(self.classes_))
        balance = rows[targets] ** -_BALANCE
        truth = np.eye(len(rows))[targets] * (weights * balance / balance.mean())[:, None]
        copies = min(_MOST_COPIES, -(-_ENOUGH_ROWS // len(targets)))
        counts = thin_out(real, copies, _THINNING, random)
        truth = np.tile(truth / copies, (copies, 1))
        if not (absent := np.count_nonzero(rows == 0)):
            return counts, truth
        made = imitate(real, kinds, max(_FEWEST_IMITATIONS, len(targets)), random)
        share_of_new = rows[~places.any(axis=0)].sum() / len(targets)
        kept = _KEPT + (_KEPT_BESIDE_NEW - _KEPT) * share_of_new
        weight = kept * absent * truth.sum() / np.count_nonzero(rows) / len(made.sizes)
        theirs = softmax(np.add(*self.base.evidence(made)), axis=1) @ places
        return Counts.joined([counts, made]), np.vstack([truth, theirs * weight])

    def _round(self, weights: Array, biases: Array) -> None:
        """From [rows, heads, labels] to the integers and the gains of a model folder."""
        is_binary = len(self.classes_) == 2
        weights = np.diff(weights, axis=2) if is_binary else _centred(weights)
        steps = np.abs(weights).max(axis=(0, 2)).clip(1e-9) / LARGEST_ROW
        self.rows_: Array = (
            np.rint(weights / steps[:, None]).astype(np.int16).reshape(len(weights), -1)
        )
        gains = gains_by_label(self.base.gains * steps, len(self.classes_))
        self.calibration_ = Calibration(self.base.edges, gains, biases)


def _priors(real: Counts, kinds: Kinds, places: Array) -> tuple[Array, Array]:
    """The lexicon's rows that the texts take, and [features, labels] the width of each prior."""
    texts_with, texts = np.bincount(real.rows.indices), len(real.sizes)
    taken = np.flatnonzero(texts_with)
    rarity = np.log1p(texts / texts_with[taken]) / np.log1p(texts)
    of_rows = np.sqrt(rarity) * np.where(taken < kinds.five_grams, 1, _NGRAM_SHARE)
    of_labels = np.where(places.any(axis=0), _WORD_OF_OLD_LABEL, _WORD_OF_NEW_LABEL)
    mixing = np.where(places, _OWN_EVIDENCE, _OTHERS_EVIDENCE)
    biases = np.outer([_BIAS, _BIAS_BY_LENGTH], np.ones_like(of_labels))
    return taken, np.vstack([mixing, biases, np.outer(of_rows, of_labels)])


def _by_size(sizes: Array) -> Array:
    """[sizes, 2]: a bias may rise or fall with a text's length, within the usual range of that."""
    return np.column_stack([np.ones(len(sizes)), np.log(sizes.clip(*_SIZES) / USUAL_SIZE)])


def _centred(logits: Array) -> Array:
    centred: Array = logits - logits.mean(axis=-1, keepdims=True)
    return centred


def _fit_softmax(features: Any, offsets: Array, truth: Array, priors: Array) -> Array:
    """[features, labels] weights, each with a normal prior of its own width. scikit-learn's
    logistic regression takes neither offsets nor shares of labels."""
    totals = truth.sum(axis=1, keepdims=True)

    def objective(flat: Array) -> tuple[float, Array]:
        standard = flat.reshape(priors.shape)
        logs = log_softmax(offsets + features @ (standard * priors), axis=1)
        slopes = features.T @ (np.exp(logs) * totals - truth) * priors + standard
        return flat @ flat / 2 - (logs * truth).sum(), slopes.ravel()

    options = {"maxiter": 100, "ftol": 1e-6}
    best = minimize(objective, np.zeros(priors.size), jac=True, method="L-BFGS-B", options=options)
    weights: Array = best.x.reshape(priors.shape) * priors
    return weights
