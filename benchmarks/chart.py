"""The README's chart of accuracy against speed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

_COLUMNS = 4
_STYLES = (
    ("dialect-onnx", "o", "tab:blue"),
    ("fastText, word pairs", "s", "grey"),
    ("fastText, character n-grams", "^", "grey"),
)


class Point(NamedTuple):
    texts_per_second: float
    macro_f1: float
    scored_on: str


def draw(panels: Mapping[str, Sequence[Point]], path: Path) -> None:
    """Both axes start at zero, so that distances are true."""
    figure = Figure(figsize=(11, 5), layout="constrained")
    for number, (title, points) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(-(-len(panels) // _COLUMNS), _COLUMNS, number)
        for point, (label, marker, colour) in zip(points, _STYLES, strict=True):
            axes.scatter(
                point.texts_per_second,
                point.macro_f1,
                50,
                colour,
                marker=marker,
                label=label,
                clip_on=False,
            )
        axes.set_title(f"{title}: {points[0].scored_on}", size=10)
        axes.set(xlim=(0, 1.15 * max(its.texts_per_second for its in points)), ylim=(0, 1))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
    figure.supxlabel("Texts a second, one thread", size=10)
    figure.supylabel("Macro-F1", size=10)
    figure.legend(*axes.get_legend_handles_labels(), loc="lower right", bbox_to_anchor=(0.99, 0.22))
    figure.savefig(path, dpi=90)
