"""The papers' models: clean, extract features once, ask each voter, take the majority."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..batching.windows import count_in_windows
from ..cleaning import Cleaner
from ..features.forty import FortyFeatures
from ..features.lexicon import Lexicon
from ..features.tfidf import TfidfFeatures
from ..folder.files import ModelFolder
from .guard import Guard, refused
from .scorer import EXCLUDED, Scored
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
        self._sessions = [Session(folder, voter) for voter in self.voters]
        self._guard = None
        if pipeline.guard:
            self._lexicon = Lexicon.load(folder)
            self._guard = Guard.load(folder, self._lexicon)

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
        sizes, *familiarity = count_in_windows(batch, self._count_words)
        foreign = refused(self._guard if guard else None, sizes, familiarity)
        return Scored(shares, sizes == 0, foreign, votes)

    def _count_features(self, batch: Batch) -> tuple[Any]:
        return (self._features.count(self._clean(batch.texts)),)

    def _count_words(self, batch: Batch) -> tuple[Array, ...]:
        words = batch.words(style=False)
        return words.sizes, *(self._guard.count(self._lexicon.find(words)) if self._guard else ())
