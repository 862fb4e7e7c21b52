"""`dialect-onnx train`"""

from pathlib import Path
from typing import Any

import click

from ..errors import DialectError
from ..reports.terminal import printable
from . import options
from .messages import Progress, say
from .output import show
from .training_data import read_dev, read_training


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

    from ..folder.catalog import is_bundled, locate
    from ..reading.labelled import Reader, moroco_splits
    from ..reports.verdicts import against_base, cautions, headline

    # Whatever can be refused is refused before the data is read.
    check_destination(output)
    learner = choose_learner(recipe, start, seed, max_size, progress := Progress())
    if start and output.exists() and output.samefile(locate(start)):
        raise DialectError(f"{output} is the base, which may prove the better; name a new folder")
    reader = Reader(**reading)
    rows = read_training(reader, data, learner.labels)
    if start and (new := sorted(set(rows.labels).difference(learner.labels))):
        say(f"Adding {', '.join(new)} to the labels of {start}: {', '.join(learner.labels)}.")
    dev = dev or next((name for name in data if len(moroco_splits(name)) > 1), None)
    unseen = read_dev(reader, dev, rows, learner.labels) if dev else None
    with progress:
        fitted, report, base = Trials(rows, as_classifier).train(learner, unseen)
        progress("exporting")
        export(fitted, output, provenance=Provenance(scores=[report]))
    lines = [f"{headline(report)}, from {report['data']}", *cautions(report, rows.labels)]
    if start and base:
        lines += against_base(report, base, start, learner.labels)
    if fitted.guard and not fitted.guard.ngrams:
        lines.append("With so few words, it cannot refuse other languages in the same script.")
    hint = f"; name it ./{output}, since {output} is a bundled model" * is_bundled(str(output))
    show("\n".join(map(printable, [*lines, f"Wrote {output}{hint}"])))
