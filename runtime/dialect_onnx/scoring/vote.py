"""The papers' models: clean, extract features once, ask each voter, take the majority."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..batching.windows import count_in_windows, count_words_in_windows
from ..cleaning import Cleaner
from ..cleaning.folding import Folding
from ..features.forty import FortyFeatures
from ..features.tfidf import TfidfFeatures
from ..folder.files import ModelFolder
from .scorer import EXCLUDED, Scored
from .screening import Screen
from .sessions import Session


class VotingScorer:
    def __init__(self, folder: ModelFolder) -> None:
        pipeline = folder.pipeline
        self.labels: Sequence[str] = folder.labels
        self.voters: Sequence[str] = tuple(pipeline.voters)
        self._clean = Cleaner(pipeline.cleaning, pipeline.stop_words)
        self._features: FortyFeatures | TfidfFeatures
        if pipeline.features == "forty":
            self._features = FortyFeatures(pipeline.normalise)
        else:
            self._features = TfidfFeatures.load(folder)
        self.batch_size = min(self._features.batch_size, 2**22 // len(self.labels))
        self._sessions = [Session.of_voter(folder, voter) for voter in self.voters]
        self._screen = Screen(folder) if pipeline.guard else None

    def ask_voters(self, batch: Batch) -> Array:
        (counts,) = count_in_windows(batch, self._count_features)
        parts = [
            np.stack([session.run(inputs) for session in self._sessions], axis=1)
            for inputs in self._features.inputs(counts)
        ]
        return np.concatenate(parts)

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        opinions = self.ask_voters(batch)
        if allowed is not None:
            opinions[:, :, ~allowed] = -np.inf
        votes = opinions.argmax(axis=2)
        shares = (votes[:, :, None] == np.arange(len(self.labels))).sum(axis=1) / len(self.voters)
        if allowed is not None:
            shares[:, ~allowed] = EXCLUDED
        if self._screen:
            (tally,) = count_words_in_windows(batch, partial(_tally, self._screen))
            return Scored(shares, *self._screen.judge(tally), votes)
        (sizes,) = count_words_in_windows(batch, lambda its: (its.words(Folding.PLAIN).sizes(),))
        return Scored(shares, sizes == 0, np.zeros(len(sizes), bool), 0 * sizes, votes)

    def _count_features(self, batch: Batch) -> tuple[Any]:
        return (self._features.count(self._clean(batch.texts)),)


def _tally(screen: Screen, batch: Batch) -> tuple[Array]:
    return (screen.read(batch, leave_out=False).tally,)
