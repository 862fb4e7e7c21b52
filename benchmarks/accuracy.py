"""The bundled models against their peers, and `ngram` with no tuning on other data."""

from collections.abc import Iterator
from pathlib import Path

from sklearn.metrics import f1_score

import dialect_onnx
from bundling import held_out
from bundling.catalogue import CATALOGUE
from bundling.held_out import Corpus
from dialect_onnx.folder import catalog
from dialect_onnx.reports.evaluation import evaluate
from dialect_onnx_export import as_classifier
from dialect_onnx_train import fit

from . import systems
from .measure import table

_KNOWN_TO_IDENTIFIERS = ("bs-hr-sr", "id-ms")


def run(corpora: Path) -> None:
    header = ["Model", "Data", "Ours", "Under `auto`", "fastText", "lingua", "lid.176"]
    table(
        "Macro-F1", header, (row for name in catalog.automatic() for row in _model(name, corpora))
    )


def run_untuned(corpora: Path) -> None:
    table("`ngram`, untuned", ["Data", "Macro-F1", "Calibration error"], _untuned(corpora))


def _model(name: str, corpora: Path) -> Iterator[list[str]]:
    entry, labels = CATALOGUE[name], dialect_onnx.load(name).labels
    peers = systems.fasttext_peers(name, corpora).values()
    # A cell takes the best of its column's systems.
    columns = [
        [systems.ours(name)],
        [systems.ours(catalog.AUTO)],
        [systems.with_folding(systems.labels_of(peer)) for peer in peers],
    ]
    if name in _KNOWN_TO_IDENTIFIERS:
        identifiers = systems.lingua(), systems.labels_of(systems.lid176())
        columns += [[its, systems.with_folding(its)] for its in identifiers]
    for corpus in entry.held_out(corpora, labels):
        scores = [
            f"{max(macro_f1(its, corpus, labels) for its in column):.3f}" for column in columns
        ]
        yield [f"`{name}`", corpus.name, *scores, *[""] * (5 - len(scores))]


def macro_f1(labeller: systems.Labeller, corpus: Corpus, known: list[str]) -> float:
    rows = [row for row in zip(corpus.texts, corpus.labels, strict=True) if row[1] in known]
    texts, truth = zip(*rows, strict=True)
    scored = (
        [held_out.ONE_LABEL[corpus.name]]
        if corpus.name in held_out.ONE_LABEL
        else sorted(set(truth))
    )
    return float(f1_score(truth, labeller(texts), labels=scored, average="macro"))


def _untuned(corpora: Path) -> Iterator[tuple[str, str, str]]:
    for name, train, dev in (
        ("NADI, 21 countries", held_out.NADI_TRAIN, held_out.NADI_DEV),
        ("DSLCC, 14 labels", "dslcc/train.tsv", "dslcc/dev.tsv"),
        ("MOROCO", "moroco/train.tsv", "moroco/dev.tsv"),
    ):
        model = as_classifier(fit(*held_out.read(corpora / train)[1:]))
        report = evaluate(model, *held_out.read(corpora / dev)[1:])
        yield name, f"{report['macro_f1']:.3f}", f"{report['calibration']['error']:.3f}"
