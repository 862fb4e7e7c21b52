"""The cleaning of `ngram` models and of the language guard, over a whole batch at once.

Case, letter forms, addresses and name masks go, and three or more of one character become two.
Without `style` only letters stay, and Arabic spelling variants are unified. With `style`,
punctuation and digits (all as `0`) stay as well.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from ..arrays import Array, CharacterTable, code_points, lengths_of, running_total
from .typography import INVISIBLE, SAME_LETTER, SPELLING_VARIANTS, compatible, find_addresses

SPACE = ord(" ")
OPENER = 0x7F
"""A word of its own that opens each text. No other character folds to it."""
NOT_A_LETTER = 1 << 24
"""A flag on the codes of punctuation and digits."""

_UNSETTLED = 1  # the character's folding depends on its neighbours, or is several characters
_DROPPED = 2
_STRAY_ACCENT = re.compile("[\u0300-\u036f\u0653-\u0655\u20d0-\u20ff]")
_HANGUL = range(ord("가"), ord("힣") + 1)
_HANGUL_TAIL = re.compile("[\u1160-\u11ff]")


def fold(texts: Sequence[str], style: bool) -> Array:
    """The texts' folded code points as one array, with an opener before each text.

    One table lookup folds nearly every character. Only texts with a character that the table
    cannot settle alone go through Unicode normalisation, and are spliced back in.
    """
    codes, bounds, lowest = _look_up(texts, _TABLES[style, False])
    if lowest == _UNSETTLED:
        rows = np.flatnonzero(np.logical_or.reduceat(codes == _UNSETTLED, bounds[:-1])).tolist()
        settled = [_settle(texts[row]) for row in rows]
        redone, its_bounds, _ = _look_up(settled, _TABLES[style, True])
        pieces, done = [], 0
        for row, (start, end) in zip(rows, pairwise(its_bounds), strict=True):
            pieces += [codes[done : bounds[row]], redone[start:end]]
            done = bounds[row + 1]
        codes = np.concatenate([*pieces, codes[done:]])
    if lowest <= _DROPPED:
        codes = codes[codes != _DROPPED]
    return _shorten_repeats(codes)


def _look_up(texts: Sequence[str], table: CharacterTable) -> tuple[Array, Array, int]:
    """The codes, where each text's codes start and end, and the lowest code."""
    joined = "   ".join(["", *texts, ""])
    points = code_points(joined)
    codes, lowest = table.apply(points)
    for start, end in find_addresses(joined):
        codes[start:end] = SPACE
    if "$" in joined:
        _blank_name_masks(points, codes)
    bounds = running_total(lengths_of(texts) + 3) + 1
    codes[bounds[:-1]] = OPENER
    return codes, bounds, lowest


def _blank_name_masks(points: Array, codes: Array) -> None:
    """MOROCO's `$NE$`, in either case."""
    is_dollar = points == ord("$")
    starts = (is_dollar[:-3] & is_dollar[3:]).nonzero()[0]
    starts = starts[(codes[1:][starts] == ord("n")) & (codes[2:][starts] == ord("e"))]
    for offset in range(4):
        codes[offset:][starts] = SPACE


def _shorten_repeats(codes: Array) -> Array:
    same = codes[1:] == codes[:-1]
    same &= codes[1:] != SPACE
    thirds = (same[1:] & same[:-1]).nonzero()[0]
    return np.delete(codes, thirds + 2) if len(thirds) else codes


def _settle(text: str) -> str:
    # Through upper case, so that letters with one capital (ß and ss, ı and i) fold alike.
    return compatible(compatible(text).upper().casefold())


def _fold_character(character: str, style: bool, settled: bool) -> int:
    if INVISIBLE.match(character):
        return _DROPPED
    folded = character if settled and _is_combining(character) else _settle(character)
    if not settled and (len(folded) > 1 or _is_combining(folded) or character in "／＠＄"):
        # An expansion with no letter in it, such as an ellipsis, is a gap either way.
        return SPACE if not style and set(folded) == {"."} else _UNSETTLED
    if _STRAY_ACCENT.match(folded):
        return _DROPPED
    folded = SAME_LETTER.get(folded[0], folded[0])
    category = unicodedata.category(folded)
    if category[0] in "LM":
        point = ord(folded if style else SPELLING_VARIANTS.get(folded, folded))
        return point if style else _in_16_bits(point)
    if style and category == "Nd":
        return ord("0") | NOT_A_LETTER
    if style and (category[0] == "P" or category in ("Sc", "Sm")):
        return ord(folded) | NOT_A_LETTER
    return SPACE


def _in_16_bits(point: int) -> int:
    """Narrow codes are faster. A letter beyond them shares the code of some Hangul syllable: those
    are the largest run of letters that folding leaves as they are."""
    return point if point < 2**16 else _HANGUL[point % len(_HANGUL)]


def _is_combining(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or bool(_HANGUL_TAIL.match(character))


_TABLES = {
    (style, settled): CharacterTable(
        partial(_fold_character, style=style, settled=settled), np.uint32 if style else np.uint16
    )
    for style in (False, True)
    for settled in (False, True)
}
