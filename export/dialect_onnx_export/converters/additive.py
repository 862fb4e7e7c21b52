"""The `ngram` voter. Its graph sums whole numbers, so no batch can change a text's result."""

from dataclasses import dataclass

import numpy as np
from skl2onnx.common.data_types import Int64TensorType
from sklearn.base import BaseEstimator

from dialect_onnx.arrays import Array

from .graph import Graph, register, serialise


@dataclass(eq=False)
class LexiconVoter(BaseEstimator):  # type: ignore[misc]
    rows: Array
    """[lexicon rows, columns] int16"""


def convert_additive(name: str, rows: Array) -> bytes:
    inputs = [("ids", Int64TensorType([None])), ("bounds", Int64TensorType([None]))]
    return serialise(name, LexiconVoter(rows), inputs)


def _build(graph: Graph, wrapper: LexiconVoter, ids: str, bounds: str) -> str:
    rows = wrapper.rows
    columns = rows.shape[1]
    if columns <= 2:
        # Gather costs as much for a narrow row as GatherElements does for three elements.
        picked = graph("GatherElements", rows.T, graph("Expand", ids, [columns, 1]), axis=1)
        sums = graph("Transpose", graph.sums_between(graph.cast(picked, np.int64), bounds, axis=1))
    else:
        sums = graph.sums_between(graph.cast(graph("Gather", rows, ids), np.int64), bounds, axis=0)
    of_words, of_ngrams = graph.outputs(2, "Split", sums, axis=0)
    return graph("Add", of_words, of_ngrams)


register(LexiconVoter, _build, lambda w: Int64TensorType([None, w.rows.shape[1]]))
