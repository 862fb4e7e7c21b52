"""A batch: the texts that go through the model together."""

from collections.abc import Sequence

from ..features.words import Words


class Batch:
    """Some texts, or one long one. Their words are found once, whoever asks."""

    __slots__ = ("_words", "texts")

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._words: dict[bool, Words] = {}

    def words(self, style: bool) -> Words:
        if style not in self._words:
            self._words[style] = Words(self.texts, style)
        return self._words[style]
