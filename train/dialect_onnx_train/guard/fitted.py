"""A fitted guard. It judges folded text word by word, as the oracle for the runtime's tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dialect_onnx.arrays import Array
from dialect_onnx.features.lexicon import LONGEST_NGRAM, Vocabulary
from dialect_onnx.folder.pipeline import GuardSettings
from dialect_onnx.scoring.guard import Guard

from ..folded import count_letters

UNIT = 32
"""Evidence is stored in whole 32nds of a nat."""

SETTINGS = GuardSettings(
    # One Arabic word in an English request is Arabic; one in an English paragraph is a quotation.
    script_share=10,
    # So that no one word outweighs two ordinary ones.
    cap=6 * UNIT,
    # Twelve times as likely in another language. A rare word may be a name, and counts no worse.
    foreign=round(-2.5 * UNIT),
    leaves_out=True,
    # Each word is held against its own likeliest rival, though a text has only one language.
    allowance=UNIT,
    # A mixed text needs two telling words, and one more for every five foreign ones.
    enough=7 * UNIT,
    outweighed=5,
)
NO_FLOOR = np.array([-1e9])


def settings_for(leniency: float) -> GuardSettings:
    """A close neighbour shares most words, and would pass on the allowance or as a mixed text."""
    return SETTINGS._replace(
        allowance=round(leniency * SETTINGS.allowance),
        enough=round((2 - leniency) * SETTINGS.enough),
        outweighed=round((1 + leniency) * SETTINGS.outweighed / 2),
    )


@dataclass(frozen=True)
class FittedGuard:
    letters: frozenset[str]
    """The letters of the model's script."""
    blocks: Sequence[int]
    vocabulary: Vocabulary
    """What the model's lexicon must hold."""
    ngrams: Mapping[str, int] = field(default_factory=dict)
    """Each n-gram's evidence."""
    words: Mapping[str, int] = field(default_factory=dict)
    """The evidence of each word that has been counted. Any other sums its n-grams'."""
    floors: Array = field(default_factory=NO_FLOOR.copy)
    settings: GuardSettings = SETTINGS
    signature: Array | None = None

    def within(self, vocabulary: Vocabulary) -> "FittedGuard":
        """The guard of a model with this lexicon, which holds at least the guard's own entries."""
        known = {word: self.words[word] for word in vocabulary.words if word in self.words}
        return replace(self, vocabulary=vocabulary, words=known)

    def evidence(self, word: str) -> int:
        if (evidence := self.words.get(word)) is None:
            spaced = f" {word} "
            starts = range(len(spaced) - 1)
            evidence = sum(self._of_prefixes(spaced[at : at + LONGEST_NGRAM]) for at in starts)
            evidence = min(max(evidence, self.settings.foreign), self.settings.cap)
        return evidence

    def credit(self, words: Iterable[str]) -> int:
        """The words' evidence, with the allowance for each that is in the model's script."""
        return sum(self.evidence(w) + self.settings.allowance * bool(self.native(w)) for w in words)

    def native(self, word: str) -> int:
        return sum(map(self.letters.__contains__, word))

    def is_foreign(self, word: str) -> bool:
        in_script = self.native(word) * self.settings.script_share >= count_letters(word)
        return not in_script or self.evidence(word) <= self.settings.foreign

    def refuses(self, folded: str) -> bool:
        words = set(folded.split())
        native, evidence = sum(map(self.native, words)), list(map(self.evidence, words))
        if native * self.settings.script_share < sum(map(count_letters, words)):
            return True
        support = sum(its for its in evidence if its > 0)
        against = support - sum(evidence)
        as_a_whole = self.credit(words) >= self.floors[min(native, len(self.floors) - 1)] * native
        return (
            not as_a_whole and support < self.settings.enough + against / self.settings.outweighed
        )

    def for_runtime(self) -> Guard:
        _, words, ngrams = self.vocabulary
        of_words = np.array([(self.evidence(w), self.native(w)) for w in words]).reshape(-1, 2)
        of_ngrams = [(self._of_prefixes(ngram), ngram[0] in self.letters) for ngram in ngrams]
        rows = [of_words[self.vocabulary.first_words()], of_words, np.array([*of_ngrams, (0, 0)])]
        return Guard(np.concatenate(rows).astype(np.int16), self.floors, self.settings)

    def _of_prefixes(self, ngram: str) -> int:
        return sum(self.ngrams.get(ngram[:end], 0) for end in range(1, len(ngram) + 1))
