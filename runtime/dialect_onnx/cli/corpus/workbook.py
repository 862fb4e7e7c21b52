"""Writing .xlsx. Text stays text, whatever it looks like."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import IO, Any

from ...errors import DialectError, needs_extra
from .formats import as_cell

with needs_extra("xlsx", "writing .xlsx"):
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

_MOST_ROWS, _LONGEST_CELL, _LARGEST_EXACT = 2**20, 32_767, 10**15
# What XML cannot hold, and an underscore that would be read as the start of such an escape.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class WorkbookWriter:
    def __init__(self, stream: IO[bytes], header: Sequence[str]) -> None:
        self._stream, self._book, self._rows = stream, openpyxl.Workbook(write_only=True), 0
        self._sheet = self._book.create_sheet()
        self.write([header])

    def write(self, rows: Sequence[Sequence[Any]]) -> None:
        for row in rows:
            self._rows += 1
            if self._rows > _MOST_ROWS:
                raise DialectError(f"a sheet holds at most {_MOST_ROWS:,} rows; use CSV or Parquet")
            self._sheet.append(list(map(self._cell, row)))

    def close(self) -> None:
        self._book.save(self._stream)

    def abandon(self) -> None:
        self._sheet.close()

    def _cell(self, value: Any) -> Any:
        is_number = isinstance(value, int | float | Decimal) and abs(float(value)) < _LARGEST_EXACT
        is_time = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
        if value is None or is_number or (is_time and not getattr(value, "tzinfo", None)):
            return value
        text = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", as_cell(value))
        if len(text) > _LONGEST_CELL:
            raise DialectError(
                f"row {self._rows:,} has a cell of over {_LONGEST_CELL:,} characters, which a "
                "sheet would cut short; use CSV or Parquet"
            )
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"  # not a formula, even if it opens with =
        return cell
