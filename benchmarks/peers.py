"""Our default models against fastText and scikit-learn, trained on the same rows."""

import pickle
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import dialect_onnx
from bundling import held_out
from bundling.catalogue import CATALOGUE
from dialect_onnx.folder import catalog
from dialect_onnx_train.folded import fold_texts

from .chart import Point, draw
from .measure import in_turn, megabytes, one_by_one, process, table

_FASTTEXT: dict[str, dict[str, dict[str, float]]] = {
    "ro": {
        "fastText": {"dim": 32, "epoch": 50, "lr": 0.7, "wordNgrams": 2},
        "fastText, fastest": {"dim": 16, "epoch": 50, "lr": 0.7},
    },
    "ar": {
        "fastText": {"dim": 32, "epoch": 25, "lr": 0.7, "minn": 2, "maxn": 5, "bucket": 500_000},
        "fastText, fastest": {"dim": 16, "epoch": 25, "lr": 0.7},
    },
}
# Each system's peak memory: load the model at argv[1] and label the lines of argv[2].
_TEXTS = "import sys; texts = open(sys.argv[2], encoding='utf-8').read().split('\\n');"
_OURS = f"{_TEXTS} import dialect_onnx; dialect_onnx.load(sys.argv[1]).classify_many(texts)"
_THEIRS = f"{_TEXTS} import fasttext; fasttext.load_model(sys.argv[1]).predict(texts)"
_SCIKIT = f"{_TEXTS} import pickle; pickle.load(open(sys.argv[1], 'rb')).predict(texts)"


@dataclass
class System:
    many: Callable[[Sequence[str]], tuple[Sequence[str], Any]]
    """From raw strings to labels and confidences."""
    one: Callable[[str], object]
    path: Path
    script: str


def run(corpora: Path) -> None:
    romanian = {its.name: its for its in held_out.romanian(corpora)}
    scored = [romanian[name] for name in ("MOROCO articles", "ordinary news", "MOROCO tweets")]
    timed = scored[0].texts, scored[2].texts[:1000]
    points = {
        "Romanian articles": _race("ro", *CATALOGUE["ro"].training(corpora)[:2], scored, *timed)
    }

    tweets = held_out.read(corpora / held_out.NADI_TRAIN).texts
    scored = list(held_out.arabic_regions(corpora))
    points["Arabic tweets"] = _race(
        "ar", *CATALOGUE["ar"].training(corpora)[:2], scored, tweets, tweets[:1000]
    )
    draw(points, Path(__file__).parents[1] / "docs/accuracy-and-speed.png")


def _race(
    name: str,
    texts: Sequence[str],
    labels: Sequence[str],
    scored: Sequence[held_out.Corpus],
    batch: Sequence[str],
    tweets: Sequence[str],
) -> list[Point]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        systems = {name: _ours(name, name), "auto": _ours("auto", name)}
        for peer, settings in _FASTTEXT[name].items():
            systems[peer] = _fasttext(texts, labels, settings, folder / f"{len(systems)}.bin")
        systems["scikit-learn"] = _scikit_learn(texts, labels, folder / "pipeline.pickle")
        (folder / "batch.txt").write_text("\n".join(batch), "utf-8")

        many = in_turn({key: partial(its.many, batch) for key, its in systems.items()})
        one = in_turn({key: one_by_one(its.one, tweets) for key, its in systems.items()}, rounds=5)
        rows, points = [], []
        for key, system in systems.items():
            # The Arabic training rows are folded, so the peers are scored on folded text, for free.
            folds = name == "ar" and system.script != _OURS
            scores = [_macro_f1(system, corpus, set(labels), folds) for corpus in scored]
            _, peak = process(
                sys.executable, "-c", system.script, system.path, folder / "batch.txt"
            )
            speed = f"{len(batch) / many[key]:,.0f}", f"{many['fastText'] / many[key]:.2f}"
            sizes = (
                f"{one[key] / len(tweets) * 1e6:.0f}",
                f"{megabytes(system.path):.1f}",
                f"{peak:.0f}",
            )
            rows.append((key, *speed, *sizes, *(f"{score:.3f}" for score in scores)))
            points.append(Point(key, len(batch) / many[key], scores[0], scored[0].name))
    header = ["", "Texts/s", "x fastText", "One tweet, µs", "Model, MB", "Peak, MB"]
    table(name, [*header, *(f"F1, {corpus.name}" for corpus in scored)], rows)
    return [point for point in points if point.name != "auto"]


def _macro_f1(system: System, corpus: held_out.Corpus, known: set[str], folds: bool) -> float:
    rows = [row for row in zip(corpus.texts, corpus.labels, strict=True) if row[1] in known]
    texts, truth = map(list, zip(*rows, strict=True))
    given, _ = system.many(fold_texts(texts, style=False) if folds else texts)
    given = [label.removeprefix("__label__") for label in np.ravel(given)]
    return float(f1_score(truth, given, labels=sorted(set(truth)), average="macro"))


def _ours(name: str, folder: str) -> System:
    model = dialect_onnx.load(name)

    def many(texts: Sequence[str]) -> tuple[Sequence[str], Any]:
        predictions = model.classify_many(texts)
        return predictions.labels, predictions.confidences

    return System(many, model.classify, catalog.locate(folder), _OURS)


def _fasttext(
    texts: Sequence[str], labels: Sequence[str], settings: dict[str, float], path: Path
) -> System:
    import fasttext

    lines = [f"__label__{label} {text.lower()}" for text, label in zip(texts, labels, strict=True)]
    np.random.default_rng(0).shuffle(lines)
    path.write_text("\n".join(lines), "utf-8")
    # With one thread, its training ends in NaN.
    model = fasttext.train_supervised(str(path), thread=12, verbose=0, **settings)
    model.save_model(str(path))
    return System(
        lambda batch: model.predict([text.lower() for text in batch]),
        lambda text: model.predict(text.lower()),
        path,
        _THEIRS,
    )


def _scikit_learn(texts: Sequence[str], labels: Sequence[str], path: Path) -> System:
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 5), min_df=2, sublinear_tf=True)
    pipeline = make_pipeline(vectorizer, LinearSVC(class_weight="balanced")).fit(texts, labels)
    path.write_bytes(pickle.dumps(pipeline))
    return System(
        lambda batch: (pipeline.predict(batch), None),
        lambda text: pipeline.predict([text]),
        path,
        _SCIKIT,
    )
