"""The training rows of the bundled Arabic models.

Most open corpora hold one dialect on one topic, so a model fitted on them as they are learns
topics. To correct that, rows that show no dialect lose their dialect label, the largest corpora are
thinned, and made-up rows give every label the same topics.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from dialect_onnx_train.folded import fold_texts

from .arabic_open import MSA, REGION_OF, read_arabic_open
from .rows import Row, Training, draw_phrase
from .writing import Sections, read_written

_ARABIC_WORD = re.compile("[\u0621-\u06d3]+")
_OFTEN_MSA = ("saudi-irony", "iraqi-tweets")
# Left whole, these two corpora would claim every everyday word for their regions.
_SHARE_KEPT = {"ar-levantine": ("shami", 0.25), "ar-gulf": ("saudi-irony", 0.5)}
_CARRIED_FOR_EACH = 20_000
_SPLICED_FOR_EACH = 6_000


def by_country(corpora: Path) -> Training:
    """For `ar-vote`: the rows in Arabic script that name a country, or are MSA."""
    return Training.of(r for r in _in_arabic_script(corpora) if r.label in (MSA, *REGION_OF))


def by_region(corpora: Path) -> Training:
    """For `ar`."""
    rows = [r._replace(label=REGION_OF.get(r.label, r.label)) for r in _in_arabic_script(corpora)]
    phrases = {
        label: {kind: fold_texts(entries, style=False) for kind, entries in its.items()}
        for label, its in read_written("ar", "ar-*").items()
        if label in (MSA, *REGION_OF.values())
    }
    markers = _dialect_markers(rows, phrases)
    real = _thinned(_relabelled(rows, markers))
    return Training.of([*real, *_carried(rows, phrases, markers), *_spliced(phrases)])


def _in_arabic_script(corpora: Path) -> list[Row]:
    """Each distinct text's Arabic words, where it has at least two."""
    rows = list(read_arabic_open(corpora / "arabic-open"))
    folded = fold_texts([row.text for row in rows], style=False)
    texts = (" ".join(_ARABIC_WORD.findall(text)) for text in folded)
    distinct = {text: row._replace(text=text) for text, row in zip(texts, rows, strict=True)}
    return [row for row in distinct.values() if " " in row.text]


def _dialect_markers(rows: Sequence[Row], phrases: dict[str, Sections]) -> set[str]:
    """The listed dialect words that MSA uses at most about a third as often as dialects do."""
    msa, dialects = Counter[str](), Counter[str]()
    for row in rows:
        (msa if row.label == MSA else dialects).update(row.text.split())
    most = 0.35 * msa.total() / dialects.total()
    listed = {
        w for label, its in phrases.items() if label != MSA for w in its["core"] + its["words"]
    }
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


def _thinned(rows: Iterable[Row]) -> Iterator[Row]:
    chance = random.Random(0)
    for row in rows:
        corpus, share = _SHARE_KEPT.get(row.label, ("", 1.0))
        if not str(row.source).startswith(corpus) or chance.random() < share:
            yield row


def _carried(rows: Sequence[Row], phrases: dict[str, Sections], markers: set[str]) -> Iterator[Row]:
    """Each label's phrases, put among words from every corpus."""
    chance = random.Random(0)
    neutral = [[word for word in row.text.split() if word not in markers] for row in rows]
    unmarked = [words for row in rows if markers.isdisjoint(words := row.text.split())]
    for label, its in phrases.items():
        for _ in range(_CARRIED_FOR_EACH):
            carrier = chance.choice(unmarked if label == MSA else neutral)
            length = chance.randint(2, 7)
            start = chance.randint(0, max(len(carrier) - length, 0))
            words = carrier[start : start + length]
            for _ in range(chance.randint(1, 2)):
                words.insert(chance.randint(0, len(words)), draw_phrase(its, chance))
            yield Row(" ".join(words), label)


def _spliced(phrases: dict[str, Sections]) -> Iterator[Row]:
    """Each label's sentences, and rows that join the start of one to the end of another."""
    chance = random.Random(0)
    for label, its in phrases.items():
        sentences = its["sentences"]
        yield from (Row(sentence, label) for sentence in sentences * 3)
        for _ in range(min(_SPLICED_FOR_EACH, 30 * len(sentences))):
            first, second = (sentence.split() for sentence in chance.sample(sentences, 2))
            words = first[: chance.randint(2, 5)] + second[-chance.randint(2, 5) :]
            yield Row(" ".join(words), label)
