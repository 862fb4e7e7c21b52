"""A file's or a pipe's bytes, decompressed, as soon as they arrive."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..errors import DialectError
from .suffixes import COMPRESSIONS

STDIN = "-"
CHUNK = 2**18
MAGIC_BYTES = 8


class _Resumed(io.RawIOBase):
    """A stream with its start put back. Like a pipe, it gives what it has and waits for no more."""

    def __init__(self, start: bytes, rest: Any) -> None:
        self._start, self._rest = start, rest

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if not self._start:
            return bytes(self._rest.read(size))
        start, self._start = self._start[:size], self._start[size:]
        return start


def read_chunks(name: str) -> Iterator[bytes]:
    """Whatever could be read comes before the OSError of a damaged or truncated file."""
    with ExitStack() as stack:
        raw = _standard_input() if name == STDIN else stack.enter_context(Path(name).open("rb", 0))
        start = b""
        while len(start) < MAGIC_BYTES and b"\n" not in start and (more := raw.read(CHUNK)):
            start += more
        stream = _Resumed(start, raw)
        read = stream.read
        for compression in COMPRESSIONS.values():
            if start.startswith(compression.magic):
                opened: Any = stack.enter_context(compression.open(stream, "rb"))
                read = opened.read1
        enough, gathered = 1 if _may_wait(raw) else CHUNK, b""
        try:
            while chunk := read(CHUNK):
                if len(gathered := gathered + chunk) >= enough:
                    yield gathered
                    gathered = b""
        except (DialectError, MemoryError):
            raise
        except Exception as error:  # each compression has errors of its own
            yield gathered
            raise error if isinstance(error, OSError) else OSError(str(error)) from None
        yield gathered


def _standard_input() -> Any:
    if sys.stdin is None:
        raise OSError(errno.EBADF, "it is closed")
    # Not its buffer: Python aborts at exit if a thread waits in there.
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


def _may_wait(raw: Any) -> bool:
    try:
        return not stat.S_ISREG(os.fstat(raw.fileno()).st_mode)
    except OSError:
        return True
