"""`python -m bundling CORPORA [MODEL]...`"""

from pathlib import Path

import click

from dialect_onnx.errors import DialectError
from dialect_onnx.folder.catalog import BUNDLE
from dialect_onnx_export import Provenance, as_classifier, export
from dialect_onnx_train import fit

from . import languages
from .catalogue import CATALOGUE
from .held_out import score

_LANGUAGES = "languages"


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", nargs=-1, type=click.Choice([_LANGUAGES, *CATALOGUE]))
def main(corpora: Path, models: tuple[str, ...]) -> None:
    """Fit, score and export the bundled models, or only those named.

    `languages` stands for the word counts that the guards are fitted against.
    """
    try:
        if not models or _LANGUAGES in models:
            languages.rebuild(corpora)
        for name in CATALOGUE:
            if not models or name in models:
                _rebuild(name, corpora)
    except (DialectError, OSError) as error:
        raise click.ClickException(str(error)) from None


def _rebuild(name: str, corpora: Path) -> None:
    entry = CATALOGUE[name]
    texts, labels, sources, weights = entry.training(corpora)
    fitted = fit(
        texts,
        labels,
        entry.recipe,
        sources=sources,
        weights=weights,
        languages=entry.languages(corpora),
    )
    model = as_classifier(fitted)
    scores = [score(model, corpus) for corpus in entry.held_out(corpora, model.labels)]
    provenance = Provenance(name, entry.licence, entry.credit, entry.notes, scores)
    export(fitted, BUNDLE / name, provenance=provenance)
    for its in scores:
        click.echo(f"{name}: {its['macro_f1']:.3f} on {its['data']}")


if __name__ == "__main__":
    main()
