"""A weighted union of scikit-learn's word, char and char_wb TF-IDF, kept sparse throughout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, code_points, lengths_of, running_total, runs
from ..folder.files import ModelFolder
from .keys import KeyTable, Substrings, keys_of

ANALYZERS = ("word", "char", "char_wb")
BLOCK = 32
"""Graphs take a text's terms in zero-padded blocks of this many, and sum each by one MatMul."""

_SHIFT = 1  # added to code points, because a key cannot see a zero
_SPACE, _BOUNDARY = ord(" ") + _SHIFT, 0x110000 + _SHIFT
_TOKEN = re.compile(r"\w\w+")
_GAP = re.compile(r"\s\s+")


@dataclass(frozen=True)
class TermCounts:
    """cells [n], sorted: text * terms + term. counts [n]."""

    cells: Array
    counts: Array
    texts: int

    def __add__(self, other: "TermCounts") -> "TermCounts":
        cells, where = np.unique(np.concatenate([self.cells, other.cells]), return_inverse=True)
        counts = np.bincount(where, np.concatenate([self.counts, other.counts]), len(cells))
        return TermCounts(cells[counts > 0], counts[counts > 0], self.texts)

    def __sub__(self, other: "TermCounts") -> "TermCounts":
        return self + TermCounts(other.cells, -other.counts, other.texts)


@dataclass(frozen=True)
class Analyzer:
    """An `AnalyzerSettings`, and the table of its terms."""

    name: str
    shortest: int
    longest: int
    first: int
    weight: float
    table: KeyTable

    def find(self, lowered: Sequence[str]) -> tuple[Array, Array]:
        """The rows of all n-grams as [lengths, places], and the number of places in each text."""
        if self.name == "word":
            codes, lengths = _lay_out([f" {' '.join(_TOKEN.findall(t))} " for t in lowered], 0)
            return self._find_words(codes, lengths)
        shortest = self.shortest
        if self.name == "char":
            prepared = [_GAP.sub(" ", text) for text in lowered]
        else:
            # No known n-gram spans the two spaces between words. A word too short for the range
            # is a term as a whole, and those are the only known terms below the range.
            prepared = [f" {'  '.join(words)} " if (words := t.split()) else "" for t in lowered]
            shortest = min(shortest, 3)
        codes, lengths = _lay_out(prepared, self.longest - 1)
        return self.table.find(Substrings(codes).windows(shortest, self.longest)), lengths

    def _find_words(self, codes: Array, lengths: Array) -> tuple[Array, Array]:
        # Each text ends with its boundary as a word, so no known n-gram spans two texts.
        codes[0] = _SPACE
        before, last = runs(np.concatenate((codes != _SPACE, (False,))))
        substrings = Substrings(codes)
        ahead = np.arange(len(last)) + np.arange(self.shortest - 1, self.longest)[:, None]
        keys = substrings.between(before, last.take(ahead, mode="clip"))
        places = np.diff(last.searchsorted(running_total(lengths), side="right"))
        return self.table.find(keys), places


def _lay_out(texts: Sequence[str], padding: int) -> tuple[Array, Array]:
    """Join texts with a boundary around each. Also returns their lengths, with one boundary."""
    lengths = lengths_of(texts) + 1
    codes = code_points(f" {' '.join(texts)} {' ' * padding}") + np.uint32(_SHIFT)
    codes[running_total(lengths)] = _BOUNDARY
    return codes, lengths


class TfidfFeatures:
    batch_size = 2**18

    def __init__(self, analyzers: Sequence[Analyzer], idf: Array) -> None:
        self.analyzers, self.idf = analyzers, idf
        self._firsts = np.array([analyzer.first for analyzer in analyzers])
        self._weights = np.array([analyzer.weight for analyzer in analyzers])

    @staticmethod
    def table_of(terms: Sequence[str], first: int, missing: int) -> KeyTable:
        return KeyTable.build(keys_of(terms, _SHIFT), np.arange(len(terms)) + first, missing)

    @classmethod
    def load(cls, folder: ModelFolder) -> "TfidfFeatures":
        idf = folder.table("idf", np.float32, None)
        analyzers = [
            Analyzer(*settings, KeyTable.load(folder, settings.name, len(idf)))
            for settings in folder.pipeline.analyzers
        ]
        return cls(analyzers, idf)

    def count(self, texts: Sequence[str]) -> TermCounts:
        """Sorting the hits brings equal (text, term) cells together, ready to be counted."""
        lowered = [text.lower() for text in texts]
        terms = len(self.idf)
        narrow = np.uint32 if len(texts) * terms < 2**32 else np.int64  # sorts twice as fast
        hits = []
        for analyzer in self.analyzers:
            rows, places = analyzer.find(lowered)
            known = (rows != terms).ravel().nonzero()[0]
            rows += np.arange(0, len(texts) * terms, terms).repeat(places)
            hits.append(rows.take(known).astype(narrow))
        cells, counts = np.unique(np.concatenate(hits), return_counts=True)
        return TermCounts(cells.astype(np.int64), counts, len(texts))

    def inputs(self, found: TermCounts) -> Iterator[dict[str, Array]]:
        """The voters' input, whole: ids and values [blocks, BLOCK], and each text's first block."""
        terms = len(self.idf)
        origins = np.arange(0, found.texts * terms, terms)
        # A part is one analyzer's terms in one text: what scikit-learn scales to unit length.
        starts = found.cells.searchsorted(origins[:, None] + self._firsts).ravel()
        parts = np.concatenate((starts[1:], (len(found.cells),))) - starts
        per_text = parts.reshape(found.texts, -1).sum(axis=1)
        ids = found.cells - origins.repeat(per_text)
        values = self.idf.take(ids).astype(np.float64) * found.counts
        squares = np.add.reduceat(np.concatenate((values * values, (0.0,))), starts)
        norms = np.sqrt(np.maximum(squares, 1)).reshape(found.texts, -1)
        values *= (self._weights / norms).repeat(parts)

        offsets = running_total(-(-per_text // BLOCK))
        places = (offsets * BLOCK - running_total(per_text))[:-1].repeat(per_text)
        places += np.arange(len(ids))
        block_ids = np.zeros((offsets[-1] + 1, BLOCK), np.int64)
        block_values = np.zeros(block_ids.shape, np.float32)
        block_ids.ravel()[places] = ids
        block_values.ravel()[places] = values.astype(np.float32)
        yield {"ids": block_ids, "values": block_values, "offsets": offsets}
