"""Our versions of the two papers' tables."""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from sklearn.metrics import f1_score
from sklearn.model_selection import train_test_split

from bundling import held_out
from dialect_onnx_train import Fitted, fit, load_recipe

from .measure import CLI, megabytes, process, table


def run_chifu(corpora: Path) -> None:
    _, texts, labels = held_out.read(corpora / "moroco/train.tsv")
    test = held_out.read(corpora / "moroco/dev.tsv")[1:]
    part, _, part_labels, _ = train_test_split(
        texts, labels, train_size=0.65, stratify=labels, random_state=0
    )
    columns = {}
    for run, train in enumerate([(texts, labels), (part, part_labels), (texts, labels)], 1):
        fitted = fit(*train, f"chifu-run{run}")
        for split, (its_texts, truth) in (("train", train), ("test", test)):
            columns[f"Run {run}, {split}"] = truth, _answers(fitted, its_texts)
    voters = [*fitted.voters, "vote"]
    scores = (
        [v, *(f"{_f1(truth, given[v]):.4f}" for truth, given in columns.values())] for v in voters
    )
    table("Table 2: macro-F1", ["Voter", *columns], scores)

    cells = list(product(("train", "test"), fitted.labels))
    rows = []
    for voter, true in product(voters, fitted.labels):
        counts = {}
        for split in ("train", "test"):
            truth, given = columns[f"Run 3, {split}"]
            counts[split] = Counter(zip(truth, given[voter], strict=True))
        rows.append([voter, true, *(counts[split][true, answer] for split, answer in cells)])
    table("Table 3: run 3's confusion", ["Voter", "True", *(", ".join(c) for c in cells)], rows)


def run_lichouri(corpora: Path) -> None:
    table("Macro-F1 on NADI dev", ["Table", "Recipe", "Voter", "Ours"], _lichouri(corpora))


def _lichouri(corpora: Path) -> Iterator[tuple[object, ...]]:
    train, dev = (held_out.read(corpora / f) for f in (held_out.NADI_TRAIN, held_out.NADI_DEV))
    vote = load_recipe("lichouri-vote")
    lighter = vote.features | {"char": vote.features["char"] | {"weight": 0.4}}
    svc = replace(
        vote, name="lichouri-vote, char weight 0.4", features=lighter, voters={"linear-svc": {}}
    )
    tables = {
        2: [load_recipe(f"lichouri-union-{name}") for name in ("svc", "sgd", "ridge")],
        3: [svc, vote],
        5: [load_recipe(f"lichouri-conf{number}") for number in (4, 5, 6)],
    }
    tables[5] += [
        replace(recipe, name=f"{recipe.name} without stem", cleaning=recipe.cleaning[:-1])
        for recipe in tables[5]
    ]
    cache: dict[str, Any] = {}
    for number, recipes in tables.items():
        for recipe in recipes:
            fitted = fit(train.texts, train.labels, recipe, cache=cache)
            for voter, given in _answers(fitted, dev.texts).items():
                if voter != "vote" or len(fitted.voters) > 1:
                    yield number, recipe.name, voter, f"{100 * _f1(dev.labels, given):.2f}"


def run_lichouri_msa(corpora: Path) -> None:
    header = ["Recipe", "Macro-F1", "Train, s", "Peak, GB", "Model, MB", "Load, s"]
    table("The MSA configurations, on the dialect data", header, _lichouri_msa(corpora))


def _lichouri_msa(corpora: Path) -> Iterator[tuple[object, ...]]:
    data = corpora / held_out.NADI_TRAIN, "--dev", corpora / held_out.NADI_DEV
    for recipe in ("lichouri-conf1", "lichouri-conf2", "lichouri-conf3"):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "model")
            seconds, peak = process(*CLI, "train", *data, "--recipe", recipe, "-o", folder)
            loading, _ = process(
                sys.executable, "-c", f"import dialect_onnx as d; d.load('{folder}')"
            )
            score = json.loads((folder / "manifest.json").read_text())["scores"][0]["macro_f1"]
            sizes = f"{peak / 1024:.1f}", f"{megabytes(folder):.0f}", f"{loading:.1f}"
            yield recipe, f"{100 * score:.2f}", f"{seconds:.0f}", *sizes


def _answers(fitted: Fitted, texts: Sequence[str]) -> dict[str, list[str]]:
    return fitted.votes(texts) | {"vote": fitted.predict(texts)}


def _f1(truth: Sequence[str], given: Sequence[str]) -> float:
    return float(f1_score(truth, given, average="macro"))
