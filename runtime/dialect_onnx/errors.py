"""The one exception, and the message for an extra that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


class DialectError(Exception):
    """A model, a recipe or some data cannot be used. The message says why and what to do."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise DialectError(
            f"{purpose} needs the '{extra}' extra ({error.name} is missing): "
            f'pip install "dialect-onnx[{extra}]", or in a checkout pip install ".[{extra}]"'
        ) from None
