"""The model-written phrase lists beside this file, and the rows that training takes."""

import random
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..folded import fold_texts

CREDIT = "Model-written and model-labelled phrase lists of this project"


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
    sentences: list[str]

    def draw(self, chance: random.Random) -> str:
        return chance.choice(self.core if chance.random() < 0.4 else self.words)


def read_phrases(language: str) -> dict[str, Phrases]:
    """Each label's phrases, folded."""
    path = Path(__file__).with_name(f"{language}_phrases.toml")
    return {
        label: Phrases(
            fold_texts(its["core"].split(), style=False),
            fold_texts(its["words"].split(), style=False),
            fold_texts(its.get("sentences", "").strip().splitlines(), style=False),
        )
        for label, its in tomllib.loads(path.read_text("utf-8")).items()
    }
