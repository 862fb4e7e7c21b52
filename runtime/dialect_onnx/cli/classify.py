"""`dialect-onnx classify`"""

import json
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from ..errors import DialectError
from ..labels import choose_labels
from ..reading.streams import STDIN
from ..reading.suffixes import Name
from . import options
from .messages import Progress, say
from .output import refuse_to_overwrite, replacing


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@options.model
@click.option("--lines", is_flag=True, help="Each line is a text.")
@options.column("Each row of a table is a text, in this column. doc.text is a nested key.")
@click.option(
    "--format",
    "chosen_format",
    type=click.Choice(["text", "jsonl", "tsv", "csv", "parquet", "xlsx"]),
    help="By default the format that -o names, then a table's own, then text.",
)
@click.option("--top", type=click.IntRange(1), metavar="K", help="Add the K best labels.")
@click.option("--explain", is_flag=True, help="Add each text's strongest words.")
@click.option(
    "--segments", is_flag=True, help="Add the stretches of a mixed text, and each label's share."
)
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
@click.option(
    "--prefix", default="", metavar="TEXT", help="Put this before the added columns' names."
)
@click.option("--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Processes.")
@options.encoding
@options.settling
@click.option("--skip-bad", is_flag=True, help="Report each row that cannot be read, and go on.")
@click.option(
    "-o",
    "--output",
    metavar="FILE|DIR/",
    help="Write to this file, or one file for each input. A file appears only when it is complete.",
)
@click.option("--split", is_flag=True, help="With -o DIR/, make a folder for each label.")
@click.option("--resume", is_flag=True, help="With -o DIR/, skip the inputs that are finished.")
@click.option(
    "--summary",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write the rows and characters of each label and reason, as JSON.",
)
def classify(
    files: tuple[str, ...],
    model: list[str],
    lines: bool,
    column: str | None,
    chosen_format: str | None,
    top: int | None,
    explain: bool,
    segments: bool,
    only: list[str] | None,
    min_confidence: float,
    keep: list[str] | None,
    no_guard: bool,
    raw: bool,
    prefix: str,
    jobs: int,
    encoding: str,
    skip_bad: bool,
    output: str | None,
    split: bool,
    resume: bool,
    summary: Path | None,
    **settled: Any,
) -> None:
    """Label files, lines or the rows of a table.

    A file is one text, and a folder stands for its files. With no FILE, or with -, standard input
    is read.

    \b
      dialect-onnx classify article.txt
      dialect-onnx classify survey.csv --column comment -o labelled.xlsx
      dialect-onnx classify shards/ --column text --split -o by-dialect/ --summary counts.json
      zcat crawl.gz | dialect-onnx classify --lines --keep ro-MD > moldova.txt
    """
    from ..classifier import load
    from ..prediction import UNDETERMINED
    from ..reading.blocks import Keys, Settled
    from .corpus import plan
    from .corpus.answers import Questions
    from .corpus.delivery import Delivery
    from .corpus.destinations import Folder, OneOutput
    from .corpus.formats import Layout
    from .corpus.jobs import Job, run
    from .corpus.units import Inputs

    output = None if output == STDIN else output
    path, to_folder = Path(output) if output else None, plan.is_folder(output)
    if lines and column is not None:
        raise click.UsageError("give --lines or --column, not both")
    if min_confidence != min_confidence:
        raise click.UsageError("--min-confidence must be a number from 0 to 1")
    if (split or resume) and not to_folder:
        raise click.UsageError("--split and --resume need -o with a folder; end its name with /")
    if summary and path and summary.resolve() == path.resolve():
        raise click.UsageError("--summary and -o name the same file")
    found, errors = plan.expand(files or (STDIN,), path.resolve() if path and to_folder else None)
    names = [name for name, _ in found]
    first = next(iter(names), "")
    passes_lines = lines and bool(keep or split) and not (explain or segments)
    format = plan.choose_format(chosen_format, output, first, column is not None, passes_lines)
    if Name.of(first).format and not lines and column is None:
        say(f"Note: {first} is read as one text; --column NAME labels each row.")

    classifier = load(model, guard=not no_guard)
    labels = [*classifier.labels, UNDETERMINED]
    only, keep = _labels(only, labels[:-1], "--only"), _labels(keep, labels, "--keep")
    questions = Questions(classifier, only, min_confidence, top, segments, explain)
    on_terminal = not path and sys.stdout is not None and sys.stdout.isatty()
    widths = max(map(len, labels)), max(map(len, names)) if len(names) > 1 else 0
    layout = Layout(format, keep, split, raw, prefix, on_terminal, *widths)
    added = [prefix + name for name in questions.names()] if format in (None, "jsonl") else []
    keys = Keys(fixed=format not in (None, "jsonl", "text"), added=added)
    inputs = Inputs(encoding, lines, column, Settled(**settled), keys, skip_bad, to_folder)

    refuse_to_overwrite([path, summary], names)
    with ExitStack() as stack:
        summary_file = stack.enter_context(replacing(summary)) if summary else None
        destination: Folder | OneOutput
        if path and to_folder:
            destination = Folder(
                path, plan.output_names(found, format), labels if split else None, encoding
            )
            refuse_to_overwrite((its for name in names for its in destination.targets(name)), names)
            path.mkdir(parents=True, exist_ok=True)
            names = [name for name in names if not (resume and destination.is_finished(name))]
        else:
            destination = OneOutput(path, encoding)
        stack.callback(destination.discard)
        delivery = Delivery(destination)
        for error in errors:
            delivery.fail(error)
        results = stack.enter_context(
            closing(run(Job(questions, layout), inputs.read(names), jobs))
        )
        delivery.take(results, stack.enter_context(Progress(not on_terminal)))
        destination.close()
        if summary_file:
            counts = delivery.summary() | {"resumed": len(found) - len(names)}
            summary_file.write(json.dumps(counts, indent=1).encode() + b"\n")
    if len(names) < len(found):
        say(f"Skipped {len(found) - len(names):,} inputs that were finished.")
    if delivery.bad_rows:
        say(f"Skipped {delivery.bad_rows:,} bad rows.")
    if delivery.failed:
        sys.exit(1)


def _labels(names: list[str] | None, labels: list[str], option: str) -> list[str] | None:
    try:
        return names and choose_labels(names, labels)
    except DialectError as error:
        raise click.BadParameter(str(error), param_hint=option) from None
