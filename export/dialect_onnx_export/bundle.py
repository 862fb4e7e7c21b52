"""Rebuilds the bundled models: `python -m dialect_onnx_export.bundle CORPORA [MODEL]...`"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from dialect_onnx import catalog
from dialect_onnx.classifier import Classifier
from dialect_onnx.errors import DialectError
from dialect_onnx.evaluation import evaluate
from dialect_onnx_train import fit
from dialect_onnx_train.corpora import (
    arabic_open,
    arabic_training,
    held_out,
    phrases,
    romanian_training,
)
from dialect_onnx_train.corpora.held_out import Corpus

from .card import Provenance
from .conversion import convert
from .exporting import export

_ROMANIAN = Provenance(
    licence="CC BY-NC-SA 4.0, non-commercial",
    credit=["MOROCO, Butnaru and Ionescu 2019, github.com/butnaruandrei/MOROCO (CC BY-NC-SA 4.0)"],
    notes=[
        "Tells Romanian as written in Romania (ro-RO) from Romanian as written in Moldova (ro-MD).",
        "It is fitted on 4,142 news articles cut from MOROCO's VarDial 2019 MRC test set, an "
        "eighth of the size of MOROCO's own training data. Do not score it on that test set.",
        "Romanian in Cyrillic letters gets und. The ordinary news is model-labelled from the "
        "publishing outlet. Scored on, but not fitted: MOROCO-Tweets (Găman and Ionescu 2021), "
        "RoCliCo (Broscoteanu and Ionescu 2023) and github.com/lmidriganciochina/romaniancorpus.",
    ],
)
_ARABIC = Provenance(licence="CC BY-SA 4.0", credit=arabic_open.CREDIT)
_ARABIC_NOTE = (
    "Arabic in Latin letters gets und. Scored on, but not fitted: NADI 2021 (Abdul-Mageed et al.), "
    "whose labels are where a tweet was posted, so that many are really MSA"
)
_PROVENANCE = {
    "ro": replace(
        _ROMANIAN,
        credit=[*_ROMANIAN.credit, phrases.CREDIT],
        notes=[
            *_ROMANIAN.notes,
            "Short made-up rows teach it place names and institutions, which MOROCO masks, "
            "so a text about the other country is pulled towards that country.",
        ],
    ),
    "ro-vote": _ROMANIAN,
    "ar": replace(
        _ARABIC,
        credit=[*arabic_open.CREDIT, phrases.CREDIT],
        notes=[
            "Tells Modern Standard Arabic and five regions: Egyptian; Levantine (Jordan, Lebanon, "
            "Palestine, Syria); Gulf (Bahrain, Kuwait, Oman, Qatar, Saudi Arabia, the UAE); Iraqi; "
            "Maghrebi (Algeria, Morocco, Tunisia).",
            "It does not know the dialects of other countries, such as Libya, Sudan and Yemen, and "
            "their rows are left out of the scores.",
            "The training rows include made-up ones. Rows that show no dialect are model-labelled "
            "as MSA or left out, and the two largest corpora are thinned.",
            f"{_ARABIC_NOTE}; and AOC (Zaidan and Callison-Burch).",
        ],
    ),
    "ar-vote": replace(
        _ARABIC,
        notes=[
            "Knows Modern Standard Arabic and nine countries: Algeria, Egypt, Iraq, Jordan, "
            "Lebanon, Morocco, Palestine, Saudi Arabia and Tunisia. Text from any other country "
            "gets one of these labels, and its rows are left out of the score.",
            f"{_ARABIC_NOTE}.",
        ],
    ),
}


def training_rows(name: str, corpora: Path) -> phrases.Training:
    if name.startswith("ar"):
        rows = arabic_open.read_arabic_open(corpora / "arabic-open")
        return (arabic_training.by_region if name == "ar" else arabic_training.by_country)(rows)
    _, texts, labels = held_out.read(corpora / "moroco/train.tsv")
    if name == "ro":
        return romanian_training.with_names(texts, labels)
    return phrases.Training(texts, labels, ["moroco"] * len(texts))


def _scored_on(name: str, corpora: Path) -> Iterator[Corpus]:
    if name.startswith("ro"):
        return held_out.romanian(corpora)
    return (held_out.arabic_regions if name == "ar" else held_out.arabic_countries)(corpora)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("models", nargs=-1, type=click.Choice(catalog.BUNDLED))
def main(corpora: Path, models: tuple[str, ...]) -> None:
    """Fit, score and export the bundled models, or only those named."""
    try:
        for name in models or catalog.BUNDLED:
            texts, labels, sources = training_rows(name, corpora)
            recipe = name if name.endswith("-vote") else f"ngram-{name}"
            fitted = fit(texts, labels, recipe, sources=sources)
            model = Classifier(convert(fitted))
            scores = [
                evaluate(model, its.texts, its.labels) | {"data": its.name}
                for its in _scored_on(name, corpora)
            ]
            provenance = replace(_PROVENANCE[name], name=name, scores=scores)
            export(fitted, catalog.BUNDLE / name, provenance=provenance)
            for score in scores:
                click.echo(f"{name}: {score['macro_f1']:.3f} on {score['data']}")
    except DialectError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
