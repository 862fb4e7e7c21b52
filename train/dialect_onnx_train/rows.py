"""Which labelled rows are fitted, and which can be scored."""

from collections import Counter
from collections.abc import Collection
from itertools import compress

import numpy as np

from dialect_onnx.arrays import Array
from dialect_onnx.errors import DialectError
from dialect_onnx.prediction import UNDETERMINED
from dialect_onnx.reading.labelled import Labelled

from .duplicates import families
from .folded import fold_texts
from .splits import FOLDS, assign_folds, confined_labels


def usable(rows: Labelled) -> tuple[Labelled, int, int]:
    """The rows with letters; how many repeat an earlier text; how many under another label."""
    folded = fold_texts(rows.texts, style=False)
    kept = rows.select(list(map(bool, folded)), "no letters")
    distinct = len(set(filter(None, folded)))
    pairs = len(set(zip(filter(None, folded), kept.labels, strict=True)))
    return kept, len(kept.texts) - distinct, pairs - distinct


def unseen(dev: Labelled, rows: Labelled, inherited: Collection[str]) -> Labelled:
    """The dev rows that can show how a model of `rows`, and of some more labels, does."""
    known = {*rows.labels, *inherited, UNDETERMINED}
    dev = dev.respelled(known)
    lacking = ", ".join(map(repr, sorted(set(dev.labels) - known)[:25]))
    dev = dev.select([label in known for label in dev.labels], f"no training row is {lacking}")
    related = families([*dev.texts, *rows.texts], [*dev.labels, *rows.labels])
    is_new = ~np.isin(related[: len(dev.texts)], related[len(dev.texts) :])
    dev = dev.select(is_new.tolist(), "also in the training data, or nearly so")
    if not dev.texts:
        raise DialectError(f"no dev row can be scored ({'; '.join(dev.dropped)}); give other data")
    return dev


def hold_out(rows: Labelled, seed: int) -> list[tuple[Labelled, Labelled]]:
    """For each fold, the rows to fit and the rows to score.

    Of near-duplicates only one is scored, since the others are no new test.
    """
    if rows.groups and (confined := confined_labels(rows.labels, rows.groups)):
        raise DialectError(
            f"all rows labelled '{confined[0]}' are of one group, so none can be held out; "
            "add rows of another group, or give --dev"
        )
    related = families(rows.texts, rows.labels)
    folds = assign_folds(related, rows.labels, seed, rows.groups)
    is_first, splits = _firsts(related, rows.labels), []
    for fold in range(FOLDS):
        held = folds == fold
        # A label needs two different texts to be fitted.
        distinct = set(zip(related[~held].tolist(), compress(rows.labels, ~held), strict=True))
        left = Counter(label for _, label in distinct)
        held &= [left[label] > 1 for label in rows.labels]
        scored = held & is_first & ~np.isin(related, related[~held])
        if fitted_groups := set(compress(rows.groups, ~held)) - {""}:
            scored &= [group not in fitted_groups for group in rows.groups]
        if scored.any():
            splits.append((rows.select((~held).tolist()), rows.select(scored.tolist())))
    if not splits:
        raise DialectError("too few different texts to hold any out; add rows, or give --dev")
    return splits


def _firsts(related: Array, labels: list[str]) -> Array:
    first = {key: row for row, key in reversed(list(enumerate(zip(related, labels, strict=True))))}
    return np.isin(np.arange(len(labels)), list(first.values()))
