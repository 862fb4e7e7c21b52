"""The letters that a corpus is written in."""

from collections import Counter

from ..folded import count_letters, is_letter
from .languages import Counts

_LEAST_SHARE = 0.02
_TOGETHER = ({0, 1, 2}, {6, 7})  # Latin and Arabic, each with its extensions
_IDEOGRAPHS = 0x20  # from this block on, scripts are too large to list in full


def count_characters(words: Counts) -> Counts:
    """Each letter's number of distinct words, which names and foreign words sway less than uses."""
    return Counter({c: n for c, n in Counter("".join(words)).items() if is_letter(c)})


def blocks_of(words: Counts) -> list[int]:
    """The runs of 256 code points that hold more than a trace of the corpus's letters."""
    totals = Counter[int]()
    for word, count in words.items():
        totals[ord(word[0]) >> 8] += count * len(word) * is_letter(word[0])
    least = _LEAST_SHARE * totals.total()
    large = sum(total for block, total in totals.items() if block >= _IDEOGRAPHS)
    blocks = {b for b, total in totals.items() if (large if b >= _IDEOGRAPHS else total) > least}
    return sorted(blocks.union(*(script for script in _TOGETHER if script & blocks)))


def letters_of(words: Counts, most: int) -> list[str]:
    """The corpus's letters, commonest first, then those of its alphabets that it never uses."""
    blocks, counts = blocks_of(words), count_characters(words)
    ideographic = blocks[-1] >= _IDEOGRAPHS
    used = [
        letter
        for letter, _ in counts.most_common()
        if ord(letter) >> 8 in blocks or (ideographic and ord(letter) >> 8 >= _IDEOGRAPHS)
    ]
    others = (
        chr(block << 8 | low) for block in blocks if block < _IDEOGRAPHS for low in range(256)
    )
    unused = [c for c in others if count_letters(c) and c == c.casefold() and c not in counts]
    return [*used, *unused][:most]
