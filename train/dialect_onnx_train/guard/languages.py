"""How often each word occurs in a sample of each of many languages.

`languages.json.xz` is built by `python -m bundling CORPORA languages`, from text whose terms ask
for credit at most. So a model that is fitted with it may have any licence.
"""

import json
import lzma
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from ..folded import fold_texts

Counts = Counter[str]
Languages = Mapping[str, Counts]

FILE = Path(__file__).with_name("languages.json.xz")
CREDIT = (
    "The language guard: word counts from Common Voice's sentences (CC0), DSLCC (CC0), Tatoeba's "
    "contributors (CC BY 2.0 FR) and model-written text"
)

# Samples of one language overlap by 0.45 or more, and of close neighbours by up to 0.39. A narrow
# corpus overlaps less with everything, and is recognised by its lead over the second best.
_SAME, _NEAR, _LEAD = 0.42, 0.25, 1.35


@cache
def shipped() -> Languages:
    """The file holds, for each language and count, the words that occur so often."""
    stored = json.loads(lzma.decompress(FILE.read_bytes()))
    return {
        language: Counter({word: int(n) for n, words in its.items() for word in words.split()})
        for language, its in stored.items()
    }


def refolded(counts: Counts, style: bool) -> Counts:
    """The counts of the same text under a model's folding."""
    folded = Counter[str]()
    for words, count in zip(fold_texts(list(counts), style), counts.values(), strict=True):
        for word in words.split():
            folded[word] += count
    return folded


def overlap(first: Counts, second: Counts) -> float:
    """From 0 for no word in common to 1 for the same frequencies: Bhattacharyya's coefficient."""
    shared = sum(math.sqrt(first[word] * second[word]) for word in first.keys() & second.keys())
    return shared / math.sqrt(first.total() * second.total() or 1)


def recognise(corpora: Iterable[Counts], languages: Languages) -> set[str]:
    """The languages that some corpora are written in, as far as there are samples of them."""
    found = set()
    for counts in corpora:
        overlaps = {name: overlap(counts, sample) for name, sample in languages.items()}
        best, second = [*sorted(overlaps.values(), reverse=True), 0, 0][:2]
        if best >= _SAME or best >= max(_NEAR, _LEAD * second):
            found.add(max(overlaps, key=overlaps.__getitem__))
    return found
