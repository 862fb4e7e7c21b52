"""What `classify` works on: files, lines or rows, in units that one process can take alone."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..reading.columns import text_column
from ..reading.sources import Source, SourceError, files_in
from ..reading.tables import Block, read_table

_DOCUMENTS = 2**20  # characters of whole files in one unit


@dataclass
class Unit:
    """Whole files from `sources`, or else lines or table rows from its one source."""

    sources: list[str]
    originals: list[str]
    """The texts. Lines still have their ends."""
    first_line: int | None = None
    table: Block | None = None
    has_bom: bool = False

    @property
    def texts(self) -> list[str]:
        if self.first_line is None:
            return self.originals
        return [line.rstrip("\r\n") for line in self.originals]

    @property
    def lines(self) -> list[int] | range | None:
        if self.first_line is None:
            return self.table.lines if self.table else None
        return range(self.first_line, self.first_line + len(self.originals))


def read_units(
    names: list[str], encoding: str, lines: bool, column: str | None
) -> Iterator[Unit | SourceError]:
    """An unreadable file gives its error in its place, and the other files are still read."""
    documents, size = Unit([], []), 0
    for name in names:
        source = Source(name, encoding)
        try:
            if lines or column is not None:
                yield from _lines(source) if column is None else _rows(source, column)
                continue
            documents.originals.append(source.read())
        except SourceError as error:
            yield error
            continue
        documents.sources.append(name)
        if (size := size + len(documents.originals[-1]) + 100) > _DOCUMENTS:
            yield documents
            documents, size = Unit([], []), 0
    if documents.sources:
        yield documents


def expand(names: tuple[str, ...]) -> tuple[list[str], list[SourceError]]:
    """Replace folders with their files."""
    files, errors = [], []
    for name in names:
        try:
            files += files_in(name)
        except SourceError as error:
            errors.append(error)
    return files, errors


def _lines(source: Source) -> Iterator[Unit]:
    number = 1
    for block in source.line_blocks():
        # A chunk of very short lines would make a very large result.
        for start in range(0, len(block), 2**15):
            yield Unit([source.name], block[start : start + 2**15], number + start)
        number += len(block)


def _rows(source: Source, column: str) -> Iterator[Unit]:
    for block in read_table(source, [text_column(column)]):
        yield Unit([source.name], block.picked[0], table=block, has_bom=source.has_bom)
