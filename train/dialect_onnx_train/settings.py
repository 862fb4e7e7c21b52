"""Checks on the keys and values of a recipe's tables."""

from collections.abc import Collection, Mapping
from typing import Any

from dialect_onnx.errors import DialectError

NUMBER = int | float


def check_keys(table: Mapping[str, Any], types: Mapping[str, Any], prefix: str) -> None:
    for key, value in table.items():
        check_choice(prefix + key, [prefix + known for known in types], "key")
        if not isinstance(value, types[key]):
            wanted = getattr(types[key], "__name__", "number").replace("dict", "table")
            raise DialectError(f"{prefix}{key} must be of type {wanted}, not {value!r}")
        if type(value) in (int, float) and not value > 0:
            raise DialectError(f"{prefix}{key} must be above 0, not {value}")


def check_choice(value: object, known: Collection[str], what: str) -> None:
    if value not in list(known):
        raise DialectError(f"unknown {what} {value!r}; choose from {', '.join(known)}")
