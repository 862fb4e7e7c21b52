"""Splits that keep near-duplicates, and the rows of one group, on one side."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from dialect_onnx.arrays import Array

from .duplicates import connected, holds_most_of_a_label

FOLDS = 5
MANY_LABELS = 40
"""A fit's cost grows with its labels. Past this many, it has fewer folds and features."""
_ENOUGH_ROWS, _ENOUGH_CHARACTERS = 5000, 3e6  # to calibrate on
NEVER = -1
"""The fold of rows that are always fitted and never held out."""


def assign_folds(
    families: Array, labels: Sequence[object], seed: int, groups: Sequence[str] = ()
) -> Array:
    """Deal each label's families or groups into the folds. A label's first one is never dealt.

    Every label must have rows to hold out, so groups count only if no label is confined to one.
    """
    by_group = any(groups) and not confined_labels(labels, groups)
    units = (_with_groups(families, labels, groups) if by_group else families).tolist()
    by_label: defaultdict[object, list[int]] = defaultdict(list)
    for unit, label in dict(zip(units, labels, strict=True)).items():
        by_label[label].append(unit)
    random, fold_of, sizes = np.random.default_rng(seed), {}, Counter(units)
    for its in by_label.values():
        order = random.permutation(its).tolist()
        if by_group:  # the largest is the one that is always fitted
            order.sort(key=sizes.__getitem__, reverse=True)
        for turn, unit in enumerate(order):
            fold_of[unit] = (turn - 1) % FOLDS if turn else NEVER
    return np.array([fold_of[unit] for unit in units])


def confined_labels(labels: Sequence[object], groups: Sequence[str]) -> list[object]:
    """Those whose rows are all of one group."""
    pairs = dict.fromkeys(zip(labels, groups, strict=True))
    spread = Counter(label for label, _ in pairs)
    return [label for label, group in pairs if group and spread[label] == 1]


def _with_groups(families: Array, labels: Sequence[object], groups: Sequence[str]) -> Array:
    """Groups that share a family are one, unless that chains most of a label together.

    A row with no group is in one with its family.
    """
    names = [group or family for group, family in zip(groups, families.tolist(), strict=True)]
    first_row = dict(zip(reversed(names), range(len(names))[::-1], strict=True))
    own = np.array([first_row[name] for name in names])
    _, firsts, kinds = np.unique(families, return_index=True, return_inverse=True)
    joined: Array = connected(own, own[firsts[kinds]], len(own))[own]
    return np.where(holds_most_of_a_label(joined, labels), own + len(own), joined)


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
    enough = min(_ENOUGH_ROWS / len(folded), _ENOUGH_CHARACTERS / max(sum(map(len, folded)), 1))
    enough = min(enough, MANY_LABELS / len(spread))
    made_up = np.array([source is None for source in sources])
    return np.where(made_up | (folds >= enough * FOLDS), NEVER, folds)
