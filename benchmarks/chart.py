"""The README's chart of accuracy against speed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, StrMethodFormatter


class Point(NamedTuple):
    name: str
    texts_per_second: float
    macro_f1: float
    scored_on: str


def draw(panels: Mapping[str, Sequence[Point]], path: Path) -> None:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    for number, (title, points) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), number)
        for rank, (name, speed, score, _) in enumerate(points):
            axes.scatter(speed, score, s=70, color="grey" if rank else "tab:blue")
            label, rise = name if rank else f"dialect-onnx {name}", -16 if "fastest" in name else 8
            axes.annotate(label, (speed, score), (0, rise), textcoords="offset points", ha="center")
        axes.set(title=title, xscale="log", xlabel="Texts a second, one thread")
        axes.set_ylabel(f"Macro-F1, {points[0].scored_on}")
        axes.xaxis.set(
            major_formatter=StrMethodFormatter("{x:,.0f}"), minor_formatter=NullFormatter()
        )
        axes.margins(0.2)
        axes.grid(alpha=0.3)
    figure.savefig(path, dpi=90)
