"""Which labelled rows are fitted, and which can be scored."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

from dialect_onnx.errors import DialectError
from dialect_onnx.reading.labelled import Labelled, respell

from .folded import fold_texts
from .splits import assign_folds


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


def hold_out(rows: Labelled, seed: int) -> tuple[Labelled, Labelled]:
    """Four fifths of the rows, and the rest."""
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
