"""The openly licensed Arabic corpora, each read as its authors published it.

TSAC (LGPL) and the translated Wikipedia of `seed` are left out: the first would add a licence for
little gain, and the second lowers scores on other corpora.
"""

import csv
from collections.abc import Iterator
from pathlib import Path

from .rows import Row

MSA = "ar-msa"
REGIONS = {
    "ar-egyptian": ("EG",),
    "ar-gulf": ("AE", "BH", "KW", "OM", "QA", "SA"),
    "ar-iraqi": ("IQ",),
    "ar-levantine": ("JO", "LB", "PS", "SY"),
    "ar-maghrebi": ("DZ", "MA", "TN"),
}
REGION_OF = {f"ar-{code}": region for region, codes in REGIONS.items() for code in codes}

_ARSARCASM = {
    "msa": MSA,
    "egypt": "ar-EG",
    "gulf": "ar-gulf",
    "levant": "ar-levantine",
    "magreb": "ar-maghrebi",
}
_SHAMI = {"Lebanees": "ar-LB", "Palestinian": "ar-PS", "jordinian": "ar-JO"}
_AFRISENTI = {"arq": "ar-DZ", "ary": "ar-MA"}
_SIB = {
    "arb": MSA,
    "acm": "ar-IQ",
    "aeb": "ar-TN",
    "ajp": "ar-levantine",
    "apc": "ar-levantine",
    "ary": "ar-MA",
    "arz": "ar-EG",
}


def read_arabic_open(folder: Path) -> Iterator[Row]:
    """A label is MSA, a country, or a region where the corpus names no country.

    The two corpora that alone cover a label are each several sources: leaving all of one out would
    measure a model that is never shipped.
    """
    for split in ("training", "testing"):
        for text, *_, dialect in _table(folder / f"ArSarcasm-v2/ArSarcasm-v2/{split}_data.csv"):
            yield Row(text, _ARSARCASM[dialect], f"arsarcasm-{split}")
    for name, country in _SHAMI.items():
        for text in _lines(folder / f"shami-corpus/Data/{name}.txt"):
            yield Row(text, country, f"shami-{country}")
    for _, text, _ in _table(folder / "Saudi-Dialect-Irony-Dataset/SaudiIrony.csv"):
        yield Row(text, "ar-SA", "saudi-irony")
    # `number; "text;verdict`, where the quote never closes and the text may hold semicolons.
    iraqi = "Iraqi-Arabic-Dialect-Dataset/Data/Annotated_Tweets_Before_Preprocessing.txt"
    for line in _lines(folder / iraqi)[1:]:
        yield Row(line.partition(";")[2].rpartition(";")[0].strip(' "'), "ar-IQ", "iraqi-tweets")
    for code, country in _AFRISENTI.items():
        for split in ("train", "dev", "test"):
            for line in _lines(folder / f"afrisent-semeval-2023/data/{code}/{split}.tsv")[1:]:
                yield Row(line.rpartition("\t")[0], country, f"afrisenti-{code}")
    # The articles are largely MSA; only their summaries are reliably Moroccan.
    for _, summary in _table(folder / "MoroccanSummarization/MArSum1_test.txt", delimiter=" "):
        yield Row(summary, "ar-MA", "marsum")
    for code, label in _SIB.items():
        for line in _lines(folder / f"sib-200/data/annotated/{code}_Arab/train.tsv")[1:]:
            yield Row(line.split("\t")[2], label, "sib-200")


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8-sig").split("\n") if line.strip()]


def _table(path: Path, delimiter: str = ",") -> list[list[str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))[1:]
