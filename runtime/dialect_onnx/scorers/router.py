"""`auto`: sends each text to the bundled model for its script."""

from collections.abc import Sequence

import numpy as np

from .. import catalog
from ..arrays import Array
from ..batch import Batch
from ..folder import ModelFolder
from ..guard import NATIVE_SHARE
from ..manifest import read_manifest
from .additive import BATCH_SIZE, AdditiveScorer
from .scorer import EXCLUDED, Scored

# For each block of 256 code points, where its letters are counted in a packed pair of counts.
_LATIN, _ARABIC = 1, 1 << 32
_BLOCKS = np.array([_LATIN, _LATIN, _LATIN, 0, 0, 0, _ARABIC, _ARABIC, 0], np.int64)


class Router:
    voters: Sequence[str] = ()
    batch_size = BATCH_SIZE

    def __init__(self) -> None:
        self._loaded: dict[str, AdditiveScorer] = {}
        self._columns: dict[str, slice] = {}
        self.labels: Sequence[str] = ()
        for name in ("ro", "ar"):
            present = name in catalog.installed()
            labels = read_manifest(catalog.locate(name))["labels"] if present else []
            self._columns[name] = slice(len(self.labels), len(self.labels) + len(labels))
            self.labels = (*self.labels, *labels)

    def model_of(self, label: str) -> AdditiveScorer:
        return self._model(next(n for n, c in self._columns.items() if label in self.labels[c]))

    def _model(self, name: str) -> AdditiveScorer:
        """Load on first use. Threads may both load it; a lock could be held across a `fork`."""
        if name not in self._loaded:
            self._loaded[name] = AdditiveScorer(ModelFolder.read(catalog.locate(name)))
        return self._loaded[name]

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        sizes, latin, arabic = batch.count(_count_scripts)
        # Arabic posts are full of Latin names and tags, and seldom the other way round.
        is_arabic = arabic * NATIVE_SHARE >= np.maximum(sizes, 1)
        is_latin = ~is_arabic & (latin * NATIVE_SHARE >= np.maximum(sizes, 1))
        scores = np.full((len(sizes), len(self.labels)), EXCLUDED)
        foreign = np.ones(len(sizes), bool)
        for name, routed in (("ro", is_latin), ("ar", is_arabic)):
            rows, columns = routed.nonzero()[0], self._columns[name]
            its_allowed = None if allowed is None else allowed[columns]
            if not len(rows) or (its_allowed is not None and not its_allowed.any()):
                continue
            # Scoring a few texts in vain costs less than finding all the others' words again.
            whole = len(rows) > 0.75 * len(sizes)
            part = batch if whole else Batch([batch.texts[row] for row in rows.tolist()])
            scored = self._model(name).score(part, its_allowed, guard)
            scores[rows, columns] = scored.scores.take(rows, 0) if whole else scored.scores
            foreign[rows] = scored.foreign[rows] if whole else scored.foreign
        return Scored(scores, sizes == 0, foreign, np.empty((len(sizes), 0), np.int64))


def _count_scripts(batch: Batch) -> tuple[Array, Array, Array]:
    """Each text's letters: all, Latin and Arabic. A word counts by its first letter."""
    words = batch.words(style=False)
    scripts = _BLOCKS.take(words.codes[1:].take(words.before) >> 8, mode="clip")
    counts = np.add.reduceat(scripts * words.lengths, words.firsts) - _LATIN  # less the opener
    return words.sizes, counts & 0xFFFFFFFF, counts >> 32
