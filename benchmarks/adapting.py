"""Adapting a model: what a few rows gain, and what a new label costs the old ones."""

import random
import tempfile
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from statistics import mean

import dialect_onnx
from bundling.catalogue import CATALOGUE
from bundling.held_out import read
from dialect_onnx import Classifier
from dialect_onnx.reports.evaluation import Report, evaluate
from dialect_onnx_export import as_classifier, export
from dialect_onnx_train import fit

from .measure import table

Row = tuple[str, str]

_SIZES = (50, 100, 300, 1000, 3000)
_SEEDS = range(3)
_NEW_ROWS = 200
# Each label is taken out of `ar`, and added again from rows that the rest are scored beside.
_NEW = {
    "ar-hassaniya": "hassaniya-comments",
    "ar-iraqi": "dart",
    "ar-sudanese": "sudsenti",
    "ar-libyan": "ly-abusive",
}


def run(corpora: Path) -> None:
    table(
        "Macro-F1 on the other AOC rows",
        ("Rows", "`ar`", "Adapted", "Afresh"),
        (
            (f"{size:,}", *_means([gains(corpora, size, s, afresh=True) for s in _SEEDS]))
            for size in _SIZES
        ),
    )
    old = rows_of(corpora / "arabic-dev/dial2msa.tsv")
    with tempfile.TemporaryDirectory() as scratch:
        base = _without_the_new_labels(corpora, Path(scratch, "base"))
        rows = []
        for label, name in _NEW.items():
            new = [row for row in rows_of(corpora / f"arabic-dev/{name}.tsv") if row[1] == label]
            rows.append((label, name, *_means([added(base, new, old, seed) for seed in _SEEDS])))
    header = ("New label", "From", "Its F1", "Old labels before", "After")
    table(f"A label from {_NEW_ROWS} rows, scored beside dial2msa", header, rows)


def rows_of(path: Path) -> list[Row]:
    _, texts, labels = read(path)
    return list(zip(texts, labels, strict=True))


def gains(corpora: Path, size: int, seed: int, afresh: bool = False) -> list[float]:
    """The scores of the base, of the adapted model and, if asked, of one fitted afresh."""
    rows = _shuffled(rows_of(corpora / "aoc/dev.tsv"), seed)
    models = [dialect_onnx.load("ar"), _fitted(rows[:size], "ar")]
    models += [_fitted(rows[:size], None)] if afresh else []
    return [_macro_f1(model, rows[size:]) for model in models]


def added(base: Path | str, new: Sequence[Row], old: Sequence[Row], seed: int) -> list[float]:
    """The new label's F1 among all rows, and the macro-F1 on the old rows before and after."""
    new = _shuffled(new, seed)
    model = _fitted(new[:_NEW_ROWS], base)
    report = _report(model, [*new[_NEW_ROWS:], *old])
    before = _macro_f1(dialect_onnx.load(base), old)
    return [report["per_label"][new[0][1]]["f1"], before, _macro_f1(model, old)]


def _without_the_new_labels(corpora: Path, folder: Path) -> Path:
    entry = CATALOGUE["ar"]
    rows = entry.training(corpora)
    kept = [label not in _NEW for label in rows.labels]
    return export(
        fit(
            compress(rows.texts, kept),
            compress(rows.labels, kept),
            entry.recipe,
            sources=compress(rows.sources, kept),
            weights=compress(rows.weights, kept),
            languages=entry.languages(corpora),
        ),
        folder,
    )


def _fitted(rows: Sequence[Row], start: Path | str | None) -> Classifier:
    texts, labels = zip(*rows, strict=True)
    return as_classifier(fit(texts, labels, start=start))


def _macro_f1(model: Classifier, rows: Sequence[Row]) -> float:
    return float(_report(model, rows)["macro_f1"])


def _report(model: Classifier, rows: Sequence[Row]) -> Report:
    texts, labels = zip(*rows, strict=True)
    return evaluate(model, texts, labels)


def _shuffled(rows: Sequence[Row], seed: int) -> list[Row]:
    return random.Random(seed).sample(rows, len(rows))


def _means(runs: Sequence[Sequence[float]]) -> list[str]:
    return [f"{mean(column):.3f}" for column in zip(*runs, strict=True)]
