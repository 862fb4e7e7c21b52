"""What goes to standard error."""

import sys
import time
from types import TracebackType

import click

from ..reports.terminal import printable


def say(message: str) -> None:
    click.echo(_erase() + printable(message, lines=True), err=True)


def complain(message: str) -> None:
    say(f"Error: {printable(message)}")


def _erase() -> str:
    return "\r\x1b[K" if sys.stderr.isatty() else ""


class Progress:
    """One line that says what is going on: on a terminal only, and once the work is long."""

    def __init__(self, wanted: bool = True) -> None:
        self._active = wanted and sys.stderr.isatty()
        self._began = time.monotonic()

    def __call__(self, stage: str) -> None:
        if self._active and (elapsed := time.monotonic() - self._began) > 0.5:
            click.echo(f"{_erase()}{printable(stage)} ({elapsed:.0f} s)", err=True, nl=False)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        if self._active:
            click.echo(_erase(), err=True, nl=False)
