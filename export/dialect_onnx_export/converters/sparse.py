"""Voters on TF-IDF. Their graphs take (ids, values) and gather rows of weights: no dense row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from skl2onnx.common.data_types import DoubleTensorType, FloatTensorType, Int64TensorType
from sklearn.base import BaseEstimator
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import ComplementNB
from sklearn.neural_network import MLPClassifier

from dialect_onnx.arrays import Array
from dialect_onnx.errors import DialectError
from dialect_onnx.features.tfidf import BLOCK

from .graph import Graph, register, serialise

_ACTIVATIONS = {"identity": "Identity", "logistic": "Sigmoid", "relu": "Relu", "tanh": "Tanh"}


@dataclass(eq=False)
class SparseVoter(BaseEstimator):  # type: ignore[misc]
    voter: Any
    columns: Array
    """The voter's column for each id."""


def convert_sparse(name: str, voter: Any, columns: Array) -> bytes:
    if _first_layer(voter)[0].size * 4 > 2e9:
        raise DialectError(f"'{name}' is over ONNX's limit of 2 GB; set max_features or --max-size")
    inputs = [
        ("ids", Int64TensorType([None, BLOCK])),
        ("values", FloatTensorType([None, BLOCK])),
        ("offsets", Int64TensorType([None])),
    ]
    return serialise(name, SparseVoter(voter, columns), inputs)


def _first_layer(voter: Any) -> tuple[Array, Array]:
    """Weights [terms, outputs] and biases [outputs]."""
    if isinstance(voter, MLPClassifier):
        return voter.coefs_[0], voter.intercepts_[0]
    if isinstance(voter, ComplementNB):
        # Only differences between labels matter, and they are tiny beside what the labels share.
        weights = voter.feature_log_prob_.T
        return weights - weights.mean(axis=1, keepdims=True), np.zeros(len(voter.classes_))
    return np.atleast_2d(voter.coef_).T, np.atleast_1d(voter.intercept_)


def _build(graph: Graph, wrapper: SparseVoter, ids: str, values: str, offsets: str) -> str:
    voter = wrapper.voter
    weights, biases = _first_layer(voter)
    rows = graph("Gather", weights.astype(np.float32)[wrapper.columns], ids)
    blocks = graph("Squeeze", graph("MatMul", graph("Unsqueeze", values, [1]), rows), [1])
    sums = graph.sums_between(graph.cast(blocks, np.float64), offsets, axis=0)
    scores = graph("Add", sums, biases.astype(np.float64))
    outputs = weights.shape[1]
    if isinstance(voter, MLPClassifier):
        for layer, bias in zip(voter.coefs_[1:], voter.intercepts_[1:], strict=True):
            active = graph(_ACTIVATIONS[voter.activation], graph.cast(scores, np.float32))
            scores = graph("Gemm", graph.cast(active, np.float64), layer, bias)
            outputs = len(bias)
    if gives_probabilities(voter):
        return graph("Softmax", graph("Mul", scores, [0.0, 1.0]) if outputs == 1 else scores)
    return graph("Mul", scores, [-1.0, 1.0]) if outputs == 1 else scores


def gives_probabilities(voter: Any) -> bool:
    """Whether a voter's graph ends in `predict_proba`. SGD's is clipped, which hides its choice."""
    return hasattr(voter, "predict_proba") and not isinstance(voter, SGDClassifier)


register(SparseVoter, _build, lambda w: DoubleTensorType([None, len(w.voter.classes_)]))
