"""Answers as aligned lines, for people."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import cycle, repeat
from typing import Any

import click

from ...prediction import UNDETERMINED
from ...reports.terminal import printable
from .answers import Answers
from .units import Unit

_PREVIEW = 60
_COLOURS = ("green", "yellow", "cyan", "magenta", "blue", "red")


def aligned_rows(
    unit: Unit, answers: Answers, label_width: int, source_width: int, colour: bool
) -> Iterator[str]:
    predictions, extras = answers
    sources = [f"{printable(s):{source_width}}  " * bool(source_width) for s in unit.sources]
    places: Iterable[str] = sources
    previews: Iterable[str] = repeat("")
    if unit.lines is not None:
        places = (f"{sources[0]}{line:>6}  " for line in unit.lines)
        previews = (f"  {_preview(text)}" for text in unit.texts)
    notes: Iterable[str] = map(_note, predictions.reasons, predictions.guesses)
    for name in ("top", "evidence"):
        if name in extras:
            notes = map("{}  {}".format, notes, map(printable, map(as_words, extras[name])))
    stretches: Iterable[str] = repeat("")
    if "segments" in extras:
        stretches = map(_stretches, unit.texts, extras["segments"], repeat(colour))
    labels = map(cache(lambda label: f"{printable(label):{label_width}}"), predictions.labels)
    rows = zip(places, labels, predictions.confidences, notes, previews, strict=False)
    for row, its in zip(rows, stretches, strict=False):
        yield "{}{}  {:.2f}{}{}".format(*row).rstrip() + f"\n{its}"


def as_words(scored: Sequence[dict[str, Any]]) -> str:
    """`[{"label": "a", "score": 0.5}]` as `a:0.500`."""
    return " ".join("{}:{:.3f}".format(*its.values()) for its in scored)


def _stretches(text: str, segments: Sequence[dict[str, Any]], colour: bool) -> str:
    """A line for each. In colour it is the whole stretch, and otherwise its start."""
    colours = dict(
        zip(dict.fromkeys(it["label"] for it in segments), cycle(_COLOURS), strict=False)
    )
    colours[UNDETERMINED], lines = "bright_black", []
    for segment in segments:
        start, end, label, confidence = segment.values()
        head, stretch = f"  {start}-{end}  {printable(label)}  {confidence:.2f}  ", text[start:end]
        if colour:
            lines.append(
                head + click.style(printable(" ".join(stretch.split())), fg=colours[label])
            )
        else:
            lines.append(head + _preview(stretch).strip())
    return "".join(f"{line}\n" for line in lines)


def _preview(text: str) -> str:
    start = text[:_PREVIEW] + "..." * (len(text) > _PREVIEW)
    return start if start.isprintable() else printable(" ".join(start.split()))


@cache
def _note(reason: str | None, guess: str | None) -> str:
    if reason == "low-confidence":
        return f"  ({reason}: {printable(str(guess))})"
    return f"  ({reason})" if reason else ""
