"""Tables of every format, as blocks of rows under a header."""

from collections.abc import Iterator, Sequence

from .blocks import Block, Keys, Settled
from .columns import Column, NoHeaderError
from .delimited import delimited_blocks
from .lines import Lines
from .records import json_blocks
from .sources import Source

_NOTHING_SETTLED, _ANY_KEYS = Settled(), Keys()


def read_table(
    source: Source,
    columns: Sequence[Column],
    settled: Settled = _NOTHING_SETTLED,
    keys: Keys = _ANY_KEYS,
    lines: Lines | None = None,
) -> Iterator[Block]:
    """`lines` are the source's, from a caller that has had to look at their start."""
    try:
        if source.format == "parquet":
            from .parquet import parquet_blocks

            yield from parquet_blocks(source, columns)
        elif source.format == "xlsx":
            from .workbooks import workbook_blocks

            yield from workbook_blocks(source, columns, settled.sheet)
        elif is_json(source, lines := lines or Lines(source)):
            yield from json_blocks(source, lines, columns, keys)
        else:
            yield from delimited_blocks(source, lines, columns, settled)
    except NoHeaderError as error:
        raise error.explained(source, columns) from error


def is_json(source: Source, lines: Lines) -> bool:
    if source.format:
        return source.format == "jsonl"
    return any(text.replace(" ", "").startswith('{"') for _, text in lines.peek(1))
