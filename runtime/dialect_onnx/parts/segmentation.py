"""Where a text passes from one dialect or language to another."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

import numpy as np

from ..arrays import Array
from ..batching.cutting import batches
from ..batching.windows import WINDOW, windows
from ..cleaning.folding import Folding
from ..cleaning.markup import blank_markup
from ..errors import DialectError
from ..prediction import Predictions
from ..scoring.additive import AdditiveScorer
from ..scoring.guard import Tally
from ..scoring.router import Router
from ..scoring.scorer import Scorer
from .paths import best_paths
from .tokens import Tokens

# Chosen on documents joined from NADI's training tweets.
_COSTS = np.array([2.75, 2.4, 1.75], np.float32)
"""Log-odds against a change: within a sentence, after one, and after a line."""
_TYPICAL_LETTERS = 150  # words are weighed as in a stretch of this size
_LANGUAGE = 0.5 / 32  # what the guard's evidence counts for: a few foreign words are no stretch
_OTHER_SCRIPT = -3 * 32
_RUN = 16  # tokens; a model is asked about a text if some such run looks like its language
_NEVER = -1e3


@dataclass(frozen=True)
class Segment:
    """The stretch `text[start:end]`, with the answer that it gets as a text of its own."""

    start: int
    end: int
    label: str
    confidence: float


def segment_texts(
    scorer: Scorer, texts: Sequence[str], classify: Callable[[list[str]], Predictions]
) -> list[list[Segment]]:
    """Cut where the words change, then classify the stretches, and join neighbours that agree."""
    parts = [[t] if len(t) <= WINDOW else list(windows(blank_markup(t))) for t in texts]
    flat = [part for its in parts for part in its]
    found = (
        cuts
        for batch in batches(flat or [""], 2 * scorer.batch_size)
        for cuts in _find_cuts(scorer, Tokens(batch.texts))
    )
    bounds = []
    for its in parts:
        origins = list(accumulate(map(len, its), initial=0))
        cuts = [origin + cut for origin in origins[:-1] for cut in next(found)]
        bounds.append([*cuts, origins[-1]] if origins[-1] else [])
    return list(map(_merged, _classified(texts, bounds, classify)))


def shares_of(text: str, segments: Sequence[Segment]) -> dict[str, float]:
    """Each label's share of the text's letters, largest first."""
    if len(segments) == 1:
        return {segments[0].label: 1.0}
    plain, letters = blank_markup(text), Counter[str]()
    pieces = batches([plain[its.start : its.end] for its in segments], WINDOW)
    sizes = (size for batch in pieces for size in batch.words(Folding.PLAIN).sizes().tolist())
    for segment, size in zip(segments, sizes, strict=True):
        letters[segment.label] += size
    return {label: size / letters.total() for label, size in letters.most_common() if size}


def _classified(
    texts: Sequence[str], bounds: list[list[int]], classify: Callable[[list[str]], Predictions]
) -> list[list[Segment]]:
    stretches = []
    for text, its in zip(texts, bounds, strict=True):
        plain = blank_markup(text) if len(its) > 2 else text  # a cut may fall inside an element
        stretches += [plain[start:end] for start, end in pairwise(its)]
    predictions = classify(stretches)
    answers = zip(predictions.labels, predictions.confidences, strict=True)
    return [[Segment(*pair, *next(answers)) for pair in pairwise(its)] for its in bounds]


def _merged(segments: list[Segment]) -> list[Segment]:
    """Neighbours that agree become one stretch, as sure as the surest of them."""
    runs = (list(run) for _, run in groupby(segments, lambda its: its.label))
    return (
        [
            Segment(run[0].start, run[-1].end, run[0].label, max(its.confidence for its in run))
            for run in runs
        ]
        if len(segments) > 1
        else segments
    )


def _find_cuts(scorer: Scorer, tokens: Tokens) -> Iterator[list[int]]:
    """For each text, where its stretches start. The first state is another language."""
    gains = [np.zeros((len(tokens.starts), 1), np.float32)]
    for model, rows in _models(scorer, tokens):
        if not isinstance(model, AdditiveScorer):
            raise DialectError("a voting model gives no weights to words, so it cannot segment")
        if rows.all():
            gains.append(_gains(model, tokens))
        else:
            some = Tokens([tokens.batch.texts[row] for row in rows.nonzero()[0].tolist()])
            gains.append(np.full((len(tokens.starts), len(model.labels)), _NEVER, np.float32))
            gains[-1][rows.repeat(tokens.counts)] = _gains(model, some)
    states = best_paths(np.hstack(gains), _COSTS.take(tokens.pauses), tokens.firsts)
    is_cut = np.diff(states, prepend=0) != 0
    is_cut[tokens.firsts] = is_cut[(tokens.firsts + 1)[tokens.counts > 1]] = False
    cuts = is_cut.nonzero()[0]
    offsets = tokens.starts[cuts].tolist()
    for start, end in pairwise([*cuts.searchsorted(tokens.firsts).tolist(), len(cuts)]):
        yield [0, *offsets[start:end]]


def _models(scorer: Scorer, tokens: Tokens) -> Iterator[tuple[Scorer, Array]]:
    """Each model that is worth asking, with a mask of the texts to ask it about."""
    if not isinstance(scorer, Router):
        yield scorer, np.ones(len(tokens.firsts), bool)
        return
    opens_run = (np.arange(len(tokens.starts)) - tokens.firsts.repeat(tokens.counts)) % _RUN == 0
    runs = tokens.word_starts(Folding.PLAIN)[opens_run]
    yield from scorer.candidates(tokens.batch.words(Folding.PLAIN), runs)


def _gains(model: AdditiveScorer, tokens: Tokens) -> Array:
    """[tokens, labels]: the log-odds of each label against the others, and of the language."""
    lexicon, guard = model.screen.lexicon, model.screen.guard
    found = lexicon.find(tokens.batch.words(lexicon.folding), every=True)
    language = np.ones(len(found.letters))
    if guard:
        tally = guard.weigh(found)
        letters, _, in_script, evidence, _ = Tally(*tally)
        language = np.where(in_script, evidence + guard.settings.allowance, _OTHER_SCRIPT)
        language = _LANGUAGE * language * (letters > 0)
        found = lexicon.without(found, guard.foreign_words(tally) & guard.settings.leaves_out)
    sums, starts = tokens.sums(model, found)
    gains = model.calibration.weigh(sums, _TYPICAL_LETTERS)
    gains -= gains @ np.full((len(model.labels), 1), 1 / len(model.labels), np.float32)
    totals = np.concatenate(([0], language.cumsum()))
    gains += np.diff(totals.take(starts), append=totals[-1]).astype(np.float32)[:, None]
    return gains
