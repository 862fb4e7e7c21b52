"""The pictures of `evaluate --plot`."""

import warnings
from typing import IO, Any

import numpy as np

from ..errors import needs_extra
from .evaluation import Report
from .terminal import printable

with needs_extra("plot", "--plot"):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")


def plot_report(report: Report, file: IO[bytes], image_format: str) -> None:
    # Labels are the user's text: never TeX, and no cause for warnings about missing glyphs.
    with rc_context({"text.parse_math": False}), warnings.catch_warnings(action="ignore"):
        side = float(np.clip(2.5 + 0.35 * len(report["confusion"]), 5, 24))
        figure = Figure(figsize=(side + 5.5, side), layout="constrained")
        left, right = figure.subplots(1, 2, width_ratios=[side, 5])
        _draw_confusion(left, report)
        _draw_calibration(right, report["calibration"])
        figure.savefig(file, format=image_format, dpi=110)


def _draw_confusion(axes: Any, report: Report) -> None:
    confusion = report["confusion"]
    counts = np.array([list(row.values()) for row in confusion.values()])
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    answers = next(iter(confusion.values()))
    true, given = ([printable(name)[:24] for name in names] for names in (confusion, answers))
    axes.set_xticks(range(len(given)), given, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(true)), true)
    axes.set(xlabel="Answer", ylabel="True label", title=f"Macro-F1 {report['macro_f1']:.3f}")
    for row, column in zip(*counts.nonzero(), strict=True):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", c=colour, size=8)


def _draw_calibration(axes: Any, calibration: dict[str, Any]) -> None:
    rows, confidence, accuracy = (
        np.array([each[key] for each in calibration["bins"]])
        for key in ("rows", "confidence", "accuracy")
    )
    axes.plot([0, 1], [0, 1], linestyle="--", color="grey", label="perfect calibration")
    axes.plot(confidence, accuracy, label="this model (larger dots hold more rows)")
    axes.scatter(confidence, accuracy, s=10 + 400 * rows / max(rows.sum(), 1), clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Confidence", ylabel="Accuracy", aspect="equal")
    axes.set_title(f"Calibration error {calibration['error']:.3f}")
    axes.legend(loc="lower right")
