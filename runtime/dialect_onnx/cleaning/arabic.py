"""The surface cleaning steps of Lichouri et al. 2021."""

import re
from collections.abc import Container
from itertools import groupby

from .typography import ARABIC_VOWELS, SPELLING_VARIANTS, TATWEEL, is_punctuation

_LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f"
_LATIN_LETTER = re.compile(f"[{_LATIN}]")
_DIACRITIC = re.compile(f"[{ARABIC_VOWELS}{TATWEEL}]")
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u20e3]+")
_REPEAT = re.compile(r"(.)\1+")
_NOT_A_WORD = re.compile(r"[^\w\s]|_")


def normalise_arabic_letters(text: str) -> str:
    for variant, letter in SPELLING_VARIANTS.items():
        text = text.replace(variant, letter)
    return text


def remove_punctuation(text: str) -> str:
    return _NOT_A_WORD.sub(lambda match: " " if is_punctuation(match[0]) else match[0], text)


def remove_emoji(text: str) -> str:
    return _EMOJI.sub(" ", text)


def remove_stop_words(text: str, stop_words: Container[str]) -> str:
    return " ".join(word for word in text.split() if word not in stop_words)


def remove_diacritics(text: str) -> str:
    return _DIACRITIC.sub("", text)


def remove_latin_letters(text: str) -> str:
    return _LATIN_LETTER.sub("", text)


def remove_latin_words(text: str) -> str:
    """Drop each word that holds a Latin letter."""
    return " ".join(word for word in text.split() if not _LATIN_LETTER.search(word))


def remove_repeated_words(text: str) -> str:
    """Keep one of each run of the same word."""
    return " ".join(word for word, _ in groupby(text.split()))


def remove_repeated_characters(text: str) -> str:
    return _REPEAT.sub(lambda run: run[1], text)
