"""Plain, slow statements of rules that the product computes with arrays."""

import math
from collections import defaultdict


def calibration_error(confidences, right):
    bins = defaultdict(float)
    for confidence, is_right in zip(confidences, right, strict=True):
        bins[min(int(confidence * 10), 9)] += confidence - is_right
    return sum(map(abs, bins.values())) / len(confidences)


def probabilities(calibration, sums, size):
    """As docs/format.md states it, for one text."""
    band = sum(edge <= size for edge in calibration.edges)
    heads, labels = calibration.gains[band].shape
    width = len(sums) // heads
    odds = [
        math.exp(
            calibration.biases[band][label]
            + sum(
                calibration.gains[band][head][label] * sums[head * width + label % width]
                for head in range(heads)
            )
            / (size + 1)
        )
        for label in range(labels)
    ]
    doubt = 1.6 / (size + 5)
    return [(1 - doubt) * its / sum(odds) + doubt / labels for its in odds]
