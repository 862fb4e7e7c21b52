"""Rows that are nearly one text, such as a post and its retweets. MinHash takes linear time."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from dialect_onnx.arrays import Array
from dialect_onnx.batching.cutting import batches
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.cleaning.folding import Folding
from dialect_onnx.features.lexicon import PAIR

_HASHES = 64
_FEW_ROWS = 5
# The share of their words and word pairs that two texts have in common. The first joins a tweet to
# its first half. The others are for rows that all follow one template.
_LIKENESSES = (0.45, 0.8, 1.0)


def families(texts: Sequence[str], labels: Sequence[object]) -> Array:
    """[texts] a number that near-duplicates share.

    A family that leaves a label next to no other rows would leave nothing to hold out, and so it
    is split more finely.
    """
    first, second, likeness = _similar_pairs(_sketches(texts))
    is_open, numbers = np.ones(len(texts), bool), np.arange(len(texts))
    for level, least in enumerate(_LIKENESSES):
        kept = (likeness >= least) & is_open[first]
        found = connected(first[kept], second[kept], len(texts))
        numbers = np.where(is_open, found + level * len(texts), numbers)
        is_open &= holds_most_of_a_label(numbers, labels, leaving=_FEW_ROWS)
    return numbers


def connected(first: Array, second: Array, count: int) -> Array:
    """[count] a number for each set of nodes that some pairs link."""
    links = sparse.coo_array((np.ones(len(first), bool), (first, second)), shape=(count, count))
    numbers: Array = connected_components(links, directed=False)[1]
    return numbers


def holds_most_of_a_label(
    numbers: Array, labels: Sequence[object], leaving: float = np.inf
) -> Array:
    """[rows] whether those with its number are over half of any label's, and leave few others."""
    targets = np.unique(np.array(labels, object), return_inverse=True)[1]
    _, cells, sizes = np.unique(
        numbers * len(targets) + targets, return_inverse=True, return_counts=True
    )
    others = np.bincount(targets)[targets] - sizes[cells]
    return np.isin(numbers, numbers[others < np.minimum(sizes[cells], leaving)])


def _sketches(texts: Sequence[str]) -> Array:
    """[texts, hashes] uint32: each hash's least value over a text's words and word pairs."""
    multipliers = np.random.default_rng(0).integers(2**64, size=_HASHES, dtype=np.uint64) | 1
    parts = []
    for batch in batches([text[:WINDOW] for text in texts], WINDOW):
        words = batch.words(Folding.PLAIN)
        pairs = words.keys * PAIR + np.roll(words.keys, -1)
        keys = np.column_stack([np.where(words.letters, words.keys, pairs), pairs]).ravel()
        least = [np.minimum.reduceat(keys * its, 2 * words.firsts) for its in multipliers]
        parts.append(np.column_stack(least).astype(np.uint32))
    return np.concatenate(parts)


def _similar_pairs(sketches: Array) -> tuple[Array, Array, Array]:
    """Texts that share two hashes sort side by side, and only those neighbours are compared."""
    pairs = []
    whole = sketches.astype(np.uint64) @ np.cumprod(np.full(_HASHES, PAIR))
    for band in (whole, *sketches.view(np.uint64).T):
        order = np.argsort(band, kind="stable")
        same = np.flatnonzero(band[order[1:]] == band[order[:-1]])
        first, second = order[same], order[same + 1]
        likeness = (sketches[first] == sketches[second]).mean(axis=1)
        pairs.append([its[likeness >= _LIKENESSES[0]] for its in (first, second, likeness)])
    first, second, likeness = map(np.concatenate, zip(*pairs, strict=True))
    return first, second, likeness
