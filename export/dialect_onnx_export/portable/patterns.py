"""The runtime's regular expressions, compiled to operators that try every position at once.

A pattern is compiled from its end to its start. `rest[i]` is the outcome of matching what remains
of it from position i: 0 for failure, or else the match's end and its group's bounds in one integer.
Each item makes the next such table from the last in linear time, however `re` would backtrack.
"""

import re
from collections.abc import Iterable, Iterator
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

import numpy as np

from .characters import distinct_characters, tabulate
from .notation import Builder, Value
from .stretches import last_where, next_where

POSITIONS = 2**21
"""Three positions fit in an integer, so a text must have fewer than this."""

_CLASSES = ("LITERAL", "NOT_LITERAL", "ANY", "IN")


class Matches(NamedTuple):
    """One for each position that a pattern matches from, so they may overlap.

    A group that took no part has the bounds 0.
    """

    starts: Value
    ends: Value
    group_starts: Value
    group_ends: Value


class Alphabet:
    """Characters that no pattern tells apart are of one kind. The edge alone is of kind 0."""

    def __init__(self, graph: Builder, patterns: Iterable[re.Pattern[str]]) -> None:
        characters = distinct_characters()
        classes = dict(its for p in patterns for its in _classes(_parse(p), p.flags))
        members = np.zeros((len(characters), len(classes)), bool)
        for column, matcher in enumerate(classes.values()):
            for run in matcher.finditer(characters):
                members[run.start() : run.end(), column] = True
        packed = np.packbits(members, axis=1)
        rows = packed.view(f"V{packed.shape[1]}").ravel()
        _, examples, kinds = np.unique(rows, return_index=True, return_inverse=True)
        self._kinds = kinds + 1
        self.size = len(examples) + 1
        self.table = tabulate(graph, self._kinds, at_edge=0)
        by_kind = np.pad(members[examples], [(1, 0), (0, 0)])
        self.members = dict(zip(classes, by_kind.T, strict=True))

    def kind_of(self, character: str) -> int:
        return int(self._kinds[ord(character)])


class Subject:
    """Code points between two edges, to be searched."""

    def __init__(self, alphabet: Alphabet, points: Value) -> None:
        self._alphabet, self.points = alphabet, points
        self._kinds, self._here = alphabet.table[points], points.indices()

    def has(self, character: str) -> Value:
        """Whether there is this character, or another of its kind."""
        none = self.points.graph.constant(np.zeros(self._alphabet.size, bool))
        return none.put(self._kinds, self._kinds.cast(bool))[self._alphabet.kind_of(character)]

    def outcomes(self, pattern: re.Pattern[str]) -> Value:
        """[points] nonzero where a match starts. With no group, that is its end."""
        return self._sequence(_parse(pattern), self._here, pattern.flags)

    def matches(self, pattern: re.Pattern[str]) -> Matches:
        """Of a pattern in which at most one group takes part in a match."""
        outcomes = self.outcomes(pattern)
        starts = self._here.only(outcomes.cast(bool))
        found = outcomes[starts]
        return Matches(starts, *(found // POSITIONS**n % POSITIONS for n in range(3)))

    def _sequence(self, items: Any, rest: Value, flags: int) -> Value:
        for operation, argument in reversed(items):
            rest = self._item(operation, argument, rest, flags)
        return rest

    def _item(self, operation: Any, argument: Any, rest: Value, flags: int) -> Value:
        match str(operation), argument:
            case name, _ if name in _CLASSES:
                inside = self._kinds.of(self._members((operation, argument), flags).astype(int))
                return inside * rest[self._shifted(1)]
            case "BRANCH", (_, options):
                *others, outcome = (self._sequence(its, rest, flags) for its in options)
                for other in reversed(others):
                    outcome = _first(other, outcome)
                return outcome
            case "SUBPATTERN", (None, added, _, items):
                return self._sequence(items, rest, flags | added)
            case "SUBPATTERN", (_, _, _, items):
                inner = self._sequence(items, self._marked(rest, POSITIONS**2), flags)
                return self._marked(inner, POSITIONS)
            case ((("ASSERT" | "ASSERT_NOT") as name), (direction, items)):
                seen = self._sequence(items, self._here.zeros() + 1, flags)
                if direction < 0:
                    seen = seen[self._shifted(-items.getwidth()[0])]
                if name == "ASSERT_NOT":
                    return seen.cast(bool).where(0, rest)
                return (seen.cast(bool) & rest.cast(bool)).where(rest + seen - 1, 0)
            case "AT", place if str(place) == "AT_END_STRING":
                return self._here.equals(self._last()).where(rest, 0)
            case name, (least, most, items) if len(items) == 1 and str(items[0][0]) in _CLASSES:
                return self._run(name, least, most, self._members(items[0], flags), rest)
            case "MAX_REPEAT", (0, most, items) if most != _parser.MAXREPEAT:
                outcome = rest
                for _ in range(most):
                    outcome = _first(self._sequence(items, outcome, flags), rest)
                return outcome
            case "POSSESSIVE_REPEAT", ((0 | 1) as least, _parser.MAXREPEAT, items):
                once = self._sequence(items, self._here, flags)
                outcome = rest[_to_the_end(_first(once, self._here))]
                return outcome * once.at_most(1) if least else outcome
        raise NotImplementedError(f"a pattern's {operation} {argument}")

    def _run(self, manner: str, least: int, most: int, members: Any, rest: Value) -> Value:
        """A repeated class: of the places where it may stop, the one that `re` would settle on."""
        furthest = next_where(self._kinds.of(~members))
        if most != _parser.MAXREPEAT:
            furthest = furthest.at_most(self._here + most)
        nearest = self._here + least if least else self._here
        if manner == "MIN_REPEAT":
            stops = next_where(rest.cast(bool) | self._here.equals(self._last()))
            stop = stops[self._shifted(least)]
            return ((stop >= nearest) & (stop <= furthest)).where(rest[stop], 0)
        is_final = manner == "POSSESSIVE_REPEAT" or rest is self._here
        stop = furthest if is_final else last_where(rest.cast(bool))[furthest]
        return (stop >= nearest).where(rest[stop], 0)

    def _marked(self, rest: Value, field: int) -> Value:
        return rest + rest.at_most(1) * (self._here * field)

    def _members(self, item: Any, flags: int) -> Any:
        return self._alphabet.members[repr(item), flags]

    def _shifted(self, by: int) -> Value:
        moved = self._here + by
        return moved.at_least(0) if by < 0 else moved.at_most(self._last())

    def _last(self) -> Value:
        return self.points.size() - 1


def _first(one: Value, other: Value) -> Value:
    return one.cast(bool).where(one, other)


def _to_the_end(steps: Value) -> Value:
    """Where following steps from each position ends. Each round goes twice as far as the last."""

    def double(known: Value) -> tuple[Value, Value]:
        return (known[known] > known).any(), known[known]

    return steps.graph.loop(steps, double)[0]


def _parse(pattern: re.Pattern[str]) -> Any:
    return _parser.parse(pattern.pattern, pattern.flags)


def _classes(items: Any, flags: int) -> Iterator[tuple[tuple[str, int], re.Pattern[str]]]:
    """Each class of characters in a parsed pattern, with a pattern for runs of it."""
    for item in items:
        operation, argument = item
        if str(operation) in _CLASSES:
            alone = _parser.SubPattern(state := _parser.State(), [item])
            run = _parser.SubPattern(state, [(_parser.MAX_REPEAT, (1, _parser.MAXREPEAT, alone))])
            yield (repr(item), flags), _compiler.compile(run, flags)
        elif str(operation) == "BRANCH":
            for option in argument[1]:
                yield from _classes(option, flags)
        elif isinstance(argument, tuple):
            added = argument[1] if str(operation) == "SUBPATTERN" else 0
            yield from _classes(argument[-1], flags | added)
