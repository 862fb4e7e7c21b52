"""`dialect-onnx evaluate`"""

import json
from pathlib import Path
from typing import Any

import click

from ..reports.terminal import aligned
from . import options
from .messages import Progress, say
from .output import refuse_to_overwrite, replacing, show


@click.command()
@click.argument("data", nargs=-1, required=True)
@options.model
@options.as_json
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the confusion matrix and the calibration curve (.png, .svg, .pdf).",
)
@click.option(
    "--errors",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the rows with a wrong answer as a table, the surest mistakes first.",
)
@click.option("--groups", metavar="FILE", help="A table of labels and the groups they count as.")
@options.no_guard
@options.labelled
def evaluate(
    data: tuple[str, ...],
    model: list[str],
    as_json: bool,
    plot: Path | None,
    errors: Path | None,
    groups: str | None,
    no_guard: bool,
    **reading: Any,
) -> None:
    """Score a model on labelled texts.

    Label a row und if the right answer is none, as for a text in another language.

    \b
      dialect-onnx evaluate test.csv -m my-model --plot scores.png --errors wrong.csv
      dialect-onnx evaluate countries.tsv -m ar --groups regions.csv
    """
    from ..classifier import load
    from ..reading.groups import read_groups
    from ..reading.labelled import Reader
    from ..reading.sources import Source
    from ..reports.evaluation import report_on
    from ..reports.marking import mark
    from .corpus.plan import choose_format
    from .mistakes import write_mistakes

    if plot:
        from ..reports.plots import FORMATS, plot_report

        if (image_format := plot.suffix.lower()[1:]) not in FORMATS:
            raise click.BadParameter(
                f"end it with one of {', '.join(FORMATS)}", param_hint="--plot"
            )
    errors_format = errors and choose_format(None, str(errors), "", False, False)
    refuse_to_overwrite([plot, errors], [*data, *filter(None, [groups])])
    classifier = load(model, guard=not no_guard)
    grouping = read_groups(Source(groups, reading["encoding"])) if groups else None
    with Progress() as progress:
        labelled = Reader(**reading).read(data, testing=True)
        progress(f"classifying {len(labelled.texts):,} texts")
        predictions = classifier.classify_many(labelled.texts)
        report = report_on(marked := mark(predictions, labelled.texts, labelled.labels, grouping))
    for reason, rows in labelled.dropped.items():
        say(f"Left out {rows:,} rows: {reason}.")
    if report["skipped"]:
        unknown = ", ".join(f"{label!r} ({n:,})" for label, n in report["unknown_labels"].items())
        say(f"Left out {report['skipped']:,} rows whose label the model lacks: {unknown}.")
    if unused := report["unused_groups"]:
        say(f"--groups names labels that neither the data nor the model has: {', '.join(unused)}.")
    show(json.dumps(report, ensure_ascii=False) if as_json else _for_people(report))
    if errors:
        write_mistakes(
            marked,
            ", ".join(data),
            errors,
            "tsv" if errors_format == "text" else str(errors_format),
        )
    if plot:
        with replacing(plot) as file:
            plot_report(report, file, image_format)


def _for_people(report: dict[str, Any]) -> str:
    from ..reports.verdicts import cautions, headline

    labels = [
        (label, *(f"{its[key]:.3f}" for key in ("precision", "recall", "f1")), its["support"])
        for label, its in report["per_label"].items()
    ]
    voters = [(voter, f"{score:.3f}") for voter, score in report["voters"].items()]
    lengths = [(b["characters"], b["rows"], f"{b['macro_f1']:.3f}") for b in report["by_length"]]
    matrix = report["confusion"]
    answers = [
        label
        for label in next(iter(matrix.values()))
        if label in matrix or any(row[label] for row in matrix.values())
    ]
    confusion = [(label, *map(row.get, answers)) for label, row in matrix.items()]
    thresholds = [
        (f"{its['min_confidence']:.2f}", f"{its['coverage']:.3f}", f"{its['precision']:.3f}")
        for its in report["by_confidence"]
    ]
    tables: list[tuple[tuple[str, ...], list[Any]]] = [
        (("label", "precision", "recall", "F1", "rows"), labels),
        (("voter", "macro-F1"), voters),
        (("characters", "rows", "macro-F1"), lengths),
        (("min. confidence", "coverage", "precision"), thresholds),
        (("true \\ answer", *answers), confusion),
    ]
    summary = (
        f"{headline(report)}\n{report['undetermined']:,} answered und; "
        f"calibration error {report['calibration']['error']:.3f}"
    )
    summary = "\n".join([summary, *cautions(report)])
    return "\n\n".join([summary, *(aligned([head, *rows]) for head, rows in tables if rows)])
