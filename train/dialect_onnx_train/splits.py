"""Splits that keep duplicates on one side."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from dialect_onnx.arrays import Array

FOLDS = 5
NEVER = -1
"""The fold of rows that are always fitted and never held out."""


def assign_folds(folded: Sequence[str], labels: Sequence[object], seed: int) -> Array:
    """Deal each label's distinct texts into the folds. A label's first text is never dealt."""
    by_label: defaultdict[object, list[str]] = defaultdict(list)
    for text, label in dict(zip(folded, labels, strict=True)).items():
        by_label[label].append(text)
    random = np.random.default_rng(seed)
    fold_of = {}
    for texts in by_label.values():
        for turn, index in enumerate(random.permutation(len(texts)).tolist()):
            fold_of[texts[index]] = (turn - 1) % FOLDS if turn else NEVER
    return np.array([fold_of[text] for text in folded])


def validation_folds(
    folded: Sequence[str], labels: Sequence[str], folds: Array, sources: Sequence[str | None]
) -> Array:
    """Whole sources, where every label keeps some rows without any one fold. Otherwise as many
    of `folds` as calibration needs: each costs a fit. A source of None is never held out."""
    names = dict.fromkeys(source for source in sources if source is not None)
    fold_of: dict[str | None, int] = {name: turn % FOLDS for turn, name in enumerate(names)}
    by_source = [fold_of.get(source, NEVER) for source in sources]
    spread = Counter(label for label, _ in set(zip(labels, by_source, strict=True)))
    if len(names) > 1 and min(spread.values()) > 1:
        return np.array(by_source)
    enough = min(5000 / len(folded), 3e6 / max(sum(map(len, folded)), 1))  # rows or characters
    made_up = np.array([source is None for source in sources])
    return np.where(made_up | (folds >= enough * FOLDS), NEVER, folds)
