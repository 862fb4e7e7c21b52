"""What `classify` works on: files, lines or rows, in units that one process can take alone."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..reading.sources import Source, SourceError, files_in, split_lines

if TYPE_CHECKING:
    from ..reading.tables import Block

_DOCUMENTS = 2**20  # characters of whole files in one unit


class Unit(NamedTuple):
    """Whole files from `sources`, or else lines or table rows from its one source."""

    sources: list[str]
    texts: list[str]
    lines: Sequence[int] | None = None
    originals: Sequence[str] = ()
    """Lines as they were read, with their ends."""
    table: "Block | None" = None
    has_bom: bool = False


class Passage(NamedTuple):
    """Lines that are not yet split: one string goes to a worker much faster than many."""

    source: str
    first_line: int
    text: str

    def unit(self) -> Unit:
        lines = split_lines(self.text)
        numbers = range(self.first_line, self.first_line + len(lines))
        return Unit([self.source], [line.rstrip("\r\n") for line in lines], numbers, lines)


Work = Unit | Passage | SourceError


def read_units(names: list[str], encoding: str, lines: bool, column: str | None) -> Iterator[Work]:
    """An unreadable file gives its error in its place, and the other files are still read."""
    documents, size = Unit([], []), 0
    for name in names:
        source = Source(name, encoding)
        try:
            if lines or column is not None:
                yield from _lines(source) if column is None else _rows(source, column)
                continue
            documents.texts.append(source.read())
        except SourceError as error:
            yield error
            continue
        documents.sources.append(name)
        if (size := size + len(documents.texts[-1]) + 100) > _DOCUMENTS:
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


def _lines(source: Source) -> Iterator[Passage]:
    return (Passage(source.name, *passage) for passage in source.passages())


def _rows(source: Source, column: str) -> Iterator[Unit]:
    from ..reading.columns import text_column
    from ..reading.tables import read_table

    for block in read_table(source, [text_column(column)]):
        yield Unit(
            [source.name],
            block.picked[0],
            block.lines,
            table=block,
            has_bom=source.has_bom or source.suffix == ".xlsx",
        )
