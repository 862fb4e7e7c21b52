"""The `ngram` voter. Fitting it is: count, cross-validate, blend, prune, round, calibrate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from dialect_onnx.arrays import Array, lengths_of

from .. import budget
from ..folded import count_letters
from ..splits import NEVER, assign_folds
from . import pieces
from .blending import HeldOut, blend, calibrate
from .members import Rows, fit_bayes, fit_svm, strongest
from .pieces import LONG, Pieces
from .vectorizer import NgramVectorizer

_SENTENCE_COST = 0.24  # the SVM's C; there are many sentences, so each must count for little
_LARGEST_ROW = 32_000  # leaves room in int16 for the rounding of a word's n-grams
_LARGE_CORPUS = 8e7  # characters times labels; past it, features seen once only slow fitting down


@dataclass(frozen=True)
class _Counted:
    """What members are fitted on (`whole`, `sentences`) and tried on (`held`, `excerpts`)."""

    vectorizer: NgramVectorizer
    whole: Rows
    sentences: Rows | None
    held: Rows
    excerpts: Rows


@dataclass(eq=False, repr=False)
class AdditiveClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A blend of linear SVMs and naive Bayes over folded texts, pruned and rounded to integers.

    The models in the blend are its members. A head is one blend of them: there is one, or for a
    corpus of long texts two, of which the first is for short input.
    """

    idf: float = 0.2
    """The C of the SVM that favours rare features, or 0 to leave it out."""
    contrast: float = 4.0
    """The C of the SVM that favours telling features, or 0 to leave it out."""
    smoothing: float = 1.0
    """What naive Bayes adds to its counts."""
    rarity: float = 0.5
    """Naive Bayes scales its weights by idf to this power."""
    bias: bool = True
    """Whether a label may be favoured before a text is read."""
    style: bool = True
    strip_diacritics: bool = False
    min_df: int | None = None
    max_size: float | None = None
    random_state: int = 0

    def check_parameters(self) -> None:
        if not isinstance(self.bias, bool):
            raise ValueError(f"bias must be true or false, not {self.bias!r}")
        for name, low, high in (
            ("idf", 0, np.inf),
            ("contrast", 0, np.inf),
            ("smoothing", 1e-9, np.inf),
            ("rarity", 0, 2),
        ):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not low <= value <= high:
                raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")

    def fit(
        self,
        folded: Sequence[str],
        labels: Sequence[str] | Array,
        folds: Array | None = None,
        report: Callable[[str], None] = lambda stage: None,
    ) -> "AdditiveClassifier":
        """`folds` says with which others each row is held out."""
        self.check_parameters()
        self.classes_, targets = np.unique(labels, return_inverse=True)
        if folds is None:
            folds = assign_folds(folded, targets.tolist(), self.random_state)
        report("counting n-grams")
        data = self._count(folded, targets, folds)
        trials = []
        for fold in np.unique(data.held.folds).tolist():
            report(f"validating on fold {fold + 1}")
            trials += self._try_without(data, fold)
        held = HeldOut.joined(trials)
        report("fitting")
        members, kept = self._fit_members(data, without=None)

        parts = [held.sizes < LONG, held.whole] if data.sentences else [held.whole]
        count = len(self.classes_)
        mixes = np.concatenate([blend(held[part], count, self.bias).gains for part in parts])
        heads = np.einsum("hm,mfc->hcf", mixes, members[:, kept])
        self.vectorizer_ = data.vectorizer.select(kept)
        largest = [np.abs(self.vectorizer_.lexicon_rows(head.T)).max() for head in heads]
        units = np.maximum(largest, 1e-9) / _LARGEST_ROW
        # [heads * labels, features], or [heads, features] for two labels
        self.coef_ = np.rint(heads / units[:, None, None]).astype(np.int64).reshape(-1, kept.sum())
        held = replace(held, scores=np.einsum("hm,nmc->nhc", mixes, held.scores))
        self.calibration_ = calibrate(held, np.bincount(targets) / len(targets), units, self.bias)
        return self

    def predict_proba(self, folded: Sequence[str]) -> Array:
        sums = self.vectorizer_.count(folded).astype(np.int64) @ self.coef_.T
        return self.calibration_.probabilities(sums, count_letters(folded, self.style))

    def predict(self, folded: Sequence[str]) -> Any:
        return self.classes_[self.predict_proba(folded).argmax(axis=1)]

    def _count(self, folded: Sequence[str], targets: Array, folds: Array) -> _Counted:
        random, lengths = np.random.default_rng(self.random_state), lengths_of(folded)
        usual = float(np.median(lengths[folds != NEVER]))
        self._most_rows(heads=1 + (usual > LONG))  # too small a budget fails before the long work
        whole = Pieces.whole(folded, self.strip_diacritics)
        is_large = usual > LONG or lengths.sum() * len(self.classes_) > _LARGE_CORPUS
        more_than_once = len(whole.texts) // len(folded) + 1
        min_df = self.min_df or (more_than_once if is_large else 1)
        vectorizer = NgramVectorizer.learn(whole.texts, min_df)

        def counted(some: Pieces) -> Rows:
            sizes = count_letters(some.texts, self.style)
            return Rows(
                vectorizer.count(some.texts), sizes, targets[some.origins], folds[some.origins]
            )

        rows = counted(whole)
        sentences = counted(pieces.sentences(whole, lengths, random)) if usual > LONG else None
        held = pieces.held_out(folds, random)
        excerpts = counted(pieces.shortened(whole, held, usual, random))
        return _Counted(
            vectorizer, rows, sentences, rows[np.isin(np.arange(len(rows.sizes)), held)], excerpts
        )

    def _most_rows(self, heads: int) -> int:
        return budget.lexicon_rows(self.max_size, len(self.classes_), heads)

    def _fit_members(self, data: _Counted, without: int | None) -> tuple[Array, Array]:
        """Pruned weights [members, features, columns], and the mask of the features kept."""
        kinds, labels = data.vectorizer.kinds, len(self.classes_)
        whole = data.whole[data.whole.folds != without]
        members = [fit_bayes(whole, kinds, labels, self.smoothing, self.rarity)]
        for scaling, cost in (("idf", self.idf), ("contrast", self.contrast)):
            if cost:
                members.append(fit_svm(whole, whole, kinds, labels, scaling, cost, self.bias))
        if data.sentences:
            rows = data.sentences[data.sentences.folds != without]
            members.append(
                fit_svm(rows, whole, kinds, labels, "contrast", _SENTENCE_COST, self.bias)
            )
        kept = strongest(members, whole, data.vectorizer, self._most_rows(1 + bool(data.sentences)))
        return np.stack(members) * kept[:, None], kept

    def _try_without(self, data: _Counted, fold: int) -> list[HeldOut]:
        members, _ = self._fit_members(data, without=fold)
        trials = []
        for pool, is_whole in ((data.held, True), (data.excerpts, False)):
            rows = pool[pool.folds == fold]
            scores = np.stack([rows.scores(weights) for weights in members], axis=1)
            trials.append(HeldOut(scores, rows.sizes, rows.labels, np.full(len(scores), is_whole)))
        return trials
