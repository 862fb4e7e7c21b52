"""`python -m bundling CORPORA [MODEL]...`"""

from pathlib import Path

import click

from dialect_onnx.errors import DialectError
from dialect_onnx.folder.catalog import BUNDLE
from dialect_onnx.reports.evaluation import evaluate
from dialect_onnx_export import Provenance, as_classifier, export
from dialect_onnx_train import fit

from .catalogue import CATALOGUE


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", nargs=-1, type=click.Choice(list(CATALOGUE)))
def main(corpora: Path, models: tuple[str, ...]) -> None:
    """Fit, score and export the bundled models, or only those named."""
    try:
        for name in models or CATALOGUE:
            _rebuild(name, corpora)
    except (DialectError, OSError) as error:
        raise click.ClickException(str(error)) from None


def _rebuild(name: str, corpora: Path) -> None:
    entry = CATALOGUE[name]
    texts, labels, sources = entry.training(corpora)
    fitted = fit(texts, labels, entry.recipe, sources=sources)
    model = as_classifier(fitted)
    scores = [
        evaluate(model, its.texts, its.labels) | {"data": its.name}
        for its in entry.held_out(corpora)
    ]
    provenance = Provenance(name, entry.licence, entry.credit, entry.notes, scores)
    export(fitted, BUNDLE / name, provenance=provenance)
    for score in scores:
        click.echo(f"{name}: {score['macro_f1']:.3f} on {score['data']}")


if __name__ == "__main__":
    main()
