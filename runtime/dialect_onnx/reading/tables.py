"""Tables of every format, as blocks of rows under a header."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from .columns import Column
from .delimited import HEADER_WITHIN, Row, delimited_rows, find_header
from .sources import Source
from .workbooks import sheet_rows

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", *JSON_SUFFIXES)


@dataclass
class Block:
    """Some rows of a table. `picked` holds the wanted columns as text, one list for each."""

    header: list[str]
    lines: list[int]
    rows: list[list[Any]]
    picked: list[list[str]]
    records: list[str] | None = None
    """For JSON Lines, each row as it was written."""


def read_table(
    source: Source, columns: Sequence[Column], blocks: Iterator[list[str]] | None = None
) -> Iterator[Block]:
    """`blocks` are the source's lines, for a caller that has had to look at their start."""
    if source.suffix == ".xlsx":
        return _under_header(source, sheet_rows(source, columns), columns)
    blocks = blocks or source.line_blocks()
    start: list[str] = []
    for block in blocks:  # a slow pipe may bring less than the rule needs to look at
        start += block
        if sum(bool(line.strip()) for line in start[:100]) > 1 or _is_json(source, start):
            break
    if _is_json(source, start):
        return _json_blocks(source, chain([start], blocks), columns)
    return _under_header(source, delimited_rows(source, start, blocks, columns), columns)


def _is_json(source: Source, start: list[str]) -> bool:
    if source.suffix in TABLE_SUFFIXES:
        return source.suffix in JSON_SUFFIXES
    return "".join(start[:10]).lstrip().startswith(('{"', '{ "'))


def _under_header(
    source: Source, blocks: Iterator[list[Row]], columns: Sequence[Column]
) -> Iterator[Block]:
    first = next(blocks, [])
    filled = [index for index, (_, cells) in enumerate(first) if _is_filled(cells)]
    if not filled:
        raise source.error("there are no rows")
    top = [[_as_text(cell) for cell in first[index][1]] for index in filled[: 10 * HEADER_WITHIN]]
    position, marks = find_header(top, columns)
    header, body = top[position], first[filled[position] + 1 :]
    indices = [column.find(header) for column in columns]
    if not marks and (unnamed := _without_header(top, columns)):
        header, body = [f"column{n + 1}" for n in range(len(header))], first[filled[0] :]
        indices = list(unnamed)
    elif not marks:  # show the row that is most likely the header, and not a title
        header = max(top[:HEADER_WITHIN], key=lambda row: sum(map(bool, row)))
    for column, index in zip(columns, indices, strict=True):
        if index is None:
            raise source.error(column.missing(header))
    if len(set(indices)) < len(indices):
        raise source.error("the texts and the labels are the same column; pick another")

    for block in chain([body], blocks):
        # In a table of one column, a blank line is an empty cell. In others it is no row.
        kept = [row for row in block if len(header) == 1 or len(row[1]) > 1 or _is_filled(row[1])]
        rows = [
            cells if len(cells) == len(header) else _fit(source, line, cells, len(header))
            for line, cells in kept
        ]
        picked = [[_as_text(row[i]) for row in rows] for i in indices if i is not None]
        yield Block(header, [line for line, _ in kept], rows, picked)


def _without_header(rows: list[list[str]], columns: Sequence[Column]) -> list[int]:
    """The wanted columns, where the first row is data: they were given by number, or the table is
    a text and a label whose first value comes up again."""
    numbers = [column.find(rows[0]) for column in columns if column.number is not None]
    if len(numbers) == len(columns):
        return [number for number in numbers if number is not None] if None not in numbers else []
    if len(columns) != 2 or any(column.chosen for column in columns) or len(rows[0]) != 2:
        return []
    values = [Counter(row[i].strip().casefold() for row in rows if len(row) == 2) for i in (0, 1)]
    label = int(len(values[1]) <= len(values[0]))
    return [1 - label, label] if values[label][rows[0][label].strip().casefold()] > 1 else []


def _is_filled(cells: list[Any]) -> bool:
    return any(_as_text(cell).strip() for cell in cells)


def _fit(source: Source, line: int, cells: list[Any], width: int) -> list[Any]:
    """Only empty cells may be missing from a blank row, or be left over at the end of any."""
    if _is_filled(cells[width:]) or (len(cells) < width and _is_filled(cells)):
        raise source.error(
            f"this row has {len(cells)} cell{'s' * (len(cells) > 1)} where the table has {width}; "
            "look for a stray separator, line break or quote, or save the file as quoted CSV",
            line,
        )
    return cells[:width] + [""] * (width - len(cells))


def _as_text(cell: object) -> str:
    return cell if isinstance(cell, str) else "" if cell is None or cell != cell else str(cell)


def _json_blocks(
    source: Source, blocks: Iterator[list[str]], columns: Sequence[Column]
) -> Iterator[Block]:
    keys: dict[str, None] = {}
    names: list[str] = []
    first = 1
    for block in blocks:
        lines = [number for number, text in enumerate(block, first) if text.strip()]
        records = [block[number - first].strip() for number in lines]
        first += len(block)
        objects = [_parse(source, *pair) for pair in zip(lines, records, strict=True)]
        if not objects:
            continue
        keys |= dict.fromkeys(chain.from_iterable(objects))
        header = list(keys)
        for column in columns[len(names) :]:
            if (index := column.find(header)) is None:
                raise source.error(column.missing(header))
            names.append(header[index])
        picked = [
            [_field(source, line, row, name) for line, row in zip(lines, objects, strict=True)]
            for name in names
        ]
        yield Block(header, lines, [list(map(row.get, header)) for row in objects], picked, records)


def _parse(source: Source, line: int, record: str) -> dict[str, Any]:
    try:
        parsed = json.loads(record)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise source.error(f"not JSON ({cause}); write one object on each line", line) from None
    if not isinstance(parsed, dict):
        raise source.error("not a JSON object; write one object on each line", line)
    return parsed


def _field(source: Source, line: int, row: dict[str, Any], name: str) -> str:
    if name not in row:
        raise source.error(f"this object has no '{name}'; add it, as null if it is empty", line)
    if isinstance(row[name], dict | list):
        raise source.error(f"'{name}' is a list or an object, where text is expected", line)
    return _as_text(row[name])
