"""An .xlsx workbook. A row's line is its number in its sheet."""

import datetime
import io
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any

from ..errors import needs_extra
from .blocks import Block, Row, as_text, block_of, indices_of, is_filled
from .columns import HEADER_WITHIN, Column, Header, NoHeaderError, find_header
from .sources import Source
from .streams import read_chunks

with needs_extra("xlsx", "reading .xlsx"):
    import openpyxl
    from openpyxl.utils.escape import unescape

_ROWS_IN_A_BLOCK = 4096


@dataclass
class _Table:
    header: Header
    rows: list[Row]


def workbook_blocks(
    source: Source, columns: Sequence[Column], sheet: str | None
) -> Iterator[Block]:
    """Every sheet that names the columns, or else the one that the user named."""
    sheets = _read(source, sheet)
    tables, failures = {}, {}
    for name, rows in sheets.items():
        try:
            tables[name] = _table(rows, columns)
        except NoHeaderError as error:
            failures[name] = error
    if not tables:
        raise max(failures.values(), key=lambda error: len(error.names), default=NoHeaderError([]))
    if len({tuple(table.header.names) for table in tables.values()}) > 1:
        names = ", ".join(map(repr, tables))
        raise source.error(f"the sheets {names} have different columns; pick one with --sheet")
    for name in failures:
        reason = f"the sheet {name!r} lacks the wanted columns; --sheet reads it alone"
        source.left_out[reason] = sum(bool(cells) for _, cells in sheets[name])
    for table in tables.values():
        indices = indices_of(source, table.header, columns)
        for start in range(0, len(table.rows) or 1, _ROWS_IN_A_BLOCK):
            rows = table.rows[start : start + _ROWS_IN_A_BLOCK]
            yield block_of("xlsx", table.header.names, indices, rows)


def _table(rows: list[Row], columns: Sequence[Column]) -> _Table:
    filled = (index for index, (_, cells) in enumerate(rows) if cells)
    top = list(islice(filled, HEADER_WITHIN + 1))

    def row_at(position: int) -> list[str] | None:
        return list(map(as_text, rows[top[position]][1])) if position < len(top) else None

    header = find_header(row_at, columns)
    body = rows[top[header.position] + (not header.is_data) :]
    width = max([len(header.names), *(len(cells) for _, cells in body)])
    names = header.names + [f"column{n + 1}" for n in range(len(header.names), width)]
    padded = [(line, cells + [None] * (width - len(cells))) for line, cells in body]
    return _Table(header._replace(names=names), padded)


def _read(source: Source, wanted: str | None) -> dict[str, list[Row]]:
    try:
        content = b"".join(read_chunks(source.name))
    except OSError as error:
        raise source.error(error.strerror or str(error)) from None
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            computed, written = (
                openpyxl.load_workbook(io.BytesIO(content), True, data_only=values).worksheets
                for values in (True, False)
            )
            sheets = {
                values.title: _rows(values, formulas)
                for values, formulas in zip(computed, written, strict=True)
                if wanted in (None, values.title)
            }
    except Exception as error:  # a damaged workbook raises whatever its zip or XML parser does
        raise source.error(f"not a readable .xlsx workbook ({error})") from None
    if wanted and not sheets:
        names = ", ".join(repr(sheet.title) for sheet in computed)
        raise source.error(f"no such sheet as '{wanted}'; the sheets are {names}")
    return sheets


def _rows(values: Any, formulas: Any) -> list[Row]:
    """Down to the last filled row, each up to its last filled cell: a style alone is no data."""
    values.reset_dimensions(), formulas.reset_dimensions()  # other writers often state them wrongly
    filled: dict[int, list[Any]] = {}
    for number, row in enumerate(zip(values.values, formulas.values, strict=True), 1):
        if len(row[1]) > row[1].count(None):
            cells = [_cell(value, formula) for value, formula in zip_longest(*row)]
            while cells and not is_filled(cells[-1:]):
                cells.pop()
            if cells:
                filled[number] = cells
    return [(line, filled.get(line, [])) for line in range(1, max(filled, default=0) + 1)]


def _cell(value: object, formula: object) -> object:
    """A workbook that a script wrote has formulas but no values for them."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    if isinstance(value, str):
        return unescape(value)
    return formula if value is None and isinstance(formula, str) else value
