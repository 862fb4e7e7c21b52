"""Voters on the forty features. Each graph holds the scaler, and takes float64.

KNN and SVC get converters of our own, built on one matrix product, because the stock graphs are
many times slower. The other voters use the stock converters.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from skl2onnx.common.data_types import DoubleTensorType
from skl2onnx.sklapi import CastTransformer
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from dialect_onnx.arrays import Array, running_total
from dialect_onnx_train.voting.systems import FortySystem

from .graph import Graph, register, serialise


@dataclass(eq=False)
class DistanceVoter(BaseEstimator):  # type: ignore[misc]
    voter: Any
    points: Array
    labels: Array


def convert_dense(name: str, system: FortySystem) -> bytes:
    scaler, voter = system.vectorizer["scaler"], system.voters[name]
    inputs = [("features", DoubleTensorType([None, scaler.n_features_in_]))]
    if isinstance(voter, KNeighborsClassifier | SVC):
        wrapper = DistanceVoter(voter, system.points, system.point_labels)
        return serialise(name, make_pipeline(scaler, wrapper), inputs)
    # scikit-learn's trees compare in float32.
    cast = [CastTransformer()] if isinstance(voter, RandomForestClassifier) else []
    options = {id(voter): {"zipmap": False}}
    return serialise(name, make_pipeline(scaler, *cast, voter), inputs, options)


def _build(graph: Graph, wrapper: DistanceVoter, features: str) -> str:
    return (_svc if isinstance(wrapper.voter, SVC) else _knn)(graph, wrapper, features)


def _closeness(graph: Graph, features: str, points: Array, factor: float) -> str:
    """[texts, points]: factor * (|x|^2 - |x - point|^2)."""
    return graph("Gemm", features, 2 * factor * points.T, -factor * np.square(points).sum(axis=1))


def _knn(graph: Graph, wrapper: DistanceVoter, features: str) -> str:
    knn, closeness = wrapper.voter, _closeness(graph, features, wrapper.points, 1.0)
    _, nearest = graph.outputs(2, "TopK", closeness, [knn.n_neighbors], sorted=0)
    theirs = graph("Gather", knn.classes_.searchsorted(wrapper.labels), nearest)
    ballots = graph("Gather", np.eye(len(knn.classes_)), theirs)
    return graph("ReduceMean", ballots, axes=[1], keepdims=0)


def _gamma(svc: Any, points: Array) -> float:
    """As scikit-learn documents it."""
    named = {"auto": 1 / points.shape[1], "scale": 1 / (points.shape[1] * points.var() or 1)}
    return float(named.get(svc.gamma, svc.gamma))


def _svc(graph: Graph, wrapper: DistanceVoter, features: str) -> str:
    svc, gamma = wrapper.voter, _gamma(wrapper.voter, wrapper.points)
    own = graph("Mul", graph("ReduceSumSquare", features, axes=[1]), gamma)
    exponent = graph("Sub", _closeness(graph, features, svc.support_vectors_, gamma), own)
    kernel = graph("Exp", exponent)
    if len(svc.classes_) == 2:
        decision = graph("Gemm", kernel, svc.dual_coef_.T, svc.intercept_)
        return graph("Mul", decision, [-1.0, 1.0])

    # One against one: each pair of labels has a duel, and margins break ties between the wins.
    duels = list(combinations(range(len(svc.classes_)), 2))
    bounds = running_total(svc.n_support_)
    coefficients = np.zeros((bounds[-1], len(duels)))
    sides = np.zeros((len(duels), len(svc.classes_)))
    for duel, (first, second) in enumerate(duels):
        for label, row, side in ((first, second - 1, 1), (second, first, -1)):
            vectors = slice(bounds[label], bounds[label + 1])
            coefficients[vectors, duel] = svc.dual_coef_[row, vectors]
            sides[duel, label] = side
    decisions = graph("Gemm", kernel, coefficients, svc.intercept_)
    first_wins = graph.cast(graph("GreaterOrEqual", decisions, 0.0), np.float64)
    wins = graph("Gemm", first_wins, sides, (sides < 0).sum(axis=0).astype(np.float64))
    margins = graph("MatMul", decisions, sides)
    damping = graph("Mul", graph("Add", graph("Abs", margins), 1.0), 3.0)
    return graph("Add", wins, graph("Div", margins, damping))


register(DistanceVoter, _build, lambda w: DoubleTensorType([None, len(w.voter.classes_)]))
