"""`dialect-onnx classify`"""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..errors import DialectError
from ..labels import choose_labels
from ..reading.sources import STDIN, Source, SourceError
from . import options
from .messages import Progress, complain, say
from .output import refuse_to_overwrite, writing

if TYPE_CHECKING:
    from .formats import Rendered

_FORMAT_OF = {".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@options.model
@click.option("--lines", is_flag=True, help="Each line is a text.")
@click.option("--column", metavar="NAME", help="Each row of a table is a text, in this column.")
@click.option(
    "--format",
    "chosen_format",
    type=click.Choice(["text", "jsonl", "tsv", "csv"]),
    help="By default the format that -o names, then a table's own, then text.",
)
@click.option("--top", type=click.IntRange(1), metavar="K", help="Add the K best labels.")
@click.option(
    "--only",
    metavar="A,B",
    callback=options.split_labels,
    help="Choose among these labels, languages (ar) or ISO 639-3 codes (arz).",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="P",
    help="Answer und below this confidence.",
)
@click.option(
    "--keep",
    metavar="A,B",
    callback=options.split_labels,
    help="Write only what gets one of these, named as for --only. Lines pass through as they are.",
)
@options.no_guard
@click.option("--raw", is_flag=True, help="In CSV and TSV, put no apostrophe before formulas.")
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes.")
@options.encoding
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    help="Write to this file, which appears only when it is complete.",
)
def classify(
    files: tuple[str, ...],
    model: list[str],
    lines: bool,
    column: str | None,
    chosen_format: str | None,
    top: int | None,
    only: list[str] | None,
    min_confidence: float,
    keep: list[str] | None,
    no_guard: bool,
    raw: bool,
    jobs: int,
    encoding: str,
    output: Path | None,
) -> None:
    """Label files, lines or the rows of a table.

    A file is one text, and a folder stands for its files. With no FILE, or with -, standard input
    is read.

    \b
      dialect-onnx classify article.txt
      dialect-onnx classify survey.csv --column comment -o labelled.csv
      zcat crawl.gz | dialect-onnx classify --lines --keep ro-MD > moldova.txt
    """
    from ..classifier import load
    from ..prediction import UNDETERMINED
    from .formats import Layout
    from .jobs import Job, run
    from .units import expand, read_units

    if lines and column is not None:
        raise click.UsageError("give --lines or --column, not both")
    if min_confidence != min_confidence:
        raise click.UsageError("--min-confidence must be a number from 0 to 1")
    output = None if output == Path(STDIN) else output
    if output and output.suffix.lower() in (".xlsx", ".gz"):
        raise click.UsageError(f"{output.suffix} cannot be written; use .csv, .tsv or .jsonl")
    names, errors = expand(files or (STDIN,))
    refuse_to_overwrite(output, names)
    suffix = Source(names[0]).suffix if names else ""
    if suffix in _FORMAT_OF and not lines and column is None:
        say(f"Note: {names[0]} is read as one text; --column NAME labels each row.")

    classifier = load(model, guard=not no_guard)
    labels = [*classifier.labels, UNDETERMINED]
    only, keep = _labels(only, labels[:-1], "--only"), _labels(keep, labels, "--keep")

    if not chosen_format and lines and keep:
        chosen_format = "lines"
    chosen_format = chosen_format or _FORMAT_OF.get(output.suffix.lower() if output else "")
    if not chosen_format and column is not None and (output or not sys.stdout.isatty()):
        chosen_format = _FORMAT_OF.get(suffix, "csv")
    source_width = max(map(len, names)) if len(names) > 1 else 0
    layout = Layout(chosen_format or "text", top, keep, raw, max(map(len, labels)), source_width)

    units = read_units(names, encoding, lines, column)
    results = run(Job(classifier, layout, only, min_confidence), units, jobs)
    with writing(output, encoding if layout.format == "lines" else "utf-8") as write:
        done = _write(results, write, errors, to_file=output is not None)
        # Results of whole files are worth having. A part of one file would pass for all of it.
        if errors and output and (not done or any(error.source in done for error in errors)):
            raise DialectError(f"{output} was not written")
    if errors:
        sys.exit(1)


def _labels(names: list[str] | None, labels: list[str], option: str) -> list[str] | None:
    try:
        return names and choose_labels(names, labels)
    except DialectError as error:
        raise click.BadParameter(str(error), param_hint=option) from None


def _write(
    results: "Iterable[Rendered | SourceError]",
    write: Callable[[str], None],
    errors: list[SourceError],
    to_file: bool,
) -> set[str]:
    """Write results and report failures, which are added to `errors`. Returns the sources done."""
    for error in errors:
        complain(str(error))
    header, rows, done = None, 0, set()
    with Progress(to_file or not sys.stdout.isatty()) as progress:
        for result in results:
            if not isinstance(result, SourceError) and header not in (None, result.header):
                cause = "its columns differ from those written so far; use --format jsonl"
                result = SourceError(f"{result.source}: {cause}", result.source)
            if isinstance(result, SourceError):
                if str(result) not in map(str, errors[-1:]):
                    complain(str(result))
                    errors.append(result)
                continue
            if header is None:
                header = result.header
                # Excel reads UTF-8 only after a BOM, so a file from there gets it back.
                write("\ufeff" * bool(header and to_file and result.has_bom) + header)
            write(result.body)
            done.add(result.source)
            rows += result.rows
            progress(f"{rows:,} texts")
    return done
