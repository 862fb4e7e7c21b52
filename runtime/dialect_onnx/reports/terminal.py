"""Text for people. Whatever came from a user is shown, and never obeyed by the terminal."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

# Controls, line separators, direction overrides and lone surrogates.
_UNSAFE = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_IN_A_LINE = re.compile(f"[{_UNSAFE}\t\n\r]")
_IN_LINES = re.compile(f"[{_UNSAFE}]|\r(?!\n)")


def printable(text: str, lines: bool = False) -> str:
    """Escape control characters as JSON would. `lines` keeps tabs and line ends."""
    return (_IN_LINES if lines else _IN_A_LINE).sub(lambda m: f"\\u{ord(m[0]):04x}", text)


def aligned(rows: Iterable[Sequence[object]], left: int = 1) -> str:
    """A table whose first `left` columns are flush left, and the others flush right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(
            cell + " " * (width - _width(cell))
            if column < left
            else " " * (width - _width(cell)) + cell
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)
