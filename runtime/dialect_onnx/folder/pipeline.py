"""The part of a manifest that says how a text becomes the voters' input."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class AnalyzerSettings(NamedTuple):
    """One vectorizer of a TF-IDF union. Its terms' rows start at `first`."""

    name: str
    shortest: int
    longest: int
    first: int
    weight: float


class LexiconSettings(NamedTuple):
    """`rows` counts the last one, which stands for whatever is not known."""

    rows: int = 0
    style: bool = False


class Pipeline(NamedTuple):
    features: str
    """`ngram`, `tfidf` or `forty`."""
    voters: Sequence[str]
    cleaning: Sequence[str] = ()
    stop_words: Sequence[str] = ()
    guard: bool = False
    lexicon: LexiconSettings = LexiconSettings()
    """For `ngram` features and for the guard."""
    analyzers: Sequence[AnalyzerSettings] = ()
    """For `tfidf`."""
    normalise: bool = False
    """For `forty`: whether counts are divided by the text's length."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Pipeline":
        return cls(**stored)._replace(
            lexicon=LexiconSettings(**stored.get("lexicon", {})),
            analyzers=[AnalyzerSettings(**its) for its in stored.get("analyzers", ())],
        )

    def to_json(self) -> dict[str, Any]:
        analyzers = [its._asdict() for its in self.analyzers]
        return self._asdict() | {"lexicon": self.lexicon._asdict(), "analyzers": analyzers}
