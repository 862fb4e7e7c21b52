"""The `dialect-onnx` command. Its modules import numpy and onnxruntime only once they run."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from .. import __version__
from ..errors import DialectError
from .classify import classify
from .compare import compare
from .evaluate import evaluate
from .explain import explain
from .export import export
from .messages import complain
from .models import models
from .train import train


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """A signal to stop ends the command as Ctrl-C does, so that no draft is left behind."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # One that is ignored, as under nohup, stays so.
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


class _Commands(click.Group):
    """Turns failures into one line and a status."""

    def invoke(self, ctx: click.Context) -> Any:
        if sys.stderr is None:
            sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
        try:
            with _unwinding_on_signals():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)
        except BrokenPipeError:  # the reader has had enough; nothing more may be flushed to it
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except DialectError as error:
            complain(str(error))
        except OSError as error:
            complain(f"{error.filename or 'the output'}: {error.strerror}")
        except MemoryError:
            complain("out of memory; give it less at once")
        raise click.exceptions.Exit(1)


@click.group(
    "dialect-onnx",
    cls=_Commands,
    commands=[classify, explain, evaluate, train, compare, export, models],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="dialect-onnx")
def main() -> None:
    """Tell which dialect a text is written in.

    Results go to standard output and all else to standard error. The status is 0, 1 where an input
    or a model failed, or 2 for a wrong call.
    """
