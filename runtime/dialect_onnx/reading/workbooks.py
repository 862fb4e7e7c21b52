"""Rows of an .xlsx workbook."""

import datetime
import io
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from ..errors import needs_extra
from .columns import Column
from .delimited import HEADER_WITHIN, Row, find_header
from .sources import Source


def sheet_rows(source: Source, columns: Sequence[Column]) -> Iterator[list[Row]]:
    """The first sheet that names the wanted columns, or else the first sheet."""
    with needs_extra("xlsx", "reading .xlsx"):
        import openpyxl
    with source.open() as stream:
        content = stream.read()
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            computed, written = (
                openpyxl.load_workbook(io.BytesIO(content), True, data_only=values).worksheets
                for values in (True, False)
            )
            for sheet in (*computed, *written):
                sheet.reset_dimensions()  # other writers often state them wrongly
            tops = [list(islice(sheet.values, HEADER_WITHIN)) for sheet in computed]
        marks = [find_header(top, columns)[1] for top in tops]
        best = marks.index(max(marks))
        padding = [None] * max(map(len, tops[best]), default=0)
        both = zip(computed[best].values, written[best].values, strict=True)
        rows = (
            (number, [_cell(value, formula) for value, formula, _ in zip_longest(*row, padding)])
            for number, row in enumerate(both, 1)
        )
        while block := list(islice(rows, 5000)):
            yield block
    except Exception as error:  # a damaged workbook raises whatever its zip or XML parser does
        raise source.error(f"not a readable .xlsx workbook ({error})") from None


def _cell(value: object, formula: object) -> object:
    """A workbook that a script wrote has formulas but no values for them."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    return formula if value is None and isinstance(formula, str) else value
