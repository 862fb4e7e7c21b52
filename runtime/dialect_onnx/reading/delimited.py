"""CSV and TSV: one rule picks the separator and the quoting, and the `csv` module splits.

Each separator is tried on the start of the file, with quotes and without. The best reading has a
header with the wanted columns, then the most rows as wide as that header, then the most rows: so a
quote that never closes cannot swallow its neighbours. If both read alike, quotes are honoured,
except in a TSV whose start has no quoted cell.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from ..limits import MAX_TEXT
from .columns import Column, header_marks
from .sources import Source

HEADER_WITHIN = 30
"""The header is among this many first rows. Rows above it are a title."""

Row = tuple[int, list[Any]]
"""A row's first line, and its cells."""

_SAMPLE_LINES = 5000


class _Merit(NamedTuple):
    """What speaks for a reading, the weightiest first."""

    named_columns: int = -1
    splits: bool = False
    every_row_fits: bool = False
    share_fitting: float = 0.0
    width: int = 0
    rows_fitting: int = 0
    """Late, because counting rows favours tearing up a quoted cell that has line breaks."""
    quotes_as_usual: bool = False


@dataclass(frozen=True)
class _Reading:
    separator: str
    quoted: bool

    def reader(self, lines: Iterable[str]) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, strict=True)

    def merit(self, sample: list[str], columns: Sequence[Column]) -> _Merit:
        rows: list[list[str]] = []
        broken, reader = False, self.reader(sample)
        try:
            rows.extend(row for row in reader if "".join(row).strip())
        except csv.Error:
            # A sample may end inside a cell. A file that does has a quote that never closes.
            broken = reader.line_num < len(sample)
        start, marks = find_header(rows, columns)
        rows = rows[start:]
        if not rows:
            return _Merit()
        width = len(rows[0])
        fitting = sum(len(row) == width for row in rows)
        return _Merit(
            named_columns=marks,
            splits=width > 1 or marks > 0,
            every_row_fits=fitting == len(rows) and not broken,
            share_fitting=fitting / len(rows),
            width=width,
            rows_fitting=fitting if width > 1 else 0,
            quotes_as_usual=self.quoted == (self.separator != "\t" or _has_quoted_cell(sample)),
        )


def find_header(rows: Sequence[Sequence[Any]], columns: Sequence[Column]) -> tuple[int, int]:
    """The first row that names the most of the wanted columns, and how many it names."""
    first = [[str(cell) for cell in row] for row in rows[:HEADER_WITHIN]]
    marks = [header_marks(row, columns) for row in first]
    filled = [sum(map(bool, row)) for row in first]
    if first and all(column.number is not None for column in columns):
        # Nothing was named, so a usual name further down is only a cell's value.
        marks = [mark * (row == filled.index(max(filled))) for row, mark in enumerate(marks)]
    if not (best := max(marks, default=0)):
        return 0, 0
    rows_naming = [row for row, mark in enumerate(marks) if mark == best]
    # A title may be the column's very name. It stands alone in its row's first cell.
    return min(rows_naming, key=lambda row: filled[row] == 1 and bool(first[row][0])), best


def delimited_rows(
    source: Source,
    start: list[str],
    blocks: Iterator[list[str]],
    columns: Sequence[Column],
) -> Iterator[list[Row]]:
    """Rows in blocks, each yielded before any wait for more input."""
    csv.field_size_limit(MAX_TEXT)
    readings = [_Reading(s, quoted) for s in "\t,;" for quoted in (False, True)]
    if source.suffix != ".tsv":
        readings.sort(key=lambda reading: reading.separator == "\t")
    reading = max(readings, key=lambda reading: reading.merit(start[:_SAMPLE_LINES], columns))
    arrived = 0

    def lines() -> Iterator[list[str]]:
        nonlocal arrived
        for block in chain([start], blocks):
            arrived += len(block)
            yield block

    reader, rows, line, due = reading.reader(chain.from_iterable(lines())), [], 1, len(start)
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, reading.separator):
                raise csv.Error("the quoted cell holds whole rows")
            rows.append((line, cells))
            line = reader.line_num + 1
            due = due or arrived
            if reader.line_num >= due:
                yield rows
                rows, due = [], 0
    except csv.Error as error:
        raise source.error(
            f"a quote opens here and does not close where its cell ends ({error}), although the "
            'file starts with quoted cells; put the cell in quotes and double each " inside it',
            line,
        ) from None


def _has_quoted_cell(lines: list[str]) -> bool:
    return any(line.startswith('"') or '\t"' in line for line in lines)


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Whether a TSV row that spans lines is as good a reading when each line is a row."""
    lines = re.split("\r\n?|\n", separator.join(cells))
    return (
        separator == "\t"
        and len(cells) > 1
        and all(line.count("\t") == len(cells) - 1 for line in lines)
    )
