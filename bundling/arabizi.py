"""The training rows of `ar-latn`: Arabic in Latin letters.

Real text exists only for the Maghreb, so most rows are written, or respelled from Arabic script.
"""

import random
from collections.abc import Iterator
from pathlib import Path

from dialect_onnx_train.folded import fold_texts

from .arabic_open import REGION_OF
from .arabic_rows import arabic_words, open_rows
from .rows import Row, Training, evened, in_parts, read_rows, written_rows
from .writing import read_written

_SENTENCES, _LISTS = {"sentences": 1}, {"words": 1, "core": 4}
_WORDS_OF_A_CORPUS = 1000
_RESPELLED = 0.15

# Each letter's spellings, a common one more than once. An empty one is not written.
_COMMON = {
    **dict(zip("بتدرزسفكلمنهصضطپڤ", "btdrzsfklmnhsdtpv", strict=True)),
    "ا": "a",
    "ح": "7 7 h",
    "خ": "kh 5",
    "ع": "3",
    "غ": "gh gh 8",
    "ظ": "z d",
    "ذ": "z d",
    "ء": "2",
    "ئ": "2",
    "ؤ": "2",
    "گ": "g",
    "چ": "ch",
    "ڭ": "g",
    "ڨ": "g",
}
_SPELLINGS = {
    "ar-egyptian": _COMMON
    | {"ج": "g", "ش": "sh", "ق": "2 2 k", "ث": "s t", "و": "o o ou", "ي": "e y i ee"},
    "ar-levantine": _COMMON
    | {"ج": "j", "ش": "sh sh ch", "ق": "2", "ث": "s t", "و": "o ou u", "ي": "i i e"},
    "ar-maghrebi": _COMMON
    | {"ج": "j", "ش": "ch", "ق": "9 9 k q", "ث": "t th", "و": "ou o", "ي": "i"},
}
# Arabic script omits short vowels: what may stand between two consonants, and for a final ة.
_SHORT_VOWELS = {"ar-egyptian": "a,a,e,e,o,,", "ar-levantine": "a,a,e,e,,", "ar-maghrebi": "a,e,,,"}
_FEMININE = {"ar-egyptian": "a", "ar-levantine": "e e a", "ar-maghrebi": "a"}


def by_region(corpora: Path) -> Training:
    real = [*_afrisenti(corpora), *read_rows(corpora / "arabic-more/narabizi.tsv", "narabizi")]
    # With no real text for two labels, parts of the written text are what validation leaves out.
    sentences = in_parts(list(written_rows("ar-latn", _SENTENCES)), "written")
    lists = written_rows("ar-latn", _LISTS)
    return Training.of([*sentences, *lists, *evened(real, _WORDS_OF_A_CORPUS), *_respelled()])


def _afrisenti(corpora: Path) -> Iterator[Row]:
    rows = [row for row in open_rows(corpora) if row.source == "afrisenti-ary"]
    for row, folded in zip(rows, fold_texts([row.text for row in rows], False), strict=True):
        if " " in folded and max(folded) < "\u0250":
            yield row._replace(label=REGION_OF[row.label])


def _respelled() -> Iterator[Row]:
    chance = random.Random(0)
    for label in _SPELLINGS:
        sentences = read_written("ar", label)[label]["sentences"]
        for row in arabic_words([Row(text, label, None, _RESPELLED) for text in sentences]):
            yield row._replace(text=" ".join(respell(w, label, chance) for w in row.text.split()))


def respell(word: str, label: str, chance: random.Random) -> str:
    """One way in which someone from the region might type a folded Arabic word."""
    article = ""
    if word.startswith("ال") and len(word) > 3:
        article, word = (
            "l" if label == "ar-maghrebi" else chance.choice(("el ", "el", "l ")),
            word[2:],
        )
    pieces, after_consonant = [article], False
    for place, letter in enumerate(word):
        following = word[place + 1 : place + 2]
        if letter == "ه" and not following and after_consonant:
            return "".join(pieces) + chance.choice(_FEMININE[label].split())
        is_glide = letter in "وي" and (not after_consonant or following == "ا")
        is_consonant = is_glide or letter not in "اوي"
        if is_consonant and after_consonant:
            pieces.append(chance.choice(_SHORT_VOWELS[label].split(",")))
        spellings = {"و": "w", "ي": "y"} if is_glide else _SPELLINGS[label]
        pieces.append(chance.choice(spellings.get(letter, "").split() or [""]))
        after_consonant = is_consonant
    return "".join(pieces)
