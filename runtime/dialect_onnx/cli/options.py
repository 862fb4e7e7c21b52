"""Options that several commands share."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is no text encoding; try utf-16 or cp1250") from None
    return codecs.lookup(name).name


def split_labels(_context: click.Context, _option: click.Parameter, value: str | None) -> Any:
    return None if value is None else [label.strip() for label in value.split(",")]


def _split_models(_context: click.Context, _option: click.Parameter, value: str) -> list[str]:
    """A folder's own name may have a comma."""
    return [value] if Path(value).is_dir() else [name.strip() for name in value.split(",")]


model = click.option(
    "-m",
    "--model",
    default="auto",
    show_default=True,
    metavar="MODEL",
    callback=_split_models,
    help="A bundled model's name or a model folder, or several with commas.",
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    metavar="NAME",
    callback=_check_encoding,
    help="The encoding of the input.",
)
no_guard = click.option("--no-guard", is_flag=True, help="Answer for other languages too.")
as_json = click.option("--json", "as_json", is_flag=True, help="Write JSON.")
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    metavar="N",
    help="The same data and seed give the same model.",
)


def labelled(command: Callable[..., None]) -> Callable[..., None]:
    """The options of a `Reader`, which a command takes as `**reading`."""
    column = click.option("--column", metavar="NAME", help="The column of texts, or its number.")
    labels = click.option(
        "--label-column", metavar="NAME", help="The column of labels, or its number."
    )
    return column(labels(encoding(command)))
