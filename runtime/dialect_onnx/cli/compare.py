"""`dialect-onnx compare`"""

import json
from typing import Any

import click

from ..errors import DialectError
from ..reports.terminal import aligned
from . import options
from .messages import Progress
from .output import show
from .training_data import read_dev, read_training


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
    rows = read_training(reader, data)
    unseen = read_dev(reader, dev, rows)
    with progress:
        ranking = Trials(rows, as_classifier).compare(learners, unseen)
    scored = [entry for entry in ranking if "error" not in entry]
    table = [(e["recipe"], f"{e['macro_f1']:.4f}", f"{e['seconds']:.1f}") for e in scored]
    show(json.dumps(scored) if as_json else aligned([("recipe", "macro-F1", "seconds"), *table]))
    if failures := [f"{e['recipe']}: {e['error']}" for e in ranking if "error" in e]:
        raise DialectError("; ".join(failures))
