"""The model card, written from the manifest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dialect_onnx.folder.manifest import Manifest
from dialect_onnx.reports.terminal import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|&!#~$]")
_LIMITS = """\
The model describes a text, not a person: an answer says nothing certain about anyone's origin,
nationality or home, and must not be used to decide anything about a person. Part of what it sees is
topic and house style, so expect lower scores on short text and on text unlike its training data."""
_KEEPS = {
    "ngram": "words, word pairs and parts of words, with every digit as 0",
    "tfidf": "words, runs of words and runs of characters",
    "forty": "forty counts of letters and words for each text, and its guard's words if it has one",
}
_REVEALS = """\
The folder holds no text, but it does hold what was learned from the training texts: {}. Whoever has
it can test whether a guessed word or name was among them, see which label it speaks for, and
piece longer passages together by trial. E-mail addresses and numbers of five digits or more are
not kept. Remove other private details before training, or guard the model as you would the data."""


@dataclass(frozen=True)
class Provenance:
    """What a model's author states about it. `scores` are reports from `evaluate`, each with a
    `data` key that names what was scored."""

    name: str = "Dialect model"
    licence: str = "Not stated; the training data's terms apply"
    credit: Sequence[str] = ()
    notes: Sequence[str] = ()
    scores: Sequence[dict[str, Any]] = ()

    def built_on(self, base: Manifest) -> "Provenance":
        """The terms of an adapted model start with its base's."""
        own = [self.licence] * (self.licence not in (Provenance.licence, base["licence"]))
        licence = "; for the added data, ".join([base["licence"], *own])
        return replace(
            self, licence=licence, credit=[*dict.fromkeys([*base["credit"], *self.credit])]
        )

    def for_manifest(self) -> dict[str, Any]:
        kept = ["data", "rows", "macro_f1", "accuracy", "undetermined", "voters"]
        kept += ["by_length", "by_confidence"]
        scores = [
            {key: report[key] for key in kept}
            | {"calibration_error": report["calibration"]["error"]}
            for report in self.scores
        ]
        return {"licence": self.licence, "credit": list(self.credit), "scores": scores}


def write_card(manifest: Manifest, provenance: Provenance) -> str:
    recipe, parity, scores = manifest["recipe"], manifest["parity"], manifest["scores"]
    sections = [
        f"# {_plain(provenance.name)}",
        f"Licence: {_plain(provenance.licence)}.",
        f"A dialect-onnx model, by the recipe '{_plain(recipe['name'])}'.",
        *map(_plain, provenance.notes),
        "## Data",
        "\n".join(f"- {_plain(line)}" for line in provenance.credit),
        _table(("Label", "Training rows"), manifest["training"]["rows"].items()),
    ]
    if scores:
        figures = ("data", "rows", "macro_f1", "accuracy", "undetermined", "calibration_error")
        by_length = [(s["data"], *band.values()) for s in scores for band in s["by_length"]]
        sections += [
            "## Scores",
            "From `dialect-onnx evaluate`, on rows that were not fitted. `und` counts as wrong.",
            _table(
                ("Data", "Rows", "Macro-F1", "Accuracy", "und", "Calibration error"),
                ([score[key] for key in figures] for score in scores),
            ),
            _table(("Data", "Characters", "Rows", "Macro-F1"), by_length),
            *_thresholds(scores),
        ]
    sections += [
        "## What it is not for",
        _LIMITS,
        "## What it can reveal",
        _REVEALS.format(_KEEPS[manifest["pipeline"]["features"]]),
        "## Parity",
        f"ONNX and scikit-learn gave the same answer on {parity['vote']['same']:,} of "
        f"{parity['texts']:,} texts. Any others are ties within {parity['tolerance']}.",
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _thresholds(scores: Sequence[dict[str, Any]]) -> list[str]:
    rows = [
        (score["data"], str(its["min_confidence"]), its["coverage"], its["precision"])
        for score in scores
        for its in score["by_confidence"]
    ]
    return [
        "## Choosing a threshold",
        "Coverage is the share of rows that get an answer, and precision the share of those that "
        "are right.",
        _table(("Data", "Minimum confidence", "Coverage", "Precision"), rows),
    ]


def _table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [header, ["---"] * len(header), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return _plain(value)
    return f"{value:.3f}" if isinstance(value, float) else f"{value:,}"


def _plain(text: str) -> str:
    """Labels and names are the user's text, and must not become Markdown or HTML."""
    entities = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKUP.sub(lambda match: entities.get(match[0], f"\\{match[0]}"), printable(text))
