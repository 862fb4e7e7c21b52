"""A unit's predictions as text, JSON Lines, TSV or CSV. Each is built column by column."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, compress, count, repeat
from typing import Any, NamedTuple

import numpy as np

from ..prediction import Predictions
from ..reports.terminal import printable
from .units import Unit

_NUMBER = re.compile(r"[+-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?%?")
_PREVIEW = 60
_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


class Rendered(NamedTuple):
    header: str
    body: str
    rows: int
    source: str
    has_bom: bool


@dataclass(frozen=True)
class Layout:
    format: str
    """text, jsonl, tsv, csv, or `lines` for the input's own lines."""
    top: int | None
    keep: Sequence[str] | None
    raw: bool
    label_width: int
    source_width: int

    def render(self, unit: Unit, predictions: Predictions) -> Rendered:
        header = ""
        rows: Iterable[str]
        if self.format == "lines":
            rows = [*unit.originals[:-1], _ended(unit.originals[-1])]
        elif self.format == "text":
            rows = self._text(unit, predictions)
        elif self.format == "jsonl":
            rows = self._jsonl(unit, predictions)
        else:
            header, *rows = self._delimited(unit, predictions)
        if self.keep is not None:
            rows = compress(rows, map(set(self.keep).__contains__, predictions.labels))
        return Rendered(header, "".join(rows), len(predictions), unit.sources[0], unit.has_bom)

    def _text(self, unit: Unit, predictions: Predictions) -> Iterator[str]:
        width = self.source_width
        places: Iterable[str] = (f"{printable(s):{width}}  " if width else "" for s in unit.sources)
        previews: Iterable[str] = repeat("")
        if unit.lines is not None:
            source = next(iter(places))
            places = (f"{source}{line:>6}  " for line in unit.lines)
            previews = (f"  {_preview(text)}" for text in unit.texts)
        notes: Iterable[str] = map(_note, predictions.reasons, predictions.guesses)
        if self.top:
            tops = map(_top_text, predictions.top(self.top))
            notes = (f"{note}  {printable(top)}" for note, top in zip(notes, tops, strict=True))
        labels = _each(lambda label: f"{printable(label):{self.label_width}}", predictions.labels)
        for row in zip(places, labels, predictions.confidences, notes, previews, strict=False):
            yield "{}{}  {:.2f}{}{}".format(*row).rstrip() + "\n"

    def _jsonl(self, unit: Unit, predictions: Predictions) -> Iterable[str]:
        ours = self._columns(unit, predictions, _json)
        if predictions.votes:
            votes = zip(*predictions.votes.values(), predictions.guesses, strict=True)
            ours["votes"] = _each(lambda row: _json(_votes(predictions, row)), votes)
        if self.top:
            ours["top"] = (
                _json([{"label": label, "score": round(score, 6)} for label, score in top])
                for top in predictions.top(self.top)
            )
        starts: Iterable[str] = repeat("{")
        theirs = _numbered(unit.table.header) if unit.table else []
        if unit.table and unit.table.records:  # their text stays, so that no number is rewritten
            starts = (f"{record[:-1]}, " for record in unit.table.records)
        elif unit.table:
            starts = (
                f"{_json(dict(zip(theirs, row, strict=True)))[:-1]}, " for row in unit.table.rows
            )
        pieces = [starts]
        for position, (name, column) in enumerate(
            zip(_beside(ours, theirs), ours.values(), strict=True)
        ):
            pieces += [repeat(f"{', ' * (position > 0)}{_json(name)}: "), column]
        return map("".join, zip(*pieces, repeat("}\n")))

    def _delimited(self, unit: Unit, predictions: Predictions) -> list[str]:
        """The header, then each row."""
        cell = _as_cell if self.raw else _as_safe_cell
        ours = self._columns(unit, predictions, cell)
        if unit.table:  # each row is the user's own, and needs no pointer to itself
            del ours["source"], ours["line"]
        for voter, votes in predictions.votes.items():
            ours[f"vote_{voter}"] = _each(cell, votes)
        if self.top:
            ours["top"] = map(cell, map(_top_text, predictions.top(self.top)))
        theirs = unit.table.header if unit.table else []
        their_columns = (
            [map(cell, c) for c in zip(*unit.table.rows, strict=True)] if unit.table else []
        )
        written = _Rows()
        writer = csv.writer(written, delimiter="\t" if self.format == "tsv" else ",")
        writer.writerow([*map(cell, theirs), *_beside(ours, theirs)])
        writer.writerows(zip(*their_columns, *ours.values(), strict=False))
        # Written with CRLF, because only then does `csv` quote a cell that holds a lone CR.
        return [f"{row[:-2]}\n" for row in written]

    @staticmethod
    def _columns(
        unit: Unit, predictions: Predictions, encode: Callable[[Any], str]
    ) -> dict[str, Iterable[str]]:
        columns: dict[str, Iterable[str]] = {"source": map(encode, unit.sources)}
        if unit.lines is not None:
            columns = {"source": repeat(encode(unit.sources[0])), "line": map(str, unit.lines)}
        return columns | {
            "label": _each(encode, predictions.labels),
            "confidence": _decimals(predictions.confidences),
            "guess": _each(encode, predictions.guesses),
            "reason": _each(encode, predictions.reasons),
        }


class _Rows(list[str]):
    """A file for `csv.writer` that keeps each row apart."""

    write = list.append


def _each(encode: Callable[[Any], str], values: Iterable[Any]) -> Iterator[str]:
    """Encode a column that has few distinct values."""
    return map(cache(encode), values)


def _decimals(shares: list[float]) -> list[str]:
    """Numbers from 0 to 1 with six decimals, five times as fast as formatting each."""
    digits = np.rint(np.array(shares) * 1e6).astype(np.uint32)[:, None] // _PLACES % 10 + ord("0")
    digits[:, 1] = ord(".")
    return list(digits.view("U8").ravel().tolist())


_PLACES = np.array([10**6, 1, 10**5, 10**4, 1000, 100, 10, 1], np.uint32)


def _beside(ours: Iterable[str], theirs: Sequence[str]) -> list[str]:
    """Our names give way to the user's: `label` becomes `dialect_label`."""
    taken = {name.strip().casefold() for name in theirs}
    return _numbered([f"dialect_{name}" if name in taken else name for name in ours], theirs)


def _numbered(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Make names distinct, from each other and from those taken: `name`, `name_2`, `name_3`."""
    used, chosen = set(taken), []
    for name in names:
        candidates = chain([name], (f"{name}_{number}" for number in count(2)))
        chosen.append(next(free for free in candidates if free not in used))
        used.add(chosen[-1])
    return chosen


def _votes(predictions: Predictions, row: tuple[str | None, ...]) -> dict[str, str | None]:
    *votes, guess = row
    return dict(zip(predictions.votes, votes, strict=True)) if guess else {}


def _as_cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    return (
        ""
        if value is None
        else _json(value)
        if isinstance(value, dict | list | bool)
        else str(value)
    )


def _as_safe_cell(value: Any) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    cell = _as_cell(value)
    is_formula = cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def _ended(line: str) -> str:
    return line if line.endswith(("\n", "\r")) else f"{line}\n"


def _preview(text: str) -> str:
    start = text[:_PREVIEW] + "..." * (len(text) > _PREVIEW)
    return start if start.isprintable() else printable(" ".join(start.split()))


@cache
def _note(reason: str | None, guess: str | None) -> str:
    if reason == "low-confidence":
        return f"  ({reason}: {printable(str(guess))})"
    return f"  ({reason})" if reason else ""


def _top_text(top: list[tuple[str, float]]) -> str:
    return " ".join(f"{label}:{score:.3f}" for label, score in top)
