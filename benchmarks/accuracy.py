"""The figures that no model card holds: `ngram` on other data, and the language guard."""

from collections.abc import Iterator
from itertools import compress
from pathlib import Path

import dialect_onnx
from bundling import held_out
from dialect_onnx.reports.evaluation import evaluate
from dialect_onnx_export import as_classifier
from dialect_onnx_train import fit
from dialect_onnx_train.folded import strip_diacritics

from .measure import table


def run(corpora: Path) -> None:
    table("`ngram`, untuned", ["Data", "Macro-F1", "Calibration error"], _untuned(corpora))
    names = ["auto", "ro", "ro-vote", "ar", "ar-vote"]
    models = list(map(dialect_onnx.load, names))
    rows = (
        [
            what,
            *(
                f"{m.classify_many(texts).reasons.count('other-language') / len(texts):.1%}"
                for m in models
            ),
        ]
        for what, texts in _guard_trials(corpora)
    )
    table("Refused as another language", ["Texts", *names], rows)


def _untuned(corpora: Path) -> Iterator[tuple[str, str, str]]:
    for name, train, dev in (
        ("NADI, 21 countries", held_out.NADI_TRAIN, held_out.NADI_DEV),
        ("DSLCC, 14 labels", "dslcc/train.tsv", "dslcc/dev.tsv"),
        ("MOROCO", "moroco/train.tsv", "moroco/dev.tsv"),
    ):
        model = as_classifier(fit(*held_out.read(corpora / train)[1:]))
        report = evaluate(model, *held_out.read(corpora / dev)[1:])
        yield name, f"{report['macro_f1']:.3f}", f"{report['calibration']['error']:.3f}"


def _guard_trials(corpora: Path) -> Iterator[tuple[str, list[str]]]:
    _, texts, labels = held_out.read(corpora / "languages/train.tsv")
    sentences = {name: list(compress(texts, map(name.__eq__, labels))) for name in set(labels)}
    romanian = sentences.pop("ron_Latn")
    yield "Romanian sentences", romanian
    yield "The same without diacritics", list(map(strip_diacritics, romanian))
    yield "Romanian tweets", held_out.read(corpora / "moroco-tweets/dev.tsv").texts
    comments = held_out.read(corpora / "aoc/dev.tsv").texts
    yield "Arabic comments of 8 words or more", [text for text in comments if text.count(" ") >= 7]
    yield "Arabic tweets", held_out.read(corpora / held_out.NADI_DEV).texts
    for name, code in (("Italian", "ita_Latn"), ("Persian", "pes_Arab"), ("Urdu", "urd_Arab")):
        yield name, sentences.pop(code)
    yield "Nine other languages of SIB-200", [text for its in sentences.values() for text in its]
    yield "DSLCC's languages, with Catalan", held_out.read(corpora / "dslcc/dev.tsv").texts
