"""Finding a table's header, and a column in it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .sources import Source

TEXT_NAMES = ("text", "tweet", "sentence", "content", "body", "comment", "message", "review")
LABEL_NAMES = ("label", "dialect", "country_label", "country", "class", "variety", "language")
_ANSWERS = {"label", "confidence", "guess", "reason"}  # the columns that `classify` adds
HEADER_WITHIN = 30
"""The header is among this many first rows that are not blank."""


@dataclass(frozen=True)
class Column:
    """A column that a command needs: the one that the user chose, or one with a usual name."""

    option: str
    chosen: str | None
    usual: Sequence[str]

    def find(self, header: Sequence[str]) -> int | None:
        """Names match in any case, and without a prefix such as NADI's `#2_`."""
        if self.number is not None and self.number <= len(header):
            return self.number - 1
        if self.chosen in header:
            return header.index(self.chosen)
        keys = [_key(name) for name in header]
        if self.chosen is None and _is_answered(keys):
            keys[keys.index("label")] = ""
        wanted = self.usual if self.chosen is None else [_key(self.chosen)]
        spellings = (spelled for name in wanted for spelled in (name, f"{name}s", f"{name}_label"))
        return next((keys.index(name) for name in spellings if name in keys), None)

    def is_named_in(self, row: Sequence[str]) -> bool:
        """A column that was chosen by number is named by any usual name in its own cell."""
        if (index := self.find(row)) is None:
            return False
        usual = Column("", None, (*self.usual, *TEXT_NAMES))
        return index + 1 != self.number or usual.find([row[index]]) is not None

    def path(self, header: Sequence[str]) -> list[str] | None:
        """The keys that lead to the column. With dots in its name, it may be a nested one."""
        if (index := self.find(header)) is not None:
            return [header[index]]
        keys = (self.chosen or "").split(".")
        return keys if len(keys) > 1 and keys[0] in header else None

    @property
    def number(self) -> int | None:
        return (
            int(self.chosen)
            if self.chosen and self.chosen.isdecimal() and int(self.chosen)
            else None
        )

    def missing(self, header: Sequence[str]) -> str:
        problem = f"no such column as '{self.chosen}'" if self.chosen else "no usual column name"
        if not self.chosen and "label" in self.usual and _is_answered(list(map(_key, header))):
            problem = "'label' holds a model's own answers, unless you have corrected them"
        names = ", ".join(repr(name[:40]) for name in header[:30])
        return f"{problem}; the columns are {names}; pick one by name or number with {self.option}"


class NoHeaderError(Exception):
    """No row names the wanted columns. `names` are the cells of the likeliest header."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    def explained(self, source: Source, columns: Sequence[Column]) -> Exception:
        lacking = next((its for its in columns if its.find(self.names) is None), columns[0])
        return source.error(lacking.missing(self.names) if self.names else "there are no rows")


class Header(NamedTuple):
    names: list[str]
    position: int
    """How many rows that are not blank stand above it."""
    is_data: bool
    """Whether that row is the first of the data, in a table that has no header."""


def text_column(chosen: str | None) -> Column:
    return Column("--column", chosen, TEXT_NAMES)


def label_column(chosen: str | None) -> Column:
    return Column("--label-column", chosen, LABEL_NAMES)


def find_header(row_at: Callable[[int], list[str] | None], columns: Sequence[Column]) -> Header:
    """The first row that names the wanted columns. Only a title may stand above it.

    A title has fewer cells filled than the header, so no row of data is ever taken for one.
    `row_at` gives the rows that are not blank, and is asked for as few as possible.
    """
    widest: list[str] = []
    for position in range(HEADER_WITHIN):
        if (row := row_at(position)) is None:
            break
        if all(column.number is not None for column in columns):
            if any(column.is_named_in(row) for column in columns):
                return Header(row, 0, is_data=False)
            return Header([f"column{n + 1}" for n in range(len(row))], 0, is_data=True)
        if _filled(row) > _filled(widest):
            widest = row
            # A title may hold the column's very name, and then a wider row has it too.
            below = row_at(position + 1) or [] if _names_all(row, columns) else None
            if below is not None and not (
                _names_all(below, columns) and _filled(below) > _filled(row)
            ):
                return Header(row, position, is_data=False)
    raise NoHeaderError(widest)


def _is_answered(keys: Sequence[str]) -> bool:
    """Whether `label` is what `classify` wrote, which a model would score perfectly against."""
    return _ANSWERS.issubset(keys) and "dialect_label" not in keys


def _names_all(row: Sequence[str], columns: Sequence[Column]) -> bool:
    return all(column.find(row) is not None for column in columns)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _key(name: str) -> str:
    return re.sub(r"^#\d+_", "", name[:200].strip().casefold().replace(" ", "_"))
