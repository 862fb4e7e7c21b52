"""`features/lexicon.py` and `scoring/screening.py`: from folded words to sums of weights."""

from typing import NamedTuple

import numpy as np

from dialect_onnx.cleaning.folding import NOT_A_LETTER, OPENER, SPACE, VOWELLED, Folding
from dialect_onnx.features.keys import keys_of
from dialect_onnx.features.lexicon import LONGEST_NGRAM, PAIR, SKIM_KNOWN, SKIM_RATIO, Lexicon
from dialect_onnx.scoring.additive import AdditiveScorer
from dialect_onnx.scoring.guard import Tally

from .keys import find, powers, signed
from .notation import Value
from .stretches import sums_between

_PERIOD = 512  # no known word is this long, and the key of a longer one need only be its own


class _Words(NamedTuple):
    """owners [codes] is the word of each code, the space before it included. The rest: [words]."""

    owners: Value
    widths: Value
    keys: Value
    letters: Value


def count(scorer: AdditiveScorer, codes: Value) -> Value:
    """A `Tally`, the letters that count for the dialect, and then the sums of its weights."""
    graph, lexicon, guard = codes.graph, scorer.screen.lexicon, scorer.screen.guard
    bare = codes % NOT_A_LETTER if lexicon.folding is Folding.STYLE else codes
    words = _split(codes, bare, lexicon.folding)
    pairs = words.keys * signed(PAIR) + graph.join(words.keys[1:], [0])
    found = find(lexicon.words, graph.join(words.keys, pairs))
    ids, letters = graph("Min", *graph.outputs(2, "Split", found, num_outputs=2)), words.letters
    is_unknown = ids.equals(lexicon.missing)
    if not lexicon.settings.repeats:
        is_last = _last_uses(words.keys)
        ids, letters = is_last.where(ids, lexicon.missing), is_last.where(letters, 0)
        is_unknown &= is_last
    if lexicon.settings.skims:
        known, unknown = (ids < lexicon.missing).cast().sum(), is_unknown.cast().sum() - 1
        is_skimmed = known >= (unknown * SKIM_RATIO).at_least(SKIM_KNOWN)
        letters, is_unknown = (is_unknown & is_skimmed).where(0, letters), is_unknown & ~is_skimmed

    table = np.hstack([guard.weights, scorer.weights()]) if guard else scorer.weights()
    bounds = graph.join([0], is_unknown.where(words.widths, 0).running_sum())
    spelled = _ngram_ids(lexicon, bare, words.owners, is_unknown).of(table).cast()
    rows = ids.of(table).cast() + sums_between(spelled, bounds)
    letters = letters.column()
    if guard is None:
        no_tally = [letters.zeros()] * (len(Tally._fields) - 1)
        return graph("Concat", letters, *no_tally, letters, rows, axis=1).sum()

    widths = [1, 1, table.shape[1] - 2]
    evidence, native, weights = graph.outputs(3, "Split", rows, widths, axis=1)
    capped = graph("Clip", evidence, guard.settings.foreign, guard.settings.cap)
    evidence = is_unknown.column().where(capped, evidence)
    tally = letters, native, native.at_most(1), evidence, evidence.at_least(0)
    counted = graph("Concat", letters, weights, axis=1)
    if guard.settings.leaves_out:
        in_script = native * guard.settings.script_share >= letters
        counted *= (in_script & (evidence > guard.settings.foreign)).cast()
    return graph("Concat", *tally, counted, axis=1).sum()


def _split(codes: Value, bare: Value, folding: Folding) -> _Words:
    is_space = codes.equals(SPACE)
    spaces, owners = codes.indices().only(is_space), is_space.cast().running_sum() - 1
    offsets = (codes.indices() - spaces[owners]) % _PERIOD
    keys = sums_between(bare * offsets.of(np.append(0, powers(_PERIOD - 1))), spaces)
    widths = spaces[1:] - spaces[:-1]
    opener, vowelled = signed(keys_of([chr(OPENER), chr(VOWELLED)]))
    has_none = keys.equals(opener)
    if folding is Folding.PLAIN:
        has_none |= keys.equals(vowelled)
    if folding is Folding.STYLE:
        has_none |= codes[spaces[:-1] + 1] >= NOT_A_LETTER
    return _Words(owners, widths, keys, has_none.where(0, widths - 1))


def _last_uses(keys: Value) -> Value:
    _, firsts, kinds = keys.graph.outputs(3, "Unique", keys.reversed(), sorted=0)
    return firsts[kinds].equals(keys.indices()).reversed()


def _ngram_ids(lexicon: Lexicon, codes: Value, owners: Value, is_unknown: Value) -> Value:
    """The longest known n-gram at each place in the unknown words, and at the last space."""
    graph = codes.graph
    places = codes.indices().only(graph.join(is_unknown, [True])[owners])
    windows = graph.join(codes, [SPACE] * LONGEST_NGRAM)[places.column() + np.arange(LONGEST_NGRAM)]
    keys = (windows * powers(LONGEST_NGRAM)).running_sum(axis=1)
    return graph("ReduceMin", find(lexicon.ngrams, keys), [1], keepdims=0)
