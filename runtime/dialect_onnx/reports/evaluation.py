"""How well a model does on labelled texts. Needs no scikit-learn."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..arrays import Array
from ..classifier import Classifier
from ..cleaning.typography import compatible
from .marking import Marked, mark

Report = dict[str, Any]

_LENGTHS = (0, 30, 100, 300, 1000)
_THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_RESAMPLES = 1000
_BINS = 10


def evaluate(
    model: Classifier,
    texts: Sequence[str],
    labels: Sequence[str],
    groups: Mapping[str, str] | None = None,
) -> Report:
    return report_on(mark(model.classify_many(texts), texts, labels, groups))


def report_on(marked: Marked, authors: Sequence[str] = ()) -> Report:
    """Macro-F1 is over the labels in the data. `und` is right only for a row labelled so.

    `authors` names each row's group. Rows of one group are no separate trials, which widens the
    interval.
    """
    names, expected, given = marked.names, marked.expected, marked.given

    def confusion(answers: Array, rows: Array | slice = slice(None)) -> Array:
        cells = expected * len(names) + answers
        return np.bincount(cells[rows], minlength=len(names) ** 2).reshape(len(names), -1)

    matrix = confusion(given)
    lengths = np.array([len(compatible(text)) for text in marked.texts])
    bands = [
        (low, high, (lengths >= low) & (lengths < (high or np.inf)))
        for low, high in pairwise([*_LENGTHS, None])
    ]
    present = np.flatnonzero(matrix.sum(axis=1)).tolist()
    interval = _interval(matrix, expected * len(names) + given, authors)
    right, answered = given == expected, given < len(names) - 1
    confidences = np.array(marked.predictions.confidences)[answered]
    return {
        "rows": len(expected),
        "skipped": marked.unknown.total(),
        "unknown_labels": dict(marked.unknown),
        "unused_groups": marked.unused_groups,
        "macro_f1": macro_f1(matrix),
        "macro_f1_interval": interval,
        # No way of guessing can expect a macro-F1 above one over the number of labels.
        "beats_guessing": interval[0] > 1 / len(present) if len(present) > 1 else None,
        "accuracy": float(right.mean()),
        "undetermined": int(matrix[:, -1].sum()),
        "per_label": {names[row]: _figures(matrix, row) for row in present},
        "confusion": {
            names[row]: dict(zip(names, matrix[row].tolist(), strict=True)) for row in present
        },
        "voters": {voter: macro_f1(confusion(votes)) for voter, votes in marked.votes.items()},
        "by_length": [
            {
                "characters": f"{low}-{high - 1}" if high else f"{low}+",
                "rows": int(rows.sum()),
                "macro_f1": macro_f1(confusion(given, rows)),
            }
            for low, high, rows in bands
            if rows.any()
        ],
        "by_confidence": [
            {
                "min_confidence": threshold,
                "coverage": float(kept.sum() / len(expected)),
                "precision": float(right[answered][kept].mean()),
            }
            for threshold in _THRESHOLDS
            if (kept := confidences >= threshold).any()
        ],
        "calibration": _calibration(confidences, right[answered]),
    }


def macro_f1(matrix: Array) -> float:
    """Of a confusion matrix [true, given], over the labels that are true at least once."""
    return float(_mean_f1(matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)))


def _mean_f1(right: Array, true: Array, given: Array) -> Array:
    mean: Array = (2 * right / np.maximum(true + given, 1)).sum(-1) / (true > 0).sum(-1)
    return mean


def _interval(matrix: Array, cells: Array, authors: Sequence[str]) -> list[float]:
    """95%, by bootstrap. Resampling single rows is drawing the confusion matrix's cells anew."""
    (true, given), random = matrix.nonzero(), np.random.default_rng(0)
    ways = [random.multinomial(len(cells), matrix[true, given] / len(cells), _RESAMPLES)]
    if any(authors):  # a handful of groups can agree by chance, so the wider interval holds
        names = [author or str(row) for row, author in enumerate(authors)]
        groups, kinds = (np.unique(its, return_inverse=True)[1] for its in (names, cells))
        count = groups.max() + 1
        draws = (random.multinomial(count, np.full(count, 1 / count)) for _ in range(_RESAMPLES))
        ways.append(np.array([np.bincount(kinds, times[groups]) for times in draws]))
    drawn, one_hot = np.array(ways), np.eye(len(matrix))
    right = (drawn * (true == given)) @ one_hot[true]
    scores = _mean_f1(right, drawn @ one_hot[true], drawn @ one_hot[given])
    lows, highs = np.quantile(scores, [0.025, 0.975], axis=1).tolist()
    return [min(lows), max(highs)]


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
