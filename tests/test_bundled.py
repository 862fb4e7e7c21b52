"""What the bundled models promise."""

import json
import unicodedata
from itertools import compress

import pytest

import dialect_onnx
from bundling import held_out
from bundling.catalogue import CATALOGUE
from dialect_onnx.folder import catalog
from dialect_onnx.reports.evaluation import evaluate
from dialect_onnx_train.folded import strip_diacritics
from oracles import calibration_error
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA, ROOT

PRESENTATION_FORMS = {
    ord(unicodedata.normalize("NFKC", chr(point))[0]): point
    for point in range(0xFE80, 0xFEF5)
    if "ISOLATED" in unicodedata.name(chr(point))
}
TYPINGS = {
    "cedillas": lambda text: text.replace("ș", "ş").replace("ț", "ţ"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "capitals": str.upper,
    "line breaks": lambda text: text.replace(" ", "\r\n", 3) + "\n",
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "invisible marks": lambda text: "\u200f\u202b" + "\xad\u200b".join(text) + "\u202c",
    "full width": lambda text: text.translate({c: c + 0xFEE0 for c in range(0x21, 0x7F)}),
    "link, mention and emoji": lambda text: f"@un_om {text} 😂❤️ https://example.org/a?b=7",
    "lone surrogate": lambda text: f"{text} \ud83d",
    "presentation forms": lambda text: text.translate(PRESENTATION_FORMS),
    "tatweel and vowels": lambda text: text.replace("ع", "عَــ"),
    "Persian keyboard": lambda text: text.replace("ي", "ی").replace("ك", "ک"),
}
OTHER_LANGUAGES = [
    ENGLISH,
    "Il consiglio comunale ha deciso ieri che le strade di alcuni paesi saranno riparate presto.",
    "L'ajuntament va decidir ahir que els camins de diversos pobles s'arreglaran aviat.",
    "Консилиул районал а хотэрыт ерь кэ друмуриле дин кытева сате вор фи репарате.",
    "ana mesh 3aref ha3mel eh bokra 3andi shoghl ketir awi",
    "شورای شهر دیروز تصمیم گرفت که جاده‌های چند روستا را پیش از پاییز تعمیر کند و پول آن را هم کنار گذاشته است.",  # noqa: E501
    "شہر کی کونسل نے کل فیصلہ کیا کہ کئی گاؤں کی سڑکیں خزاں سے پہلے ٹھیک کر دی جائیں گی۔",
    "区议会昨天决定在秋天之前修好几个村庄的道路。",
]


@pytest.mark.parametrize("typing", TYPINGS)
def test_the_same_text_gets_the_same_answer_however_it_was_typed(auto, typing):
    texts = [MOLDOVA, ROMANIA, EGYPT, LEVANT]
    retyped = list(map(TYPINGS[typing], texts))
    assert retyped != texts
    assert auto.classify_many(retyped) == auto.classify_many(texts)


def test_a_keyboard_layout_does_not_change_the_vote():
    model = dialect_onnx.load("ro-vote")
    assert model.classify(TYPINGS["cedillas"](MOLDOVA)) == model.classify(MOLDOVA)


@pytest.mark.parametrize("name", [catalog.AUTO, *catalog.installed()])
def test_other_languages_and_empty_texts_get_no_answer(name):
    model = dialect_onnx.load(name)
    assert model.classify_many(OTHER_LANGUAGES).reasons == ["other-language"] * 8
    empty = ["", " \t\n", "12345 67.8", "😀😂👍", "?!...", "https://example.org/a/b"]
    assert model.classify_many(empty).reasons == ["empty"] * 6


@pytest.mark.parametrize("text", ["raionul sînt pînă", "شو بدك هلق", "مش عايز دلوقتي"])
def test_three_words_are_never_proof(auto, text):
    assert 0.6 < auto.classify(text).confidence < 0.98


@pytest.mark.parametrize("name", catalog.installed())
def test_golden_predictions(name):
    expected = json.loads((ROOT / "tests/golden.json").read_text("utf-8"))[name]
    predictions = dialect_onnx.load(name).classify_many(list(expected))
    for prediction, (label, confidence, votes) in zip(predictions, expected.values(), strict=True):
        assert (prediction.label, prediction.votes) == (label, votes)
        assert prediction.confidence == pytest.approx(confidence, abs=1e-6)


@pytest.mark.parametrize(("name", "most"), [("ro", 5), ("ar", 5), ("ro-vote", 5), ("ar-vote", 10)])
def test_sizes(name, most):
    assert sum(path.stat().st_size for path in catalog.locate(name).iterdir()) <= most * 10**6


def test_the_catalogue_lists_what_is_installed():
    assert sorted(CATALOGUE) == catalog.installed()


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_cards_scores_are_current(corpora, name):
    model = dialect_onnx.load(name)
    scores = [evaluate(model, *its[1:])["macro_f1"] for its in CATALOGUE[name].held_out(corpora)]
    stated = [score["macro_f1"] for score in catalog.manifest_of(name)["scores"]]
    assert scores == pytest.approx(stated, abs=1e-3)


def test_missing_diacritics_are_not_evidence_for_romania(corpora, auto):
    _, texts, labels = held_out.read(corpora / "moroco/dev.tsv")
    per_label = evaluate(auto, list(map(strip_diacritics, texts)), labels)["per_label"]
    assert min(its["recall"] for its in per_label.values()) > 0.85


@pytest.mark.parametrize("name", catalog.automatic())
def test_confidence_is_as_high_as_accuracy(corpora, name):
    model = dialect_onnx.load(name)
    for data, texts, labels in CATALOGUE[name].held_out(corpora):
        answers = zip(model.classify_many(texts), labels, strict=True)
        known = [(p.confidence, p.label == x) for p, x in answers if x in p.scores and not p.reason]
        in_domain = data in ("MOROCO articles", "MOROCO sentences")
        assert calibration_error(*zip(*known, strict=True)) <= (0.05 if in_domain else 0.15), data


def test_the_guard_on_real_sentences(corpora, auto):
    def refused(texts):
        return auto.classify_many(texts).reasons.count("other-language") / len(texts)

    _, texts, labels = held_out.read(corpora / "languages/train.tsv")
    romanian = list(compress(texts, map("ron_Latn".__eq__, labels)))
    assert refused(list(compress(texts, map("ron_Latn".__ne__, labels)))) >= 0.97
    assert max(refused(romanian), refused(list(map(strip_diacritics, romanian)))) <= 0.01
    for tweets in ("moroco-tweets/dev.tsv", held_out.NADI_DEV):
        assert refused(held_out.read(corpora / tweets).texts) <= 0.03
