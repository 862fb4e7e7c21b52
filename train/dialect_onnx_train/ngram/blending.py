"""Blending members and calibrating them, both as a softmax fitted on held-out scores."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.metrics import f1_score

from dialect_onnx.arrays import Array
from dialect_onnx.calibration import Calibration

_EDGES = np.unique(np.geomspace(2, 2**13, 73).astype(np.int64))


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


@dataclass(frozen=True)
class Softmax:
    """Gains [knots, members] and biases [knots, labels], interpolated between knots of log size."""

    knots: Array
    gains: Array
    biases: Array

    @classmethod
    def fit(cls, held: HeldOut, knots: Array, labels: int, bias: bool) -> "Softmax":
        scores, basis = _per_label(held.scores), _basis(held.sizes, knots)
        truth = np.eye(labels)[held.labels]
        members = scores.shape[1]

        def objective(flat: Array) -> tuple[float, Array]:
            table = flat.reshape(len(knots), -1)
            at_rows = basis @ table
            logits = np.einsum("nm,nmc->nc", at_rows[:, :members], scores) + at_rows[:, members:]
            logs = log_softmax(logits, axis=1)
            errors = np.exp(logs) - truth
            slopes = basis.T @ np.hstack([np.einsum("nc,nmc->nm", errors, scores), errors * bias])
            # Weak priors: small values, and little change from knot to knot.
            steps = np.diff(table, axis=0)
            slopes += 0.2 * table - 4 * np.diff(steps, axis=0, prepend=0, append=0)
            loss = -(logs * truth).sum() + 0.1 * flat @ flat + 2 * (steps**2).sum()
            return loss / len(truth), slopes.ravel() / len(truth)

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


def blend(held: HeldOut, labels: int, bias: bool) -> Softmax:
    """The members' weights in one head."""
    return Softmax.fit(held, np.zeros(1), labels, bias)


def calibrate(held: HeldOut, shares: Array, units: Array, bias: bool) -> Calibration:
    """Fit the heads' gains and the labels' biases by length, and tabulate them for the runtime.

    `shares` are the labels' shares of the data. `units` is what 1 in each head's sums is worth.
    """
    longest = max(np.quantile(held.sizes, 0.95), 16)
    knots = np.linspace(np.log(8), np.log(longest), 1 + round(np.log(longest / 8) / np.log(3)))
    softmax = Softmax.fit(held, knots, len(shares), bias)
    sizes = np.concatenate([[1], _EDGES]) * 1.05
    basis = _basis(sizes, knots)
    # The runtime divides sums by the size. Past the last knot the gain stays as it is, so a text
    # does not become more certain just by being longer than any that was held out.
    gains = basis @ softmax.gains * units * np.sqrt(np.minimum(sizes, longest) + 1)[:, None]
    signs = np.array([-0.5, 0.5]) if len(shares) == 2 else np.ones(len(shares))
    biases = basis @ softmax.biases
    if bias:
        biases += _fairness(softmax.logits(held[held.whole]), held.labels[held.whole], shares)
    return Calibration(_EDGES, gains[:, :, None] * signs, biases)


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
