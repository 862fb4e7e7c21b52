"""The forty features of Chifu 2019."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array, CharacterTable, code_points, lengths_of, running_total, runs
from ..cleaning.moroco import NAME_MASK
from ..cleaning.typography import is_punctuation
from .keys import KeyTable, Substrings, keys_of

LETTERS = "aeiouăâîbcdmnșț"
MARKS = ' ."!?'
WORDS = (
    *("ci", "mai", "cu", "care", "la", "în", "o", "un", "de", "pe", "și"),
    *("dînsa", "dînsul", "dînșii", "dînsele"),
)
NAMES = (
    *("tokens per sentence", "tokens", "characters per token"),
    *(*LETTERS, "î inside a token", *MARKS, *WORDS, NAME_MASK),
)
_TEXTS_AT_ONCE = 128

# A character's code is its lower case in the low bits, under its column and its role in a token.
_COUNTED = LETTERS + MARKS
_COLUMN_SHIFT, _ROLE_SHIFT = 21, 26
_SENTENCE_END, _PUNCTUATION, _GAP, _TOKEN = (role << _ROLE_SHIFT for role in range(1, 5))


def _encode(character: str) -> int:
    lower = character.lower()[0]
    column = _COUNTED.index(lower) if lower in _COUNTED else len(_COUNTED)
    if lower in ".!?":
        role = _SENTENCE_END
    elif is_punctuation(lower):
        role = _PUNCTUATION
    else:
        role = _GAP if lower.isspace() else _TOKEN
    return role | column << _COLUMN_SHIFT | ord(lower)


_CODES = CharacterTable(_encode, np.uint32)


class FortyFeatures:
    """Counts as in the paper's runs 1 and 2 or, with `normalise`, as in run 3."""

    batch_size = 2**18

    def __init__(self, normalise: bool) -> None:
        self.normalise = normalise
        self._words = KeyTable.build(keys_of(WORDS), np.arange(len(WORDS)), len(WORDS))

    def count(self, texts: Sequence[str]) -> Array:
        """[texts, 41] counts that add up over the parts of a text: sentences, tokens, characters
        in tokens, the paper's other 37 in order, and the length."""
        lengths = lengths_of(texts)
        bounds = running_total(lengths + 1)  # each text follows a line break of its own
        codes, _ = _CODES.apply(code_points("\n" + "\n".join(texts) + "\n"))
        columns = (codes[:-1] >> _COLUMN_SHIFT) & 31
        characters = _tally(columns, lengths + 1, 32)

        kept = (codes >= _GAP).nonzero()[0]  # tokens are cut once punctuation is removed
        bare = codes.take(kept)
        before, last = runs(bare >= _TOKEN)
        bare &= (1 << _COLUMN_SHIFT) - 1
        starts = kept.take(before + 1)
        token_bounds = starts.searchsorted(bounds)
        tokens = np.diff(token_bounds)
        words = _tally(self._words.find(Substrings(bare).between(before, last)), tokens, 16)

        opens_sentence = np.zeros(len(starts) + 1, bool)
        opens_sentence[starts.searchsorted((codes < _PUNCTUATION).nonzero()[0])] = True
        opens_sentence[token_bounds] = True
        sentences, token_characters, initial_i = (
            np.diff(running_total(per_token.astype(np.int64))[token_bounds])
            for per_token in (opens_sentence, last - before, bare.take(before + 1) == ord("î"))
        )
        return np.column_stack(
            [
                *(sentences, tokens, token_characters),
                characters[:, : len(LETTERS)],
                characters[:, LETTERS.index("î")] - initial_i,
                characters[:, len(LETTERS) : len(_COUNTED)],
                words[:, : len(WORDS)],
                [text.count(NAME_MASK) for text in texts],
                lengths,
            ]
        )

    def values(self, counts: Array) -> Array:
        """The features themselves: [texts, 40] float64."""
        features = counts[:, :40].astype(np.float64)
        features[:, 0] = counts[:, 1] / np.maximum(counts[:, 0], 1)
        features[:, 2] = counts[:, 2] / np.maximum(counts[:, 1], 1)
        if self.normalise:
            features[:, 3:39] /= np.maximum(counts[:, 40:], 1)
        return features

    def inputs(self, counts: Array) -> Iterator[dict[str, Array]]:
        """The voters' input, in parts: KNN and SVM compare each text with every training row."""
        features = self.values(counts)
        for start in range(0, len(features), _TEXTS_AT_ONCE):
            yield {"features": features[start : start + _TEXTS_AT_ONCE]}


def _tally(columns: Array, per_text: Array, width: int) -> Array:
    """[texts, width]: how often each column occurs among each text's consecutive items."""
    cells = np.arange(0, len(per_text) * width, width).repeat(per_text)
    cells += columns
    return np.bincount(cells, minlength=len(per_text) * width).reshape(-1, width)
