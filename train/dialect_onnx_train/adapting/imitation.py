"""Made-up texts that stand in for the base's own training data, which a folder does not hold."""

import numpy as np

from .original import Counts, Kinds

_SPREAD = 0.5  # of the logarithm of a rank; 0.2 and 1 did about as well
_FIRST_RANK = 3  # so that the very commonest entries change places too


def imitate(real: Counts, kinds: Kinds, count: int, random: np.random.Generator) -> Counts:
    """Real texts, with each entry swapped for another of its kind that is about as common.

    A lexicon lists each kind from its commonest entry down. So the results have the length and the
    make-up of real texts, but the words of the base's data and not those of the new rows.
    """
    made = real.take(random.integers(len(real.sizes), size=count))
    kind = np.searchsorted(kinds, made.rows.indices, "right") - 1
    first, end = np.take(kinds, kind), np.take(kinds, kind + 1)
    factors = np.exp(random.normal(0, _SPREAD, len(kind)))
    ranks = np.rint((made.rows.indices - first + _FIRST_RANK) * factors).astype(int) - _FIRST_RANK
    rows = first + np.abs(ranks) % (end - first)
    return made._replace(
        rows=type(made.rows)((made.rows.data, rows, made.rows.indptr), made.rows.shape)
    )


def thin_out(real: Counts, copies: int, share: float, random: np.random.Generator) -> Counts:
    """Copies that each lack a share of their entries, so that none is learned by one rare word."""
    made = Counts.joined([real] * copies)
    made.rows.data *= random.random(made.rows.nnz) >= share
    return made
