"""Which words pushed an answer, and how hard."""

import re
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..batching.batch import Batch
from ..batching.cutting import batches
from ..cleaning.markup import INLINE_FILLER, blank_markup
from ..prediction import Prediction
from ..scoring.additive import AdditiveScorer

# Chinese and Japanese have no spaces, so their punctuation ends a span too.
_INSIDE = rf"[^\s，。！？、；：{INLINE_FILLER}]+"
_SPAN = re.compile(f"{_INSIDE}(?:{INLINE_FILLER}+{_INSIDE})*")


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


def weigh_words(
    scorer: AdditiveScorer, text: str, prediction: Prediction, guard: bool
) -> Explanation:
    """A pair's weight goes to its first word, and the uses of a word share its weight evenly."""
    ranked = sorted(prediction.scores, key=prediction.scores.__getitem__, reverse=True)
    if len(ranked) < 2:
        return Explanation(prediction)
    plain, folding = blank_markup(text), scorer.screen.lexicon.folding
    batch = Batch(scorer.clean([text]))
    words, found = batch.words(folding), scorer.screen.read(batch, leave_out=guard).found
    sums = scorer.session.run(found.places(np.arange(len(found.indices)))._asdict())
    evidence, biases = scorer.calibration.evidence(sums, np.full(len(sums), found.letters.sum()))
    guess, rival = (scorer.labels.index(label) for label in ranked[:2])
    _, kinds, uses = np.unique(words.keys, return_inverse=True, return_counts=True)
    of_kinds = np.bincount(kinds[found.indices], evidence[:, guess] - evidence[:, rival], len(uses))

    # Folding moves characters, but keeps the letters in order: counting them finds a word's span.
    matches = list(_SPAN.finditer(plain))
    pieces = batches(scorer.clean([match[0] for match in matches]), scorer.batch_size)
    letters = np.concatenate([piece.words(folding).sizes() for piece in pieces])
    matches = list(compress(matches, letters))
    owners = letters[letters > 0].cumsum()[:-1].searchsorted(words.letters.cumsum())
    weights = np.bincount(owners, (of_kinds / uses)[kinds], len(matches)).tolist()
    spans = (
        Span(*match.span(), text[match.start() : match.end()], weight)
        for match, weight in zip(matches, weights, strict=False)
    )
    prior = float(biases[0, guess] - biases[0, rival])
    return Explanation(prediction, ranked[1], sum(weights), prior, tuple(spans))
