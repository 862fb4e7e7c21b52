"""A report's score in words, with whatever a reader must know before trusting it."""

from collections.abc import Collection, Iterator
from statistics import mean
from typing import Any

_NOISE = 0.005  # a smaller gain in macro-F1 is a row or two


def headline(report: dict[str, Any]) -> str:
    low, high = report["macro_f1_interval"]
    return (
        f"macro-F1 {report['macro_f1']:.3f} (95% interval {low:.3f} to {high:.3f}), "
        f"accuracy {report['accuracy']:.3f}, on {report['rows']:,} rows"
    )


def cautions(report: dict[str, Any], fitted: Collection[str] = ()) -> Iterator[str]:
    """`fitted` are the labels that the model had rows of."""
    if report["beats_guessing"] is False:
        chance = 1 / len(report["per_label"])
        yield f"Here the model is no better than guessing, which scores up to {chance:.3f}."
    if unscored := sorted(set(fitted).difference(report["per_label"])):
        named = ", ".join(unscored[:10]) + ", among others" * (len(unscored) > 10)
        yield f"No scored row is labelled {named}, so the score says nothing about that."


def against_base(
    report: dict[str, Any], base: dict[str, Any], name: str, old: Collection[str]
) -> Iterator[str]:
    """An adapted model beside its base, whose labels are `old`."""
    yield f"The base, {name}, on the same rows: macro-F1 {base['macro_f1']:.3f}"
    shared = [label for label in report["per_label"] if label in old]
    if not shared:
        yield (
            "No scored row has one of the base's labels, so this does not show how often the new "
            "ones are given wrongly; --dev with such rows does."
        )
    elif len(shared) < len(report["per_label"]):
        ours, theirs = (mean(its["per_label"][x]["f1"] for x in shared) for its in (report, base))
        yield f"On the base's labels alone: {ours:.3f}, where the base has {theirs:.3f}"
    if report["macro_f1"] < base["macro_f1"] + _NOISE:
        yield f"The adapted model is no better than its base; keep using {name}."
