"""Widening the base's guard, for a label whose rows it takes for another language."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr

from dialect_onnx.arrays import Array
from dialect_onnx.errors import DialectError
from dialect_onnx.scoring.guard import Guard, Tally

from ..guard.fitted import UNIT
from .original import Original

_MOST_REFUSED, _FEWEST_REFUSED = 0.1, 5  # fewer are stray rows, and show nothing of their label
_WANTED = 1.5 * UNIT  # each word's evidence
_DAMPING = 1.0


def widened(base: Original, cleaned: Sequence[str], labels: Sequence[str]) -> Guard | None:
    """The rows that such a label's words take get more evidence. No row gets less."""
    screen = base.scorer.screen
    if (guard := screen.guard) is None:
        return None
    tallies = [screen.read(batch, leave_out=False).tally for batch in base.batches(cleaned)]
    tally, rows = Tally(*np.hstack(tallies)), Counter(labels)
    for label, count in Counter(compress(labels, tally.native == 0)).items():
        if 2 * count > rows[label]:
            raise DialectError(
                f"most rows labelled '{label}' are not in the base model's script; start from "
                "another model, or train afresh"
            )
    refused = Counter(compress(labels, guard.refuses(tally)))
    strange = {x for x, n in refused.items() if n >= max(_MOST_REFUSED * rows[x], _FEWEST_REFUSED)}
    if not strange:
        return guard
    texts = [text for text, label in zip(cleaned, labels, strict=True) if label in strange]
    weights = guard.weights.copy()
    weights[:, 0] += _raises(base, guard, texts)
    return Guard(weights, guard.floors, guard.settings)


def _raises(base: Original, guard: Guard, texts: Sequence[str]) -> Array:
    """[lexicon rows]: the least that lifts the texts' words to the wanted evidence."""
    strings = (
        text
        for batch in base.batches(texts)
        for text in batch.words(base.lexicon.folding).strings()
    )
    uses = Counter(word for text in strings for word in set(text.split()))
    rows = base.count(list(uses), leave_out=False).rows
    lacking = (_WANTED - rows @ guard.weights[:, 0].astype(float)).clip(0)
    # The shortest n-grams are in every language's words.
    is_telling = np.arange(rows.shape[1]) < base.kinds(texts).bigrams
    emphasis = np.sqrt(list(uses.values()))
    system = sparse.diags_array(emphasis) @ rows @ sparse.diags_array(1.0 * is_telling)
    raises: Array = lsqr(system, lacking * emphasis, damp=_DAMPING)[0].round()
    return raises.clip(0).astype(np.int16)
