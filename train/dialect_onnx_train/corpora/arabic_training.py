"""The training rows of the bundled Arabic models.

Most open corpora hold one dialect on one topic, so a model fitted on them as they are learns
topics. Two things correct that, both driven by the phrase lists: rows that show no dialect lose
their dialect label, and made-up rows put each label's phrases among words from every corpus.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..folded import fold_texts
from .arabic_open import MSA, REGION_OF, Row
from .phrases import Phrases, Training, read_phrases

_ARABIC_WORD = re.compile("[\u0621-\u06d3]+")
_OFTEN_MSA = ("saudi-irony", "iraqi-tweets")
_MADE_UP_FOR_EACH = 20_000


def by_country(rows: Sequence[Row]) -> Training:
    """For `ar-vote`: the rows in Arabic script that name a country, or are MSA."""
    return Training.of(r for r in _in_arabic_script(rows) if r.label in (MSA, *REGION_OF))


def by_region(rows: Sequence[Row]) -> Training:
    """For `ar`."""
    rows = [r._replace(label=REGION_OF.get(r.label, r.label)) for r in _in_arabic_script(rows)]
    phrases = read_phrases("arabic")
    markers = _dialect_markers(rows, phrases)
    return Training.of([*_relabelled(rows, markers), *_made_up(rows, phrases, markers)])


def _in_arabic_script(rows: Sequence[Row]) -> list[Row]:
    """Each distinct text's Arabic words, where it has at least two."""
    folded = fold_texts([row.text for row in rows], style=False)
    texts = (" ".join(_ARABIC_WORD.findall(text)) for text in folded)
    distinct = {text: row._replace(text=text) for text, row in zip(texts, rows, strict=True)}
    return [row for row in distinct.values() if " " in row.text]


def _dialect_markers(rows: Sequence[Row], phrases: dict[str, Phrases]) -> set[str]:
    """The listed dialect words that MSA uses at most about a third as often as dialects do."""
    msa, dialects = Counter[str](), Counter[str]()
    for row in rows:
        (msa if row.label == MSA else dialects).update(row.text.split())
    most = 0.35 * msa.total() / dialects.total()
    listed = {w for label, its in phrases.items() if label != MSA for w in its.core + its.words}
    return {word for word in listed if msa[word] <= 1 + most * dialects[word]}


def _relabelled(rows: Sequence[Row], markers: set[str]) -> Iterator[Row]:
    for row in rows:
        words = row.text.split()
        marked = not markers.isdisjoint(words)
        if row.label == MSA:
            if not marked:
                yield row
        elif marked:
            yield row
        elif len(words) >= 8 and row.source in _OFTEN_MSA:
            yield row._replace(label=MSA)


def _made_up(
    rows: Sequence[Row], phrases: dict[str, Phrases], markers: set[str]
) -> Iterator[tuple[str, str, None]]:
    chance = random.Random(0)
    neutral = [[word for word in row.text.split() if word not in markers] for row in rows]
    unmarked = [words for row in rows if markers.isdisjoint(words := row.text.split())]
    for label, its in phrases.items():
        yield from ((sentence, label, None) for sentence in its.sentences * 3)
        for _ in range(_MADE_UP_FOR_EACH):
            carrier = chance.choice(unmarked if label == MSA else neutral)
            length = chance.randint(2, 7)
            start = chance.randint(0, max(len(carrier) - length, 0))
            words = carrier[start : start + length]
            for _ in range(chance.randint(1, 2)):
                words.insert(chance.randint(0, len(words)), its.draw(chance))
            yield " ".join(words), label, None
