"""The corpora that the bundled models are scored on and never fitted on."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from dialect_onnx import Classifier
from dialect_onnx.reading.labelled import Reader
from dialect_onnx.reports.evaluation import Report, evaluate
from dialect_onnx_train.folded import strip_diacritics

from .arabic_open import REGION_OF

NADI_TRAIN, NADI_DEV = (f"nadi2021/DA_{split}_labeled.tsv" for split in ("train", "dev"))
_NADI_COUNTRIES = {
    "Algeria": "ar-DZ",
    "Bahrain": "ar-BH",
    "Egypt": "ar-EG",
    "Iraq": "ar-IQ",
    "Jordan": "ar-JO",
    "Kuwait": "ar-KW",
    "Lebanon": "ar-LB",
    "Morocco": "ar-MA",
    "Oman": "ar-OM",
    "Palestine": "ar-PS",
    "Qatar": "ar-QA",
    "Saudi_Arabia": "ar-SA",
    "Syria": "ar-SY",
    "Tunisia": "ar-TN",
    "United_Arab_Emirates": "ar-AE",
}
_NEWER_LABELS = {
    "Sudanese": ("sudsenti", "sudan-telecom-comments"),
    "Libyan": ("ly-abusive",),
    "Hassaniya": ("hassaniya-comments",),
}
ONE_LABEL = {f"{name} among dial2msa and dart": f"ar-{name.lower()}" for name in _NEWER_LABELS}
"""The sets that are there to measure a single label's F1."""


class Corpus(NamedTuple):
    name: str
    texts: list[str]
    labels: list[str]


def read(path: Path, name: str = "") -> Corpus:
    rows = Reader().read([str(path)])
    return Corpus(name, rows.texts, rows.labels)


def score(model: Classifier, corpus: Corpus) -> Report:
    report: Report = evaluate(model, corpus.texts, corpus.labels) | {"data": corpus.name}
    if label := ONE_LABEL.get(corpus.name):
        its = {
            "data": f"{corpus.name}, that label alone",
            "macro_f1": report["per_label"][label]["f1"],
        }
        return report | its | {"by_length": [], "by_confidence": []}
    return report


def romanian(corpora: Path) -> Iterator[Corpus]:
    moroco = read(corpora / "moroco/dev.tsv", "MOROCO articles")
    yield moroco
    stripped = list(map(strip_diacritics, moroco.texts))
    yield Corpus("MOROCO articles without diacritics", stripped, moroco.labels)
    sentences = [
        (sentence, label)
        for text, label in zip(moroco.texts, moroco.labels, strict=True)
        for sentence in re.split(r" [.!?] ", text)
        if len(sentence.replace("$NE$", "").split()) >= 5
    ]
    yield Corpus("MOROCO sentences", *map(list, zip(*sentences, strict=True)))
    yield read(corpora / "ro-local-news/dev.tsv", "local news")
    yield read(corpora / "ro-news/dev.tsv", "ordinary news")
    yield read(corpora / "moroco-tweets/dev.tsv", "MOROCO tweets")
    informal = (read(corpora / f"ro-informal/{name}.tsv") for name in ("spoken", "reviews"))
    yield _joined("Moldovan speech and Romanian reviews", informal)


def arabic_regions(corpora: Path) -> Iterator[Corpus]:
    regions = {country: REGION_OF[code] for country, code in _NADI_COUNTRIES.items()}
    yield _relabelled(read(corpora / NADI_DEV, "NADI dev tweets by region"), regions)
    yield read(corpora / "aoc/dev.tsv", "AOC news comments")
    checked = [read(corpora / f"arabic-dev/{name}.tsv", name) for name in ("dial2msa", "dart")]
    yield from checked
    for mixture, names in zip(ONE_LABEL, _NEWER_LABELS.values(), strict=True):
        theirs = (read(corpora / f"arabic-dev/{name}.tsv") for name in names)
        yield _joined(mixture, [*theirs, *checked])


def arabizi(corpora: Path) -> Iterator[Corpus]:
    yield read(corpora / "arabic-dev/arabizi.tsv", "Arabizi tweets and comments")


def varieties(corpora: Path) -> Iterator[Corpus]:
    """For several models: each is scored on the rows of its own labels."""
    yield read(corpora / "varieties-dev/dslcc1.tsv", "DSLCC v1 news")
    yield read(corpora / "varieties-dev/dsl-ml.tsv", "DSL-ML 2024 news")


def arabic_countries(corpora: Path) -> Iterator[Corpus]:
    yield _relabelled(read(corpora / NADI_DEV, "NADI dev tweets by country"), _NADI_COUNTRIES)


def _joined(name: str, parts: Iterable[Corpus]) -> Corpus:
    rows = [row for part in parts for row in zip(part.texts, part.labels, strict=True)]
    return Corpus(name, *map(list, zip(*rows, strict=True)))


def _relabelled(corpus: Corpus, names: Mapping[str, str]) -> Corpus:
    return corpus._replace(labels=[names.get(label, label) for label in corpus.labels])
