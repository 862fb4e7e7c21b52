"""A unit and its answers in the output's format. Each is built column by column."""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from ...prediction import UNDETERMINED, Predictions
from ...reading.suffixes import BINARY_FORMATS
from .answers import Answers, beside, numbered
from .summary import Counts
from .terminal import aligned_rows, as_words
from .units import Unit

_NUMBER = re.compile(r"\s*[+-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?%?")
_PLACES = np.array([10**6, 1, 10**5, 10**4, 1000, 100, 10, 1], np.uint32)
_json = json.JSONEncoder(ensure_ascii=False, default=str).encode


class Rendered(NamedTuple):
    source: str
    format: str
    columns: Sequence[str]
    """What must be the same throughout one output."""
    header: str
    parts: dict[str, Any]
    """The rows under each label, or all of them under the empty one: text, or else a table."""
    has_bom: bool
    counts: Counts


@dataclass(frozen=True)
class Layout:
    format: str | None
    """`text`, `lines` for the input's own lines, a table's format, or None for each table's own."""
    keep: Sequence[str] | None = None
    split: bool = False
    raw: bool = False
    prefix: str = ""
    colour: bool = False
    label_width: int = 0
    source_width: int = 0

    def render(self, unit: Unit, answers: Answers) -> Rendered:
        format = self.format or (unit.table.format if unit.table else "text")
        columns: Sequence[str] = ()
        header, rows = "", []
        if format == "lines":
            rows = [*unit.originals[:-1], *map(_ended, unit.originals[-1:])]
        elif format == "text":
            rows = list(
                aligned_rows(unit, answers, self.label_width, self.source_width, self.colour)
            )
        elif format == "jsonl":
            columns, rows = self._jsonl(unit, answers)
        elif format not in BINARY_FORMATS:
            header, *rows = self._delimited(unit, answers, format)
            columns = [header]
        choices = self._choose(answers.predictions.labels)
        if format in BINARY_FORMATS:
            columns, parts = self._binary(unit, answers, format, choices)
        else:
            parts = {
                label: "".join(rows if chosen is None else map(rows.__getitem__, chosen))
                for label, chosen in choices.items()
            }
        counts = Counts.of(unit.texts, answers.predictions)
        return Rendered(unit.sources[0], format, columns, header, parts, unit.has_bom, counts)

    def _choose(self, labels: Sequence[str]) -> dict[str, list[int] | None]:
        """The rows of each part. None is all of them."""
        if self.keep is None and not self.split:
            return {"": None}
        parts = defaultdict[str, Any](list, {} if self.split else {"": []})
        for row, label in enumerate(labels):
            if self.keep is None or label in self.keep:
                parts[label * self.split].append(row)
        return parts

    def _jsonl(self, unit: Unit, answers: Answers) -> tuple[list[str], list[str]]:
        predictions, table = answers.predictions, unit.table
        ours = _columns(unit, predictions, _json)
        if predictions.votes:
            votes = zip(*predictions.votes.values(), strict=True)
            ours["votes"] = _each(lambda row: _json(_votes(predictions, row)), votes)
        ours |= {name: map(_json, column) for name, column in answers.extras.items()}
        starts: Iterable[str] = repeat("{")
        theirs = numbered(table.header) if table else []
        if table and table.records is not None:  # their text stays, so no number is rewritten
            starts = [record[:-1] for record in table.records]
        elif table:
            objects = (dict(zip(theirs, map(_finite, row), strict=True)) for row in table.cells())
            starts = (_json(its)[:-1] for its in objects)
        pieces, names = [starts], beside(ours, theirs, self.prefix)
        for position, (name, column) in enumerate(zip(names, ours.values(), strict=True)):
            pieces += [repeat(f"{', ' * bool(position or table)}{_json(name)}: "), column]
        return names, list(map("".join, zip(*pieces, repeat("}\n"))))

    def _delimited(self, unit: Unit, answers: Answers, format: str) -> list[str]:
        """The header, then each row."""
        cell, table = as_cell if self.raw else _as_safe_cell, unit.table
        ours = _flat(unit, answers, _columns(unit, answers.predictions, cell), cell)
        theirs = table.header if table else []
        their_columns = [map(cell, c) for c in zip(*table.cells(), strict=True)] if table else []
        written = _Rows()
        writer = csv.writer(
            written, delimiter="\t" if format == "tsv" else table.separator if table else ","
        )
        writer.writerow([*map(cell, theirs), *beside(ours, theirs, self.prefix)])
        writer.writerows(zip(*their_columns, *ours.values(), strict=False))
        # Written with CRLF, because only then does `csv` quote a cell that holds a lone CR.
        return [f"{row[:-2]}\n" for row in written]

    def _binary(
        self, unit: Unit, answers: Answers, format: str, choices: dict[str, list[int] | None]
    ) -> tuple[list[str], dict[str, Any]]:
        predictions, table = answers.predictions, unit.table
        ours: dict[str, Any] = {"source": unit.sources}
        if unit.lines is not None:
            ours = {"source": unit.sources * len(predictions), "line": unit.lines}
        ours |= {
            "label": predictions.labels,
            "confidence": np.round(predictions.confidences, 6).tolist(),
        }
        ours |= {"guess": predictions.guesses, "reason": predictions.reasons}
        ours = _flat(unit, answers, ours, lambda value: value)
        theirs = table.header if table else []
        names = [*theirs, *beside(ours, theirs, self.prefix)]
        if format == "parquet":
            from .parquet import as_table

            whole = as_table(unit, ours | answers.extras, names)
            return names, {
                k: whole if v is None else whole.take(np.array(v, int)) for k, v in choices.items()
            }
        cells = table.cells() if table else repeat(())
        rows = [
            list(chain(*pair))
            for pair in zip(cells, zip(*ours.values(), strict=True), strict=False)
        ]
        return names, {
            k: rows if v is None else [rows[row] for row in v] for k, v in choices.items()
        }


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


def _flat(
    unit: Unit, answers: Answers, ours: dict[str, Any], cell: Callable[[Any], Any]
) -> dict[str, Any]:
    """Our columns, for a format that has one value in each cell."""
    if unit.table:  # each row is the user's own, and needs no pointer to itself
        ours = {name: column for name, column in ours.items() if name not in ("source", "line")}
    for voter, votes in answers.predictions.votes.items():
        ours[f"vote_{voter}"] = _each(cell, votes)
    for name, column in answers.extras.items():
        ours[name] = map(cell, map(as_words if name in ("top", "evidence") else _json, column))
    return ours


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


def _votes(predictions: Predictions, row: tuple[str, ...]) -> dict[str, str]:
    return {
        voter: vote
        for voter, vote in zip(predictions.votes, row, strict=True)
        if vote != UNDETERMINED
    }


def _finite(value: Any) -> Any:
    """JSON has no NaN and no infinity."""
    return None if isinstance(value, float) and value - value != 0 else value


def as_cell(value: Any) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    return _json(value) if isinstance(value, dict | list | bool) else str(value)


def _as_safe_cell(value: Any) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    cell = as_cell(value)
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def _ended(line: str) -> str:
    return line if line.endswith(("\n", "\r")) else f"{line}\n"
