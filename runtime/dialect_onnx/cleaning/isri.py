"""The ISRI root stemmer: Taghva, Elkhoury and Coombs 2005, with the variant that NLTK documents.

Patterns are written as grammars write them: ف, ع and ل stand for the letters of the root, and
every other letter must be there as it is.
"""

import re
from functools import cache, lru_cache

_VOWELS = re.compile("[\u064b-\u0652]")
_UNSTEMMED = frozenset(
    re.findall(
        r"\w+",
        """التي والتي الذي والذي الذى الذين اللذين كذلك لذلك وهذا لهذا بهذا هناك ولكن لاسيما فانه
        عليه عليها اليه اليها منها وبين أمام اليوم مساء الحالي يمكن وليس وكان فكان كانت وكانت
        يكون تكون ستكون اصبح أصبح امسى أمسى اضحى أضحى مازال لازال مايزال لايزال ولايزال
        مابرح مافتئ ماانفك""",
    )
)
# For each length of affix: the affixes, tried longest first.
_PREFIXES = {3: ("كال", "بال", "ولل", "وال"), 2: ("ال", "لل")}
_SUFFIXES = {
    3: ("تمل", "همل", "تان", "تين", "كمل"),
    2: re.findall(r"\w+", "ون ان ين تن كن هن كم هم تم نا يا ها وا ما ني ات"),
}
_LETTER_PREFIXES, _LETTER_SUFFIXES = "لبفسويتنا", "ةهيكتان"

# For each length of word: the patterns of three-letter roots, then of four-letter roots.
_THREE_LETTER_ROOTS = {
    4: "مفعل فاعل فعال فعول فعيل فعلة",
    5: """افتعل افاعل مفعول مفعال مفعيل مفعلة تفعلة افعلة مفتعل يفتعل تفتعل مفاعل تفاعل فعولة فعالة
          انفعل منفعل افعال فعلان تفعيل فاعول فواعل فعائل فاعلة فعالي""",
    6: "استفعل مستفعل مفعالة افتعال افعوعل تفاعيل",
}
_FOUR_LETTER_ROOTS = {5: "تفعلل افعلل مفعلل فعللة فعالل", 6: "افعلال متفعلل"}


def stem(text: str) -> str:
    return " ".join(map(_stem_word, text.split()))


def _stem_word(word: str) -> str:
    # Only words of a natural length are remembered, which bounds the cache's memory.
    return _root(word) if len(word) < 32 else _root.__wrapped__(word)


@lru_cache(maxsize=2**16)
def _root(word: str) -> str:
    word = _VOWELS.sub("", word)
    if word in _UNSTEMMED:
        return word
    start = next((n for n, p in _PREFIXES.items() if len(word) >= n + 3 and word[:n] in p), 0)
    word = word[start:]
    end = next((n for n, s in _SUFFIXES.items() if len(word) >= n + 3 and word[-n:] in s), 0)
    word = word[: len(word) - end]
    if len(word) >= 4 and word.startswith("وو"):
        word = word[1:]
    if word.startswith(("آ", "أ", "إ")):
        word = "ا" + word[1:]
    return _reduce(word)


def _reduce(word: str) -> str:
    """Match a pattern, or else shed one letter of affix and try the shorter word."""
    if not 4 <= len(word) <= 7:
        return word
    if root := _match(word, _THREE_LETTER_ROOTS.get(len(word), "")):
        return root
    if word[-1] in _LETTER_SUFFIXES:
        return _reduce(word[:-1])
    if word[0] in _LETTER_PREFIXES:
        return _reduce(word[1:])
    return _match(word, _FOUR_LETTER_ROOTS.get(len(word), "")) or word


def _match(word: str, patterns: str) -> str:
    match = _compile(patterns).fullmatch(word)
    return "".join(filter(None, match.groups())) if match else ""


@cache
def _compile(patterns: str) -> re.Pattern[str]:
    # In افعوعل the root's middle letter stands twice, and is kept once.
    return re.compile(
        "|".join(
            "ا(.)(?P<middle>.)و(?P=middle)(.)" if form == "افعوعل" else re.sub("[فعل]", "(.)", form)
            for form in patterns.split()
        )
    )
