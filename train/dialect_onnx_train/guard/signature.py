"""The small table by which a list of models sends a text to this one without loading it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dialect_onnx.arrays import Array
from dialect_onnx.features.keys import keys_of
from dialect_onnx.scoring.members import SIGNATURE_BITS
from dialect_onnx.scoring.shortlist import SIGNATURE_UNIT

from ..folded import fold_texts, strip_diacritics

_WORDS = 4000  # an eighth of the table, so that few other words land on one of them
_RARE = 1e-5  # the frequency that stands for every word that is not listed


def fit_signature(texts: Sequence[str]) -> Array | None:
    """A word counts by the share of texts' words that it makes up. A small corpus gets none."""
    counts = Counter(word for text in fold_texts(texts, style=False) for word in text.split())
    if len(counts) < _WORDS:
        return None
    commonest, total = dict(counts.most_common(_WORDS)), counts.total()
    words = [*commonest, *map(strip_diacritics, commonest)]
    logs = np.log(np.tile(list(commonest.values()), 2) / total / _RARE).clip(0)
    table = np.zeros(2**SIGNATURE_BITS, np.uint8)
    buckets = keys_of(words) >> np.uint64(64 - SIGNATURE_BITS)
    np.maximum.at(table, buckets, np.rint(logs * SIGNATURE_UNIT).astype(np.uint8))
    return table
