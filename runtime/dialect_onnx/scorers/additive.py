"""`ngram` models: the sum of a text's weights, calibrated."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..batch import Batch
from ..calibration import Calibration
from ..cleaning import Cleaner
from ..features.lexicon import Lexicon
from ..folder import ModelFolder
from ..guard import Guard, refused
from ..sessions import Session
from .scorer import EXCLUDED, Scored

BATCH_SIZE = 2**17
"""Characters. A larger batch falls out of the cache, and a smaller one pays for more calls."""


class AdditiveScorer:
    voters: Sequence[str] = ()

    def __init__(self, folder: ModelFolder) -> None:
        self.labels: Sequence[str] = tuple(folder.manifest["labels"])
        self.calibration = Calibration.load(folder)
        # A graph's memory grows with characters times labels.
        self.batch_size = min(BATCH_SIZE, 2**21 // len(self.labels))
        self._clean = Cleaner(folder.pipeline["cleaning"], folder.pipeline["stop_words"])
        self._style = bool(folder.pipeline["lexicon"]["style"])
        self._lexicon = Lexicon.load(folder)
        self._guard = Guard.load(folder, self._lexicon) if folder.pipeline["guard"] else None
        self._session = Session(folder, folder.pipeline["voters"][0])

    def count(self, batch: Batch) -> tuple[Array, ...]:
        """Each text's sums of weights, its size, and what the guard counts."""
        if self._clean.names:
            batch = Batch(self._clean(batch.texts))
        words = batch.words(self._style)
        places = self._lexicon.find(words)
        sums = self._session.run(places._asdict())
        return sums, words.sizes, *(self._guard.count(places) if self._guard else ())

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        sums, sizes, *familiarity = batch.count(self.count)
        scores = self.calibration.probabilities(sums, sizes)
        if allowed is not None:
            scores = np.where(allowed, scores / scores[:, allowed].sum(1, keepdims=True), EXCLUDED)
        foreign = refused(self._guard if guard else None, sizes, familiarity)
        return Scored(scores, sizes == 0, foreign, np.empty((len(sizes), 0), np.int64))
