"""The strongest words of many texts at once."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..batching.cutting import batches
from ..batching.windows import WINDOW
from ..cleaning.markup import remove_markup
from ..prediction import Predictions
from ..scoring.additive import AdditiveScorer
from ..scoring.router import Router
from ..scoring.scorer import Scorer
from .tokens import Tokens

STRONGEST = 5
_LONGEST_WORD = 60

Evidence = list[tuple[str, float]]


def strongest_words(
    scorer: Scorer, texts: Sequence[str], predictions: Predictions, guard: bool
) -> list[Evidence]:
    """The words that speak most for each text's guess over the runner-up, with their log-odds.

    Of a very long text, only the first window is read.
    """
    evidence: list[Evidence] = [[] for _ in texts]
    ranked = np.argsort(-predictions.scores, axis=1, kind="stable")[:, :2]
    answered = np.array(predictions.confidences) > 0
    done = 0
    for batch in batches([text[:WINDOW] for text in texts], scorer.batch_size):
        for model, rows in _answering(scorer, batch):
            rows = rows[answered[done + rows]]
            if isinstance(model, AdditiveScorer) and len(rows):
                own = [model.labels.index(x) if x in model.labels else 0 for x in scorer.labels]
                some = [batch.texts[row] for row in rows.tolist()]
                weighed = _weigh(model, some, np.take(own, ranked[done + rows]), guard)
                for row, its in zip((done + rows).tolist(), weighed, strict=True):
                    evidence[row] = its
        done += len(batch.texts)
    return evidence


def _answering(scorer: Scorer, batch: Batch) -> list[tuple[Scorer, Array]]:
    if isinstance(scorer, Router):
        return scorer.answering(batch)
    return [(scorer, np.arange(len(batch.texts)))]


def _weigh(model: AdditiveScorer, texts: list[str], ranked: Array, guard: bool) -> list[Evidence]:
    tokens = Tokens(texts)
    found = model.screen.read(tokens.batch, leave_out=guard).found
    sizes = np.add.reduceat(found.letters, found.firsts).repeat(tokens.counts)
    logits, _ = model.calibration.evidence(tokens.sums(model, found)[0], sizes)
    guess, rival = np.take_along_axis(logits, ranked.repeat(tokens.counts, axis=0), 1).T
    weights, rows = guess - rival, np.arange(len(texts)).repeat(tokens.counts)
    order = np.lexsort((-weights, rows))
    best = order[(np.arange(len(order)) - tokens.firsts[rows] < STRONGEST) & (weights[order] > 0)]
    evidence: list[Evidence] = [[] for _ in texts]
    columns = (column[best].tolist() for column in (rows, tokens.starts, tokens.ends, weights))
    for row, start, end, weight in zip(*columns, strict=True):
        evidence[row].append((remove_markup(texts[row][start:end])[:_LONGEST_WORD], weight))
    return evidence
