"""Parquet, a batch at a time. A row's line is its number."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import needs_extra
from .blocks import Block
from .columns import Column
from .sources import Source

with needs_extra("parquet", "reading Parquet"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_BYTES_IN_A_BATCH, _MOST_ROWS = 2**21, 16_384


def parquet_blocks(source: Source, columns: Sequence[Column]) -> Iterator[Block]:
    try:
        # Buffered and not ahead, so that even one huge row group is read in constant memory.
        with pq.ParquetFile(source.name, buffer_size=2**20, pre_buffer=False) as file:
            header, line = file.schema_arrow.names, 1
            paths = [column.path(header) for column in columns]
            for batch in _batches(file):
                picked = [_texts(source, batch, *pair) for pair in zip(columns, paths, strict=True)]
                yield Block("parquet", header, range(line, line + len(batch)), picked, arrow=batch)
                line += len(batch)
    except FileNotFoundError:
        raise source.error("No such file or directory") from None
    except (OSError, pa.ArrowException, UnicodeError) as error:
        raise source.error(f"not readable as Parquet ({error})") from None


def _batches(file: Any) -> Iterator[Any]:
    if not file.metadata.num_rows:
        yield pa.RecordBatch.from_pylist([], file.schema_arrow)
        return
    first = next(file.iter_batches(64, use_threads=False))
    rows = min(_BYTES_IN_A_BATCH * len(first) // (first.nbytes + 1) + 1, _MOST_ROWS)
    yield from file.iter_batches(rows, use_threads=False)


def _texts(source: Source, batch: Any, column: Column, path: Sequence[str] | None) -> list[str]:
    if path is None:
        raise source.error(column.missing(batch.schema.names))
    values = batch.column(batch.schema.names.index(path[0]))
    for key in path[1:]:
        names = [its.name for its in values.type] if pa.types.is_struct(values.type) else []
        if key not in names:
            raise source.error(column.missing(names or batch.schema.names))
        values = values.flatten()[names.index(key)]
    if pa.types.is_nested(values.type):
        raise source.error(f"'{'.'.join(path)}' holds lists or objects, where text is expected")
    texts = values if pa.types.is_string(values.type) else values.cast(pa.large_string())
    return (
        [text or "" for text in texts.to_pylist()] if texts.null_count else list(texts.to_pylist())
    )
