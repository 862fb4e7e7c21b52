"""Every feature on a tiny and on a large input, to show where the worst gap is."""

import csv
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import dialect_onnx
from bundling import held_out
from dialect_onnx import cleaning
from dialect_onnx.reports.evaluation import evaluate
from dialect_onnx_export import as_classifier, export
from dialect_onnx_train import fit
from dialect_onnx_train.duplicates import families

from .measure import CLI, in_turn, process, table

_Row = tuple[str, str, str]


def run(corpora: Path) -> None:
    articles = held_out.read(corpora / "moroco/dev.tsv").texts
    comments = held_out.read(corpora / "aoc/dev.tsv")
    header = ["", "One text, µs", "A million characters, ms"]
    table("Calls", header, _calls(articles, comments))
    with tempfile.TemporaryDirectory() as scratch:
        header = ["", "One row, s", "200,000 rows, s"]
        table("Commands", header, _commands(comments, Path(scratch)))
        fitted = fit(comments.texts, comments.labels)
        seconds = in_turn({"": partial(export, fitted, Path(scratch, "model"))}, rounds=1)[""]
        print(f"Exporting an `ngram` model of {len(comments.texts):,} rows: {seconds:.1f} s")


def _time(name: str, call: Callable[[Sequence[str]], object], texts: Sequence[str]) -> _Row:
    one = in_turn({"": partial(call, [texts[0][:100]])}, rounds=50)[""]
    many = in_turn({"": partial(call, texts)}, rounds=3)[""]
    return name, f"{one * 1e6:,.0f}", f"{many / sum(map(len, texts)) * 1e9:,.0f}"


def _calls(articles: list[str], comments: held_out.Corpus) -> Iterator[_Row]:
    for name in ("ro", "ar", "ro-vote", "ar-vote"):
        model = dialect_onnx.load(name)
        texts = articles if name.startswith("ro") else comments.texts
        yield _time(f"`{name}`", model.classify_many, texts)
        mixed = [*texts, " ".join(texts * 3), *texts]
        yield _time(f"`{name}`, one huge text among short ones", model.classify_many, mixed)
    model = dialect_onnx.load("ar")
    yield _time("`explain`", lambda texts: model.explain(" ".join(texts)), comments.texts)
    yield _time("`segment_many`", model.segment_many, comments.texts)
    yield _time("`auto`", dialect_onnx.load().classify_many, comments.texts)
    adapted = as_classifier(fit(comments.texts[:300], comments.labels[:300], start="ar"))
    yield _time("`ar`, adapted", adapted.classify_many, comments.texts)
    yield _time(
        "Finding near-duplicates", lambda t: families(t, comments.labels[: len(t)]), comments.texts
    )
    yield _time(
        "`evaluate`", lambda t: evaluate(model, t, comments.labels[: len(t)]), comments.texts
    )
    for step in cleaning.steps():
        try:
            yield _time(f"`{step}`", cleaning.Cleaner([step]), comments.texts[:2000])
        except dialect_onnx.DialectError:
            yield f"`{step}`", "not installed", ""


def _commands(comments: held_out.Corpus, folder: Path) -> Iterator[_Row]:
    rows = list(zip(comments.texts, comments.labels, strict=True))
    for size in (1, 200_000):
        some = [rows[n % len(rows)] for n in range(size)]
        with (folder / f"{size}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *some])
        records = (json.dumps({"text": text, "label": label}) for text, label in some)
        (folder / f"{size}.jsonl").write_text("\n".join(records))
    commands = [(f"classify --lines --format {name}", "csv") for name in ("text", "jsonl", "csv")]
    commands += [("classify --lines --keep ar-gulf", "csv"), ("classify --lines --top 3", "csv")]
    commands += [(f"classify --column text --format {name}", "csv") for name in ("csv", "jsonl")]
    commands += [("classify --column text", "jsonl"), ("evaluate", "csv")]
    commands += [(f"classify --column text --{name}", "csv") for name in ("explain", "segments")]
    for command, suffix in commands:
        tiny, large = (
            process(*CLI, *command.split(), folder / f"{n}.{suffix}")[0] for n in (1, 200_000)
        )
        yield f"`{command}`, of {suffix}", f"{tiny:.2f}", f"{large:.2f}"
