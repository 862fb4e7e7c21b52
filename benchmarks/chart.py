"""The README's chart of accuracy and speed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

_SYSTEMS = {
    "dialect-onnx": "#0b6e69",
    "fastText, word pairs": "#8a929c",
    "fastText, character n-grams": "#c9ced4",
}
_BAR = 0.27


class Point(NamedTuple):
    texts_per_second: float
    macro_f1: float
    scored_on: str


def draw(models: Mapping[str, Sequence[Point]], path: Path) -> None:
    """Each model has a point for each system. Both axes start at zero, so that lengths are true."""
    figure = Figure(figsize=(10, 5.4), layout="constrained")
    accuracy, speed = figure.subplots(1, 2, sharey=True)
    for number, (system, colour) in enumerate(_SYSTEMS.items()):
        places = np.arange(len(models)) + _BAR * (number - 1)
        scores = [its[number].macro_f1 for its in models.values()]
        ratios = [its[number].texts_per_second / its[1].texts_per_second for its in models.values()]
        for axes, values, shown in ((accuracy, scores, "{:.2f}"), (speed, ratios, "{:.1f}x")):
            bars = axes.barh(places, values, _BAR, color=colour, label=system)
            axes.bar_label(bars, fmt=shown, padding=3, size=8)
            axes.spines[["top", "right"]].set_visible(False)
    names = [f"{name}\n{its[0].scored_on}" for name, its in models.items()]
    accuracy.set_yticks(range(len(models)), names, size=9)
    accuracy.set(xlim=(0, 1), ylim=(len(models) - 0.5, -0.5), title="Macro-F1")
    speed.set(title="Speed on one thread (word pairs = 1)")
    speed.tick_params(left=False)
    legend = accuracy.get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(path, dpi=100)
