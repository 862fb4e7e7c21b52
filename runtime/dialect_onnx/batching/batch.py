"""A batch: the texts that go through the model together."""

from collections.abc import Sequence

from ..arrays import Array
from ..cleaning.folding import Folding
from ..features.words import Words


class Batch:
    """Some texts, or one long one. Their words are found once, whoever asks."""

    __slots__ = ("_lengths", "_words", "texts")

    def __init__(self, texts: Sequence[str], lengths: Array | None = None) -> None:
        self.texts, self._lengths = texts, lengths
        self._words: dict[Folding, Words] = {}

    def words(self, folding: Folding) -> Words:
        if folding not in self._words:
            self._words[folding] = Words(self.texts, folding, self._lengths)
        return self._words[folding]
