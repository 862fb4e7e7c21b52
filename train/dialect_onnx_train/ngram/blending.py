"""Blending members and calibrating them, both as a softmax fitted on held-out scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import f1_score

from dialect_onnx.arrays import Array
from dialect_onnx.scoring.calibration import Calibration

_EDGES = np.unique(np.geomspace(2, 2**13, 73).astype(np.int64))  # six bands to each doubling
_MID_BAND = 1.05
# Weak priors, in rows' worth of loss: small values, and little change from knot to knot.
_SHRINKAGE, _SMOOTHNESS = 0.1, 2.0
_FIRST_KNOT, _KNOT_RATIO = 8, 3  # letters, and how many times as many each next knot has


@dataclass(frozen=True)
class HeldOut:
    """scores [rows, members, columns] of texts that the members were not fitted on.

    `whole` marks the rows that are entire texts; the others are excerpts.
    """

    scores: Array
    sizes: Array
    labels: Array
    whole: Array

    def __getitem__(self, chosen: Array) -> "HeldOut":
        return HeldOut(*(column[chosen] for column in vars(self).values()))

    @classmethod
    def joined(cls, parts: Sequence["HeldOut"]) -> "HeldOut":
        return cls(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))


@dataclass(frozen=True)
class Softmax:
    """Gains [knots, members] and biases [knots, labels], interpolated between knots of log size."""

    knots: Array
    gains: Array
    biases: Array

    @classmethod
    def fit(cls, held: HeldOut, knots: Array, labels: int, bias: bool) -> "Softmax":
        members = held.scores.shape[1]
        objective = softmax_loss(held, knots, labels, bias)
        start = np.tile([1.0] * members + [0.0] * labels, len(knots))
        bounds = ([(0.01, None)] * members + [(None, None)] * labels) * len(knots)
        best = minimize(objective, start, jac=True, bounds=bounds, options={"maxiter": 200})
        table = best.x.reshape(len(knots), -1)
        return cls(knots, table[:, :members], table[:, members:])

    def logits(self, held: HeldOut) -> Array:
        basis = _basis(held.sizes, self.knots)
        evidence = np.einsum("nm,nmc->nc", basis @ self.gains, _per_label(held.scores))
        logits: Array = evidence + basis @ self.biases
        return logits


def softmax_loss(
    held: HeldOut, knots: Array, labels: int, bias: bool
) -> Callable[[Array], tuple[float, Array]]:
    """The mean loss and its gradient, of a flattened table [knots, members' gains then biases]."""
    scores, basis = _per_label(held.scores), _basis(held.sizes, knots)
    truth = np.eye(labels)[held.labels]
    members = scores.shape[1]

    def objective(flat: Array) -> tuple[float, Array]:
        table = flat.reshape(len(knots), -1)
        at_rows = basis @ table
        evidence = np.einsum("nm,nmc->nc", at_rows[:, :members], scores)
        logs = log_softmax(evidence + at_rows[:, members:] * bias, axis=1)
        steps = np.diff(table, axis=0)
        loss = -(logs * truth).sum() + _SHRINKAGE * flat @ flat + _SMOOTHNESS * (steps**2).sum()

        errors = np.exp(logs) - truth
        slopes = basis.T @ np.hstack([np.einsum("nc,nmc->nm", errors, scores), errors * bias])
        slopes += 2 * _SHRINKAGE * table
        slopes -= 2 * _SMOOTHNESS * np.diff(steps, axis=0, prepend=0, append=0)
        return loss / len(truth), slopes.ravel() / len(truth)

    return objective


def blend(held: HeldOut, labels: int, bias: bool) -> Softmax:
    """The members' weights in one head."""
    return Softmax.fit(held, np.zeros(1), labels, bias)


def calibrate(held: HeldOut, shares: Array, units: Array, bias: bool, prior: Array) -> Calibration:
    """Fit the heads' gains and the labels' biases by length, and tabulate them for the runtime.

    `shares` are the labels' shares of the data. `units` is what 1 in each head's sums is worth.
    """
    longest = max(np.quantile(held.sizes, 0.99), 2 * _FIRST_KNOT)
    steps = round(np.log(longest / _FIRST_KNOT) / np.log(_KNOT_RATIO))
    knots = np.linspace(np.log(_FIRST_KNOT), np.log(longest), 1 + steps)
    softmax = Softmax.fit(held, knots, len(shares), bias)
    sizes = np.concatenate([[1], _EDGES]) * _MID_BAND
    basis = _basis(sizes, knots)
    # The runtime divides sums by the size. Past the last knot the gain stays as it is, so a text
    # does not become more certain just by being longer than any that was held out.
    gains = basis @ softmax.gains * units * np.sqrt(np.minimum(sizes, longest) + 1)[:, None]
    biases = basis @ softmax.biases + prior
    if bias:
        biases += _fairness(softmax.logits(held[held.whole]), held.labels[held.whole], shares)
    return Calibration(_EDGES, gains_by_label(gains, len(shares)), biases)


def gains_by_label(gains: Array, labels: int) -> Array:
    """[bands, heads, labels]. Two labels share one sum, their difference, and take half each."""
    return gains[:, :, None] * (np.array([-0.5, 0.5]) if labels == 2 else np.ones(labels))


def _fairness(logits: Array, labels: Array, shares: Array) -> Array:
    """As much of a push towards rare labels as macro-F1 rewards."""
    pushes = [-strength * np.log(shares) for strength in (0.5, 0.25, 0.75, 0, 1)]
    results = [f1_score(labels, (logits + push).argmax(axis=1), average="macro") for push in pushes]
    push: Array = pushes[np.argmax(results)]
    return push


def _per_label(scores: Array) -> Array:
    return np.concatenate([-scores, scores], axis=2) / 2 if scores.shape[2] == 1 else scores


def _basis(sizes: Array, knots: Array) -> Array:
    """[rows, knots]: each row's interpolation weights."""
    return np.column_stack([np.interp(np.log(sizes + 1), knots, hat) for hat in np.eye(len(knots))])
