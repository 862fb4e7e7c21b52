"""The entries of `catalogue.toml`."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from .held_out import Corpus
from .rows import Training


@dataclass(frozen=True)
class Entry:
    recipe: str
    rows: str
    scored_on: str
    licence: str
    credit: Sequence[str]
    notes: Sequence[str]

    def training(self, corpora: Path) -> Training:
        rows: Training = resolve_name(f"{__package__}.{self.rows}")(corpora)
        return rows

    def held_out(self, corpora: Path) -> list[Corpus]:
        sets: Iterable[Corpus] = resolve_name(f"{__package__}.{self.scored_on}")(corpora)
        return list(sets)


def _read() -> dict[str, Entry]:
    stored = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    credit = stored["credit"]
    return {
        name: Entry(**its | {"credit": [credit[source] for source in its["credit"]]})
        for name, its in stored["models"].items()
    }


CATALOGUE = _read()
