"""What names something and is no one's words: links, mentions, file names and tokens.

Every rule ignores case. None is searched for over a whole batch, which would take longer than all
else: `str.find` or numpy finds a rare cue, and a pattern is tried only there.
"""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from ..arrays import Array

Stretches = Iterator[tuple[int, int]]

# Each pattern opens with one fixed character and looks behind for its start, which is its last
# group: `re` scans for one character twenty times faster than for a choice of them.
_WWW = re.compile(r"\.(?<=(?<![^\W_])([wW]{3})\.)\S+")
LINKS = {
    "/": re.compile(r"//(?i:(?<=(https)://)|(?<=(http)://)|(?<=(ftp)://))\S*"),
    "w": _WWW,
    "W": _WWW,
    "@": re.compile(r"@(?<=(@))[\w@]+(?:[.-]\w+)*+"),
}
# Hashtags in plain Latin letters are English, or words run together, in every language's posts.
HASHTAGS = {"#": re.compile(r"#[A-Za-z0-9_]++(?!\w)")}
ALL_CUED = LINKS | HASHTAGS
_STRETCH = 512

# Endings that are also common words are missing (si, la, ca, se, no), since people forget the space
# after a full stop. Before a slash, or after an @, any ending counts.
_LISTED = """
    com org net edu gov int info biz io co ai app dev tv fm ly gl gg xyz online site news shop blog
    ro md ru ua uk us de fr it es pt br mx ar cl hr rs ba id my sg eg ma dz tn ae qa kw iq jo lb
    eu nl pl cz hu bg gr tr ch cn jp au
    pdf doc docx xls xlsx ppt pptx odt ods rtf txt csv tsv json jsonl xml html htm php asp aspx js
    css py sql log ini yml yaml zip rar gz tar exe apk dll iso jpg jpeg png gif svg webp bmp tif
    tiff heic mp3 mp4 wav ogg avi mov mkv webm epub parquet
"""
ENDING = re.compile(r"\.([A-Za-z][A-Za-z0-9]{1,11}+)(?![^\W_])(?:[/?]\S*)?")
ENDINGS = frozenset(_LISTED.split())
LONGEST_BEFORE_A_PATH = 3
# A name, read backwards from its last dot. Latin letters only, because posts in other scripts often
# run straight into a link, unless a word in another alphabet is the whole name.
NAME = re.compile(r"[\u0370-\u065f\ufe70-\ufefc]*+[A-Za-z0-9\u00c0-\u024f_.\-/\\+%~@:]*")
LONGEST_NAME = 256

SHORTEST_TOKEN = 24
TOKEN = re.compile(f"[A-Za-z0-9+/=_-]{{{SHORTEST_TOKEN},}}")
DIGIT_THEN_LETTER = re.compile("[0-9][A-Za-z]")
# Ranges of code points, as a first one and a width. Below the first, unsigned subtraction wraps.
_FIRST_LETTER, _LETTERS = (np.array(its, np.uint32) for its in (ord("A"), ord("z") - ord("A")))
_FIRST_IN_TOKEN, _IN_TOKEN = (np.array(its, np.uint32) for its in (ord("+"), ord("z") - ord("+")))
_EIGHT_TRUE = np.ones(8, bool).view(np.uint64)


def find_links(text: str) -> Stretches:
    """The start and end of each @mention and link with a scheme or `www`. They may overlap."""
    return _search_after_cues(text, LINKS)


def find_addresses(text: str, points: Array) -> Stretches:
    """Links, and also hashtags, bare domains, e-mail addresses, file names and encoded tokens."""
    yield from _search_after_cues(text, ALL_CUED)
    if "." in text:
        yield from _dotted_names(text, points)
    yield from _tokens(text, points)


def role_in_addresses(character: str) -> tuple[bool, ...]:
    """Characters with one role are alike to the patterns, unless they are both ASCII."""
    in_names = (NAME.fullmatch(character + "a"), NAME.fullmatch("a" + character))
    return character.isascii(), character.isalnum(), *map(bool, in_names)


def next_space(text: str, start: int) -> int:
    """Or else the text's end."""
    space = text.find(" ", start)
    return space if space >= 0 else len(text)


def _search_after_cues(text: str, patterns: Mapping[str, re.Pattern[str]]) -> Stretches:
    for cue, pattern in patterns.items():
        end = 0
        while (start := text.find(cue, end)) >= 0:
            end = next_space(text, start + _STRETCH)  # no address goes past a space
            for match in pattern.finditer(text, start, end):
                yield match.start(match.lastindex or 0), match.end()


def _dotted_names(text: str, points: Array) -> Stretches:
    dots = (points[:-1] == ord(".")).nonzero()[0]
    done = 0
    for dot in dots[points[1:][dots] - _FIRST_LETTER <= _LETTERS].tolist():
        if dot < done or not text[dot - 1].isalnum() or not (ending := ENDING.match(text, dot)):
            continue
        before = text[max(dot - LONGEST_NAME, 0) : dot]
        is_listed = ending[1].lower() in ENDINGS
        tail = text[ending.end(1) : ending.end()]
        has_path = tail.startswith("/") and len(ending[1]) <= LONGEST_BEFORE_A_PATH
        name = NAME.match(before[::-1]) if is_listed or has_path or "@" in before else None
        if name and name[0] and (is_listed or has_path or "@" in name[0]):
            done = ending.end()
            yield dot - name.end(), done
        elif tail:
            done = ending.end()


def _tokens(text: str, points: Array) -> Stretches:
    """Base64, hashes and keys. Any run so long fills two aligned blocks of eight characters."""
    inside = points[: len(points) // 8 * 8] - _FIRST_IN_TOKEN <= _IN_TOKEN
    full = inside.view(np.uint64) == _EIGHT_TRUE
    done = 0
    for block in (full[:-1] & full[1:]).nonzero()[0].tolist():
        if 8 * block >= done:
            done = next_space(text, 8 * block)
            for token in TOKEN.finditer(text, max(8 * block - 8, 0), done):
                if DIGIT_THEN_LETTER.search(token[0]):
                    yield token.span()
