"""What `classify` works on: files, lines or rows, in units that one process can take alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ...reading.sources import Source, SourceError, split_lines

if TYPE_CHECKING:
    from ...reading.blocks import Block, Keys, Settled

_DOCUMENTS = 2**20  # characters of whole files in one unit
_OF_A_NAME = 100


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


class Skipped(NamedTuple):
    """Something that was passed over, and how many bad rows that is."""

    message: str
    bad_rows: int = 1


class Finished(NamedTuple):
    """All of an input has gone before."""

    source: str


Notice = Skipped | Finished | SourceError
Work = Unit | Passage | Notice


@dataclass(frozen=True)
class Inputs:
    encoding: str
    lines: bool
    column: str | None
    settled: "Settled"
    keys: "Keys"
    skip_bad: bool
    apart: bool
    """Whether each input has an output of its own, so that no unit may span two."""

    def read(self, names: Sequence[str]) -> Iterator[Work]:
        """An unreadable file gives its error in its place, and the other files are still read."""
        if self.lines or self.column is not None or self.apart:
            for name in names:
                yield from self._one(name)
            return
        documents, size = Unit([], []), 0
        for name in names:
            try:
                documents.texts.append(Source(name, self.encoding).read())
            except SourceError as error:
                yield error
                continue
            documents.sources.append(name)
            if (size := size + len(documents.texts[-1]) + _OF_A_NAME) > _DOCUMENTS:
                yield documents
                documents, size = Unit([], []), 0
        if documents.sources:
            yield documents

    def _one(self, name: str) -> Iterator[Work]:
        bad: list[SourceError] = []
        source = Source(name, self.encoding, bad.append if self.skip_bad else None)
        last: Notice = Finished(name)
        try:
            for unit in self._units(source):
                yield from (Skipped(str(error)) for error in bad)
                bad.clear()
                yield unit
        except SourceError as error:
            last = error
        yield from (Skipped(str(error)) for error in bad)
        for reason, rows in (+source.left_out).items():
            yield Skipped(f"{rows:,} rows of {name}: {reason}.", bad_rows=0)
        yield last

    def _units(self, source: Source) -> Iterator[Unit | Passage]:
        if self.lines:
            yield from (Passage(source.name, *passage) for passage in source.passages())
        elif self.column is None:
            yield Unit([source.name], [source.read()])
        else:
            from ...reading.columns import text_column
            from ...reading.tables import read_table

            for block in read_table(source, [text_column(self.column)], self.settled, self.keys):
                has_bom = source.has_bom or block.format == "xlsx"
                yield Unit([source.name], block.picked[0], block.lines, (), block, has_bom)
