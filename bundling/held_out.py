"""The corpora that the bundled models are scored on and never fitted on."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from dialect_onnx.reading.labelled import Reader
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


class Corpus(NamedTuple):
    name: str
    texts: list[str]
    labels: list[str]


def read(path: Path, name: str = "") -> Corpus:
    rows = Reader().read([str(path)])
    return Corpus(name, rows.texts, rows.labels)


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
    yield read(corpora / "ro-news/dev.tsv", "ordinary news")
    yield read(corpora / "moroco-tweets/dev.tsv", "MOROCO tweets")


def arabic_regions(corpora: Path) -> Iterator[Corpus]:
    regions = {country: REGION_OF[code] for country, code in _NADI_COUNTRIES.items()}
    yield _relabelled(read(corpora / NADI_DEV, "NADI dev tweets by region"), regions)
    yield read(corpora / "aoc/dev.tsv", "AOC news comments")


def arabic_countries(corpora: Path) -> Iterator[Corpus]:
    yield _relabelled(read(corpora / NADI_DEV, "NADI dev tweets by country"), _NADI_COUNTRIES)


def _relabelled(corpus: Corpus, names: Mapping[str, str]) -> Corpus:
    return corpus._replace(labels=[names.get(label, label) for label in corpus.labels])
