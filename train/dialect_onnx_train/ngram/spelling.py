"""The character n-grams of many words at once: scikit-learn's `char_wb`, which is far slower."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from dialect_onnx.arrays import Array, code_points, lengths_of, running_total
from dialect_onnx.features.keys import KeyTable, Substrings, keys_of
from dialect_onnx.features.lexicon import LONGEST_NGRAM

_AT_ONCE = 20_000  # words


def longest_first(ngrams: Iterable[str]) -> list[str]:
    return sorted(dict.fromkeys(ngrams), key=len, reverse=True)


def ngrams_of(words: Sequence[str], longest: int = LONGEST_NGRAM) -> list[str]:
    """The distinct ones, sorted. A word has a space on each side."""
    found = set[str]()
    for laid, keys, _, inside in _windows(words, longest):
        firsts = np.unique(keys[inside], return_index=True)[1]
        extra, starts = (index[firsts].tolist() for index in inside.nonzero())
        found.update(laid[at : at + n + 1] for n, at in zip(extra, starts, strict=True))
    return sorted(found)


def count_ngrams(words: Sequence[str], ngrams: Sequence[str]) -> Any:
    """[words, n-grams] sparse float32."""
    table = KeyTable.build(keys_of(ngrams), np.arange(len(ngrams)), missing=len(ngrams))
    parts = [sparse.csr_matrix((0, len(ngrams)), dtype=np.float32)]
    for _, keys, owners, inside in _windows(words, max(map(len, ngrams), default=1)):
        columns = table.find(keys)
        known = inside & (columns != table.missing)
        cells = np.broadcast_to(owners, keys.shape)[known], columns[known]
        shape = owners[-1] + 1, len(ngrams)
        parts.append(sparse.csr_matrix((np.ones(len(cells[0]), np.float32), cells), shape))
    return sparse.vstack(parts, "csr")


def _windows(words: Sequence[str], longest: int) -> Iterator[tuple[str, Array, Array, Array]]:
    """Some words laid end to end; the keys [lengths, places] of what starts at each place; each
    place's word; and a mask of the keys that stay inside their word."""
    for start in range(0, len(words), _AT_ONCE):
        some = words[start : start + _AT_ONCE]
        laid, widths = f" {'  '.join(some)} ", lengths_of(some) + 2
        keys = Substrings(code_points(f" {laid}{' ' * (longest - 1)}")).windows(1, longest)
        owners = np.arange(len(some)).repeat(widths)
        room = running_total(widths)[1:][owners] - np.arange(len(laid))
        yield laid, keys, owners, np.arange(longest)[:, None] < room
