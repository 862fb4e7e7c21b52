"""How well a model does on labelled texts. Needs no scikit-learn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Array
from ..classifier import Classifier
from ..cleaning.typography import compatible
from ..errors import DialectError
from ..prediction import UNDETERMINED
from ..reading.labelled import label_key, respell

Report = dict[str, Any]

_LENGTHS = (0, 30, 100, 300, 1000)
_RESAMPLES = 1000
_BINS = 10
_NEARLY = 0.81  # above the likeness of two countries' codes, such as ar-SA and ar-SY


def evaluate(
    model: Classifier,
    texts: Sequence[str],
    labels: Sequence[str],
    groups: Mapping[str, str] | None = None,
) -> Report:
    """Macro-F1 is over the labels in the data, and `und` counts as wrong.

    `groups` renames labels on both sides. Rows whose label the model lacks are left out.
    """
    group_of = {label_key(label): group for label, group in (groups or {}).items()}
    in_use = {label_key(label) for label in (*model.labels, *set(labels))}
    _check_groups(group_of, in_use, {label_key(label) for label in model.labels})
    answers = respell([group_of.get(label_key(name), name) for name in model.labels])
    renamed = {name: group_of.get(label_key(name), name) for name in set(labels)}
    truths = respell([renamed[name] for name in labels], preferred=answers)
    names = [*dict.fromkeys(answers), UNDETERMINED]
    index = {name: position for position, name in enumerate(names[:-1])}
    unknown = Counter(truth for truth in truths if truth not in index)
    if unknown.total() == len(truths):
        raise DialectError(
            f"the model knows none of the data's labels ({', '.join(sorted(unknown)[:25])}); its "
            f"own are {', '.join(index)}; map one to the other with --groups"
        )
    texts = [text for text, truth in zip(texts, truths, strict=True) if truth in index]
    expected = np.array([index[truth] for truth in truths if truth in index])
    code = dict(zip(model.labels, map(index.__getitem__, answers), strict=True))
    code[UNDETERMINED] = len(index)

    def confusion(given: Sequence[str], rows: Array | slice = slice(None)) -> Array:
        cells = expected * len(names) + np.array([code[label] for label in given])
        return np.bincount(cells[rows], minlength=len(names) ** 2).reshape(len(names), -1)

    predictions = model.classify_many(texts)
    matrix = confusion(predictions.labels)
    lengths = np.array([len(compatible(text)) for text in texts])
    bands = [
        (low, high, (lengths >= low) & (lengths < (high or np.inf)))
        for low, high in pairwise([*_LENGTHS, None])
    ]
    present = np.flatnonzero(matrix.sum(axis=1)).tolist()
    right = np.array([code[label] for label in predictions.labels]) == expected
    answered = np.array(predictions.labels, object) != UNDETERMINED
    return {
        "rows": len(texts),
        "skipped": unknown.total(),
        "unknown_labels": dict(unknown),
        "unused_groups": sorted(group_of.keys() - in_use),
        "macro_f1": macro_f1(matrix),
        "macro_f1_interval": _interval(matrix),
        "accuracy": float(right.mean()),
        "undetermined": int(matrix[:, -1].sum()),
        "per_label": {names[row]: _figures(matrix, row) for row in present},
        "confusion": {
            names[row]: dict(zip(names, matrix[row].tolist(), strict=True)) for row in present
        },
        "voters": {voter: macro_f1(confusion(votes)) for voter, votes in predictions.votes.items()},
        "by_length": [
            {
                "characters": f"{low}-{high - 1}" if high else f"{low}+",
                "rows": int(rows.sum()),
                "macro_f1": macro_f1(confusion(predictions.labels, rows)),
            }
            for low, high, rows in bands
            if rows.any()
        ],
        "calibration": _calibration(np.array(predictions.confidences)[answered], right[answered]),
    }


def _check_groups(group_of: Mapping[str, str], in_use: set[str], known: set[str]) -> None:
    """A file may list labels that this data lacks. But one that is nearly the name of a label that
    the file leaves out is a typo, as is a group that is nearly another's name."""
    ungrouped = sorted(in_use - group_of.keys())
    for label in sorted(group_of.keys() - in_use):
        if near := get_close_matches(label, ungrouped, 1, _NEARLY):
            raise DialectError(
                f"--groups names '{label}', which is no label here; is '{near[0]}' meant?"
            )
    answers = {label_key(group_of.get(label, label)) for label in known}
    for group in sorted({label_key(its) for its in group_of.values()} - answers):
        if near := get_close_matches(group, sorted(answers), 1, _NEARLY):
            raise DialectError(
                f"--groups names the group '{group}', which no answer is in; is '{near[0]}' meant?"
            )


def macro_f1(matrix: Array) -> float:
    """Of a confusion matrix [true, given], over the labels that are true at least once."""
    return float(_mean_f1(matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)))


def _mean_f1(right: Array, true: Array, given: Array) -> Array:
    mean: Array = (2 * right / np.maximum(true + given, 1)).sum(-1) / (true > 0).sum(-1)
    return mean


def _interval(matrix: Array) -> list[float]:
    """95%, by bootstrap. Resampling rows is drawing the confusion matrix's cells anew."""
    true, given = matrix.nonzero()
    rows = matrix.sum()
    drawn = np.random.default_rng(0).multinomial(rows, matrix[true, given] / rows, _RESAMPLES)
    one_hot = np.eye(len(matrix))
    right = (drawn * (true == given)) @ one_hot[true]
    scores = _mean_f1(right, drawn @ one_hot[true], drawn @ one_hot[given])
    return list(np.quantile(scores, [0.025, 0.975]).tolist())


def _figures(matrix: Array, label: int) -> dict[str, float]:
    right, true, given = (
        int(matrix[label, label]),
        int(matrix[label].sum()),
        int(matrix[:, label].sum()),
    )
    return {
        "precision": right / max(given, 1),
        "recall": right / true,
        "f1": 2 * right / (true + given),
        "support": true,
    }


def _calibration(confidences: Array, right: Array) -> dict[str, Any]:
    """Expected calibration error of the answered rows, over ten equal bins of confidence."""
    bins = np.minimum((confidences * _BINS).astype(int), _BINS - 1)
    rows, claimed, earned = (np.bincount(bins, w, _BINS) for w in (None, confidences, right))
    return {
        "error": float(np.abs(claimed - earned).sum() / max(rows.sum(), 1)),
        "bins": [
            {"rows": int(n), "confidence": float(c / n), "accuracy": float(e / n)}
            for n, c, e in zip(rows, claimed, earned, strict=True)
            if n
        ],
    }
