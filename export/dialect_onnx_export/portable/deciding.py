"""`scoring/calibration.py`, the guard's verdict and `prediction.py`: from sums to an answer."""

from typing import NamedTuple

import numpy as np

from dialect_onnx.prediction import UNDETERMINED
from dialect_onnx.scoring.additive import AdditiveScorer
from dialect_onnx.scoring.calibration import DOUBT, DOUBT_FADES, Calibration
from dialect_onnx.scoring.guard import Guard, Tally

from .notation import Value


class Answer(NamedTuple):
    """The graph's outputs."""

    label: Value
    confidence: Value
    probabilities: Value
    labels: Value


def decide(scorer: AdditiveScorer, counts: Value) -> Answer:
    graph, guard, split = counts.graph, scorer.screen.guard, len(Tally._fields)
    *tally, size = graph.outputs(split + 1, "Split", counts[: split + 1], num_outputs=split + 1)
    is_empty = tally[0].equals(0)
    probabilities = _probabilities(scorer.calibration, counts[split + 1 :], size)
    no_answer = is_empty | _refuses(guard, *tally) if guard else is_empty
    best = graph("ArgMax", probabilities)
    shown, zero = probabilities.cast(np.float32), np.float32(0)
    names = graph.constant(np.array([*scorer.labels, UNDETERMINED], object))
    label = names[no_answer.where(len(scorer.labels), best)]
    return Answer(
        label, no_answer.where(zero, shown[best]), is_empty.where(zero, shown), names[:-1]
    )


def _probabilities(calibration: Calibration, sums: Value, size: Value) -> Value:
    graph, (_, heads, labels) = sums.graph, calibration.gains.shape
    band, letters = (size >= calibration.edges).cast().sum(), size.cast(float)
    evidence = (graph("Reshape", sums.cast(float), [heads, -1]) * band.of(calibration.gains)).sum()
    shares = graph("Softmax", evidence / (letters + 1.0) + band.of(calibration.biases))
    doubt = DOUBT / (letters + DOUBT_FADES)
    return shares * (1.0 - doubt) + doubt / float(labels)


def _refuses(guard: Guard, *tally: Value) -> Value:
    letters, native, in_script, evidence, support = tally
    settings, floor = guard.settings, native.at_most(len(guard.floors) - 1).of(guard.floors)
    foreign = (evidence + in_script * settings.allowance).cast(float) < floor * native.cast(float)
    foreign &= (support - settings.enough) * settings.outweighed < support - evidence
    return foreign | (native * settings.script_share < letters)
