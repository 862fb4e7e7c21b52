"""The rows of `train` and `compare`, with a note of what was read and what was left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..reading.labelled import Labelled, Reader
from ..reports.terminal import aligned
from .messages import say


def read_training(reader: Reader, data: Sequence[str], inherited: Sequence[str] = ()) -> Labelled:
    """`inherited` are the labels of a model that is being adapted."""
    from dialect_onnx_train.rows import usable

    rows, duplicates, conflicts = usable(reader.read(data).respelled(inherited))
    say(f"Read {len(rows.texts):,} rows:")
    say(aligned((f"  {label}", f"{n:,}") for label, n in sorted(Counter(rows.labels).items())))
    if duplicates:
        say(f"Duplicates: {duplicates:,} rows repeat a text, {conflicts:,} under another label.")
    for reason, count in rows.dropped.items():
        say(f"Dropped {count:,} rows: {reason}.")
    return rows


def read_dev(reader: Reader, dev: str, rows: Labelled, inherited: Sequence[str] = ()) -> Labelled:
    from dialect_onnx_train.rows import unseen

    kept = unseen(replace(reader, group_column=None).read([dev], testing=True), rows, inherited)
    for reason, count in kept.dropped.items():
        say(f"Left out {count:,} dev rows: {reason}.")
    return kept
