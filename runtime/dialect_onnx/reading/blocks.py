"""Some rows of a table, whatever its format."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from .sources import Source

if TYPE_CHECKING:
    from .columns import Column, Header

Row = tuple[int, list[Any]]
"""A row's first line, and its cells."""


@dataclass(frozen=True)
class Settled:
    """What the user has settled, where a table could be read in two ways."""

    separator: str | None = None
    quotes: Literal["yes", "no"] | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Keys:
    """What the output asks of the objects' keys."""

    fixed: bool = False
    """Whether every key must be in the header."""
    added: Sequence[str] = ()
    """The keys that the output adds, unless the header has them."""


@dataclass
class Block:
    """`picked` holds the wanted columns as text, one list for each."""

    format: str
    header: list[str]
    lines: Sequence[int]
    picked: list[list[str]]
    rows: list[list[Any]] | None = None
    records: list[str] | None = None
    """In place of rows, for JSON Lines: each as it was written."""
    arrow: Any = None
    """In place of rows, for Parquet: a record batch."""
    separator: str = ","

    def cells(self) -> list[list[Any]]:
        if self.rows is not None:
            return self.rows
        if self.records is not None:
            return [list(map(json.loads(its).get, self.header)) for its in self.records]
        columns = (column.to_pylist() for column in self.arrow.columns)
        return list(map(list, zip(*columns, strict=True)))


def indices_of(source: Source, header: "Header", columns: "Sequence[Column]") -> list[int]:
    indices = []
    for column in columns:
        if (index := column.find(header.names)) is None:
            raise source.error(column.missing(header.names))
        indices.append(index)
    if len(set(indices)) < len(indices):
        raise source.error("one column is picked twice; pick another")
    return indices


def block_of(format: str, header: list[str], indices: Sequence[int], rows: list[Row]) -> Block:
    cells = [its for _, its in rows]
    picked = [[as_text(row[index]) for row in cells] for index in indices]
    return Block(format, header, [line for line, _ in rows], picked, cells)


def is_filled(cells: Iterable[Any]) -> bool:
    return any(as_text(cell).strip() for cell in cells)


def as_text(cell: object) -> str:
    return cell if isinstance(cell, str) else "" if cell is None or cell != cell else str(cell)
