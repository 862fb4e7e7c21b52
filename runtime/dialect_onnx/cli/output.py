"""Where results go: standard output, or a file that appears whole or not at all."""

import codecs
import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import DialectError
from ..reports.terminal import printable


def standard_output() -> IO[bytes]:
    if sys.stdout is None:
        raise DialectError("standard output is closed")
    return sys.stdout.buffer


def text_writer(
    stream: IO[bytes], encoding: str = "utf-8", is_safe: bool = False, flush: bool = True
) -> Callable[[str], None]:
    """The locale has no say in the encoding. A terminal gets no control characters."""
    on_terminal = stream.isatty()
    encode = codecs.getincrementalencoder("utf-8" if on_terminal else encoding)("backslashreplace")

    def write(text: str) -> None:
        try:
            stream.write(
                encode.encode(printable(text, lines=True) if on_terminal and not is_safe else text)
            )
            if flush:
                stream.flush()
        except OSError as error:
            if error.errno == errno.EINVAL and flush:  # a closed pipe, as Windows says it
                raise BrokenPipeError from None
            raise

    return write


def show(text: str) -> None:
    text_writer(standard_output())(text + "\n")


class Draft:
    """A hidden file that takes the place of `path` once it is complete."""

    def __init__(self, path: Path) -> None:
        self._path, self._target = path, path.resolve()
        self._draft: Path | None = None
        with self._explained():
            # A device or a pipe cannot be replaced, and the file behind /dev/stdout is not ours to.
            if path.exists() and (not path.is_file() or _identity(path) in map(_identity, (1, 2))):
                self.stream: IO[bytes] = path.open("ab", buffering=0)
                return
            self._draft = self._target.with_name(f".{self._target.name}.{os.urandom(4).hex()}.part")
            self.stream = self._draft.open("xb")
            if self._target.exists():
                shutil.copymode(self._target, self._draft)

    def publish(self) -> None:
        with self._explained():
            self.stream.close()
            if self._draft:
                self._draft.replace(self._target)

    def discard(self) -> None:
        with suppress(OSError):
            self.stream.close()
        with suppress(OSError):
            if self._draft:
                self._draft.unlink()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DialectError(f"{self._path} cannot be written: {error.strerror}") from None


def draft_target(draft: Path) -> Path:
    """The file that a draft was to become."""
    return draft.with_name(draft.name[1:].rsplit(".", 2)[0] or draft.name)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    draft = Draft(path)
    try:
        yield draft.stream
        draft.publish()
    finally:
        draft.discard()


def refuse_to_overwrite(paths: Iterable[Path | None], inputs: Iterable[str]) -> None:
    """Through whatever links."""
    if existing := [path for path in paths if path and path.is_file()]:
        read = {_identity(0 if name == "-" else name) for name in inputs}
        for path in existing:
            if _identity(path) in read:
                raise DialectError(f"{path} is also an input; write to another file")


def _identity(file: Path | str | int) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        status = os.stat(file)  # noqa: PTH116
        return status.st_dev, status.st_ino
    return None
