"""Options that several commands share."""

import codecs
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]


def _check_encoding(_context: click.Context, _option: click.Parameter, name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(
            f"{name!r} is no text encoding; try utf-16, cp1252, cp1250 or cp1256"
        ) from None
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
group_column = click.option(
    "--group-column",
    metavar="NAME",
    help="The column of authors or sources. A group's rows are held out together.",
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    show_default=True,
    metavar="N",
    help="The same data and seed give the same model.",
)


def _once(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> Any:
    if len(values) > 1:
        raise click.BadParameter(f"it is given {len(values)} times, and one column is read")
    return values[0] if values else None


def column(description: str, name: str = "--column") -> Callable[[Command], Command]:
    return click.option(name, multiple=True, callback=_once, metavar="NAME", help=description)


def _separator(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    separator = "\t" if value in ("tab", "\\t") else value
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise click.BadParameter("give one character, or tab")
    return separator


def settling(command: Command) -> Command:
    """The options of `Settled`, for a table that can be read in two ways."""
    separator = click.option(
        "--separator",
        metavar="C",
        callback=_separator,
        help="What separates cells: one character, or tab.",
    )
    quotes = click.option(
        "--quotes",
        type=click.Choice(["yes", "no"]),
        help="Whether quotes enclose cells, or are only text.",
    )
    sheet = click.option("--sheet", metavar="NAME", help="Read only this sheet of a workbook.")
    return separator(quotes(sheet(command)))


def labelled(command: Command) -> Command:
    """The options of a `Reader`, which a command takes as `**reading`."""
    texts = column("The column of texts, or its number.")
    labels = column("The column of labels, or its number.", "--label-column")
    return texts(labels(encoding(settling(command))))
