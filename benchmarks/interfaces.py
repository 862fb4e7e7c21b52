"""The command line, threads and processes, huge inputs, and training."""

import compileall
import gzip
import json
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import pyarrow
import pyarrow.parquet

import dialect_onnx
from bundling import held_out

from .measure import CLI, in_turn, process, table

_EXAMPLE = Path(__file__).parents[1] / "examples/texts/moldova.txt"


def run(corpora: Path) -> None:
    tweets = held_out.read(corpora / held_out.NADI_TRAIN).texts
    articles = held_out.read(corpora / "moroco/dev.tsv").texts
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = [_start(), *_many(tweets, articles, folder), *_huge(articles, folder)]
        rows += [
            *_tables("ar", "tweets", tweets * 48, folder),
            *_tables("ro", "articles", articles * 180, folder),
        ]
    table("Interfaces", ["What", "Measured"], rows)


def run_training(corpora: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        table(
            "`train` and `export`",
            ["Data", "Seconds", "Peak, MB"],
            _training(corpora, Path(scratch)),
        )


def _start() -> tuple[str, str]:
    compileall.compile_dir(Path(dialect_onnx.__file__).parent, quiet=1)  # as an install does
    imports = (sys.executable, "-c", "import numpy, onnxruntime, click")
    runs = [(*process(*CLI, "classify", _EXAMPLE), process(*imports)[0]) for _ in range(21)]
    ours, peak, theirs = map(statistics.median, zip(*runs, strict=True))
    measured = f"{ours * 1000:.0f} ms, {ours / theirs:.2f}x the three imports; {peak:.0f} MB"
    return "`classify file.txt`, whole process", measured


def _many(tweets: list[str], articles: list[str], folder: Path) -> Iterator[tuple[str, str]]:
    million = [f"{tweets[n % len(tweets)]} {n}" for n in range(10**6)]
    (folder / "lines.txt").write_text("\n".join(million), "utf-8")
    command = (*CLI, "classify", "-m", "ar", "--lines", "--format", "jsonl", folder / "lines.txt")
    calls = {f"jobs {n}": partial(process, *command, "--jobs", n) for n in (1, 2)}
    seconds = in_turn(
        {
            f"{name} {n}": partial(dialect_onnx.load(name, threads=n).classify_many, texts)
            for name, texts in (("ar", million), ("ro", articles * 40))
            for n in (1, 2)
        }
        | calls,
        rounds=3,
    )
    rate = f"{1e6 / seconds['jobs 1']:,.0f} lines/s, {seconds['ar 1'] / seconds['jobs 1']:.2f}x"
    yield "`--lines`, a million tweets, JSONL out", f"{rate} `classify_many`"
    for what, key in (
        ("`--jobs 2`", "jobs"),
        ("`threads=2`, tweets", "ar"),
        ("`threads=2`, articles", "ro"),
    ):
        yield what, f"{seconds[f'{key} 1'] / seconds[f'{key} 2']:.2f}x one"


def _tables(model: str, kind: str, texts: list[str], folder: Path) -> Iterator[tuple[str, str]]:
    """Whole processes, each writing the format that it reads."""
    rows = [{"id": n, "text": f"{text} {n}"} for n, text in enumerate(texts)]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), folder / "in.parquet")
    lines = "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows).encode()
    (folder / "in.jsonl.gz").write_bytes(gzip.compress(lines, 1))
    (folder / "in.jsonl.zst").write_bytes(pyarrow.compress(lines, "zstd", asbytes=True))
    command = (*CLI, "classify", "-m", model, "--column", "text")
    calls: dict[str, Callable[[], object]] = {
        suffix: partial(process, *command, folder / f"in{suffix}", "-o", folder / f"out{suffix}")
        for suffix in (".parquet", ".jsonl.zst", ".jsonl.gz")
    }
    in_memory = partial(dialect_onnx.load(model).classify_many, texts)
    seconds = in_turn({"": in_memory} | calls, rounds=1)
    for suffix in calls:
        what = f"`{suffix}` in and out, {len(texts):,} {kind}"
        yield what, f"{seconds[''] / seconds[suffix]:.2f}x `classify_many`"


def _huge(articles: list[str], folder: Path) -> Iterator[tuple[str, str]]:
    path, piece = folder / "huge.txt", "\n".join(articles).encode() + b"\n"
    for what, options, sizes in (
        ("`--lines`", ["--lines"], (100, 1000)),
        ("One document", [], (10, 100)),
    ):
        for size in sizes:
            path.write_bytes(piece * round(size * 1e6 / len(piece)))
            seconds, peak = process(*CLI, "classify", path, *options)
            yield f"{what}, {size:,} MB", f"{seconds:.1f} s, {peak:.0f} MB"


def _training(corpora: Path, folder: Path) -> Iterator[tuple[str, str, str]]:
    def timed(what: str, *command: object) -> tuple[str, str, str]:
        seconds, peak = process(*CLI, *command)
        return what, f"{seconds:.0f}", f"{peak:,.0f}"

    def trained(what: str, lines: Iterable[str], *options: str) -> tuple[str, str, str]:
        (data := folder / "data.txt").write_text("".join(lines), "utf-8")
        return timed(what, "train", data, "-o", folder / "model", *options)

    _, comments, regions = held_out.read(corpora / "aoc/dev.tsv")
    lines = random.Random(0).sample(list(map(_line, comments, regions)), len(comments))
    yield trained("300 comments, `--from ar`", lines[:300], "--from", "ar")
    yield trained("9,000 comments, `--from ar`", lines[:9000], "--from", "ar")
    yield timed("`export` of that model", "export", folder / "model", "-o", folder / "model.onnx")
    yield trained("300 comments", lines[:300])
    tweets = held_out.read(corpora / held_out.NADI_TRAIN).texts
    for rows, labels in ((2000, 200), (2000, 400), (4000, 200)):
        lines = [_line(text, n % labels) for n, text in enumerate(tweets[:rows])]
        yield trained(f"{rows:,} tweets with {labels} labels", lines)
    for name, file in (("tweets", held_out.NADI_TRAIN), ("articles", "moroco/train.tsv")):
        _, texts, countries = held_out.read(corpora / file)
        what = f"{len(texts):,} {name} with {len(set(countries))} labels"
        yield trained(what, map(_line, texts, countries))


def _line(text: str, label: object) -> str:
    return f"__label__{label} {text}\n"
