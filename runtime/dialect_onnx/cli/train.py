"""`dialect-onnx train` and `dialect-onnx compare`"""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..errors import DialectError
from ..reports.terminal import aligned, printable
from . import options
from .evaluate import headline
from .messages import Progress, say
from .output import show

if TYPE_CHECKING:
    from ..reading.labelled import Labelled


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
@click.option("--dev", metavar="DATA", help="Score on this data, and not on a held-out fifth.")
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
      dialect-onnx train DA_train_labeled.tsv --recipe lichouri-vote -o nadi
    """
    from dialect_onnx_export import Provenance, as_classifier, check_destination, export
    from dialect_onnx_train import load_recipe
    from dialect_onnx_train.fitting import make_cleaner
    from dialect_onnx_train.trials import Trials

    from ..reading.labelled import Reader, moroco_splits

    # Whatever can be refused is refused before the data is read.
    check_destination(output)
    checked = load_recipe(recipe, max_size)
    make_cleaner(checked)
    reader = Reader(**reading)
    rows = _usable(reader.read(data))
    dev = dev or next((name for name in data if len(moroco_splits(name)) > 1), None)
    unseen = _unseen(reader.read([dev], testing=True), rows) if dev else None
    with Progress() as progress:
        fitted, report = Trials(rows, seed, as_classifier, progress).train(checked, unseen)
        progress("exporting")
        export(fitted, output, provenance=Provenance(scores=[report]))
    show(f"{headline(report)} that the scored model did not fit\nWrote {printable(str(output))}")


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
    from dialect_onnx_train.trials import Trials, checked_variants

    from ..reading.labelled import Reader

    variants = checked_variants(recipes)
    reader = Reader(**reading)
    rows = _usable(reader.read(data))
    unseen = _unseen(reader.read([dev], testing=True), rows)
    with Progress() as progress:
        ranking = Trials(rows, seed, as_classifier, progress).compare(variants, unseen)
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


def _unseen(dev: "Labelled", rows: "Labelled") -> "Labelled":
    from dialect_onnx_train.rows import unseen

    kept = unseen(dev, rows)
    for reason, count in kept.dropped.items():
        say(f"Left out {count:,} dev rows: {reason}.")
    return kept
