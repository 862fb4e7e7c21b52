"""One of several models: what can be known of it before it is loaded."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..folder import catalog
from ..folder.files import ModelFolder
from .opening import open_scorer
from .scorer import Scorer

Model = ModelFolder | str
"""A folder that has been read, or the name of a bundled model, which is read on first use."""

SIGNATURE = "signature"
SIGNATURE_BITS = 15


class Member:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.loaded: Scorer | None = None
        if isinstance(model, str):
            self._folder = ModelFolder.read(catalog.locate(model), only=[f"{SIGNATURE}.npy"])
        else:
            self._folder, self.loaded = model, open_scorer(model)
        self.pipeline = self._folder.pipeline
        self.labels = self._folder.labels
        self.voters: Sequence[str] = (
            () if self.pipeline.features == "ngram" else self.pipeline.voters
        )

    def signature(self) -> Array | None:
        """By the first bits of a word's key, how common the word is in the model's language."""
        if f"{SIGNATURE}.npy" not in self._folder.files:
            return None
        return self._folder.table(SIGNATURE, np.uint8, 2**SIGNATURE_BITS)

    def scorer(self) -> Scorer:
        """Threads may both load it; a lock could be held across a `fork`."""
        if self.loaded is None:
            self.loaded = open_scorer(ModelFolder.read(catalog.locate(str(self._model))))
        return self.loaded
