"""`cleaning/addresses.py`: links, mentions, file names and tokens become gaps."""

import re
from functools import partial

from dialect_onnx.cleaning.addresses import (
    ALL_CUED,
    DIGIT_THEN_LETTER,
    ENDING,
    ENDINGS,
    LONGEST_BEFORE_A_PATH,
    LONGEST_NAME,
    NAME,
    TOKEN,
)
from dialect_onnx.cleaning.folding import SPACE

from .keys import find_among
from .notation import Value
from .patterns import Alphabet, Subject
from .stretches import covered, last_where

_CUED = {cue: pattern for cue, pattern in ALL_CUED.items() if cue == cue.lower()}
_ALPHANUMERIC = re.compile(r"[^\W_]")
PATTERNS = (*_CUED.values(), ENDING, NAME, TOKEN, DIGIT_THEN_LETTER, _ALPHANUMERIC)


def blank_addresses(alphabet: Alphabet, points: Value, codes: Value) -> Value:
    """Blank the codes wherever the points, which are in lower case, hold an address."""
    graph, text = points.graph, Subject(alphabet, points)
    for cue, pattern in _CUED.items():
        codes = graph.when(text.has(cue), partial(_blank_matches, text, pattern, codes), codes)
    codes = graph.when(text.has("."), partial(_blank_names_if_any, alphabet, text, codes), codes)
    has_token = text.outcomes(TOKEN).cast(bool).any()
    return graph.when(has_token, partial(_blank_tokens, text, codes), codes)


def _blank_matches(text: Subject, pattern: re.Pattern[str], codes: Value) -> Value:
    found = text.matches(pattern)
    return _blank(codes, found.group_starts if pattern.groups else found.starts, found.ends)


def _blank_names_if_any(alphabet: Alphabet, text: Subject, codes: Value) -> Value:
    has_ending = (text.points[:-1].equals(ord(".")) & (text.points[1:] > ord("@"))).any()
    return codes.graph.when(has_ending, partial(_blank_names, alphabet, text, codes), codes)


def _blank_names(alphabet: Alphabet, text: Subject, codes: Value) -> Value:
    points, (dots, ends, firsts, lasts) = text.points, text.matches(ENDING)
    follows_word = text.outcomes(_ALPHANUMERIC)[dots - 1].cast(bool)
    # A dot in the path or query of an earlier ending starts no name of its own.
    is_free = ~covered(points, lasts.only(follows_word), ends.only(follows_word))[dots]
    backwards = Subject(alphabet, points.reversed()).outcomes(NAME)
    starts = (points.size() - backwards[points.size() - dots]).at_least(dots - LONGEST_NAME)

    is_listed = find_among(sorted(ENDINGS), points, firsts, lasts) < len(ENDINGS)
    has_path = points[lasts].equals(ord("/")) & (lasts - firsts <= LONGEST_BEFORE_A_PATH)
    is_mail = last_where(points.equals(ord("@")))[dots] >= starts
    chosen = follows_word & is_free & (starts < dots) & (is_listed | has_path | is_mail)
    return _blank(codes, starts.only(chosen), ends.only(chosen))


def _blank_tokens(text: Subject, codes: Value) -> Value:
    starts, ends, *_ = text.matches(TOKEN)
    is_mixed = last_where(text.outcomes(DIGIT_THEN_LETTER).cast(bool))[ends - 1] >= starts
    return _blank(codes, starts.only(is_mixed), ends.only(is_mixed))


def _blank(codes: Value, starts: Value, ends: Value) -> Value:
    return covered(codes, starts, ends).where(SPACE, codes)
