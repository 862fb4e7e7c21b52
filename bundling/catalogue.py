"""The entries of `catalogue.toml`."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from dialect_onnx_train.guard.languages import Languages

from .held_out import Corpus
from .languages import with_file
from .rows import Training


@dataclass(frozen=True)
class Entry:
    recipe: str
    rows: str
    scored_on: str
    licence: str
    credit: Sequence[str]
    notes: Sequence[str]
    guard_corpus: str = ""

    def languages(self, corpora: Path) -> Languages | None:
        return with_file(corpora / self.guard_corpus) if self.guard_corpus else None

    def training(self, corpora: Path) -> Training:
        rows: Training = resolve_name(f"{__package__}.{self.rows}")(corpora)
        return rows

    def held_out(self, corpora: Path, labels: Iterable[str]) -> list[Corpus]:
        """The sets that have rows of some of the model's labels."""
        sets: Iterable[Corpus] = resolve_name(f"{__package__}.{self.scored_on}")(corpora)
        return [its for its in sets if not set(its.labels).isdisjoint(labels)]


def _read() -> dict[str, Entry]:
    stored = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    credit = stored["credit"]
    return {
        name: Entry(**its | {"credit": [credit[source] for source in its["credit"]]})
        for name, its in stored["models"].items()
    }


CATALOGUE = _read()
