"""From the arguments of `classify` to its inputs, its format and the names of its outputs."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path, PurePath

import click

from ...errors import DialectError
from ...reading.sources import SourceError, files_in
from ...reading.streams import STDIN
from ...reading.suffixes import BINARY_FORMATS, UNWRITABLE, Name

_WHEN_PIPED = {"xlsx": "csv", "parquet": "jsonl"}


def is_folder(output: str | None) -> bool:
    return bool(output) and (str(output).endswith(("/", os.sep)) or Path(str(output)).is_dir())


def expand(
    arguments: Sequence[str], folder: Path | None
) -> tuple[list[tuple[str, PurePath]], list[SourceError]]:
    """Each file with its path below its argument. The output's own folder is not read."""
    files, errors = [], []
    for argument in arguments:
        try:
            names = files_in(argument)
        except SourceError as error:
            errors.append(error)
            continue
        if names == [argument]:
            files.append(
                (argument, PurePath("stdin" if argument == STDIN else Path(argument).name))
            )
            continue
        root = Path(argument).resolve()
        for name in names:
            below = PurePath(name).relative_to(argument)
            if (
                not folder
                or root.is_relative_to(folder)
                or not (root / below).is_relative_to(folder)
            ):
                files.append((name, below))
    return files, errors


def choose_format(
    chosen: str | None, output: str | None, first: str, is_table: bool, passes_lines: bool
) -> str | None:
    """None stands for each table's own."""
    to_folder = is_folder(output)
    name = Name.of(output if output and not to_folder else "")
    if name.suffix.lower() in UNWRITABLE or (
        name.compression and (chosen or name.format) in BINARY_FORMATS
    ):
        raise click.UsageError(
            f"{name.suffix}{name.compression} cannot be written; use .parquet, .xlsx, or .csv, "
            ".tsv or .jsonl with or without .gz, .zst, .xz or .bz2"
        )
    if name.format in BINARY_FORMATS and chosen not in (None, name.format):
        raise click.UsageError(f"--format {chosen} does not go with {name.suffix}")
    if chosen in BINARY_FORMATS and (not output or name.format not in (None, chosen)):
        raise click.UsageError(f"--format {chosen} needs -o with a folder or a .{chosen} file")
    if chosen or name.format in BINARY_FORMATS:
        return chosen or name.format
    # Lines of plain text are no table, so a table's name asks for rows.
    if passes_lines and (not name.format or first == STDIN or Name.of(first).format):
        return "lines"
    if name.format or not is_table:
        return name.format or ("jsonl" if to_folder else "text")
    if to_folder:
        return None
    is_terminal = not output and sys.stdout is not None and sys.stdout.isatty()
    return "text" if is_terminal else _WHEN_PIPED.get(Name.of(first).format or "")


def output_names(files: Sequence[tuple[str, PurePath]], format: str | None) -> dict[str, PurePath]:
    """An output is named as its input, with the suffix of its own format."""
    names: dict[str, PurePath] = {}
    sources: dict[str, str] = {}
    for source, below in files:
        name = Name.of(below)
        if format not in (None, "lines", name.format):
            suffix = "txt" if format == "text" else format
            below = below.with_name(
                f"{name.stem}.{suffix}{name.compression * (format not in BINARY_FORMATS)}"
            )
        if (
            other := sources.setdefault(str(below).casefold(), source)
        ) != source or source in names:
            raise DialectError(
                f"{other} and {source} would both be written as {below}; name the folder that "
                "holds them, or run them apart"
            )
        names[source] = below
    return names
