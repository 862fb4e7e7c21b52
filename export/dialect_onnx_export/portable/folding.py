"""`cleaning/folding.py`: from a text's code points to its folded words."""

from functools import cache

import numpy as np

from dialect_onnx.arrays import Array, code_points, lengths_of, running_total
from dialect_onnx.cleaning.folding import (
    FEWEST_VOWELS,
    LETTERS_TO_A_VOWEL,
    NAME_MASK,
    NOT_A_LETTER,
    OPENER,
    SPACE,
    VOWEL,
    VOWELLED,
    WHITE,
    Folding,
    caseless,
    fold_character,
)
from dialect_onnx.cleaning.lookalikes import CYRILLIC_RUN, CYRILLIC_TWINS, MIXED

from .addresses import blank_addresses
from .characters import EDGE, distinct_characters, tabulate
from .notation import Builder, Value
from .patterns import Alphabet, Subject
from .stretches import covered

PATTERNS = (CYRILLIC_RUN, MIXED)


class WordFolding:
    def __init__(self, graph: Builder, alphabet: Alphabet, folding: Folding) -> None:
        self._graph, self._alphabet, self._folding = graph, alphabet, folding
        self._lower = tabulate(graph, _lower_cases()[0], at_edge=EDGE)
        self._codes = tabulate(graph, _codes(folding), at_edge=SPACE)

    def fold(self, points: Value) -> Value:
        """The opener and the text's words, with one space around each."""
        graph, points = self._graph, self._restore_latin(self._caseless(points))
        addressless = blank_addresses(self._alphabet, points, self._codes[points].cast())
        has_mask = points.equals(ord(NAME_MASK[0])).any()
        codes = graph.when(has_mask, lambda: _blank_masks(points, addressless), addressless)
        closing = [_vowelled_mark(codes), [SPACE]] if self._folding is Folding.PLAIN else []
        codes = graph.join([0, 0, SPACE, OPENER], codes.only(codes > VOWEL), *closing)
        code, last, second_last = codes[2:], codes[1:-1], codes[:-2]
        codes = code.only(~(code.equals(last) & (code.equals(SPACE) | code.equals(second_last))))
        return _marks_apart(codes) if self._folding is Folding.STYLE else codes

    def _caseless(self, points: Value) -> Value:
        lower = self._lower[points].cast()
        return self._graph.when((lower < 0).any(), lambda: _expand(lower), lower)

    def _restore_latin(self, points: Value) -> Value:
        text, when = Subject(self._alphabet, points), self._graph.when

        def restored() -> Value:
            twins = np.zeros(max(map(ord, CYRILLIC_TWINS)) + 2, np.int64)
            twins[list(map(ord, CYRILLIC_TWINS))] = list(map(ord, CYRILLIC_TWINS.values()))
            latin, ends = points.at_most(len(twins) - 1).of(twins), text.outcomes(CYRILLIC_RUN)
            # Runs are told apart by their ends, and what is in none has the end 0.
            twinless = points.zeros().put(ends, latin.equals(0).cast(), "add")
            return twinless[ends].cast(bool).where(points, latin)

        def restored_if_mixed() -> Value:
            return when(text.outcomes(MIXED).cast(bool).any(), restored, points)

        return when(text.has(min(CYRILLIC_TWINS)), restored_if_mixed, points)


@cache
def _lower_cases() -> tuple[Array, list[str]]:
    """Each character's caseless one. Where that is several, their negated number in the list."""
    folded = list(map(caseless, distinct_characters()))
    several = {its: -number for number, its in enumerate({f: 0 for f in folded if f[1:]}, 1)}
    return np.array([several.get(its) or ord(its) for its in folded]), ["", *several]


@cache
def _codes(folding: Folding) -> Array:
    codes = np.array([fold_character(its, folding, settled=True) for its in distinct_characters()])
    return np.where(codes == WHITE, SPACE, codes)


def _expand(lower: Value) -> Value:
    several = _lower_cases()[1]
    lengths, index = lengths_of(several), (0 - lower).at_least(0)
    widths = index.of(lengths.clip(1))
    starts, places = widths.running_sum(exclusive=True), lower.graph("Range", 0, widths.sum(), 1)
    sources = places.zeros().put(starts, widths.zeros() + 1).running_sum() - 1
    within = index.of(running_total(lengths))[sources] + places - starts[sources]
    spelled = within.of(code_points("".join(several)).astype(np.int32)).cast()
    return (lower[sources] < 0).where(spelled, lower[sources])


def _blank_masks(points: Value, codes: Value) -> Value:
    dollar, first, second, _ = map(ord, NAME_MASK)
    is_mask = points[:-3].equals(dollar) & points[3:].equals(dollar)
    is_mask &= codes[1:-2].equals(first) & codes[2:-1].equals(second)
    starts = is_mask.indices().only(is_mask)
    return covered(codes, starts, starts + len(NAME_MASK)).where(SPACE, codes)


def _vowelled_mark(codes: Value) -> Value:
    marks, letters = codes.equals(VOWEL).cast().sum(), (codes > SPACE).cast().sum()
    is_vowelled = (marks >= FEWEST_VOWELS) & (marks * LETTERS_TO_A_VOWEL >= letters)
    return is_vowelled.where([VOWELLED], [SPACE])


def _marks_apart(codes: Value) -> Value:
    """A space goes wherever letters touch punctuation or digits."""
    kinds = (codes > SPACE).cast() + (codes >= NOT_A_LETTER).cast()
    touches = codes.graph.join([0], (kinds[1:] * kinds[:-1]).equals(2).cast())
    room = codes.graph("Expand", SPACE, codes.graph.vector(codes.size() + touches.sum()))
    return room.put(codes.indices() + touches.running_sum(), codes)
