"""Loop-free ways to search and sum along a vector."""

from .notation import Value


def next_where(mask: Value) -> Value:
    """For each position, the first one from there on where the mask holds, as the last must."""
    return mask.indices().only(mask)[mask.cast().running_sum(exclusive=True)]


def last_where(mask: Value) -> Value:
    """For each position, the last one up to there where the mask holds, or else 0."""
    return mask.graph.join([0], mask.indices().only(mask))[mask.cast().running_sum()]


def covered(vector: Value, starts: Value, ends: Value) -> Value:
    """A mask of a vector's positions in any of some stretches, which end before it does."""
    ones = starts.zeros() + 1
    steps = vector.zeros().put(starts, ones, "add").put(ends, ones * -1, "add")
    return steps.running_sum() > 0


def sums_between(rows: Value, bounds: Value) -> Value:
    """The sum of the rows between each two bounds. A row must follow the last bound."""
    totals = rows.running_sum(exclusive=True)[bounds]
    return totals[1:] - totals[:-1]
