"""Files, folders, standard input and gzip, as text."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import DialectError
from ..limits import MAX_TEXT

STDIN = "-"
_CHUNK = 2**18
_BINARY = re.compile("[\x00-\x06]")


class SourceError(DialectError):
    """One input failed. Others may still be read."""

    def __init__(self, message: str, source: str = "") -> None:
        super().__init__(message)
        self.source = source


@dataclass
class Source:
    """A file to read, or `-` for standard input."""

    name: str
    encoding: str = "utf-8"
    has_bom: bool = False

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def error(self, cause: str, line: int | None = None) -> SourceError:
        where = "standard input" if self.name == STDIN else self.name
        return SourceError(f"{where}{f', line {line}' if line else ''}: {cause}", self.name)

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        try:
            with ExitStack() as stack:
                if self.name == STDIN:
                    # A buffer of our own: Python aborts at exit if a thread waits in stdin's.
                    raw: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
                    stream = io.BufferedReader(raw)
                    stack.callback(stream.detach)
                else:
                    stream = stack.enter_context(Path(self.name).open("rb"))
                if stream.peek(2).startswith(b"\x1f\x8b"):
                    stream = io.BufferedReader(stack.enter_context(gzip.open(stream)), _CHUNK)
                yield stream
        except (OSError, EOFError, zlib.error) as error:
            raise self.error(getattr(error, "strerror", None) or str(error)) from None

    def read(self) -> str:
        """The whole file as one text."""
        content = bytearray()
        with self.open() as stream:
            while chunk := stream.read1(_CHUNK):
                content += chunk
                if len(content) > MAX_TEXT:
                    raise self.error(
                        f"over the limit of {MAX_TEXT:,} bytes for a text; use --lines or split it"
                    )
        self._refuse_other_formats(content)
        try:
            return self._begin(content.decode(self.encoding))
        except UnicodeDecodeError as error:
            raise self._undecodable(1 + _count_line_ends(self._before(error))) from None

    def line_blocks(self) -> Iterator[list[str]]:
        return (split_lines(text) for _, text in self.passages())

    def passages(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with its first line's number, as soon as they arrive."""
        number, unfinished = 1, [""]
        try:
            for text in self._decoded():
                if cut := max(text.rfind("\n"), text.rfind("\r")) + 1:
                    complete, unfinished = "".join([*unfinished, text[:cut]]), []
                    yield number, complete
                    number += _count_line_ends(complete)
                unfinished.append(text[cut:])
                if sum(map(len, unfinished)) > MAX_TEXT:
                    raise self.error(f"over the limit of {MAX_TEXT:,} characters; split it", number)
        except UnicodeError:
            raise self._undecodable(number) from None
        if last := "".join(unfinished):
            yield number, last

    def _decoded(self) -> Iterator[str]:
        """Text as it arrives, up to the first byte that is not text. No CRLF is cut in two."""
        decoder = codecs.getincrementaldecoder(self.encoding)()
        whole_ends = io.IncrementalNewlineDecoder(None, translate=False)
        with self.open() as stream:
            self._refuse_other_formats(stream.peek(8))
            started, chunk = False, b"-"
            while chunk:
                chunk, failure = stream.read1(_CHUNK), None
                try:
                    text = decoder.decode(chunk, final=not chunk)
                except UnicodeDecodeError as error:
                    text, failure = self._before(error), error
                text = whole_ends.decode(text, final=bool(failure or not chunk))
                yield text if started else self._begin(text)
                started = started or bool(text)
                if failure:
                    raise failure

    def _refuse_other_formats(self, start: bytes | bytearray) -> None:
        if start.startswith(b"%PDF-"):
            raise self.error("a PDF, not text; extract its text first, as with pdftotext")
        if start.startswith((b"\xfd7zXZ", b"BZh91AY&", b"\x28\xb5\x2f\xfd")):
            raise self.error("compressed, and not with gzip; decompress it into a pipe")
        if start.startswith(b"PK\x03\x04"):
            raise self.error(
                "a spreadsheet, document or zip archive, not text; "
                "for .xlsx name the column with --column, and save anything else as UTF-8 text"
            )

    def _begin(self, text: str) -> str:
        """UTF-16 without a BOM can pass for UTF-8, but then it is full of control characters."""
        start = text[:4096]
        if len(_BINARY.findall(start)) > 2 + len(start) / 8:
            raise self.error(f"not {self.encoding} text; if it is UTF-16, add --encoding utf-16-le")
        self.has_bom = text.startswith("\ufeff") or self.encoding in ("utf-16", "utf-8-sig")
        return text.removeprefix("\ufeff")

    def _before(self, error: UnicodeDecodeError) -> str:
        return error.object[: error.start].decode(self.encoding, "replace")

    def _undecodable(self, line: int) -> SourceError:
        return self.error(
            f"not {self.encoding} text; save it as UTF-8, or name its encoding with --encoding "
            "(utf-16, cp1250 for Romanian Windows, cp1256 for Arabic Windows)",
            line,
        )


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only LF, CRLF and CR end a line."""
    return io.StringIO(text, newline="").readlines()


def _count_line_ends(text: str) -> int:
    lone_returns = text.count("\r") - text.count("\r\n") if "\r" in text else 0
    return text.count("\n") + lone_returns


def files_in(name: str) -> list[str]:
    """A file's own name, or all the files under a folder, without hidden ones."""
    folder = Path(name)
    if name == STDIN or not folder.is_dir():
        return [name]
    files = [
        str(path)
        for path in sorted(folder.rglob("*"))
        if (path.is_file() or not path.exists())
        and not any(map(is_hidden, path.relative_to(folder).parts))
    ]
    if not files:
        raise Source(name).error("the folder has no files")
    return files


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")
