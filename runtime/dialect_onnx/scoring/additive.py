"""`ngram` models: the sum of a text's weights, calibrated."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..batching.windows import count_in_windows
from ..cleaning import Cleaner
from ..features.lexicon import Lexicon
from ..folder.files import ModelFolder
from .calibration import Calibration
from .guard import Guard, refused
from .scorer import EXCLUDED, Scored
from .sessions import Session

BATCH_SIZE = 2**17
"""Characters. A larger batch falls out of the cache, and a smaller one pays for more calls."""


class AdditiveScorer:
    voters: Sequence[str] = ()

    def __init__(self, folder: ModelFolder) -> None:
        self.labels: Sequence[str] = folder.labels
        self.calibration = Calibration.load(folder)
        # A graph's memory grows with characters times labels.
        self.batch_size = min(BATCH_SIZE, 2**21 // len(self.labels))
        pipeline = folder.pipeline
        self._clean = Cleaner(pipeline.cleaning, pipeline.stop_words)
        self._style = bool(pipeline.lexicon.style)
        self._lexicon = Lexicon.load(folder)
        self._guard = Guard.load(folder, self._lexicon) if pipeline.guard else None
        self._session = Session(folder, pipeline.voters[0])

    def count(self, batch: Batch) -> tuple[Array, ...]:
        """Each text's sums of weights, its size, and what the guard counts."""
        if self._clean.names:
            batch = Batch(self._clean(batch.texts))
        words = batch.words(self._style)
        places = self._lexicon.find(words)
        sums = self._session.run(places._asdict())
        return sums, words.sizes, *(self._guard.count(places) if self._guard else ())

    def ask_voters(self, batch: Batch) -> Array:
        return self.score(batch, None, guard=False).scores[:, None]

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        sums, sizes, *familiarity = count_in_windows(batch, self.count)
        scores = self.calibration.probabilities(sums, sizes)
        if allowed is not None:
            scores = np.where(allowed, scores / scores[:, allowed].sum(1, keepdims=True), EXCLUDED)
        foreign = refused(self._guard if guard else None, sizes, familiarity)
        return Scored(scores, sizes == 0, foreign, np.empty((len(sizes), 0), np.int64))
