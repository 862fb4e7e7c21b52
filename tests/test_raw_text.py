"""Text as it is found: in markup, among addresses and other languages, oddly typed, repeated."""

import base64
import html
import json
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialect_onnx
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.cleaning.markup import blank_markup
from dialect_onnx_train.folded import fold_texts
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA

TEXTS = [MOLDOVA, ROMANIA, EGYPT, LEVANT, "Drumul din raion nu e gata", "بدي روح هلق"]
TOKEN = base64.b64encode(random.Random(0).randbytes(90)).decode()
PAGE = """<!doctype html><HTML lang="en"><head><style media=all>p > a { color: red }</style>
<script>if (a < b && "<p>") {{ alert("hello world") }}</script><!-- a note for <b>editors</b> -->
</head><body onload='go("a > b")' hidden><p id=lead>TEXT<br/></p><input disabled></body></HTML>"""
NOISE = [
    PAGE.replace("TEXT", ""),
    "shop.example.co.uk/basket?item=shoes",
    "Example.COM",
    "ana.popescu+news@mail.example.museum",
    "C:\\Users\\me\\raport_ședință.docx",
    "تقرير.pdf",
    "#throwbackthursday #love_2027",
    TOKEN,
    "123e4567-e89b-12d3-a456-426614174000",
    "&nbsp;&amp;nbsp;&#160;",
    "&lt;div class=&quot;post&quot;&gt;&lt;/div&gt;",
]
DISGUISES = {
    "a page": lambda text: PAGE.replace("TEXT", text),
    "bold letters": lambda text: f"{text[:2]}<b>{text[2:4]}</b>{text[4:]}",
    "decimal entities": lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    "hexadecimal entities": lambda text: "".join(f"&#x{ord(c):X};" for c in text),
    "escaped twice": lambda text: html.escape(text.replace("î", "&icirc;").replace(" ", "&nbsp;")),
    "Cyrillic twins": lambda text: text.translate(str.maketrans("aeocpCM", "аеосрСМ")),
    "the wrong code page": lambda text: text.translate(str.maketrans("șțăȘȚĂ", "ºþãªÞÃ")),
    "ornaments": lambda text: text.translate(str.maketrans("كهروليدن", "ڪھڕۈڵېډڼ")),
    "three times": lambda text: " ".join([text] * 3),
}


@pytest.fixture(scope="module")
def model():
    return dialect_onnx.load(["ro", "ar"])


@pytest.mark.parametrize("disguise", DISGUISES)
def test_a_disguise_changes_no_answer(model, disguise):
    disguised = list(map(DISGUISES[disguise], TEXTS))
    assert disguised != TEXTS and "und" not in model.classify_many(TEXTS).labels
    assert model.classify_many(disguised) == model.classify_many(TEXTS)


@pytest.mark.parametrize("noise", NOISE, ids=lambda noise: noise[:12])
def test_markup_and_addresses_change_no_answer_and_alone_get_none(model, noise):
    assert model.classify(noise).reason == "empty"
    for template in ("{0} {1}", "{1} {0}"):
        noisy = [template.format(text, noise) for text in TEXTS]
        assert model.classify_many(noisy) == model.classify_many(TEXTS)


@pytest.mark.parametrize(
    "text",
    [
        "a < b iar c > d",
        "te <3 mult >",
        "x <y sau z> t",
        "<<Moldova>> R&D",
        "bine.si tu?",
        "nº 1º",
        "#ședință",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    letters = "".join(filter(str.isalpha, text.lower().replace("º", "o")))
    assert fold_texts([text], style=False)[0].replace(" ", "") == letters


def test_a_link_may_touch_an_arabic_word(model):
    assert model.classify(f"{LEVANT}pic.example.com/a1") == model.classify(LEVANT)


@given(
    st.lists(st.sampled_from([*"<>/=\"' &;#a1", "<p", "<script>", "<!--", "&lt;", "&amp;", "&#9"]))
)
def test_blanking_keeps_every_character_in_its_place(pieces):
    text = "".join(pieces) + " ș"
    assert len(blank_markup(text)) == len(text)


@pytest.mark.parametrize(
    "piece",
    [
        "<a ",
        '<a b="',
        "<a b='<c d=\"",
        "<script ",
        "<!--",
        "&lt;a b=",
        "&amp;",
        "a.b",
        "a.bc/",
        "x@",
        "A",
    ],
)
def test_hostile_markup_is_answered(model, piece):
    # Were any rule quadratic, a million characters would take hours.
    assert model.classify(piece * (10**6 // len(piece))).label == "und"


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        (MOLDOVA, "Читайте нас в телеграме и подписывайтесь на канал"),
        (ROMANIA, "Thanks for reading, you should share this with your friends"),
        (LEVANT, "please help with my account"),
        (EGYPT, "merci beaucoup mon frère"),
    ],
)
def test_foreign_words_are_left_out(model, text, foreign):
    assert model.classify(foreign).reason == "other-language"
    alone, mixed = model.classify(text), model.classify(f"{text} {foreign}")
    assert mixed.label == alone.label
    assert mixed.confidence == pytest.approx(alone.confidence, abs=0.03)
    assert model.classify(f"{text} {foreign}", guard=False).scores != mixed.scores


def test_a_quoted_word_does_not_make_a_text_arabic_or_romanian(model):
    assert (
        model.classify_many([f"{ENGLISH} {word}" for word in ("مرحبا", "mâine")]).labels
        == ["und"] * 2
    )


def test_the_language_with_most_of_the_text_answers(model):
    assert model.classify(f"{MOLDOVA} {LEVANT}").label == "ro-MD"
    assert model.classify(f"{EGYPT} {EGYPT[::-1]} mulțumesc frumos").label.startswith("ar-")


@pytest.mark.parametrize(
    "text",
    [
        *("yes please", "see you later", "hello", "buona sera a tutti", "muchas gracias amigo"),
        *(
            "حال شما چطور است",
            "امروز هوا سرد بود",
            "آپ کیسے ہیں",
            "enta fein ya 3am",
            "wach nta mzyan",
        ),
        *("asdfghjkl qwerty", "سيبلاتن شسيبل", "صصصصصص", "xkcd zzzz"),
    ],
)
def test_a_few_foreign_words_or_none_at_all_get_no_answer(model, text):
    assert model.classify(text).reason == "other-language"


@pytest.mark.parametrize(
    "text", ["El a zis da ieri", "nu e el", "o zi", "سبحان الله", "السلام عليكم", "شكرا"]
)
def test_short_texts_of_words_that_other_languages_share_get_an_answer(model, text):
    assert model.classify(text).label != "und"


def test_vowelled_arabic_is_standard(model):
    vowelled = "رَاحَ الْوَلَدُ مَعَ أَخِيهِ يَلْعَبُ"
    plain = "".join(filter(lambda c: not "\u064b" <= c <= "\u0652", vowelled))
    assert model.classify(vowelled).label == "ar-msa"
    assert model.classify(vowelled).scores["ar-msa"] > model.classify(plain).scores["ar-msa"] + 0.2


@pytest.mark.parametrize("times", [20, WINDOW])
def test_a_repeated_word_adds_no_confidence(model, times):
    assert model.classify("raionul " * times) == model.classify("raionul")


@pytest.mark.parametrize("tag", ["<script>", "<style>"])
def test_prose_that_mentions_a_hidden_tag_is_read_on(auto, tag):
    assert auto.classify(f"{tag} {EGYPT}") == auto.classify(EGYPT)
    assert auto.classify(f"{tag} a = '{EGYPT}").reason == "empty"


def test_a_script_that_spans_windows_is_no_text(model):
    page = f"<script>{'raionul sînt pînă ' * (WINDOW // 10)}</script>{EGYPT}"
    assert model.classify(page) == model.classify(EGYPT)


def test_explanations_point_into_the_original(model):
    text = PAGE.replace("TEXT", "Drumul din <b>raion</b> nu e g&#97;t&#97; привет")
    explanation = model.explain(text)
    weights = {span.text: span.weight for span in explanation.spans}
    assert list(weights) == ["Drumul", "din", "raion", "nu", "e", "g&#97;t&#97;", "привет"]
    assert all(text[span.start : span.end] == span.text for span in explanation.spans)
    assert max(weights, key=weights.get) == "raion" and weights["привет"] == 0
    assert explanation.score == pytest.approx(model.explain("Drumul din raion nu e gata").score)


def test_the_reported_cases(model, corpora):
    for name in ("texts", "raw_texts"):
        for line in (corpora.parent / f"cases/{name}.jsonl").read_bytes().splitlines():
            case = json.loads(line)
            answer = model.classify(case["text"])
            if "same_as" in case:
                assert answer == model.classify(case["same_as"]), case
            elif "below" in case:
                assert answer.confidence < case["below"] or answer.label == case.get("unless"), case
            else:
                assert answer.label in case.get("labels", [case.get("label")]), case


def test_a_character_that_stands_for_a_phrase_does_not_swell_a_text(model):
    assert len(fold_texts(["ﷺ " * 10_000], style=False)[0]) < 1000
    assert model.classify("ﷺ " * 10_000) == model.classify("ﷺ")


@pytest.mark.parametrize(
    "text", ["Mâine plec la Chișinău cu trenul", "Vremea în Moldova va fi rece"]
)
def test_no_single_name_decides(model, text):
    assert model.classify(text).confidence < 0.9


def test_a_script_tag_that_closes_itself_hides_nothing(auto):
    assert auto.classify(f'<script src="a.js" />{EGYPT}') == auto.classify(EGYPT)


def test_repeating_a_text_does_not_change_which_model_answers(auto):
    examples = Path(__file__).parents[1] / "examples/texts"
    words = [
        word for path in sorted(examples.iterdir()) for word in path.read_text("utf-8").split()
    ]
    texts = [" ".join(words[n : n + 3]) for n in range(len(words))]
    repeated = auto.classify_many(f"{text} " * 8 for text in texts)
    assert list(repeated.labels) == list(auto.classify_many(texts).labels)
