"""What the bundled models promise."""

import json
import unicodedata
from collections import defaultdict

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
    "Občinski svet je včeraj sklenil, da bodo ceste v več vaseh popravili še pred jesenjo.",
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


@pytest.mark.parametrize("name", catalog.installed())
def test_sizes(name):
    most = {"ro": 5, "ar": 8, "ro-vote": 5, "ar-vote": 10}.get(name, 2)
    assert sum(path.stat().st_size for path in catalog.locate(name).iterdir()) <= most * 10**6


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_cards_scores_are_current(corpora, name):
    model = dialect_onnx.load(name)
    scores = [
        held_out.score(model, its)["macro_f1"]
        for its in CATALOGUE[name].held_out(corpora, model.labels)
    ]
    stated = [score["macro_f1"] for score in catalog.manifest_of(name)["scores"]]
    assert scores == pytest.approx(stated, abs=1e-3)


def test_missing_diacritics_are_not_evidence_for_romania(corpora, auto):
    _, texts, labels = held_out.read(corpora / "moroco/dev.tsv")
    per_label = evaluate(auto, list(map(strip_diacritics, texts)), labels)["per_label"]
    assert min(its["recall"] for its in per_label.values()) > 0.85


@pytest.mark.parametrize("name", catalog.automatic())
def test_confidence_is_as_high_as_accuracy(corpora, name):
    model = dialect_onnx.load(name)
    for data, texts, labels in CATALOGUE[name].held_out(corpora, model.labels):
        answers = zip(model.classify_many(texts), labels, strict=True)
        known = [(p.confidence, p.label == x) for p, x in answers if x in p.scores and not p.reason]
        most = 0.12 if name == "ar" else 0.08
        assert calibration_error(*zip(*known, strict=True)) <= most, data


def by_language(path):
    texts = defaultdict(list)
    for text, language in zip(*held_out.read(path)[1:], strict=True):
        texts[language].append(text)
    return texts


def answered(model, texts):
    return 1 - model.classify_many(texts).labels.count("und") / len(texts)


def test_the_guard_on_word_pairs(corpora):
    model = dialect_onnx.load(["ro", "ar"])
    pairs = by_language(corpora / "many-languages-dev/word-pairs.tsv")
    assert answered(model, pairs.pop("ro")) >= 0.96 and answered(model, pairs.pop("ar")) >= 0.96
    for language, most in (("en", 0.015), ("it", 0.015), ("fa", 0.06)):
        assert answered(model, pairs.pop(language)) <= most, language
    assert answered(model, [text for its in pairs.values() for text in its]) <= 0.008


def test_the_guard_on_real_sentences(corpora, auto):
    sentences = by_language(corpora / "many-languages-dev/sentences.tsv")
    for neighbour in ("ca", "it", "fr", "sl", "cs", "mk", "bg", "ru", "tl", "en"):
        assert answered(auto, sentences[neighbour]) <= 0.0201, neighbour
    romanian = by_language(corpora / "languages/train.tsv")["ron_Latn"]
    assert answered(auto, [*romanian, *map(strip_diacritics, romanian)]) >= 0.998
    assert answered(auto, held_out.read(corpora / "moroco-tweets/dev.tsv").texts) >= 0.997
    assert answered(auto, held_out.read(corpora / held_out.NADI_DEV).texts) >= 0.986


def test_a_long_text_in_one_dialect_is_sure(corpora, auto):
    comments = by_language(corpora / "aoc/dev.tsv")["ar-egyptian"]
    documents = auto.classify_many([" ".join(comments[start::50][:20]) for start in range(50)])
    assert sum(p.label == "ar-egyptian" and p.confidence >= 0.9 for p in documents) >= 45


@pytest.mark.parametrize(
    ("name", "label"),
    [
        *(("brazil", "pt-BR"), ("spain", "es-ES"), ("croatia", "hr"), ("indonesia", "id")),
        ("egypt-latin", "ar-egyptian"),
    ],
)
def test_auto_finds_the_model_for_each_example(auto, name, label):
    prediction = auto.classify((ROOT / f"examples/texts/{name}.txt").read_text("utf-8"))
    assert prediction.label == label and prediction.confidence > 0.75


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Estou a ver que perdeste o comboio outra vez, liga-me do telemóvel", "pt-PT"),
        ("¿Vos sabés a qué hora sale el colectivo? Avisame cuando llegués", "es-419"),
        ("Ahorita te marco, ando manejando y el carro se está calentando", "es-419"),
        ("Ne mogu da verujem da je voz opet kasnio, videćemo se sledeće nedelje", "sr"),
        ("Не могу да верујем да је воз опет каснио, видећемо се следеће недеље", "sr"),
        ("Hajmo na kahvu sljedeće sedmice, bolan, nismo se odavno vidjeli", "bs"),
        ("Awak nak pergi kedai tak petang ni? Kereta saya rosak lah", "ms"),
        ("يا زول انت داير شنو هسي؟ الحكاية دي صعبة شديد", "ar-sudanese"),
    ],
)
def test_chat_works_too(auto, text, label):
    assert auto.classify(text).label == label


@pytest.mark.parametrize(
    "text", ["A casa é muito grande e bonita", "La casa tiene una puerta azul"]
)
def test_a_sentence_that_fits_both_varieties_is_no_sure_guess(auto, text):
    assert 0.5 <= auto.classify(text).confidence < 0.8
