"""What `dialect-onnx train` and `dialect-onnx compare` do, short of talking to the user."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

from dialect_onnx.classifier import Classifier
from dialect_onnx.errors import DialectError
from dialect_onnx.evaluation import Report, evaluate
from dialect_onnx.reading.labelled import Labelled, respell
from dialect_onnx_train import Fitted, Recipe, fit, load_recipe
from dialect_onnx_train.fitting import check_labels, make_cleaner
from dialect_onnx_train.folded import fold_texts
from dialect_onnx_train.recipe import load_variants
from dialect_onnx_train.splits import assign_folds

from .card import Provenance
from .conversion import convert
from .exporting import check_destination, export

Progress = Callable[[str], None]


def check_plan(recipe: str, folder: Path) -> Recipe:
    """Everything that can be refused before the data is read."""
    check_destination(folder)
    loaded = load_recipe(recipe)
    make_cleaner(loaded)
    return loaded


def check_variants(recipes: Iterable[str]) -> list[Recipe]:
    variants = [variant for recipe in recipes for variant in load_variants(recipe)]
    for variant in variants:
        make_cleaner(variant)
    return variants


def usable(rows: Labelled) -> tuple[Labelled, int, int]:
    """The rows with letters; how many repeat an earlier text; how many under another label."""
    folded = fold_texts(rows.texts, style=False)
    kept = _select(rows, list(map(bool, folded)), "no letters")
    distinct = len(set(filter(None, folded)))
    pairs = len(set(zip(filter(None, folded), kept.labels, strict=True)))
    return kept, len(kept.texts) - distinct, pairs - distinct


def unseen(dev: Labelled, rows: Labelled) -> Labelled:
    """The dev rows that can show how a model of `rows` does."""
    known = set(rows.labels)
    dev = Labelled(dev.texts, respell(dev.labels, preferred=known), dev.dropped)
    lacking = ", ".join(map(repr, sorted(set(dev.labels) - known)[:25]))
    dev = _select(dev, [label in known for label in dev.labels], f"no training row is {lacking}")
    seen = set(fold_texts(rows.texts, style=False))
    is_new = [text not in seen for text in fold_texts(dev.texts, style=False)]
    dev = _select(dev, is_new, "also in the training data")
    if not dev.texts:
        raise DialectError(f"no dev row can be scored ({'; '.join(dev.dropped)}); give other data")
    return dev


def train(
    rows: Labelled,
    dev: Labelled | None,
    recipe: Recipe,
    folder: Path,
    seed: int,
    max_size: float | None,
    progress: Progress,
) -> Report:
    """Without `dev`, a model of four fifths is scored on the rest; then all rows are fitted."""
    check_labels(rows.texts, rows.labels)
    settings: dict[str, Any] = {"seed": seed, "max_size": max_size, "report": progress}
    if dev is None:
        part, rest = _hold_out(rows, seed)
        trial = fit(part.texts, part.labels, recipe, **settings)
        report = _score(trial, rest) | {"data": "a held-out fifth, before all rows were fitted"}
        del trial
    fitted = fit(rows.texts, rows.labels, recipe, **settings)
    if dev is not None:
        report = _score(fitted, dev) | {"data": "the dev data"}
    progress("exporting")
    export(fitted, folder, provenance=Provenance(scores=[report]))
    return report


def compare(
    rows: Labelled, dev: Labelled, recipes: Sequence[Recipe], seed: int, progress: Progress
) -> list[dict[str, Any]]:
    """Best first. A recipe that cannot be fitted has an `error`, and the others still run."""
    check_labels(rows.texts, rows.labels)
    cache: dict[str, Any] = {}
    ranking: list[dict[str, Any]] = []
    for number, recipe in enumerate(recipes, 1):
        progress(f"recipe {number} of {len(recipes)}")
        began = time.monotonic()
        try:
            report = _score(fit(rows.texts, rows.labels, recipe, seed=seed, cache=cache), dev)
            outcome = {key: report[key] for key in ("macro_f1", "accuracy", "voters")}
        except DialectError as error:
            outcome = {"error": str(error)}
        ranking.append({"recipe": recipe.name, **outcome, "seconds": time.monotonic() - began})
    return sorted(ranking, key=lambda entry: -entry.get("macro_f1", -1))


def _score(fitted: Fitted, rows: Labelled) -> Report:
    """Through ONNX and the guard, as users will run it."""
    return evaluate(Classifier(convert(fitted)), rows.texts, rows.labels)


def _hold_out(rows: Labelled, seed: int) -> tuple[Labelled, Labelled]:
    held = assign_folds(fold_texts(rows.texts, style=False), rows.labels, seed) == 0
    # A label must keep two rows to be fitted at all.
    left = Counter(compress(rows.labels, ~held))
    held &= [left[label] > 1 for label in rows.labels]
    if not held.any():
        raise DialectError("too few different texts to hold any out; add rows, or give --dev")
    return _select(rows, (~held).tolist(), ""), _select(rows, held.tolist(), "")


def _select(rows: Labelled, kept: Sequence[bool], reason: str) -> Labelled:
    dropped = rows.dropped + Counter({reason: len(kept) - sum(kept)})
    return Labelled(list(compress(rows.texts, kept)), list(compress(rows.labels, kept)), dropped)
