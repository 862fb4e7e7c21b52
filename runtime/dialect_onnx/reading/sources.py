"""Files, folders and standard input, as text."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from ..errors import DialectError
from ..limits import MAX_TEXT
from .streams import STDIN, read_chunks
from .suffixes import Name

_BINARY = re.compile("[\x00-\x06]")
_OTHER_FORMATS = {
    "%PDF-": "a PDF, not text; extract its text first, as with pdftotext",
    "PK\x03\x04": "a spreadsheet, document or zip archive, not text; "
    "for .xlsx name the column with --column, and save anything else as UTF-8 text",
    "PAR1\x15": "Parquet, not text; give a file that ends in .parquet, and its --column",
}

# Decoding goes on past bad bytes and leaves this mark, which no encoding decodes to.
_BAD_BYTES, _MARK_THEM = "\udfff", "dialect-onnx-mark"
codecs.register_error(_MARK_THEM, lambda error: (_BAD_BYTES, getattr(error, "end", 0)))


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
    on_bad_row: Callable[[SourceError], None] | None = None
    """Is told of each row that cannot be read. Without it, such a row ends the reading."""
    has_bom: bool = False
    left_out: Counter[str] = field(default_factory=Counter)
    """The number of rows that reading passed over, by the reason."""

    @property
    def format(self) -> str | None:
        return Name.of(self.name).format

    def error(self, cause: str, line: int | None = None) -> SourceError:
        where = "standard input" if self.name == STDIN else self.name
        return SourceError(f"{where}{f', line {line}' if line else ''}: {cause}", self.name)

    def bad_row(self, cause: str, line: int) -> None:
        if self.on_bad_row is None:
            raise self.error(cause, line)
        self.on_bad_row(self.error(cause, line))

    def read(self) -> str:
        """The whole file as one text."""
        parts, size = [], 0
        for _, text in self.passages(skipping=False):
            parts.append(text)
            if (size := size + len(text)) > MAX_TEXT:
                raise self.error(
                    f"over the limit of {MAX_TEXT:,} characters; use --lines or split it"
                )
        return "".join(parts)

    def passages(self, skipping: bool = True) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with its first line's number, as soon as they arrive."""
        advice = (
            f"not {self.encoding} text; save it as UTF-8, or name its encoding with --encoding "
            "(utf-16; from Windows, cp1252 for Spanish or Portuguese, cp1250 for Romanian or "
            "Croatian, cp1256 for Arabic)"
        )
        for first, text in self._whole_lines():
            if first == 1:
                text = self._begin(text, advice)
            if _BAD_BYTES not in text:
                yield first, text
                continue
            lines, start = split_lines(text), 0
            for end in (index for index, line in enumerate(lines) if _BAD_BYTES in line):
                yield first + start, "".join(lines[start:end])
                if not skipping:
                    raise self.error(advice, first + end)
                self.bad_row(advice, first + end)
                start = end + 1
            yield first + start, "".join(lines[start:])

    def _whole_lines(self) -> Iterator[tuple[int, str]]:
        decoder = codecs.getincrementaldecoder(self.encoding)(_MARK_THEM)
        whole_ends = io.IncrementalNewlineDecoder(decoder, translate=False)  # cuts no CRLF in two
        number, waiting = 1, 0
        unfinished: list[str] = []
        try:
            for chunk in chain(read_chunks(self.name), [None]):
                text = whole_ends.decode(chunk or b"", final=chunk is None)
                if cut := max(text.rfind("\n"), text.rfind("\r")) + 1:
                    complete, unfinished, waiting = "".join([*unfinished, text[:cut]]), [], 0
                    yield number, complete
                    number += _count_line_ends(complete)
                unfinished.append(text[cut:])
                if (waiting := waiting + len(text) - cut) > MAX_TEXT:
                    raise self.error(f"over the limit of {MAX_TEXT:,} characters; split it", number)
        except UnicodeError:
            cause = f"not {self.encoding} with a byte order mark; try --encoding {self.encoding}-le"
            raise self.error(cause) from None
        except OSError as error:
            raise self.error(error.strerror or str(error), number if number > 1 else None) from None
        if waiting:
            yield number, "".join(unfinished)

    def _begin(self, text: str, advice: str) -> str:
        """Judge the file by its first line, which is the same however the file arrives."""
        line = split_lines(text[:4096])[0]
        for start, cause in _OTHER_FORMATS.items():
            if line.startswith(start):
                raise self.error(cause)
        if line.startswith(_BAD_BYTES * 2):  # the byte order mark of UTF-16
            raise self.error(advice, 1)
        # Without that mark UTF-16 can pass for UTF-8, but then it is full of control characters.
        if len(_BINARY.findall(line)) > 1 + len(line) / 8:
            raise self.error(f"not {self.encoding} text; if it is UTF-16, add --encoding utf-16-le")
        self.has_bom = text.startswith("\ufeff") or self.encoding in ("utf-16", "utf-8-sig")
        return text.removeprefix("\ufeff")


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
