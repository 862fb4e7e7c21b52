"""`evaluate --errors`: the rows with a wrong answer, as `classify` would write a table of them."""

from pathlib import Path

from ..reading.blocks import block_of
from ..reports.marking import Marked
from .corpus.answers import Answers
from .corpus.formats import Layout
from .corpus.units import Unit
from .corpus.writers import Output


def write_mistakes(marked: Marked, source: str, path: Path, format: str) -> None:
    wrong = marked.mistakes()
    rows = [(row, [marked.texts[row], marked.names[marked.expected[row]]]) for row in wrong]
    table = block_of("csv", ["text", "label"], [0], rows)
    unit = Unit([source] * max(len(rows), 1), table.picked[0], table=table)
    rendered = Layout(format).render(unit, Answers(marked.predictions.take(wrong), {}))
    output = Output(path, "utf-8")
    try:
        output.write(rendered, rendered.parts[""])
        output.close()
        output.publish()
    finally:
        output.discard()
