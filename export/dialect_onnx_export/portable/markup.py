"""`cleaning/markup.py`: tags become gaps, and entities their characters."""

import re
from collections.abc import Callable
from html import entities, unescape
from string import hexdigits

import numpy as np

from dialect_onnx.cleaning.folding import SPACE
from dialect_onnx.cleaning.markup import (
    ENTITY,
    ENTITY_FILLER,
    ESCAPED_TAG,
    INLINE,
    INLINE_FILLER,
    MARKUP,
)

from .characters import EDGE, apply_to_all, tabulate
from .keys import find_among
from .notation import Value
from .patterns import Alphabet, Matches, Subject
from .stretches import covered

PATTERNS = (MARKUP, ESCAPED_TAG, ENTITY)

_MOST_DIGITS = 8


def blank_markup(alphabet: Alphabet, points: Value) -> Value:
    graph, has = points.graph, Subject(alphabet, points).has
    untagged = graph.when(has("<"), lambda: _blank(alphabet, points, MARKUP), points)

    def unescaped() -> Value:
        return _decode(Subject(alphabet, _blank(alphabet, untagged, ESCAPED_TAG)))

    return graph.when(has("&"), unescaped, untagged)


def _blank(alphabet: Alphabet, points: Value, pattern: re.Pattern[str]) -> Value:
    def blanked(tags: Matches) -> Value:
        lowered = ((points >= ord("A")) & (points <= ord("Z"))).where(points + 32, points)
        is_inline = find_among(sorted(INLINE), lowered, *tags[2:]) < len(INLINE)
        inline = covered(points, tags.starts.only(is_inline), tags.ends.only(is_inline))
        return inline.where(ord(INLINE_FILLER), covered(points, *tags[:2]).where(SPACE, points))

    return _if_any(Subject(alphabet, points), pattern, lambda tags: blanked(_apart(points, tags)))


def _if_any(text: Subject, pattern: re.Pattern[str], change: Callable[[Matches], Value]) -> Value:
    found = text.matches(pattern)
    return text.points.graph.when(found.starts.size() > 0, lambda: change(found), text.points)


def _apart(points: Value, tags: Matches) -> Matches:
    """From the left, each match that starts outside the last one taken."""
    is_start = points.zeros().put(tags.starts, tags.ends).cast(bool)
    following = is_start.cast().running_sum(exclusive=True)[tags.ends]

    def take(match: Value) -> tuple[Value, ...]:
        return following[match] < following.size(), following[match], match

    _, taken = points.graph.loop(points.graph.constant(0), take)
    return Matches(*(column[taken] for column in tags))


def _decode(text: Subject) -> Value:
    points = text.points

    def decoded(found: Matches) -> Value:
        names = sorted(name for name in entities.html5 if name.endswith(";"))
        # Each name's one or two characters, and last what stays of an unknown one.
        meanings = [entities.html5[name] for name in names] + ["&"]
        table = [list(map(ord, its.ljust(2, ENTITY_FILLER))) for its in meanings]
        firsts, seconds = np.array(table, np.int32).T
        index = find_among(names, points, found.group_starts, found.ends)
        is_number = points[found.group_starts].equals(ord("#"))
        first = is_number.where(_numbered(points, found), index.of(firsts).cast())

        is_known = is_number | (index < len(names))
        inside = covered(points, found.starts, is_known.where(found.ends, found.group_starts))
        filled = inside.where(ord(ENTITY_FILLER), points).put(found.starts, first)
        return filled.put(
            (found.starts + 1).only(is_known), index.of(seconds).cast().only(is_known)
        )

    return _if_any(text, ENTITY, decoded)


def _numbered(points: Value, found: Matches) -> Value:
    """The character of each entity, were it a number."""
    digits = np.zeros(128, np.int64)
    digits[list(map(ord, hexdigits))] = [int(digit, 16) for digit in hexdigits]
    worth = np.array([[10], [16]]) ** np.arange(_MOST_DIGITS)
    places = (found.ends - 2).column() - np.arange(_MOST_DIGITS)
    read = points[places.at_least(found.group_starts.column())].of(digits)
    is_hexadecimal = points[found.group_starts + 1] > ord("9")
    numbers = (read * is_hexadecimal.cast().of(worth)).sum(axis=1)
    table = tabulate(points.graph, apply_to_all(_by_number), at_edge=ord(unescape(f"&#{EDGE};")))
    return table[numbers.at_most(EDGE)].cast()


def _by_number(character: str) -> int:
    return ord(unescape(f"&#{ord(character)};") or ENTITY_FILLER)
