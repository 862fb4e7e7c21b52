"""Fitting an `ngram` model: cross-validate, blend, prune, round, calibrate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dialect_onnx.arrays import Array

from .. import budget
from ..folded import count_letters, excerpt, strip_diacritics
from ..recipe import Recipe
from ..splits import NEVER
from .blending import HeldOut, blend, calibrate
from .classifier import AdditiveClassifier
from .members import Rows, fit_bayes, fit_svm, strongest
from .vectorizer import NgramVectorizer

_LONG = 500  # characters; texts this long get a second head, fitted on their sentences
_SENTENCE = 120
_SENTENCE_COST = 0.24  # the SVM's C; there are many sentences, so each must count for little
_MOST_SENTENCES = 120_000
_MOST_HELD_OUT = 20_000
_LARGEST_ROW = 32_000  # leaves room in int16 for the rounding of a word's n-grams


@dataclass(frozen=True)
class _Data:
    """What members are fitted on (`whole`, `sentences`) and judged on (`trials`)."""

    vectorizer: NgramVectorizer
    whole: Rows
    sentences: Rows | None
    trials: Rows
    trial_is_whole: Array
    labels: int
    most_rows: int

    def fit(self, voter: AdditiveClassifier, without: int | None) -> tuple[Array, Array]:
        """Pruned weights [members, features, columns], and the mask of the features kept."""
        kinds, whole = self.vectorizer.kinds, self.whole[self.whole.folds != without]
        members = [fit_bayes(whole, kinds, self.labels, voter.smoothing, voter.rarity)]
        for scaling, cost in (("idf", voter.idf), ("contrast", voter.contrast)):
            if cost:
                members.append(fit_svm(whole, whole, kinds, self.labels, scaling, cost, voter.bias))
        if self.sentences:
            rows = self.sentences[self.sentences.folds != without]
            members.append(
                fit_svm(rows, whole, kinds, self.labels, "contrast", _SENTENCE_COST, voter.bias)
            )
        kept = strongest(members, whole, self.vectorizer, self.most_rows)
        return np.stack(members) * kept[:, None], kept

    def hold_out(self, voter: AdditiveClassifier, fold: int) -> HeldOut:
        members, _ = self.fit(voter, without=fold)
        inside = self.trials.folds == fold
        rows = self.trials[inside]
        scores = np.stack([rows.scores(weights) for weights in members], axis=1)
        return HeldOut(scores, rows.sizes, rows.labels, self.trial_is_whole[inside])


def fit_ngram(
    voter: AdditiveClassifier,
    folded: Sequence[str],
    names: Array,
    folds: Array,
    recipe: Recipe,
    seed: int,
    report: Callable[[str], None],
) -> NgramVectorizer:
    """Fit `voter` in place, and return the vectorizer of the features that it kept."""
    voter.classes_, labels = np.unique(names, return_inverse=True)
    report("counting n-grams")
    data = _count(folded, labels, folds, recipe, np.random.default_rng(seed))
    scored = []
    for fold in np.unique(data.trials.folds).tolist():
        report(f"validating on fold {fold + 1}")
        scored.append(vars(data.hold_out(voter, fold)).values())
    held = HeldOut(*map(np.concatenate, zip(*scored, strict=True)))
    report("fitting")
    members, kept = data.fit(voter, without=None)

    parts = [held.sizes < _LONG, held.whole] if data.sentences else [held.whole]
    mixes = np.concatenate([blend(held[part], data.labels, voter.bias).gains for part in parts])
    heads = np.einsum("hm,mfc->hcf", mixes, members[:, kept])
    vectorizer = data.vectorizer.select(kept)
    largest = [np.abs(vectorizer.lexicon_rows(head.T)).max() for head in heads]
    units = np.maximum(largest, 1e-9) / _LARGEST_ROW
    voter.coef_ = np.rint(heads / units[:, None, None]).astype(np.int64).reshape(-1, kept.sum())
    held = replace(held, scores=np.einsum("hm,nmc->nhc", mixes, held.scores))
    voter.calibration_ = calibrate(held, np.bincount(labels) / len(labels), units, voter.bias)
    return vectorizer


def _count(
    folded: Sequence[str],
    labels: Array,
    folds: Array,
    recipe: Recipe,
    random: np.random.Generator,
) -> _Data:
    settings = recipe.features
    lengths = np.array([len(text) for text in folded])
    usual = np.median(lengths[folds != NEVER])
    is_long, label_count = bool(usual > _LONG), int(labels.max()) + 1
    most_rows = budget.lexicon_rows(recipe.max_size, label_count, heads=1 + is_long)
    texts, copies = list(folded), 1
    if settings.get("strip_diacritics"):
        texts += map(strip_diacritics, folded)
        copies = 2
    origins = np.arange(len(texts)) % len(folded)
    # Features seen once help a small corpus, and only slow a large one down.
    min_df = settings.get(
        "min_df", copies + 1 if lengths.sum() * label_count > 8e7 or is_long else 1
    )
    vectorizer = NgramVectorizer.learn(texts, settings.get("style", True), min_df)

    def excerpts(rows: Array, wanted: Array) -> list[str]:
        chosen = zip(rows.tolist(), wanted.tolist(), random.random(len(rows)).tolist(), strict=True)
        return [excerpt(texts[row], length, position) for row, length, position in chosen]

    # A longer text gives more sentences, but not so many more that it drowns the short ones.
    sampled = np.arange(len(texts)).repeat((np.sqrt(lengths[origins] / 16) * is_long).astype(int))
    sampled = np.sort(random.permutation(sampled)[:_MOST_SENTENCES])
    # Each held-out text is tried whole, and as excerpts of every length below the usual.
    held = np.sort(random.permutation(np.flatnonzero(folds != NEVER))[:_MOST_HELD_OUT])
    cut = held.repeat(8 if is_long else 1)
    cut += len(folded) * random.integers(copies, size=len(cut))
    wanted = np.exp(random.uniform(np.log(4), np.log(usual + 4), len(cut))).astype(int)

    pieces = [*texts, *excerpts(sampled, np.full(len(sampled), _SENTENCE)), *excerpts(cut, wanted)]
    origins = origins[np.concatenate([np.arange(len(texts)), sampled, cut])]
    rows = Rows(
        vectorizer.count(pieces),
        count_letters(pieces, vectorizer.style),
        labels[origins],
        folds[origins],
    )
    part = np.repeat([0, 1, 2], [len(texts), len(sampled), len(cut)])
    is_trial = part == 2
    is_trial[held] = True
    sentences = rows[part == 1] if is_long else None
    return _Data(
        vectorizer,
        rows[part == 0],
        sentences,
        rows[is_trial],
        part[is_trial] == 0,
        label_count,
        most_rows,
    )
