"""What people type when they mean nothing. To the guard it is one more foreign language."""

import random
from collections import Counter
from collections.abc import Sequence

from .languages import Counts

_KEYBOARD_ROWS = (
    *("qwertyuiop", "asdfghjkl", "zxcvbnm"),
    *("ضصثقفغعهخحجد", "شسيبلاتنمكط", "ئءؤرىةوزظ"),
    *("йцукенгшщзхъ", "фывапролджэ", "ячсмитьбю"),
)
_LONGEST = 10


def gibberish(letters: Sequence[str], count: int) -> Counts:
    """Random letters, one syllable over and over, and hands that run along a row of keys."""
    chance, words = random.Random(0), Counter[str]()
    rows = [row for row in _KEYBOARD_ROWS if row[1] in letters] or ["".join(letters)]
    for _ in range(count // 4):
        length, row = chance.randint(4, _LONGEST), chance.choice(rows)
        keys, start = row[:: chance.choice((1, -1))], chance.randrange(len(row))
        strokes = [
            start := (start + chance.choice((-1, 1, 1, 2))) % len(row) for _ in range(length)
        ]
        words["".join(chance.choices(letters, k=length))] += 1
        words["".join(chance.choices(letters, k=2) * _LONGEST)[: length + 1]] += 1
        words[keys[chance.randrange(max(len(row) - 3, 1)) :][:length]] += 1
        words["".join(keys[stroke] for stroke in strokes)] += 1
    words.update(letter * 2 for letter in letters)  # a held key, once folded
    return words
