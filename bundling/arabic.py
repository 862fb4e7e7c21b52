"""The training rows of `ar` and `ar-vote`.

Most corpora hold one dialect on one topic, and label a text by where it was found, so a model that
is fitted on them as they are learns topics. For `ar` the written text, whose topics are the same
for every label, counts most. It also decides which real rows show what their label says.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dialect_onnx_train import fit, load_recipe

from .arabic_open import MSA, REGION_OF
from .arabic_rows import arabic_words, distinct_phrases, more_rows, open_rows
from .rows import Row, Training, evened, written_rows
from .writing import WRITTEN, read_sections

# Weights were chosen on ArSarcasm and on NADI's training tweets, as sources left out.
_WRITTEN = {"sentences": 3, "words": 6, "core": 20}
_WORDS_OF_A_CORPUS = 2000
_CORPORA = {
    **dict.fromkeys(("ksu-tweets", "afrisenti", "iraqi-tweets"), 4.0),
    **dict.fromkeys(("naous", "arsarcasm"), 2.0),
    **dict.fromkeys(("sib-200", "arbanking77"), 0.3),
    "ai-for-rim": 0.5,
}
_UNLIKE_USERS_TEXT = ("sib-200", "arbanking77", "ai-for-rim", "adi5", "marsum")
_SHARE_BY_REGION = 0.3
_SHARE_FOR_EVERYONE = 0.3
_NOT_EARNED = "ar-yemeni"


def by_country(corpora: Path) -> Training:
    """For `ar-vote`: the rows that name a country, or are MSA."""
    rows = distinct_phrases(open_rows(corpora))
    return Training.of(row for row in rows if row.label in (MSA, *REGION_OF))


def by_region(corpora: Path) -> Training:
    """For `ar`."""
    found = distinct_phrases([*open_rows(corpora), *more_rows(corpora)])
    found = [row._replace(label=REGION_OF.get(row.label, row.label)) for row in found]
    written = arabic_words(list(written_rows("ar", _WRITTEN, "ar-*")))
    written = [row for row in written if row.label != _NOT_EARNED]
    real = list(map(_weighed, evened(_checked(found, written), _WORDS_OF_A_CORPUS)))
    return Training.of([*real, *written, *_shared_words([*real, *written])])


def _checked(rows: Sequence[Row], written: Sequence[Row]) -> list[Row]:
    """A model of the written text tells MSA from dialect. Where a row's label disagrees, the row is
    not fitted. It is still validated on, because users' texts are no clearer."""
    texts, labels, _, weights = Training.of(written)
    recipe = replace(load_recipe("ngram-ar"), guard=False)
    guesses = fit(texts, labels, recipe, weights=weights).predict([row.text for row in rows])
    return [
        row._replace(weight=float((row.label == MSA) == (guess == MSA)))
        for row, guess in zip(rows, guesses, strict=True)
    ]


def _weighed(row: Row) -> Row:
    source = str(row.source)
    weight = next((its for name, its in _CORPORA.items() if source.startswith(name)), 1)
    return Row(
        row.text, row.label, None if source in _UNLIKE_USERS_TEXT else source, weight * row.weight
    )


def _shared_words(rows: Sequence[Row]) -> Iterator[Row]:
    """Rows of one word whose label is a set of regions: each gets an equal share of more uses."""
    uses, sizes = Counter[tuple[str, str]](), Counter[str]()
    for text, label, _, weight in rows:
        for word in set(text.split()):
            uses[word, label] += weight  # type: ignore[assignment]
            sizes[label] += weight  # type: ignore[assignment]
    sets = {"everyone": list(sizes), "formal": [MSA], "dialects": [x for x in sizes if x != MSA]}
    for heading, words in read_sections(WRITTEN / "ar/common-words.txt").items():
        labels = sets.get(heading) or [f"ar-{x}" for x in heading.split() if f"ar-{x}" in sizes]
        share = _SHARE_FOR_EVERYONE if heading == "everyone" else _SHARE_BY_REGION
        for word in words:
            rate = share * sum(uses[word, label] / size for label, size in sizes.items())
            yield from (Row(word, x, None, rate * sizes[x] / len(labels)) for x in labels)
