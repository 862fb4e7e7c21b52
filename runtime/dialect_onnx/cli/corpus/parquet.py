"""Writing Parquet. A column that came from Parquet keeps its type."""

import json
from collections.abc import Sequence
from typing import IO, Any

from ...errors import DialectError, needs_extra
from ...reading.blocks import Block
from .answers import numbered
from .formats import as_cell
from .units import Unit

with needs_extra("parquet", "writing Parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_TEXT, _INDEX, _SCORE = pa.string(), pa.int64(), pa.float64()
_TYPES = {
    "line": _INDEX,
    "confidence": _SCORE,
    "top": pa.list_(pa.struct({"label": _TEXT, "score": _SCORE})),
    "evidence": pa.list_(pa.struct({"text": _TEXT, "weight": _SCORE})),
    "segments": pa.list_(
        pa.struct({"start": _INDEX, "end": _INDEX, "label": _TEXT, "confidence": _SCORE})
    ),
    "shares": pa.map_(_TEXT, _SCORE),
}
_ROW_GROUP_BYTES = 2**24
_FAILURES = (pa.ArrowException, OverflowError, UnicodeError)


def as_table(unit: Unit, ours: dict[str, Any], names: Sequence[str]) -> Any:
    try:
        table = _their_table(unit.table) if unit.table else pa.table({})
        added = [pa.array(list(column), _TYPES.get(name, _TEXT)) for name, column in ours.items()]
    except _FAILURES as error:
        raise DialectError(
            f"its rows cannot be written as Parquet ({error}); use JSON Lines"
        ) from None
    fields = map(pa.field, names[table.num_columns :], (column.type for column in added))
    schema = pa.schema([*table.schema, *fields], table.schema.metadata)
    return pa.Table.from_arrays([*table.columns, *added], schema=schema)


def _their_table(block: Block) -> Any:
    if block.arrow is not None:
        return pa.Table.from_batches([block.arrow])
    if block.records is not None:
        objects = list(map(json.loads, block.records))
        return pa.table({name: [its.get(name) for its in objects] for name in block.header})
    # A column of a sheet may hold anything, so it is written as text, like those of a CSV.
    rows = block.cells()
    columns = (
        [None if r[n] is None else as_cell(r[n]) for r in rows] for n in range(len(block.header))
    )
    return pa.table([pa.array(its, _TEXT) for its in columns], numbered(block.header))


class ParquetWriter:
    """Rows gather into row groups. The first group fixes the types, as wide as its rows need."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._writer: Any = None
        self._waiting: list[Any] = []
        self._bytes = 0

    def write(self, table: Any) -> None:
        self._waiting.append(table)
        self._bytes += table.nbytes
        if self._bytes >= _ROW_GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        if self._writer:
            self._writer.close()

    def abandon(self) -> None:
        self._waiting = []
        self.close()

    def _flush(self) -> None:
        if not self._waiting:
            return
        fixed = [self._writer.schema.empty_table()] if self._writer else []
        try:
            table = pa.concat_tables([*fixed, *self._waiting], promote_options="permissive")
            if fixed and table.schema != fixed[0].schema:
                pairs = zip(table.schema, fixed[0].schema, strict=True)
                new, old = next(pair for pair in pairs if pair[0] != pair[1])
                raise pa.ArrowTypeError(
                    f"'{new.name}' was {old.type} so far, and is now {new.type}"
                )
            self._writer = writer = self._writer or pq.ParquetWriter(self._stream, table.schema)
            writer.write_table(table)
        except _FAILURES as error:
            raise DialectError(
                f"a column of Parquet has one type ({error}); use JSON Lines"
            ) from None
        self._waiting, self._bytes = [], 0
