"""Finding a table's header, and a column in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

TEXT_NAMES = ("text", "tweet", "sentence", "content", "body", "comment", "message", "review")
LABEL_NAMES = ("label", "dialect", "country_label", "country", "class", "variety", "language")


@dataclass(frozen=True)
class Column:
    """A column that a command needs: the one that the user chose, or one with a usual name."""

    option: str
    chosen: str | None
    usual: Sequence[str]

    def find(self, header: Sequence[str]) -> int | None:
        """Names match in any case, and without a prefix such as NADI's `#2_`."""
        if self.chosen in header:
            return header.index(self.chosen)
        if self.number is not None:
            return self.number - 1 if 0 < self.number <= len(header) else None
        keys = [_key(name) for name in header]
        wanted = self.usual if self.chosen is None else [_key(self.chosen)]
        spellings = (spelled for name in wanted for spelled in (name, f"{name}s", f"{name}_label"))
        return next((keys.index(name) for name in spellings if name in keys), None)

    @property
    def number(self) -> int | None:
        return int(self.chosen) if self.chosen and self.chosen.isdecimal() else None

    def missing(self, header: Sequence[str]) -> str:
        problem = f"there is no column '{self.chosen}'" if self.chosen else "no usual column name"
        names = ", ".join(repr(name[:40]) for name in header[:30])
        return f"{problem}; the columns are {names}; pick one by name or number with {self.option}"


def text_column(chosen: str | None) -> Column:
    return Column("--column", chosen, TEXT_NAMES)


def label_column(chosen: str | None) -> Column:
    return Column("--label-column", chosen, LABEL_NAMES)


def header_marks(row: Sequence[str], columns: Sequence[Column]) -> int:
    """How many of the wanted columns a row names. For a column number, any usual name counts."""
    usual = Column("", None, TEXT_NAMES + LABEL_NAMES)
    return sum((c if c.number is None else usual).find(row) is not None for c in columns)


def _key(name: str) -> str:
    return re.sub(r"^#\d+_", "", name[:200].strip().casefold().replace(" ", "_"))
