"""The model that is adapted, as features and scores. Its lexicon's rows are the features."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from dialect_onnx.arrays import Array
from dialect_onnx.batching.batch import Batch
from dialect_onnx.batching.cutting import batches
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.features.keys import Substrings
from dialect_onnx.features.lexicon import LONGEST_NGRAM
from dialect_onnx.scoring.additive import AdditiveScorer

USUAL_SIZE = 50  # letters
_ENOUGH_TO_FIND_KINDS = 2000  # texts


class Counts(NamedTuple):
    """rows [texts, lexicon rows], sparse: how often each text takes each row. sizes [texts]."""

    rows: Any
    sizes: Array

    def take(self, texts: Array) -> "Counts":
        return Counts(self.rows[texts], self.sizes[texts])

    @classmethod
    def joined(cls, parts: Sequence["Counts"]) -> "Counts":
        rows, sizes = zip(*parts, strict=True)
        return cls(sparse.vstack(rows, "csr"), np.concatenate(sizes))


class Kinds(NamedTuple):
    """The row at which each kind of entry starts, in a lexicon's order."""

    pairs: int
    words: int
    five_grams: int
    four_grams: int
    trigrams: int
    bigrams: int
    letters: int
    missing: int


class Original:
    """weights [lexicon rows, heads, labels] give the base's sums. A model of two labels has only
    their difference, which is shared out here, so that no other code need care."""

    def __init__(self, scorer: AdditiveScorer) -> None:
        self.scorer, self.lexicon = scorer, scorer.screen.lexicon
        self.edges, self.biases = scorer.calibration.edges, scorer.calibration.biases
        gains = scorer.calibration.gains
        self.gains = np.abs(gains[:, :, 0])
        """[bands, heads]: they are the same for every label, but for their sign."""
        stored = scorer.weights().reshape(self.lexicon.missing + 1, gains.shape[1], -1)
        self.weights = stored * np.sign(gains[0]).astype(np.float32)
        self.weights -= self.weights.mean(axis=2, keepdims=True)
        spreads = self.weights.std(axis=(0, 2)) + 1e-9
        self.units = spreads / (self._gains_at(np.array([USUAL_SIZE])) @ spreads)
        """[heads]: what is added to a row to give a text of the usual size 1 of log-odds."""

    def batches(self, cleaned: Sequence[str]) -> list[Batch]:
        return list(batches([text[:WINDOW] for text in cleaned], self.scorer.batch_size))

    def count(self, cleaned: Sequence[str], leave_out: bool) -> Counts:
        parts = []
        for batch in self.batches(cleaned):
            found, texts = self.scorer.screen.read(batch, leave_out).found, len(batch.texts)
            ids, bounds = found.places(found.firsts)
            is_known = (ids != self.lexicon.missing).astype(np.float32)
            runs = sparse.csr_array((is_known, ids, bounds), shape=(2 * texts, len(self.weights)))
            sizes = np.add.reduceat(found.letters, found.firsts)
            parts.append(Counts(runs[:texts] + runs[texts:], sizes))
        return Counts.joined(parts)

    def evidence(self, counts: Counts) -> tuple[Array, Array]:
        """[texts, labels] logits, as the part that the words give and the bias."""
        sums = counts.rows @ self.weights.reshape(len(self.weights), -1)
        by_head = sums.reshape(-1, *self.weights.shape[1:])
        biases = self.biases[self.edges.searchsorted(counts.sizes, "right")]
        return np.einsum("nhc,nh->nc", by_head, self._gains_at(counts.sizes)), biases

    def worth(self, sizes: Array) -> Array:
        """[texts] the log-odds that a row's `units` give at each size."""
        worth: Array = self._gains_at(sizes) @ self.units
        return worth

    def kinds(self, cleaned: Sequence[str]) -> Kinds:
        """No folder says, but each kind opens with its commonest entries, so texts show it."""
        lowest = []
        for batch in self.batches(cleaned[:_ENOUGH_TO_FIND_KINDS]):
            words = batch.words(self.lexicon.folding)
            codes, _ = words.spelled_out(np.arange(len(words.keys)), LONGEST_NGRAM)
            ngrams = self.lexicon.ngrams.find(Substrings(codes).windows(1, LONGEST_NGRAM))
            lowest.append([self.lexicon.words.find(words.keys).min(), *ngrams.min(axis=1)[::-1]])
        starts = np.append([0, *np.min(lowest, axis=0)], self.lexicon.missing)
        return Kinds(*np.minimum.accumulate(starts[::-1])[::-1].tolist())

    def _gains_at(self, sizes: Array) -> Array:
        gains: Array = self.gains[self.edges.searchsorted(sizes, "right")] / (sizes + 1.0)[:, None]
        return gains
