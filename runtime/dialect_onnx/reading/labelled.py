"""Labelled texts, for `train`, `evaluate` and `compare`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, compress
from pathlib import Path
from typing import Literal

from ..errors import DialectError
from .blocks import Block, Settled
from .columns import Column, NoHeaderError, label_column, text_column
from .lines import Lines
from .sources import Source, SourceError, files_in, is_hidden
from .streams import STDIN
from .tables import read_table

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")
_MISSING_IN_R = "NA"
_AS_MISSING = "the label NA, which R writes for none (for Namibia, write na or NAM)"
_MOROCO_LABELS = {"1": "ro-MD", "2": "ro-RO"}

Row = tuple[str, ...]
"""A text and its label, and its group if one is asked for."""


@dataclass
class Labelled:
    texts: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """The number of rows left out, by the reason."""
    groups: list[str] = field(default_factory=list)
    """Each row's author or source, if a column names them."""

    def select(self, kept: Sequence[bool], reason: str = "") -> "Labelled":
        texts, labels, groups = (
            list(compress(column, kept)) for column in (self.texts, self.labels, self.groups)
        )
        dropped = self.dropped + Counter({reason: len(kept) - len(texts)})
        return Labelled(texts, labels, dropped, groups)

    def respelled(self, preferred: Iterable[str] = ()) -> "Labelled":
        return replace(self, labels=respell(self.labels, preferred))


@dataclass(frozen=True)
class Reader:
    """Reads tables, fastText lines, a folder for each label, and MOROCO's official folder."""

    encoding: str = "utf-8"
    column: str | None = None
    label_column: str | None = None
    separator: str | None = None
    quotes: Literal["yes", "no"] | None = None
    sheet: str | None = None
    group_column: str | None = None

    def read(self, names: Sequence[str], testing: bool = False) -> Labelled:
        """Of MOROCO's folder, `testing` reads `test/`; otherwise the other splits are read."""
        data = Labelled()
        for text, label, *group in chain.from_iterable(
            self._pairs(name, testing, data.dropped) for name in names
        ):
            if label.strip() == _MISSING_IN_R:
                data.dropped[_AS_MISSING] += 1
            elif label.strip():
                data.texts.append(text)
                data.labels.append(label)
                data.groups += map(str.strip, group)
            elif text.strip():
                data.dropped["no label"] += 1
        if not data.texts:
            raise DialectError(f"{', '.join(names)}: there are no labelled rows")
        if self.group_column and len(data.groups) < len(data.texts):
            raise DialectError(
                f"{', '.join(names)}: --group-column needs every input to be a table"
            )
        return data.respelled()

    def _pairs(self, name: str, testing: bool, dropped: Counter[str]) -> Iterator[Row]:
        if name == STDIN or not Path(name).is_dir():
            yield from self._file(source := Source(name, self.encoding))
            dropped += source.left_out
        elif splits := moroco_splits(name):
            for split in splits:
                if len(splits) == 1 or (split.name == "test") == testing:
                    yield from self._moroco(split)
        else:
            yield from self._folders(Path(name))

    def _file(self, source: Source) -> Iterator[Row]:
        lines = Lines(source)
        if not source.format and any(_FASTTEXT_LABEL.search(text) for _, text in lines.peek(1)):
            yield from _fasttext(source, lines)
            return
        columns = [text_column(self.column), label_column(self.label_column)]
        if self.group_column:
            columns.append(Column("--group-column", self.group_column, ()))
        try:
            yield from _pairs_of(read_table(source, columns, self._settled, lines=lines))
        except SourceError as error:
            cause = error.__cause__
            is_pair = isinstance(cause, NoHeaderError) and len(cause.names) == 2
            if (
                not is_pair
                or self.column
                or self.label_column
                or self.group_column
                or not (pairs := self._unnamed(source, lines))
            ):
                raise
            yield from pairs

    def _unnamed(self, source: Source, lines: Lines) -> list[Row]:
        """Two columns with no header: the labels are those whose first value comes up again."""
        columns = [text_column("1"), label_column("2")]
        pairs = list(_pairs_of(read_table(source, columns, self._settled, lines=lines)))
        first, second = ([label_key(pair[side]) for pair in pairs] for side in (0, 1))
        if len(set(first)) < len(set(second)):
            pairs, second = [(text, label) for label, text in pairs], first
        return pairs if second.count(second[0]) > 1 else []

    @property
    def _settled(self) -> Settled:
        return Settled(self.separator, self.quotes, self.sheet)

    def _folders(self, folder: Path) -> Iterator[Row]:
        labels = [p for p in sorted(folder.iterdir()) if p.is_dir() and not is_hidden(p.name)]
        if not labels:
            raise DialectError(
                f"{folder}: a folder of data needs a subfolder of text files for each label; "
                "to read tables, name the files themselves"
            )
        for label in labels:
            for name in files_in(str(label)):
                yield Source(name, self.encoding).read(), label.name

    def _moroco(self, split: Path) -> Iterator[Row]:
        samples, dialects = (
            Source(str(split / name), self.encoding)
            for name in ("samples.txt", "dialect_labels.txt")
        )
        codes = {key: code.strip() for _, key, code in _keyed_lines(dialects)}
        for line, key, text in _keyed_lines(samples):
            if codes.get(key) not in _MOROCO_LABELS:
                raise samples.error(f"{dialects.name} has no label 1 or 2 for '{key[:40]}'", line)
            yield text, _MOROCO_LABELS[codes[key]]


def moroco_splits(name: str) -> list[Path]:
    """The splits under MOROCO's folder or its `preprocessed`, or the one split that is named."""
    folder = Path(name)
    places = ("train", "validation", "test")
    found = [parent / p for parent in (folder, folder / "preprocessed") for p in places]
    return [split for split in (folder, *found) if (split / "samples.txt").is_file()]


def label_key(label: str) -> str:
    """Labels that differ only by case or outer spaces are one label."""
    key = unicodedata.normalize("NFC", label).strip().casefold()
    return re.sub(r"^(-?\d+)\.0$", r"\1", key)  # pandas writes 1.0 once a column has a blank


def respell(labels: Sequence[str], preferred: Iterable[str] = ()) -> list[str]:
    """Give each label one spelling: a preferred one, or else its commonest."""
    counts = Counter(labels)
    rarest_first = sorted(counts, key=lambda label: (counts[label], label))
    spelling = {label_key(label): label.strip() for label in rarest_first}
    spelling |= {label_key(label): label for label in preferred}
    respelled = {label: spelling[label_key(label)] for label in counts}
    return [respelled[label] for label in labels]


def _pairs_of(blocks: Iterable[Block]) -> Iterator[Row]:
    for block in blocks:
        yield from zip(*block.picked, strict=True)


def _fasttext(source: Source, lines: Lines) -> Iterator[Row]:
    for number, line in lines:
        labels = _FASTTEXT_LABEL.findall(line)
        if len(labels) == 1:
            yield _FASTTEXT_LABEL.sub("", line).strip(), labels[0]
        elif line.strip():
            raise source.error(f"each line needs one __label__; this has {len(labels)}", number)


def _keyed_lines(source: Source) -> Iterator[tuple[int, str, str]]:
    for number, line in Lines(source):
        if line.strip():
            key, _, value = line.rstrip("\r\n").partition("\t")
            yield number, key, value
