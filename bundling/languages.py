"""The word counts that every language guard is fitted against."""

import json
import lzma
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from dialect_onnx_train.folded import fold_texts
from dialect_onnx_train.guard import languages
from dialect_onnx_train.guard.languages import Counts, Languages
from dialect_onnx_train.ngram.vectorizer import LONGEST_TERM

from .held_out import read
from .serbian import to_cyrillic
from .writing import WRITTEN, read_written

# Varieties that one model would cover count as one language.
_LANGUAGE_OF = {
    **dict.fromkeys(("arq", "arz", "mey"), "ar"),
    **dict.fromkeys(("bs", "hr", "sr"), "bs-hr-sr"),
    **dict.fromkeys(("id", "ms", "max"), "id-ms"),
    **dict.fromkeys(("es-AR", "es-ES"), "es"),
    **dict.fromkeys(("pt-BR", "pt-PT"), "pt"),
    **dict.fromkeys(("nb", "nn"), "no"),
    **dict.fromkeys(("yue", "wuu"), "zh"),
    "cz": "cs",
    "fa-AF": "fa",
}
_SERBIAN_CYRILLIC = "sr-Cyrl"
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_DSLCC = {"my": "ms", "xx": None}
# Constructed and extinct languages, and a creole, that would only claim their neighbours' words.
_NOT_MET = ("ang", "cbk", "ia", "ie", "io", "lfn", "nov", "orv", "tzl")
_FEWEST_WORDS = 1000
# A list in order of frequency stands for a sample in which a word's count is by Zipf's law.
_ZIPF_SCALE, _ZIPF_OFFSET = 4000, 20


def rebuild(corpora: Path) -> None:
    counts = _count(_free_texts(corpora))
    for language, its in read_written("languages").items():
        ranked = enumerate(dict.fromkeys(" ".join(fold_texts(its["words"], style=True)).split()))
        counts[language].update({w: 1 + _ZIPF_SCALE // (rank + _ZIPF_OFFSET) for rank, w in ranked})
    stored = {
        name: _by_count(its)
        for name, its in counts.items()
        if its.total() >= _FEWEST_WORDS and name not in _NOT_MET
    }
    content = json.dumps(stored, ensure_ascii=False, sort_keys=True).encode()
    languages.FILE.write_bytes(lzma.compress(content, preset=9))


def with_file(path: Path) -> Languages:
    """The shipped counts, and those of a corpus whose terms only some models can take on."""
    more, shipped = _count(zip(*read(path)[1:], strict=True)), languages.shipped()
    return {name: more[name] + shipped.get(name, Counter()) for name in sorted({*more, *shipped})}


def _free_texts(corpora: Path) -> Iterator[tuple[str, str]]:
    for name in ("commonvoice", "tatoeba"):
        yield from zip(*read(corpora / f"many-languages/{name}.tsv")[1:], strict=True)
    for text, label in zip(*read(corpora / "dslcc/train.tsv")[1:], strict=True):
        if language := _DSLCC.get(label, label):
            yield text, language
        if label == "sr":
            yield to_cyrillic(text), label
    for language, its in read_written("languages").items():
        yield from ((text, language) for text in its["sentences"])
    for model in sorted(path.name for path in WRITTEN.iterdir() if path.name != "languages"):
        for its in read_written(model).values():
            yield from ((text, model) for text in its["sentences"] + its["core"] + its["words"])


def _count(rows: Iterable[tuple[str, str]]) -> dict[str, Counts]:
    texts, labels = zip(*rows, strict=True)
    counts = defaultdict[str, Counts](Counter)
    for text, label in zip(fold_texts(texts, style=True), labels, strict=True):
        words = (
            word for word in text.split() if word[0].isalpha() and len(word) <= LONGEST_TERM // 2
        )
        is_cyrillic = label == "sr" and _CYRILLIC.search(text)
        counts[_SERBIAN_CYRILLIC if is_cyrillic else _LANGUAGE_OF.get(label, label)].update(words)
    return counts


def _by_count(counts: Counts) -> dict[int, str]:
    words = defaultdict[int, list[str]](list)
    for word, count in sorted(counts.items()):
        words[count].append(word)
    return {count: " ".join(its) for count, its in words.items()}
