"""The best run of states through each of many sequences, where every change of state has a cost."""

import numpy as np

from ..arrays import Array, ranges

# A long sequence is cut into lanes that are solved side by side, so that the number of steps in
# Python stays small. Each lane looks a margin beyond its own part.
_LANE, _MARGIN = 176, 40


def best_paths(gains: Array, costs: Array, firsts: Array) -> Array:
    """gains [items, states]; costs [items], of changing state at each; firsts [sequences].

    Returns each item's state, by Viterbi's algorithm.
    """
    lasts = np.append(firsts[1:], len(costs))
    lanes = -((firsts - lasts) // _LANE)
    first, last = firsts.repeat(lanes), lasts.repeat(lanes)
    own = first + _LANE * ranges(np.zeros_like(lanes), lanes)
    starts, stops = np.maximum(own - _MARGIN, first), np.minimum(own + _LANE + _MARGIN, last)

    states = np.empty(len(costs), np.int64)
    widths = np.frexp(stops - starts - 1)[1]  # lanes of like length go together
    for width in np.unique(widths):
        chosen = widths == width
        items = starts[chosen] + np.arange((stops - starts)[chosen].max())[:, None]
        inside = items < stops[chosen]
        items = np.where(inside, items, 0)
        its_gains = gains.T.take(items, 1) * inside
        paths = _solve(its_gains.transpose(1, 0, 2).copy(), costs.take(items))
        inside &= (items >= own[chosen]) & (items < own[chosen] + _LANE)
        states[items[inside]] = paths[inside]
    return states


def _solve(totals: Array, costs: Array) -> Array:
    """totals [steps, states, lanes] holds the gains, and is summed in place."""
    steps, _, lanes = totals.shape
    changing = np.empty_like(costs)
    for step in range(1, steps):
        before = totals[step - 1]
        np.subtract(np.maximum.reduce(before), costs[step], out=changing[step])
        totals[step] += np.maximum(before, changing[step])
    paths, every = np.empty((steps, lanes), np.int64), np.arange(lanes)
    paths[-1] = state = totals[-1].argmax(axis=0)
    for step in range(steps - 1, 0, -1):
        before = totals[step - 1]
        if len(changes := (before[state, every] < changing[step]).nonzero()[0]):
            state[changes] = before[:, changes].argmax(axis=0)
        paths[step - 1] = state
    return paths
