"""The `ngram` voter. Fitting it is: count, cross-validate, blend, prune, round, calibrate."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from dialect_onnx.arrays import Array, lengths_of
from dialect_onnx.cleaning.folding import VOWELLED
from dialect_onnx.features.lexicon import NO_ENTRIES, Vocabulary

from .. import budget
from ..duplicates import families
from ..splits import MANY_LABELS, NEVER, assign_folds
from . import pieces
from .blending import HeldOut, blend, calibrate
from .members import Bayes, Rows, fit_svm, strongest
from .pieces import LONG, Pieces
from .vectorizer import PAIR, WORD, NgramVectorizer

_SENTENCE_COST = 0.24  # the SVM's C; there are many sentences, so each must count for little
LARGEST_ROW = 32_000  # leaves room in int16 for the rounding of a word's n-grams
_LARGE_CORPUS = 8e7  # characters times labels; past it, features seen once only slow fitting down
_VOWELLED = 25  # log-odds times the root of a text's letters: 5 for a line, and little for a page
_SHORT_TEXT = 25  # letters


@dataclass(frozen=True)
class _Counted:
    """What members are fitted on (`whole`, `sentences`) and tried on (`held`, `others`)."""

    vectorizer: NgramVectorizer
    required: Array
    whole: Rows
    sentences: Rows | None
    held: Rows
    others: Rows
    """The held-out rows at other lengths."""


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
    words: float = 3.0
    """To naive Bayes, a word counts as much as so many n-grams."""
    standard: str | None = None
    """A label whose words every other label uses too, beside its own. Vowelled Arabic gets it."""
    cap: float | None = None
    """The most log-odds that one word may give a short text, so that no name decides alone."""
    bias: bool = True
    """Whether the data may favour a label before a text is read."""
    prior: Mapping[str, float] | None = None
    """Log-odds that are added to some labels'."""
    style: bool = True
    strip_diacritics: bool = False
    min_df: int | None = None
    skim: bool = False
    max_size: float | None = None
    random_state: int = 0

    def check_parameters(self) -> None:
        if not isinstance(self.bias, bool):
            raise ValueError(f"bias must be true or false, not {self.bias!r}")
        if self.cap is not None and not (_is_number(self.cap) and self.cap > 0):
            raise ValueError(f"cap must be a number above 0, not {self.cap!r}")
        priors = self.prior.values() if isinstance(self.prior, Mapping) else [self.prior or 0.0]
        if not isinstance(self.prior, Mapping | None) or not all(map(_is_number, priors)):
            raise ValueError(f"prior must be a table from labels to numbers, not {self.prior!r}")
        for name, low, high in (
            ("idf", 0, np.inf),
            ("contrast", 0, np.inf),
            ("smoothing", 1e-9, np.inf),
            ("rarity", 0, 2),
            ("words", 0, np.inf),
        ):
            value = getattr(self, name)
            if not _is_number(value) or not low <= value <= high:
                raise ValueError(f"{name} must be a number from {low} to {high}, not {value!r}")

    def fit(
        self,
        folded: Sequence[str],
        labels: Sequence[str] | Array,
        folds: Array | None = None,
        report: Callable[[str], None] = lambda stage: None,
        required: Vocabulary = NO_ENTRIES,
        sample_weight: Array | None = None,
        left_out: Container[str] = (),
    ) -> "AdditiveClassifier":
        """`folds` says with which others each row is held out. `required` is never pruned."""
        self.check_parameters()
        self.classes_, targets = np.unique(labels, return_inverse=True)
        if folds is None:
            folds = assign_folds(
                families(folded, targets.tolist()), targets.tolist(), self.random_state
            )
        weights = np.ones(len(folded)) if sample_weight is None else sample_weight
        if self.standard in self.classes_:
            required = required._replace(words=[*required.words, chr(VOWELLED)])
        report("counting n-grams")
        data = self._count(folded, targets, folds, weights, required, left_out)
        trials = []
        for fold in np.unique(data.held.folds).tolist():
            report(f"validating on fold {fold + 1}")
            trials += self._try_without(data, fold)
        held = HeldOut.joined(trials)
        report("fitting")
        members, kept = self._fit_members(data, without=None)

        parts = (
            [held.sizes < LONG, held.whole & (held.sizes >= LONG / 2)]
            if data.sentences
            else [held.whole]
        )
        count = len(self.classes_)
        mixes = np.concatenate([blend(held[part], count, self.bias).gains for part in parts])
        heads = np.einsum("hm,mfc->hcf", mixes, members[:, kept])
        self.vectorizer_ = data.vectorizer.select(kept)
        if self.cap:
            self._cap_words(heads[0].T, self.cap * np.sqrt(_SHORT_TEXT))
        if self.standard in self.classes_:
            self._favour_standard_when_vowelled(heads)
        largest = [np.abs(self.vectorizer_.lexicon_rows(head.T)).max() for head in heads]
        units = np.maximum(largest, 1e-9) / LARGEST_ROW
        # [heads * labels, features], or [heads, features] for two labels
        self.coef_ = np.rint(heads / units[:, None, None]).astype(np.int64).reshape(-1, kept.sum())
        held = replace(held, scores=np.einsum("hm,nmc->nhc", mixes, held.scores))
        prior = np.array([(self.prior or {}).get(label, 0) for label in self.classes_], float)
        shares = np.bincount(targets) / len(targets)
        self.calibration_ = calibrate(held, shares, units, self.bias, prior)
        return self

    def lexicon_rows(self) -> Array:
        return self.vectorizer_.lexicon_rows(self.coef_.T).astype(np.int16)

    def predict_proba(self, folded: Sequence[str], left_out: Container[str] = ()) -> Array:
        features, sizes = self.vectorizer_.count(folded, left_out, self.skim)
        return self.calibration_.probabilities(features.astype(np.int64) @ self.coef_.T, sizes)

    def predict(self, folded: Sequence[str]) -> Any:
        return self.classes_[self.predict_proba(folded).argmax(axis=1)]

    def _count(
        self,
        folded: Sequence[str],
        targets: Array,
        folds: Array,
        weights: Array,
        required: Vocabulary,
        left_out: Container[str],
    ) -> _Counted:
        random, lengths = np.random.default_rng(self.random_state), lengths_of(folded)
        usual = float(np.median(lengths[folds != NEVER]))
        self._most_rows(heads=1 + (usual > LONG))  # too small a budget fails before the long work
        whole = Pieces.whole(folded, self.strip_diacritics)
        labels = len(self.classes_)
        is_large = usual > LONG or labels > MANY_LABELS or lengths.sum() * labels > _LARGE_CORPUS
        more_than_once = len(whole.texts) // len(folded) + 1
        min_df = self.min_df or (more_than_once if is_large else 1)
        vectorizer = NgramVectorizer.learn(whole.texts, weights[whole.origins], min_df, required)

        def counted(some: Pieces) -> Rows:
            columns = (column[some.origins] for column in (targets, folds, weights))
            return Rows(*vectorizer.count(some.texts, left_out), *columns)

        rows = counted(whole)
        sentences = counted(pieces.sentences(whole, lengths, random)) if usual > LONG else None
        held = pieces.held_out(folds, random)
        others = counted(pieces.shortened(whole, held, usual, random))
        if usual <= LONG:
            others = Rows.joined(
                [others, counted(pieces.lengthened(whole, held, targets, folds, random))]
            )
        is_held = np.isin(np.arange(len(rows.sizes)), held)
        return _Counted(
            vectorizer, vectorizer.holds(required), rows, sentences, rows[is_held], others
        )

    def _cap_words(self, weights: Array, most: float) -> None:
        """Take from each word's own weight, then each pair's, what puts its whole row over."""
        for kind in (WORD, PAIR):
            chosen = self.vectorizer_.kinds == kind
            rows = self.vectorizer_.lexicon_rows(weights)[:-1][chosen]
            spread = np.abs(rows) if rows.shape[1] == 1 else np.ptp(rows, axis=1, keepdims=True)
            weights[chosen] -= rows * (1 - most / np.maximum(spread, most))

    def _favour_standard_when_vowelled(self, heads: Array) -> None:
        """No corpus shows this, since few have any vowelled text."""
        mark = self.vectorizer_.holds(Vocabulary([], [chr(VOWELLED)], []))
        is_standard = self.classes_ == self.standard
        sides = np.diff(1.0 * is_standard) if len(is_standard) == 2 else is_standard
        heads[:, :, mark] = _VOWELLED * sides[:, None]

    def _most_rows(self, heads: int) -> int:
        return budget.lexicon_rows(self.max_size, len(self.classes_), heads)

    def _fit_members(self, data: _Counted, without: int | None) -> tuple[Array, Array]:
        """Pruned weights [members, features, columns], and the mask of the features kept."""
        kinds, labels = data.vectorizer.kinds, len(self.classes_)
        whole = data.whole[(data.whole.folds != without) & (data.whole.weights > 0)]
        standard = next(
            (i for i, label in enumerate(self.classes_) if label == self.standard), None
        )
        members = [
            Bayes(self.smoothing, self.rarity, self.words, standard).fit(whole, kinds, labels)
        ]
        for scaling, cost in (("idf", self.idf), ("contrast", self.contrast)):
            if cost:
                members.append(fit_svm(whole, whole, kinds, labels, scaling, cost, self.bias))
        if data.sentences:
            rows = data.sentences[data.sentences.folds != without]
            members.append(
                fit_svm(rows, whole, kinds, labels, "contrast", _SENTENCE_COST, self.bias)
            )
        kept = strongest(
            members,
            whole,
            data.vectorizer,
            data.required,
            self._most_rows(1 + bool(data.sentences)),
        )
        return np.stack(members) * kept[:, None], kept

    def _try_without(self, data: _Counted, fold: int) -> list[HeldOut]:
        members, _ = self._fit_members(data, without=fold)
        trials = []
        for pool, is_whole in ((data.held, True), (data.others, False)):
            rows = pool[pool.folds == fold]
            scores = np.stack([rows.scores(weights) for weights in members], axis=1)
            trials.append(HeldOut(scores, rows.sizes, rows.labels, np.full(len(scores), is_whole)))
        return trials


def _is_number(value: object) -> bool:
    return type(value) in (int, float)
