import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_onnx.cleaning.typography import is_punctuation
from dialect_onnx.features.forty import LETTERS, MARKS, NAMES, WORDS
from dialect_onnx_train.voting.vectorizers import forty_features

TEXT = 'Dînsa a început o "carte" în $NE$ . Mai e de citit ? Da, și mîine !'
# Worked out from the paper's definitions. The tokens are: dînsa a început o carte în ne /
# mai e de citit / da și mîine.
COUNTS = {
    "tokens per sentence": 14 / 3,
    "tokens": 14,
    "characters per token": 43 / 14,
    "a": 5,
    "e": 6,
    "i": 5,
    "u": 1,
    "î": 4,
    "c": 3,
    "d": 3,
    "m": 2,
    "n": 5,
    "ș": 1,
    "î inside a token": 2,
    " ": 16,
    ".": 1,
    '"': 2,
    "!": 1,
    "?": 1,
    "$NE$": 1,
    "o": 1,
    "mai": 1,
    "în": 1,
    "de": 1,
    "și": 1,
    "dînsa": 1,  # "o" is a letter and a word
}


def test_counts_follow_the_papers_definitions():
    assert len(NAMES) == 40
    expected = [COUNTS.get(name, 0) for name in NAMES]
    assert forty_features([TEXT], normalise=False)[0].tolist() == pytest.approx(expected)


def test_run_3_divides_letters_marks_and_words_by_the_length():
    undivided = (*NAMES[:3], "$NE$")
    expected = [COUNTS.get(n, 0) / (1 if n in undivided else len(TEXT)) for n in NAMES]
    assert forty_features([TEXT], normalise=True)[0].tolist() == pytest.approx(expected)


def plain(text):
    lower = "".join(c.lower()[0] for c in text)
    tokens, sentences = [], set()
    for chunk in re.finditer(r"\S+", lower):
        kept = [(at, c) for at, c in enumerate(chunk[0], chunk.start()) if not is_punctuation(c)]
        if kept:
            tokens.append("".join(c for _, c in kept))
            sentences.add(len(re.findall("[.!?]", lower[: kept[0][0]])))
    return [
        len(tokens) / max(len(sentences), 1),
        len(tokens),
        sum(map(len, tokens)) / max(len(tokens), 1),
        *map(lower.count, LETTERS),
        sum(token.count("î", 1) for token in tokens),
        *map(lower.count, MARKS),
        *map(tokens.count, WORDS),
        text.count("$NE$"),
    ]


PIECES = st.sampled_from([*WORDS, *MARKS, " ", " ", "Î", "$NE$", "\n", "-", "\0"]) | st.characters()


@given(st.lists(st.lists(PIECES).map("".join), min_size=1, max_size=4))
def test_a_batch_equals_the_plain_rule_for_each_text(texts):
    for features, text in zip(forty_features(texts, normalise=False), texts, strict=True):
        assert features.tolist() == pytest.approx(plain(text))
