"""Where results go: standard output, or a file that appears whole or not at all."""

import codecs
import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

from ..errors import DialectError
from ..reports.terminal import printable


@contextmanager
def writing(path: Path | None, encoding: str = "utf-8") -> Iterator[Callable[[str], None]]:
    """Yield a function that writes and flushes. The locale has no say in the encoding."""
    encode = codecs.getincrementalencoder(encoding)("backslashreplace").encode
    with replacing(path) if path else nullcontext(sys.stdout.buffer) as stream:
        on_terminal = stream.isatty()

        def write(text: str) -> None:
            try:
                stream.write(printable(text, lines=True).encode() if on_terminal else encode(text))
                stream.flush()
            except OSError as error:
                if error.errno == errno.EINVAL and not path:  # a closed pipe, as Windows says it
                    raise BrokenPipeError from None
                raise

        yield write


def show(text: str) -> None:
    with writing(None) as write:
        write(text + "\n")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    # A device or a pipe cannot be replaced, and the file behind /dev/stdout is not ours to.
    if path.exists() and (not path.is_file() or _is_among(path, [1, 2])):
        with path.open("ab") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        draft.replace(target)
    except OSError as error:
        raise DialectError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def refuse_to_overwrite(path: Path | None, inputs: Iterable[str]) -> None:
    if path and path.is_file() and _is_among(path, [0 if name == "-" else name for name in inputs]):
        raise DialectError(f"{path} is also an input; write to another file")


def _is_among(path: Path, files: Iterable[str | int]) -> bool:
    """Whether `path` is one of some names or descriptors, through whatever links."""
    for file in files:
        with suppress(OSError, ValueError):
            if os.path.samestat(os.stat(file), path.stat()):  # noqa: PTH116
                return True
    return False
