"""How much of each language gets through the guard, beside two general language identifiers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from bundling import held_out

from . import systems
from .measure import table

_NEIGHBOURS = ("ca", "it", "fr", "sl", "cs", "mk", "bg", "ru", "tl", "en")
_COVERED = ("ro", "ar", "pt", "es", "bs", "hr", "sr", "id", "ms")


def run(corpora: Path) -> None:
    pairs = _by_language(corpora / "many-languages-dev/word-pairs.tsv")
    named = ("ro", "ar", "en", "it", "fa")
    sets = {name: pairs[name] for name in named} | {"others": _all_but(pairs, named)}
    labellers = {
        "dialect-onnx": systems.ours("ro", "ar"),
        "lingua": systems.lingua(),
        "lid.176": systems.labels_of(systems.lid176()),
    }
    rows = (
        [name, *(_share(label(texts), ("ro", "ar", "arz")) for texts in sets.values())]
        for name, label in labellers.items()
    )
    table("Word pairs taken for Romanian or Arabic", ["", *sets], rows)

    sentences = _by_language(corpora / "many-languages-dev/sentences.tsv")
    sets = {name: sentences[name] for name in _NEIGHBOURS}
    sets["others"] = _all_but(sentences, _NEIGHBOURS + _COVERED)
    sets["covered"] = [text for name in _COVERED for text in sentences[name]]
    # The lingua sentences have no Galician. These are among the guard's own samples.
    sets["gl (seen)"] = _by_language(corpora / "many-languages/ntrex.tsv")["gl"]
    auto = systems.ours("auto")
    table(
        "Sentences that `auto` answers",
        list(sets),
        [[_share(auto(t), _COVERED) for t in sets.values()]],
    )

    sets = {
        "Romanian sentences": _by_language(corpora / "languages/train.tsv")["ron_Latn"],
        "Romanian tweets": held_out.read(corpora / "moroco-tweets/dev.tsv").texts,
        "Arabic comments": held_out.read(corpora / "aoc/dev.tsv").texts,
        "Arabic tweets": held_out.read(corpora / held_out.NADI_DEV).texts,
    }
    table(
        "Real texts that `auto` refuses",
        list(sets),
        [[_share(auto(t), ["und"]) for t in sets.values()]],
    )


def _by_language(path: Path) -> dict[str, list[str]]:
    texts = defaultdict[str, list[str]](list)
    for text, language in zip(*held_out.read(path)[1:], strict=True):
        texts[language].append(text)
    return texts


def _all_but(texts: dict[str, list[str]], left_out: Iterable[str]) -> list[str]:
    return [text for language in sorted(texts.keys() - set(left_out)) for text in texts[language]]


def _share(labels: Sequence[str], languages: Sequence[str]) -> str:
    return f"{sum(label.partition('-')[0] in languages for label in labels) / len(labels):.1%}"
