"""One output: standard output or a file, in any format, perhaps compressed."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Protocol

from ...errors import DialectError
from ...reading.suffixes import COMPRESSIONS, Name
from ..output import Draft, standard_output, text_writer
from .formats import Rendered


class Writer(Protocol):
    def write(self, part: Any) -> None: ...
    def close(self) -> None: ...
    def abandon(self) -> None: ...


class Output:
    """A file appears only at `publish`. The first rows say what format it has."""

    def __init__(self, path: Path | None, encoding: str) -> None:
        self._encoding = encoding
        self._draft = Draft(path) if path else None
        self._stream = self._draft.stream if self._draft else standard_output()
        self._layers = ExitStack()
        self._writer: Writer | None = None
        if path and (compression := COMPRESSIONS.get(Name.of(path).compression.lower())):
            self._stream = self._layers.enter_context(compression.open(self._stream, "wb"))

    def write(self, rendered: Rendered, part: Any) -> None:
        shape = rendered.format, rendered.columns
        if self._writer is None:
            self._shape, self._writer = shape, self._open(rendered)
        elif shape != self._shape:
            advice = (
                "give --prefix"
                if rendered.format == self._shape[0] == "jsonl"
                else "use --format jsonl"
            )
            raise DialectError(f"its columns differ from those written so far; {advice}")
        self._writer.write(part)

    def close(self) -> None:
        if self._writer:
            self._writer.close()
        self._layers.close()

    def publish(self) -> None:
        if self._draft:
            self._draft.publish()

    def discard(self) -> None:
        with suppress(Exception):  # whatever went wrong first is what the user is told
            if self._writer:
                self._writer.abandon()
            self._layers.close()
        if self._draft:
            self._draft.discard()

    def _open(self, rendered: Rendered) -> Writer:
        if rendered.format == "parquet":
            from .parquet import ParquetWriter

            return ParquetWriter(self._stream)
        if rendered.format == "xlsx":
            from .workbook import WorkbookWriter

            return WorkbookWriter(self._stream, rendered.columns)
        encoding = self._encoding if rendered.format == "lines" else "utf-8"
        # Aligned text has been made safe for a terminal already, and may be in colour.
        write = text_writer(
            self._stream, encoding, is_safe=rendered.format == "text", flush=not self._draft
        )
        # Excel reads UTF-8 only after a BOM, so a file from there gets it back.
        write(
            "\ufeff" * bool(rendered.header and self._draft and rendered.has_bom) + rendered.header
        )
        return _TextWriter(write)


class _TextWriter:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, part: str) -> None:
        self._write(part)

    def close(self) -> None:
        """Nothing is held back."""

    abandon = close
