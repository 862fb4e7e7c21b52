"""The cleaning of `ngram` models and of the language guard, over a whole batch at once.

Markup, addresses, name masks, case and letter forms go, and three or more of one character become
two. What else goes depends on the `Folding`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ..arrays import Array, CharacterTable, code_points, lengths_of, running_total, without
from . import lookalikes
from .addresses import find_addresses, next_space, role_in_addresses
from .markup import blank_markup
from .typography import ARABIC_VOWEL, INVISIBLE, SAME_LETTER, SPELLING_VARIANTS, compatible


class Folding(StrEnum):
    STYLE = "style"
    """Punctuation and digits (all as `0`) stay."""
    LETTERS = "letters"
    """Only letters stay, and Arabic spelling variants are unified."""
    PLAIN = "plain"
    """As LETTERS, with misread and ornamental letters restored, and vowelled Arabic marked."""


SPACE = ord(" ")
WHITE = SPACE - 1
"""White space. Any other gap between words is SPACE."""
BETWEEN_TEXTS = "   "
OPENER = 0x7F
"""A word of its own that opens each text. No other character folds to it."""
VOWELLED = 0x063F
"""A letter that no living spelling uses. As a word of its own, it closes a vowelled text."""
NOT_A_LETTER = 1 << 24
"""A flag on the codes of punctuation and digits."""
FEWEST_VOWELS, LETTERS_TO_A_VOWEL = 4, 2
"""A text is vowelled from this many marks, if it has one for every so many letters."""

UNSETTLED = 1
"""The code of a character whose folding depends on its neighbours, or is several characters."""
DROPPED, VOWEL = 2, 3

_PHRASES, _MOST_PHRASES = "ﷺﷻ", 16  # single characters that stand for up to eighteen
_NEED_CONTEXT = "<&"
NAME_MASK = "$ne$"
"""What MOROCO has for a name, once it is folded."""
_STRAY_ACCENT = re.compile("[\u0300-\u036f\u0653-\u0655\u20d0-\u20ff]")
_REACH = 16  # characters; doubtful ones as close as this are settled together
_JOINER = "\u034f"  # invisible, and nothing composes across it
_HANGUL = range(ord("가"), ord("힣") + 1)
_HANGUL_TAIL = re.compile("[\u1160-\u11ff]")


def fold(texts: Sequence[str], folding: Folding, lengths: Array | None = None) -> Array:
    """The texts' folded code points as one array, with an opener before each text.

    One table lookup folds nearly every character. Only texts with a character that the table
    cannot settle alone are rewritten as strings, and spliced back in.
    """
    codes, bounds, lowest, doubtful = _look_up(texts, lengths, _table(folding, settled=False))
    if len(doubtful):
        owners = bounds.searchsorted(doubtful, "right") - 1
        offsets = (doubtful - bounds[owners] - len(BETWEEN_TEXTS) + 1).tolist()
        by_row = defaultdict[int, list[int]](list)
        for row, offset in zip(owners.tolist(), offsets, strict=True):
            by_row[row].append(offset)
        settled = [_settle(texts[row], its, folding) for row, its in by_row.items()]
        redone, its_bounds, its_lowest, _ = _look_up(settled, None, _table(folding, settled=True))
        pieces, done, lowest = [], 0, min(lowest, its_lowest)
        for row, (start, end) in zip(by_row, pairwise(its_bounds.tolist()), strict=True):
            pieces += [codes[done : bounds.item(row)], redone[start:end]]
            done = bounds.item(row + 1)
        codes = np.concatenate([*pieces, codes[done:]])
    if lowest <= VOWEL:
        dropped = (codes <= VOWEL).nonzero()[0]
        vowels = dropped[codes[dropped] == VOWEL]
        if folding is Folding.PLAIN and len(vowels) >= FEWEST_VOWELS:
            codes = _mark_vowelled(codes, vowels)
            dropped = (codes <= VOWEL).nonzero()[0]
        codes = without(codes, dropped)
    return _shorten_repeats(codes)


def _settle(text: str, doubtful: Sequence[int], folding: Folding) -> str:
    """Do all that depends on a character's neighbours. Past markup, which keeps every character in
    its place, nothing reaches beyond a space. So only the words at some offsets are rewritten."""
    text = blank_markup(text)
    for ligature in _PHRASES:  # a word counts once, so more of them would only take memory
        if ligature in text:
            text = text.replace(ligature, chr(0), max(text.count(ligature) - _MOST_PHRASES, 0))
    pieces, done, is_mixed = [], 0, False
    for offset in doubtful:
        if offset >= done:
            start, end = max(text.rfind(" ", done, offset), done), next_space(text, offset + _REACH)
            words = text[start:end]
            if folding is Folding.PLAIN:
                words = lookalikes.restore_s_comma(words)
            pieces += [text[done:start], words := caseless(words)]
            done, is_mixed = end, is_mixed or bool(lookalikes.MIXED.search(words))
    text = "".join([*pieces, text[done:]])
    return lookalikes.restore_latin(caseless(text)) if is_mixed else text


def caseless(text: str) -> str:
    """Through upper case, so that letters with one capital (ß and ss, ı and i) fold alike.

    An accent that NFKC left loose stays so. Past NFKC, each character then folds on its own.
    """
    return compatible(_STRAY_ACCENT.sub(_JOINER, compatible(text)).upper().casefold())


def _look_up(
    texts: Sequence[str], lengths: Array | None, table: CharacterTable
) -> tuple[Array, Array, int, Array]:
    """The codes, each text's bounds among them, the lowest, and where they need settling."""
    joined = BETWEEN_TEXTS.join(["", *texts, ""])
    points = code_points(joined)
    codes, lowest = table.apply(points)
    doubtful = lookalikes.where_scripts_touch(codes)
    if lowest == UNSETTLED:
        doubtful = np.sort(np.concatenate([doubtful, (codes == UNSETTLED).nonzero()[0]]))
    for start, end in find_addresses(joined, points):
        codes[start:end] = SPACE
    if "$" in joined:
        _blank_name_masks(points, codes)
    bounds = (
        running_total((lengths_of(texts) if lengths is None else lengths) + len(BETWEEN_TEXTS)) + 1
    )
    codes[bounds[:-1]] = OPENER
    return codes, bounds, lowest, doubtful


def _blank_name_masks(points: Array, codes: Array) -> None:
    dollar, first, second, _ = map(ord, NAME_MASK)
    is_dollar = points == dollar
    starts = (is_dollar[:-3] & is_dollar[3:]).nonzero()[0]
    starts = starts[(codes[1:][starts] == first) & (codes[2:][starts] == second)]
    for offset in range(len(NAME_MASK)):
        codes[offset:][starts] = SPACE


def _mark_vowelled(codes: Array, vowels: Array) -> Array:
    """Vowel marks are dropped, yet a text full of them is all but always standard Arabic."""
    bounds = np.append((codes == OPENER).nonzero()[0], len(codes) - 1)
    marks = np.diff(vowels.searchsorted(bounds))
    rows = (marks >= FEWEST_VOWELS).nonzero()[0]
    starts, ends, marks = (its[rows].tolist() for its in (bounds + 1, bounds[1:], marks))
    ends = [
        end
        for start, end, count in zip(starts, ends, marks, strict=True)
        if count * LETTERS_TO_A_VOWEL >= np.count_nonzero(codes[start:end] > SPACE)
    ]
    return np.insert(codes, np.repeat(ends, 2), [VOWELLED, SPACE] * len(ends)) if ends else codes


def _shorten_repeats(codes: Array) -> Array:
    same = codes[1:] == codes[:-1]
    same &= codes[1:] > SPACE
    thirds = (same[1:] & same[:-1]).nonzero()[0]
    return without(codes, thirds + 2) if len(thirds) else codes


def fold_character(character: str, folding: Folding, settled: bool) -> int:
    """A character's code. In text that is not `settled`, that may be UNSETTLED."""
    style = folding is Folding.STYLE
    if character.isspace():
        return WHITE
    if INVISIBLE.match(character):
        return VOWEL if ARABIC_VOWEL.match(character) else DROPPED
    folded = character if settled and _is_combining(character) else caseless(character)
    if not settled and _needs_context(character, folded):
        # An expansion with no letter in it, such as an ellipsis, is a gap either way.
        return SPACE if not style and len(folded) > 1 and set(folded) == {"."} else UNSETTLED
    if _STRAY_ACCENT.match(folded):
        return DROPPED
    folded = SAME_LETTER.get(folded[0], folded[0])
    category = unicodedata.category(folded)
    if category[0] in "LM":
        if folding is Folding.PLAIN:
            folded = lookalikes.MISREAD.get(folded) or lookalikes.unadorned(folded)
        return ord(folded) if style else _in_16_bits(ord(SPELLING_VARIANTS.get(folded, folded)))
    if style and category == "Nd":
        return ord("0") | NOT_A_LETTER
    if style and (category[0] == "P" or category in ("Sc", "Sm")):
        return ord(folded) | NOT_A_LETTER
    return SPACE


def _needs_context(character: str, folded: str) -> bool:
    if len(folded) > 1 or _is_combining(folded) or character in _NEED_CONTEXT:
        return True
    return role_in_addresses(character) != role_in_addresses(folded)


def _in_16_bits(point: int) -> int:
    """Narrow codes are faster. A letter beyond them shares the code of some Hangul syllable: those
    are a long run of letters that folding leaves as they are."""
    return point if point < 2**16 else _HANGUL[point % len(_HANGUL)]


def _is_combining(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or bool(_HANGUL_TAIL.match(character))


@cache
def _table(folding: Folding, settled: bool) -> CharacterTable:
    rule = partial(fold_character, folding=folding, settled=settled)
    return CharacterTable(rule, np.uint32 if folding is Folding.STYLE else np.uint16)
