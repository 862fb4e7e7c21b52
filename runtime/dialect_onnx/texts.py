"""What callers pass as texts, checked."""

from collections.abc import Iterable, Mapping
from typing import cast

import numpy as np

from .errors import DialectError
from .limits import MAX_TEXT


def check_length(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise DialectError(
            f"a text of {len(text):,} characters is over the limit of {MAX_TEXT:,}; split it"
        )
    return text


def check_many(texts: object, instead: str) -> None:
    """Refuse what iterates, but not over texts."""
    if isinstance(texts, str | bytes):
        raise TypeError(f"expected a list of texts, not one {type(texts).__name__}; {instead}")
    if hasattr(texts, "columns") or isinstance(texts, Mapping):
        raise TypeError("expected a list of texts, not a table or mapping; pass one of its columns")


def as_texts(items: Iterable[object]) -> list[str]:
    # A column of pyarrow, polars or pandas gives plain strings fastest when asked for all at once.
    convert = getattr(items, "to_pylist", None) or getattr(items, "to_list", None)
    texts = convert() if convert else list(items)
    if set(map(type, texts)) <= {str}:
        return cast(list[str], texts)
    return list(map(as_text, texts))


def as_text(item: object) -> str:
    """A missing value (None, NaN, pandas' NA) is an empty text."""
    if isinstance(item, str):
        return item
    if hasattr(item, "as_py"):  # a scalar of pyarrow
        return as_text(item.as_py())
    is_nan = isinstance(item, float | np.floating) and item != item
    if item is None or is_nan or type(item).__name__ == "NAType":
        return ""
    many = isinstance(item, Iterable) and not isinstance(item, bytes)
    advice = "use classify_many for several texts" if many else "convert it to str first"
    raise TypeError(f"expected a text, not {type(item).__name__}; {advice}")
