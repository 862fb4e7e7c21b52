"""JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from operator import itemgetter
from typing import Any

from .blocks import Block, Keys, as_text
from .columns import Column
from .lines import Line, Lines
from .sources import Source

SAMPLE = 1000
"""Where the output needs fixed columns, they are the keys of this many first objects."""

_decode = json.JSONDecoder().raw_decode  # of a stripped line, in half the time of `loads`


def json_blocks(
    source: Source, lines: Lines, columns: Sequence[Column], keys: Keys
) -> Iterator[Block]:
    header = _header(lines, SAMPLE if keys.fixed else 1)
    paths = []
    for column in columns:
        if (path := column.path(header)) is None and header:
            raise source.error(column.missing(header))
        paths.append(path or [""])
    known, added = set(header), set(keys.added).difference(its.strip().casefold() for its in header)

    def read(line: Line) -> tuple[Any, ...] | None:
        if not (record := line[1].strip()):
            return None
        try:
            parsed = _parse(record)
            if keys.fixed and not known.issuperset(parsed):
                late = next(key for key in parsed if key not in known)
                raise ValueError(
                    f"the key '{late[:40]}' is not among the columns so far; use --format jsonl"
                )
            if not added.isdisjoint(parsed):
                late = min(added.intersection(parsed))
                raise ValueError(
                    f"the rows so far got our '{late}', and this has its own; give --prefix"
                )
            return line[0], record, *map(_field, repeat(parsed), paths)
        except ValueError as error:
            source.bad_row(str(error), line[0])
            return None

    for rows in lines.in_blocks(map(read, lines)):
        numbers, records, *picked = (list(map(itemgetter(n), rows)) for n in range(2 + len(paths)))
        yield Block("jsonl", header, numbers, picked, records=records)


def _header(lines: Lines, objects: int) -> list[str]:
    keys: dict[str, None] = {}
    for count in (objects, SAMPLE):  # the second time only if the first lines are bad
        for _, text in lines.peek(count):
            with suppress(ValueError):
                keys |= dict.fromkeys(_parse(text.strip()) if objects > 1 or not keys else ())
        if keys:
            break
    return list(keys)


def _parse(record: str) -> dict[str, Any]:
    try:
        parsed, end = _decode(record)
        if end < len(record):
            json.loads(record)  # which says what is wrong with the rest
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise ValueError(f"not JSON ({cause}); write one object on each line") from None
    if not isinstance(parsed, dict):
        raise ValueError("not a JSON object; write one object on each line")
    return parsed


def _field(value: Any, path: Sequence[str]) -> str:
    for key in path:
        if value is None:
            break
        if not isinstance(value, dict) or key not in value:
            raise ValueError(
                f"this object has no '{'.'.join(path)}'; add it, as null if it is empty"
            )
        value = value[key]
    if isinstance(value, str):
        return value
    if isinstance(value, dict | list):
        raise ValueError(f"'{'.'.join(path)}' is a list or an object, where text is expected")
    return as_text(value)
