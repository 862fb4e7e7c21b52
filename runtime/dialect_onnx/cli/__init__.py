"""The `dialect-onnx` command. Its modules import numpy and onnxruntime only once they run."""

import os
import sys
from typing import Any

import click

from .. import __version__
from ..errors import DialectError
from .classify import classify
from .evaluate import evaluate
from .explain import explain
from .messages import complain
from .models import models
from .train import compare, train


class _Commands(click.Group):
    """Turns failures into one line and a status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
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
    commands=[classify, explain, evaluate, train, compare, models],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="dialect-onnx")
def main() -> None:
    """Tell which dialect a text is written in.

    Results go to standard output and all else to standard error. The status is 0, 1 where an input
    or a model failed, or 2 for a wrong call.
    """
