"""From a corpus and samples of other languages to each word's evidence.

A logistic regression on n-grams judges a word by its spelling. That is then weighed with how often
the word was seen, here and in the other language that uses it most.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from dialect_onnx.arrays import Array
from dialect_onnx.features.lexicon import Vocabulary

from ..folded import count_letters, excerpt, strip_diacritics
from ..ngram.spelling import count_ngrams, longest_first, ngrams_of
from ..ngram.vectorizer import LONGEST_TERM
from .fitted import SETTINGS, UNIT, FittedGuard, settings_for
from .gibberish import gibberish
from .languages import Counts, Languages, overlap, recognise, refolded, shipped
from .scripts import blocks_of, count_characters, letters_of

# The constants were chosen on NTREX's sentences and their word pairs, as a source left out.
_FEWEST_WORDS = 1000  # distinct ones; with fewer, the guard knows only the script
_FEWEST_HELD_OUT = 10
_OFTEN = 0.2
_LARGEST_ALPHABET = 200  # random ideographs are no gibberish that anyone types

# How likely a text is to be in each language, before it is read.
_EVERYWHERE = ("en", "gibberish")
_WIDESPREAD = (
    *_EVERYWHERE,
    *("ar", "bg", "bs-hr-sr", "ca", "cs", "de", "es", "fa", "fr", "it", "mk", "pt", "ru", "sl"),
    *("jv", "su", "tl", "uk", "ur"),
)
_OF_THE_OTHERS = 0.1

# Judging by spelling.
_CLOSE, _LEAST_CLOSENESS = 0.2, 0.15  # a language that overlaps so much gives the most examples
_QUOTED = 5  # a word so many times commoner elsewhere is no example of the corpus's spelling
_MOST_EXAMPLES, _RIVALS_TO_ONE = 60_000, 2
_COST, _LONGEST_NGRAM = 0.3, 4
_PASSES = 12  # three times as many move no weight by a tenth of a nat
_NGRAM_SHARE = 0.35  # of the guard's rows
_UNUSED_LETTER = -3 * UNIT

# Judging by counts.
_DISCOUNT = 0.5  # a word seen once is rarer than its sample suggests
_UNSEEN, _MOST_UNSEEN = 0.3, 1e-5  # a share of the word's frequency, and a bound on that
_NAME_FREQUENCY = 1e-4  # a word that is commoner than this in some language is no name
_EVERYDAY = 5e-4  # a word this common in the corpus says little against it, whoever else uses it

# A text needs this much evidence beyond the allowance for two words, by its letters: one short word
# gets the benefit of the doubt. It needs less where more than these shares of the corpus's own
# excerpts, by their length, fall short. The last is a bound for each letter: corpora quote English.
_NEEDED = {2: 1.1 * UNIT, 3: -1.25 * UNIT, 4: -1.25 * UNIT, 11: 1.1 * UNIT}
_MOST_REFUSED = {16: 0.10, 32: 0.05, 64: 0.02, 128: 0.02, 256: 0.02}
_TRIALS = 1000
_LOWEST_FLOOR = -0.1 * UNIT


@dataclass(frozen=True)
class _Rivals:
    """Other languages' words: the highest frequency of each, and its worth as an example."""

    frequencies: dict[str, float]
    weights: dict[str, float]


def fit_guard(
    folded: Sequence[str],
    labels: Sequence[str],
    held_out: Array,
    languages: Languages | None,
    style: bool,
    most_rows: int,
    leniency: float,
) -> FittedGuard:
    """The floors come from how the held-out texts fare, with their own words not counted."""
    counts = _count_words(folded)
    letters, blocks = letters_of(counts, most_rows), blocks_of(counts)
    alphabet = Vocabulary([], [], letters)
    if (
        len(counts) < _FEWEST_WORDS
        or held_out.sum() < _FEWEST_HELD_OUT
        or most_rows < 2 * len(letters)
    ):
        return FittedGuard(frozenset(letters), blocks, alphabet)

    languages = languages or shipped()
    in_script = {n: refolded(its, style) for n, its in languages.items() if _shares(its, blocks)}
    own = recognise([counts, *_parts(folded, labels)], in_script)
    samples = [_with_stripped(in_script.pop(name)) for name in sorted(own)]
    common = [letter for letter, n in count_characters(counts).items() if 200 * n > len(counts)]
    if len(common) < _LARGEST_ALPHABET:
        in_script["gibberish"] = refolded(gibberish(common, len(counts) // 4 + 2000), style)
    rivals = _rivals(counts, in_script, frozenset(letters))
    fitted = _frequencies(_count_words(list(compress(folded, ~held_out))), *samples)
    ngrams = _fit_spelling(fitted, rivals, int(_NGRAM_SHARE * (most_rows - len(letters))))
    used = count_characters(sum(samples, counts))
    ngrams = {letter: _UNUSED_LETTER for letter in letters if not used[letter]} | ngrams

    frequencies = _frequencies(counts, *samples)
    words = [w for w in frequencies | rivals.frequencies if len(w) <= LONGEST_TERM]
    spelling = count_ngrams(words, list(ngrams)) @ np.array(list(ngrams.values())) / UNIT
    ours, trial, theirs = (
        np.array([its.get(word, 0) for word in words])
        for its in (frequencies, fitted, rivals.frequencies)
    )
    evidence = _evidence(ours, theirs, spelling)
    # A word earns a row by how often it occurs and by how far its spelling misleads.
    misled = np.abs(np.clip(spelling * UNIT, SETTINGS.foreign, SETTINGS.cap) - evidence) / UNIT
    worth = np.sqrt(np.maximum(ours, theirs)) * misled
    entries = longest_first([*letters, *ngrams])
    kept = np.argsort(-worth, kind="stable")[: most_rows - len(entries)]
    vocabulary = Vocabulary([], [words[index] for index in kept], entries)

    guard = FittedGuard(
        frozenset(letters), blocks, vocabulary, ngrams, settings=settings_for(leniency)
    )
    blind = replace(
        guard, words=dict(zip(words, _evidence(trial, theirs, spelling).tolist(), strict=True))
    )
    floors = _fit_floors(blind, list(compress(folded, held_out)))
    return replace(guard, words=dict(zip(words, evidence.tolist(), strict=True)), floors=floors)


def _count_words(folded: Sequence[str]) -> Counts:
    counts = Counter(word for text in folded for word in text.split())
    return _with_stripped(Counter({word: n for word, n in counts.items() if count_letters(word)}))


def _parts(folded: Sequence[str], labels: Sequence[str]) -> list[Counts]:
    """Each label's words in each script that it is often written in: any may be a language."""
    parts, totals = defaultdict[tuple[str, int], Counts](Counter), Counter[str]()
    for text, label in zip(folded, labels, strict=True):
        words = [word for word in text.split() if count_letters(word)]
        parts[label, ord(words[0][0]) >> 10 if words else 0].update(words)
        totals[label] += len(words)
    return [its for (label, _), its in parts.items() if its.total() > _OFTEN * totals[label]]


def _with_stripped(counts: Counts) -> Counts:
    """Words count as written and without diacritics, since people type both."""
    stripped = Counter[str]()
    for word, count in counts.items():
        if not word.isascii() and (plain := strip_diacritics(word)) != word:
            stripped[plain] += count
    return counts + stripped


def _shares(sample: Counts, blocks: Sequence[int]) -> bool:
    commonest = [word for word, _ in sample.most_common(200)]
    return 5 * sum(ord(word[0]) >> 8 in blocks for word in commonest) > len(commonest)


def _frequencies(*samples: Counts) -> dict[str, float]:
    """Each word's highest frequency in any of some samples."""
    frequencies: dict[str, float] = {}
    for counts in samples:
        total = counts.total()
        for word, count in counts.items():
            frequencies[word] = max((count - _DISCOUNT) / total, frequencies.get(word, 0))
    return frequencies


def _rivals(counts: Counts, languages: Languages, letters: frozenset[str]) -> _Rivals:
    """Close languages give the most examples of spelling."""
    rivals = _Rivals({}, defaultdict(float))
    for name, sample in languages.items():
        closeness = 1 if name in _EVERYWHERE else overlap(counts, sample) / _CLOSE
        share = 1 if name in _WIDESPREAD else _OF_THE_OTHERS
        for word, frequency in _frequencies(sample).items():
            if word[0] in letters:
                rivals.frequencies[word] = max(share * frequency, rivals.frequencies.get(word, 0))
                rivals.weights[word] += min(max(closeness, _LEAST_CLOSENESS), 1) ** 2
    return rivals


def _fit_spelling(own: dict[str, float], rivals: _Rivals, most: int) -> dict[str, int]:
    """The evidence of at most `most` n-grams. Unknown words are rare, so each word counts once."""
    random, theirs = np.random.default_rng(0), rivals.frequencies
    ours = [w for w, f in own.items() if w.isalpha() and theirs.get(w, 0) < _QUOTED * f] or list(
        own
    )
    ours = _draw(ours, np.sqrt([own[word] for word in ours]), _MOST_EXAMPLES, random)
    others = [word for word, frequency in theirs.items() if own.get(word, 0) < frequency]
    wanted = max(_RIVALS_TO_ONE * len(ours), _MOST_EXAMPLES // 2)
    others = _draw(others, np.array([rivals.weights[word] for word in others]), wanted, random)
    if not others:
        return dict.fromkeys(ours[0][:1], 0)
    names = np.array(ngrams_of([*ours, *others], _LONGEST_NGRAM), object)
    features = count_ngrams([*ours, *others], names.tolist())
    is_own = np.arange(features.shape[0]) < len(ours)
    model = LogisticRegression(
        C=_COST,
        class_weight="balanced",
        fit_intercept=False,
        solver="liblinear",
        dual=True,
        tol=0.1,
        max_iter=_PASSES,
        random_state=0,
    )
    # Once to see which n-grams matter, and again on only those.
    uses = np.bincount(features.indices) * (names != " ")
    worth = uses * np.square(model.fit(features, is_own).coef_[0])
    kept = np.argsort(-worth, kind="stable")[: min(most, np.count_nonzero(uses > 1))]
    weights = np.rint(UNIT * model.fit(features[:, kept], is_own).coef_[0]).astype(int)
    return dict(zip(names[kept].tolist(), weights.tolist(), strict=True))


def _draw(words: list[str], weights: Array, most: int, random: np.random.Generator) -> list[str]:
    order = np.argsort(random.exponential(size=len(words)) / weights, kind="stable")
    return [words[index] for index in order[:most]]


def _evidence(ours: Array, theirs: Array, spelling: Array) -> Array:
    """A sample misses many words, so a little more frequency is shared out by spelling."""
    unseen = np.minimum(_UNSEEN * np.maximum(ours, theirs), _MOST_UNSEEN) + 1e-12
    odds = (ours + unseen * expit(spelling)) / (theirs + unseen * expit(-spelling) + 1e-300)
    # The commoner a foreign word is, the more it may count against a text.
    commonness = np.log(np.maximum(theirs / _NAME_FREQUENCY, 1))
    least = np.maximum(SETTINGS.foreign - UNIT * commonness, -SETTINGS.cap)
    least[ours > _EVERYDAY] = -UNIT
    evidence: Array = np.rint(np.clip(UNIT * np.log(odds + 1e-300), least, SETTINGS.cap))
    return evidence.astype(int)


def _fit_floors(guard: FittedGuard, held_out: Sequence[str]) -> Array:
    random, sizes, needed = np.random.default_rng(0), [], []
    for length, share in _MOST_REFUSED.items():
        rows = random.integers(len(held_out), size=_TRIALS)
        pieces = [set(excerpt(held_out[row], length, random.random()).split()) for row in rows]
        sizes.append(np.mean([sum(map(guard.native, words)) for words in pieces]))
        needed.append(np.quantile(list(map(guard.credit, pieces)), share))
    letters = np.arange(2 * max(_MOST_REFUSED)).clip(1)
    usual = np.interp(letters, list(_NEEDED), list(_NEEDED.values())) + 2 * guard.settings.allowance
    floors: Array = np.minimum(usual, np.interp(letters, np.sort(sizes), needed)) / letters
    return floors.clip(_LOWEST_FLOOR)
