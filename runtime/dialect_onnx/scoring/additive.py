"""`ngram` models: the sum of a text's weights, calibrated."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..batching.windows import WINDOW, count_words_in_windows
from ..cleaning import Cleaner
from ..features.lexicon import Places
from ..folder.files import ModelFolder
from .calibration import Calibration
from .scorer import EXCLUDED, Scored
from .screening import Screen
from .sessions import Session

BATCH_SIZE = WINDOW
"""Characters. A smaller batch pays for more calls, and a longer text must be a batch alone."""


class AdditiveScorer:
    voters: Sequence[str] = ()

    def __init__(self, folder: ModelFolder) -> None:
        pipeline = folder.pipeline
        self.labels: Sequence[str] = folder.labels
        self.calibration = Calibration.load(folder)
        # A graph's memory grows with characters times labels.
        self.batch_size = min(BATCH_SIZE, 2**21 // len(self.labels))
        self.clean = Cleaner(pipeline.cleaning, pipeline.stop_words)
        self.screen = Screen(folder)
        self.session = Session.of_voter(folder, pipeline.voters[0])

    def ask_voters(self, batch: Batch) -> Array:
        return self.score(batch, None, guard=False).scores[:, None]

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        tally, sums, sizes = count_words_in_windows(batch, partial(self._count, guard))
        scores = self.calibration.probabilities(sums, sizes)
        if allowed is not None:
            scores = np.where(allowed, scores / scores[:, allowed].sum(1, keepdims=True), EXCLUDED)
        return Scored(scores, *self.screen.judge(tally), np.empty((len(sizes), 0), np.int64))

    def weights(self) -> Array:
        """[rows, columns] int16. The graph gives up its rows when each is put to it as a text."""
        rows = self.screen.lexicon.missing + 1
        places = Places(np.arange(rows + 1) % rows, np.arange(2 * rows + 1).clip(max=rows))
        return self.session.run(places._asdict()).astype(np.int16)

    def _count(self, guard: bool, batch: Batch) -> tuple[Array, Array, Array]:
        """Each text's tally, its sums of weights, and the letters that those sums are from."""
        if self.clean.names:
            batch = Batch(self.clean(batch.texts))
        found, tally = self.screen.read(batch, leave_out=guard)
        sums = self.session.run(found.places(found.firsts)._asdict())
        return tally, sums, np.add.reduceat(found.letters, found.firsts)
