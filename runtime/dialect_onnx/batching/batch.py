"""A batch: the texts that go through the model together."""

from collections.abc import Sequence

from ..cleaning.folding import Folding
from ..features.words import Words


class Batch:
    """Some texts, or one long one. Their words are found once, whoever asks."""

    __slots__ = ("_words", "texts")

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._words: dict[Folding, Words] = {}

    def words(self, folding: Folding) -> Words:
        if folding not in self._words:
            self._words[folding] = Words(self.texts, folding)
        return self._words[folding]
