"""Which words pushed an answer, and how hard."""

import re
from dataclasses import dataclass

import numpy as np

from .arrays import Array
from .batching.batch import Batch
from .batching.cutting import batches
from .batching.windows import count_in_windows
from .prediction import Prediction
from .scoring.additive import AdditiveScorer

# Chinese and Japanese have no spaces, so their punctuation ends a span too.
_SPAN = re.compile(r"[^\s，。！？、；：]+")


@dataclass(frozen=True)
class Span:
    """`text` is the original's `[start:end]`. A positive weight is for the guess."""

    start: int
    end: int
    text: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    """A prediction, and the words behind it. Voting models have votes instead of spans."""

    prediction: Prediction
    rival: str | None = None
    """The second-best label, which a negative weight is for."""
    score: float = 0.0
    """The words' log-odds of the guess over the rival: the sum of the spans' weights."""
    prior: float = 0.0
    """The log-odds before any word is read."""
    spans: tuple[Span, ...] = ()


def weigh_words(scorer: AdditiveScorer, text: str, prediction: Prediction) -> Explanation:
    """Score each word alone and with its neighbour. What a pair adds is shared between the two."""
    ranked = sorted(prediction.scores, key=prediction.scores.__getitem__, reverse=True)
    if len(ranked) < 2:
        return Explanation(prediction)
    candidates = list(_SPAN.finditer(text))
    _, sizes = _count(scorer, [match[0] for match in candidates])
    words = [match for match, size in zip(candidates, sizes, strict=True) if size]
    # The first and last word answer for whatever stands before and after them.
    starts = [0, *(match.start() for match in words[1:])]
    ends = [*(match.end() for match in words[:-1]), len(text)]
    alone, _ = _count(scorer, [text[a:b] for a, b in zip(starts, ends, strict=True)])
    parts = alone.astype(np.float64)
    if len(words) > 1:
        pairs, _ = _count(scorer, [text[a:b] for a, b in zip(starts, ends[1:], strict=False)])
        shared = (pairs - alone[:-1] - alone[1:]) / 2
        parts[:-1] += shared
        parts[1:] += shared

    whole, size, *_ = count_in_windows(Batch([text]), scorer.count)
    evidence, biases = scorer.calibration.evidence(
        np.concatenate([whole, parts]), size.repeat(len(parts) + 1)
    )
    guess, rival = (scorer.labels.index(label) for label in ranked[:2])
    score, *weights = (evidence[:, guess] - evidence[:, rival]).tolist()
    spans = (Span(*m.span(), m[0], weight) for m, weight in zip(words, weights, strict=True))
    prior = float(biases[0, guess] - biases[0, rival])
    return Explanation(prediction, ranked[1], score, prior, tuple(spans))


def _count(scorer: AdditiveScorer, texts: list[str]) -> tuple[Array, Array]:
    counts = [count_in_windows(batch, scorer.count) for batch in batches(texts, scorer.batch_size)]
    return np.concatenate([c[0] for c in counts]), np.concatenate([c[1] for c in counts])
