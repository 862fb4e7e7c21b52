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
    folding: str = "plain"
    repeats: bool = False
    """Whether every use of a word counts."""
    skims: bool = False
    """Whether a text with plenty of known words is judged by those alone."""


class GuardSettings(NamedTuple):
    """Evidence is in the units of the guard's weights."""

    script_share: int
    """At least one letter in this many must be of the model's script."""
    cap: int
    """The most evidence that an unknown word gives."""
    foreign: int
    """The least that it gives. A word with this evidence or less is foreign."""
    leaves_out: bool
    """Whether foreign words are left out of the dialect's scores."""
    allowance: int
    """What each word in the model's script adds to the evidence of a text as a whole."""
    enough: int
    """The support with which a mixed text passes, before what speaks against it."""
    outweighed: int
    """This much evidence against the language cancels one of support."""


class Pipeline(NamedTuple):
    features: str
    """`ngram`, `tfidf` or `forty`."""
    voters: Sequence[str]
    cleaning: Sequence[str] = ()
    stop_words: Sequence[str] = ()
    guard: GuardSettings | None = None
    blocks: Sequence[int] = ()
    """The runs of 256 code points that hold the letters of the model's script."""
    lexicon: LexiconSettings = LexiconSettings()
    """For `ngram` features and for the guard."""
    analyzers: Sequence[AnalyzerSettings] = ()
    """For `tfidf`."""
    normalise: bool = False
    """For `forty`: whether counts are divided by the text's length."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Pipeline":
        return cls(**stored)._replace(
            guard=GuardSettings(**stored["guard"]) if stored["guard"] else None,
            lexicon=LexiconSettings(**stored.get("lexicon", {})),
            analyzers=[AnalyzerSettings(**its) for its in stored.get("analyzers", ())],
        )

    def to_json(self) -> dict[str, Any]:
        analyzers = [its._asdict() for its in self.analyzers]
        guard, lexicon = self.guard and self.guard._asdict(), self.lexicon._asdict()
        return self._asdict() | {"guard": guard, "lexicon": lexicon, "analyzers": analyzers}
