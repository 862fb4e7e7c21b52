"""The model-written phrases and sentences beside this file, and the rows that training takes."""

import random
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from ..folded import fold_texts

CREDIT = "Model-written and model-labelled text of this project"


class Training(NamedTuple):
    """Made-up rows have no source, so that they are never used for calibration."""

    texts: list[str]
    labels: list[str]
    sources: list[str | None]

    @classmethod
    def of(cls, rows: Iterable[tuple[str, str, str | None]]) -> "Training":
        return cls(*map(list, zip(*rows, strict=True)))


class Phrases(NamedTuple):
    core: list[str]
    words: list[str]

    def draw(self, chance: random.Random) -> str:
        return chance.choice(self.core if chance.random() < 0.4 else self.words)


def read_phrases(language: str) -> dict[str, Phrases]:
    """Each label's phrases, folded."""
    return {
        label: Phrases(*(fold_texts(its[key].split(), style=False) for key in Phrases._fields))
        for label, its in _read(f"{language}_phrases.toml").items()
    }


def read_sentences(language: str) -> dict[str, list[str]]:
    """Each label's sentences, folded."""
    return {
        label: fold_texts(lines.splitlines(), style=False)
        for label, lines in _read(f"{language}_sentences.toml").items()
    }


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
