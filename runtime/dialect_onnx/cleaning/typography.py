"""What differs between two typings of the same text, and so must not change the answer."""

import re
import string
import unicodedata
from functools import cache

from .addresses import find_links

SAME_LETTER = {
    "ş": "ș",  # cedilla for comma below
    "ţ": "ț",
    "Ş": "Ș",
    "Ţ": "Ț",
    "ǎ": "ă",  # caron for breve
    "ی": "ي",  # a Persian keyboard
    "ک": "ك",
}
SPELLING_VARIANTS = {"أ": "ا", "إ": "ا", "آ": "ا", "ٱ": "ا", "ى": "ي", "ة": "ه"}
ARABIC_VOWELS = "\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed"
ARABIC_VOWEL = re.compile(f"[{ARABIC_VOWELS}]")
TATWEEL = "\u0640"
INVISIBLE = re.compile(
    f"[{ARABIC_VOWELS}{TATWEEL}\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufe00-\ufe0f\ufeff]"
)

# Its first character stands apart, so that `re` can scan for it.
_PILE = re.compile(r"([^\0-\u02ff\w][^\0-\u02ff\w]{63})[^\0-\u02ff\w]+")
_SPACES = re.compile("  +")


@cache
def is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character)[0] == "P"


def compatible(text: str) -> str:
    """NFKC. It takes quadratic time on a pile of accents, so a pile is first cut short."""
    if unicodedata.is_normalized("NFKC", text):
        return text
    return unicodedata.normalize("NFKC", _PILE.sub(r"\1", text))


def normalise_typography(text: str) -> str:
    """Give one form to each letter and to white space; drop addresses and invisible marks."""
    text = INVISIBLE.sub("", compatible(text))
    for typed, letter in SAME_LETTER.items():
        text = text.replace(typed, letter)
    kept, done = [], 0
    for start, end in sorted(find_links(text)):
        kept.append(text[done:start])
        done = max(done, end)
    text = " ".join([*kept, text[done:]])
    # Splitting is the slow part, and printable text has no white space but spaces.
    return _SPACES.sub(" ", text).strip() if text.isprintable() else " ".join(text.split())
