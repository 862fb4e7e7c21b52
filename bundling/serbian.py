"""Serbian's two alphabets, which match letter for letter."""

import re
from collections.abc import Iterator, Sequence

from .rows import Row

_LATIN_OF = dict(
    zip(
        "љњџабвгдђежзијклмнопрстћуфхцчш",
        ["lj", "nj", "dž", *"abvgdđežzijklmnoprstćufhcčš"],
        strict=True,
    )
)
_CYRILLIC_OF = {latin: cyrillic for cyrillic, latin in _LATIN_OF.items()}
_TO_LATIN, _LETTER = str.maketrans(_LATIN_OF), re.compile("|".join(_CYRILLIC_OF))
_FOREIGN_WORD = re.compile(r"\b\w*?[qwxy]\w*")
_SHARE_IN_CYRILLIC = 0.15


def to_latin(text: str) -> str:
    return text.lower().translate(_TO_LATIN)


def to_cyrillic(text: str) -> str:
    return _LETTER.sub(lambda match: _CYRILLIC_OF[match[0]], _FOREIGN_WORD.sub("", text.lower()))


def in_both_scripts(rows: Sequence[Row]) -> Iterator[Row]:
    """Cyrillic text is Serbian, so its copies need little weight. They are mostly for the guard."""
    yield from rows
    for number, row in enumerate(row for row in rows if row.label == "sr"):
        if number % 2:
            yield row._replace(text=to_cyrillic(row.text), weight=row.weight * _SHARE_IN_CYRILLIC)
