"""`dialect-onnx explain`"""

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from ..reading.sources import Source
from ..reading.streams import STDIN
from ..reading.suffixes import Name
from ..reports.terminal import aligned, printable
from . import options
from .messages import say
from .output import show

if TYPE_CHECKING:
    from ..parts.explanation import Explanation

_LISTED = 12


@click.command()
@click.argument("file", default=STDIN)
@options.model
@options.as_json
@options.no_guard
@options.encoding
def explain(file: str, model: list[str], as_json: bool, no_guard: bool, encoding: str) -> None:
    """Show which words pushed the answer, or how the voters voted.

    On a terminal, words for the answer are green and words against it are red.

    \b
      dialect-onnx explain article.txt
    """
    from ..classifier import load

    if Name.of(file).format:
        say(
            f"Note: {file} is read as one text; classify --column NAME --explain explains each row."
        )
    classifier = load(model, guard=not no_guard)
    text = Source(file, encoding).read()
    explanation = classifier.explain(text)
    if as_json:
        fields = vars(explanation) | {"spans": [vars(span) for span in explanation.spans]}
        del fields["prediction"]
        show(json.dumps(asdict(explanation.prediction) | fields, ensure_ascii=False))
        return
    if explanation.spans and sys.stdout.isatty():
        click.echo(_coloured(text, explanation) + "\n")
    show(_summary(explanation))


def _summary(explanation: "Explanation") -> str:
    prediction = explanation.prediction
    reason = f"  ({prediction.reason})" if prediction.reason else ""
    lines = [f"{printable(prediction.label)}  {prediction.confidence:.2f}{reason}"]
    if prediction.votes:
        lines.append(aligned(prediction.votes.items(), left=2))
    if explanation.spans:
        totals: dict[str, float] = {}
        for span in explanation.spans:
            totals[span.text] = totals.get(span.text, 0) + span.weight
        strongest = sorted(totals, key=lambda word: -abs(totals[word]))[:_LISTED]
        rows = [(f"{totals.pop(word):+.2f}", word[:60]) for word in strongest]
        if totals:
            rows.append((f"{sum(totals.values()):+.2f}", f"({len(totals):,} other words)"))
        sides = printable(f"+ is for {prediction.guess}, - for {explanation.rival}")
        lines += [f"score {explanation.score:+.2f}, prior {explanation.prior:+.2f}; {sides}"]
        lines += [aligned(rows, left=2)]
    return "\n".join(lines)


def _coloured(text: str, explanation: "Explanation") -> str:
    """Weak words stay plain, and the strongest are bold."""
    largest = max(abs(span.weight) for span in explanation.spans) or 1
    pieces, end = [], 0
    for span in explanation.spans:
        word, strength = printable(span.text), abs(span.weight) / largest
        if strength > 0.15:
            word = click.style(word, fg="green" if span.weight > 0 else "red", bold=strength > 0.5)
        pieces += [printable(text[end : span.start], lines=True), word]
        end = span.end
    return "".join(pieces) + printable(text[end:].rstrip(), lines=True)
