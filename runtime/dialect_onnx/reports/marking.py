"""A model's answers set against the true labels, with both spelled and grouped alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import DialectError
from ..prediction import UNDETERMINED, Predictions
from ..reading.labelled import label_key, respell

_NEARLY = 0.81  # above the likeness of two countries' codes, such as ar-SA and ar-SY


class Marked(NamedTuple):
    """The rows that can be scored. Labels are indices into `names`, whose last is `und`."""

    names: list[str]
    texts: list[str]
    predictions: Predictions
    expected: Array
    given: Array
    votes: dict[str, Array]
    unknown: Counter[str]
    """The other rows, by the label that the model lacks."""
    unused_groups: list[str]

    def mistakes(self) -> Array:
        """The rows with a wrong answer, the surest first."""
        order = np.argsort(np.negative(self.predictions.confidences), kind="stable")
        wrong: Array = order[(self.given != self.expected)[order]]
        return wrong


def mark(
    predictions: Predictions,
    texts: Sequence[str],
    labels: Sequence[str],
    groups: Mapping[str, str] | None = None,
    also: Sequence[str] = (),
) -> Marked:
    """`groups` renames labels on both sides. Those in `also` count even if the model lacks them."""
    own = [*dict.fromkeys([*predictions.columns, *also]), UNDETERMINED]
    group_of = {label_key(label): group for label, group in (groups or {}).items()}
    in_use = {label_key(label) for label in (*own, *set(labels))}
    _check_groups(group_of, in_use, set(map(label_key, own)))
    answers = respell([group_of.get(label_key(name), name) for name in own])
    renamed = {name: group_of.get(label_key(name), name) for name in set(labels)}
    truths = respell([renamed[name] for name in labels], preferred=answers)
    names = [*dict.fromkeys(name for name in answers if name != UNDETERMINED), UNDETERMINED]
    index = {name: position for position, name in enumerate(names)}
    unknown = Counter(truth for truth in truths if truth not in index)
    if unknown.total() == len(truths):
        raise DialectError(
            f"the model knows none of the data's labels ({', '.join(sorted(unknown)[:25])}); its "
            f"own are {', '.join(names[:-1])}; map one to the other with --groups"
        )
    rows = [row for row, truth in enumerate(truths) if truth in index]
    kept = predictions.take(np.array(rows))
    code = dict(zip(own, map(index.__getitem__, answers), strict=True))
    return Marked(
        names=names,
        texts=[texts[row] for row in rows],
        predictions=kept,
        expected=np.array([index[truths[row]] for row in rows]),
        given=np.array([code[label] for label in kept.labels]),
        votes={voter: np.array([code[x] for x in its]) for voter, its in kept.votes.items()},
        unknown=unknown,
        unused_groups=sorted(group_of.keys() - in_use),
    )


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
