"""`dialect-onnx train` and `dialect-onnx compare`"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import DialectError
from ..reports.terminal import aligned, printable
from . import options
from .evaluate import headline, warnings_about
from .messages import Progress, say
from .output import show

if TYPE_CHECKING:
    from dialect_onnx_train.trials import Trained

    from ..reading.labelled import Labelled, Reader

_NOISE = 0.005  # a smaller gain in macro-F1 is a row or two


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="The model folder. An earlier model there is replaced, and nothing else is.",
)
@click.option(
    "--recipe",
    default="ngram",
    show_default=True,
    metavar="NAME|FILE",
    help="A built-in recipe, or a TOML file.",
)
@click.option(
    "--from",
    "start",
    metavar="MODEL",
    help="Adapt this bundled model or folder, and do not start afresh. It keeps all its labels.",
)
@click.option("--dev", metavar="DATA", help="Score on this data, and not on held-out rows.")
@options.group_column
@options.seed
@click.option(
    "--max-size",
    type=click.FloatRange(0, 2000, min_open=True),
    metavar="MB",
    help="Prune the model to this size.",
)
@options.labelled
def train(
    data: tuple[str, ...],
    output: Path,
    recipe: str,
    start: str | None,
    dev: str | None,
    seed: int,
    max_size: float | None,
    **reading: Any,
) -> None:
    """Fit a model on labelled texts, score it and export it.

    DATA is a table (CSV, TSV, JSON Lines, xlsx), a file of fastText's __label__ lines, a folder
    with a subfolder for each label, or MOROCO's official folder.

    \b
      dialect-onnx train labelled.csv -o my-model
      dialect-onnx train few-hundred.csv --from ar -o my-arabic
      dialect-onnx train DA_train_labeled.tsv --recipe lichouri-vote -o nadi
    """
    from dialect_onnx_export import Provenance, as_classifier, check_destination, export
    from dialect_onnx_train.fitting import choose_learner
    from dialect_onnx_train.trials import Trials

    from ..reading.labelled import Reader, moroco_splits

    # Whatever can be refused is refused before the data is read.
    check_destination(output)
    learner = choose_learner(recipe, start, seed, max_size, progress := Progress())
    reader = Reader(**reading)
    rows = _usable(reader.read(data).respelled(learner.labels))
    if start and (new := sorted(set(rows.labels).difference(learner.labels))):
        say(f"Adding {', '.join(new)} to the labels of {start}: {', '.join(learner.labels)}.")
    dev = dev or next((name for name in data if len(moroco_splits(name)) > 1), None)
    unseen = _unseen(reader, dev, rows, learner.labels) if dev else None
    with progress:
        trained = Trials(rows, as_classifier).train(learner, unseen)
        progress("exporting")
        export(trained.fitted, output, provenance=Provenance(scores=[trained.report]))
    show("\n".join(map(printable, [*_verdict(trained, start, learner.labels), f"Wrote {output}"])))


def _verdict(trained: "Trained", start: str | None, old: Sequence[str]) -> list[str]:
    _, report, base = trained
    lines = [f"{headline(report)}, from {report['data']}", *warnings_about(report)]
    if base is None:
        return lines
    lines.append(f"The base, {start}, on the same rows: macro-F1 {base['macro_f1']:.3f}")
    if report["macro_f1"] < base["macro_f1"] + _NOISE:
        lines.append(f"The adapted model is no better than its base; keep using {start}.")
    if set(old).isdisjoint(report["per_label"]):
        lines.append(
            "No scored row has one of the base's labels, so this does not show how often the new "
            "ones are given wrongly; --dev with such rows does."
        )
    return lines


class _Recipes(click.Command):
    """Lets one --recipe be followed by several recipes."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for argument in args:
            continues = spelled[-2:-1] == ["--recipe"] and not argument.startswith("-")
            spelled += ["--recipe", argument] if continues else [argument]
        return super().parse_args(ctx, spelled)


@click.command(cls=_Recipes)
@click.argument("data", nargs=-1, required=True)
@click.option("--dev", required=True, metavar="DATA", help="The data to rank the recipes on.")
@click.option(
    "--recipe",
    "recipes",
    required=True,
    multiple=True,
    metavar="NAME|FILE...",
    help="The recipes. A file may list several values for any setting.",
)
@options.group_column
@options.seed
@options.as_json
@options.labelled
def compare(
    data: tuple[str, ...],
    dev: str,
    recipes: tuple[str, ...],
    seed: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Fit several recipes and rank them by macro-F1.

    \b
      dialect-onnx compare train.tsv --dev dev.tsv --recipe ngram lichouri-vote grid.toml
    """
    from dialect_onnx_export import as_classifier
    from dialect_onnx_train.fitting import Afresh
    from dialect_onnx_train.recipe import load_variants
    from dialect_onnx_train.trials import Trials

    from ..reading.labelled import Reader

    progress = Progress()
    learners = [Afresh(its, seed, progress) for name in recipes for its in load_variants(name)]
    reader = Reader(**reading)
    rows = _usable(reader.read(data))
    unseen = _unseen(reader, dev, rows)
    with progress:
        ranking = Trials(rows, as_classifier).compare(learners, unseen)
    scored = [entry for entry in ranking if "error" not in entry]
    table = [(e["recipe"], f"{e['macro_f1']:.4f}", f"{e['seconds']:.1f}") for e in scored]
    show(json.dumps(scored) if as_json else aligned([("recipe", "macro-F1", "seconds"), *table]))
    if failures := [f"{e['recipe']}: {e['error']}" for e in ranking if "error" in e]:
        raise DialectError("; ".join(failures))


def _usable(read: "Labelled") -> "Labelled":
    """Drop what cannot be learned from, and say what was read."""
    from dialect_onnx_train.rows import usable

    rows, duplicates, conflicts = usable(read)
    say(f"Read {len(rows.texts):,} rows:")
    say(aligned((f"  {label}", f"{n:,}") for label, n in sorted(Counter(rows.labels).items())))
    if duplicates:
        say(f"Duplicates: {duplicates:,} rows repeat a text, {conflicts:,} under another label.")
    for reason, count in rows.dropped.items():
        say(f"Dropped {count:,} rows: {reason}.")
    return rows


def _unseen(
    reader: "Reader", dev: str, rows: "Labelled", inherited: Sequence[str] = ()
) -> "Labelled":
    from dialect_onnx_train.rows import unseen

    kept = unseen(replace(reader, group_column=None).read([dev], testing=True), rows, inherited)
    for reason, count in kept.dropped.items():
        say(f"Left out {count:,} dev rows: {reason}.")
    return kept
