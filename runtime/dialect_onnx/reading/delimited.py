"""CSV and TSV. The header's line gives the separator, and each row is then read by its own lines.

A row is read as the `csv` module reads it. Where that fails on a line that has the right number of
separators, its quotes are taken as text, as they are meant in files that quote nothing.
"""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from ..limits import MAX_TEXT
from .blocks import Block, Row, Settled, block_of, indices_of, is_filled
from .columns import Column, find_header
from .lines import Line, Lines
from .sources import Source

SEPARATORS = ("\t", ",", ";")
_NO_SEPARATOR = "\udffe"  # in a table of one column, a comma is text
_LEFT_OPEN = re.compile('(?:^|[,;])"[^"]*$')
_LONGEST_NAME = 6  # lines
_QUOTED = re.compile('"[^"]*"')


def delimited_blocks(
    source: Source, lines: Lines, columns: Sequence[Column], settled: Settled
) -> Iterator[Block]:
    csv.field_size_limit(MAX_TEXT)
    top: list[tuple[list[Line], str]] = []  # the lines and the separator of each first row

    def row_at(position: int) -> list[str] | None:
        while len(top) <= position:
            if not (its := _next_top_row(lines, sum(len(row) for row, _ in top))):
                return None
            whole = its[0][0], "".join(text for _, text in its)
            top.append((its, settled.separator or _separator_of(source, whole, columns)))
        its, separator = top[position]
        return _cells_of("".join(text for _, text in its), separator, settled)

    header = find_header(row_at, columns)
    (its, separator), names = top[header.position], header.names
    while lines.arrived and lines.arrived[0][0] < (its[0][0] if header.is_data else its[-1][0] + 1):
        next(lines)
    # Whoever quotes the header quotes as a rule.
    quotes = settled.quotes or ("yes" if its[0][1].startswith('"') and not header.is_data else None)
    reader = _Reader(source, lines, separator, len(names), quotes)
    indices = indices_of(source, header, columns)
    format = "tsv" if separator == "\t" or (source.format == "tsv" and len(names) == 1) else "csv"
    for rows in lines.in_blocks(map(reader.row, lines)):
        block = block_of(format, names, indices, rows)
        yield replace(block, separator=separator if separator == ";" else ",")


def _next_top_row(lines: Lines, after: int) -> list[Line]:
    """The lines of a row that may be the header. A name may be wrapped over a few."""
    first = lines.peek(after + 1)[after:]
    if (
        first
        and "\t" not in first[0][1]
        and _LEFT_OPEN.search(first[0][1])
        and first[0][1].count('"') % 2
    ):
        for count in range(2, _LONGEST_NAME + 1):
            its = lines.peek(after + count)[after:]
            if not sum(text.count('"') for _, text in its) % 2:
                return its
    return first


def _separator_of(source: Source, line: Line, columns: Sequence[Column]) -> str:
    """The one that makes the line name the columns. Failing that, the only one that it has."""
    bare = _QUOTED.sub("", line[1])
    present = [separator for separator in SEPARATORS if separator in bare]
    is_numbered = all(column.number is not None for column in columns)
    for separator in sorted(present, key=lambda its: (its != "\t", -bare.count(its))):
        cells = _cells_of(line[1], separator, Settled())
        if separator == "\t" or any(column.is_named_in(cells) for column in columns):
            return separator
    if source.format == "tsv" and is_numbered:
        return _NO_SEPARATOR
    # In prose, a space follows each comma and semicolon.
    tight = [its for its in present if re.search(f"{its}(?! )", bare)] or present
    if is_numbered and len(tight) > 1:
        raise source.error("both commas and semicolons could be meant; give --separator", line[0])
    return max(tight, key=bare.count, default=_NO_SEPARATOR)


def _cells_of(text: str, separator: str, settled: Settled) -> list[str]:
    """One line's cells, for finding the header."""
    if settled.quotes != "no":
        with suppress(csv.Error):
            return next(csv.reader([text], delimiter=separator, strict=True))
    return text.rstrip("\r\n").split(separator)


@dataclass
class _Reader:
    source: Source
    lines: Lines
    separator: str
    width: int
    quotes: str | None

    def row(self, line: Line) -> Row | None:
        """None for a blank line or a bad row."""
        number, text = line
        cells = text.rstrip("\r\n").split(self.separator)
        if '"' in text and self.quotes != "no":
            try:
                cells = self._quoted(line, cells)
            except csv.Error as error:
                self.source.bad_row(str(error), number)
                return None
        if len(cells) == self.width:
            return number, cells
        if len(cells) == 1 and not is_filled(cells):
            return None
        # Only empty cells may be missing from a blank row, or be left over at the end of any.
        if is_filled(cells[self.width :] if len(cells) > self.width else cells):
            self.source.bad_row(
                f"this row has {len(cells)} cell{'s' * (len(cells) > 1)} where the table has "
                f"{self.width}; look for a stray separator, line break or quote, or give --quotes",
                number,
            )
            return None
        return number, (cells + [""] * self.width)[: self.width]

    def _quoted(self, first: Line, plain: list[str]) -> list[str]:
        may_be_text = not self.quotes and len(plain) == self.width
        further: list[Line] = []

        def its_lines() -> Iterator[str]:
            yield first[1]
            for line in self.lines:
                further.append(line)
                # Tabs are never text, so a row that follows shows that the quote opened nothing.
                if may_be_text and self.separator == "\t" and self._is_a_row(further[0][1]):
                    return
                yield line[1]

        try:
            cells = next(csv.reader(its_lines(), delimiter=self.separator, strict=True))
        except csv.Error:
            self.lines.put_back(further)
            if may_be_text and (not further or self._is_a_row(further[0][1])):
                return plain
            raise csv.Error(
                'a quote opens here and does not close where its cell ends; double each " inside '
                "a quoted cell, or give --quotes no if the file quotes nothing"
            ) from None
        if may_be_text and not further and len(cells) != self.width:
            return plain
        opens_in_a_row = may_be_text or (not self.quotes and self._is_a_row(first[1]))
        if opens_in_a_row and further and all(self._is_a_row(t) for _, t in further if t.strip()):
            self.lines.put_back(further)
            raise csv.Error(
                f"a quote opens here and closes on line {further[-1][0]}, but these lines also "
                "read as rows; give --quotes yes for one cell, or --quotes no for rows"
            )
        return cells

    def _is_a_row(self, text: str) -> bool:
        prose = 0 if self.separator == "\t" else text.count(f"{self.separator} ")
        return text.count(self.separator) - prose == self.width - 1
