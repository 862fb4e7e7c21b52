import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem.isri import ISRIStemmer

from bundling import held_out
from dialect_onnx import DialectError
from dialect_onnx.cleaning import Cleaner, nltk_tools
from dialect_onnx.cleaning.isri import stem
from dialect_onnx.cleaning.moroco import prepare_like_moroco

NLTK = ISRIStemmer()


@pytest.mark.parametrize(
    ("step", "text", "cleaned"),
    [
        ("normalise-arabic-letters", "أنا إلى آخر مدرسة", "انا الي اخر مدرسه"),
        ("remove-punctuation", "لا،نعم؟ a_b 😀", "لا نعم  a b 😀"),
        ("remove-emoji", "حلو😍🇪🇬جدا❤️", "حلو جدا "),
        ("remove-stop-words", "في فيل في", "فيل"),
        ("remove-diacritics", "كَتَـــبَ", "كتب"),
        ("remove-latin-letters", "فيcafé 2", "في 2"),
        ("remove-latin-words", "فيcafé حلو URL", "حلو"),
        ("remove-repeated-words", "لا لا لا نعم لا", "لا نعم لا"),
        ("remove-repeated-characters", "كتيييير", "كتير"),
        ("stem", "والمعلمون يكتبون", "علم كتب"),
        ("normalise-typography", "Ţa\u0306ri\xad\xa0 @x şi\nhttp://a.b", "Țări și"),
        ("prepare-like-moroco", "Ieri Ana Pop, s-a dus. Da!", "Ieri $NE$ $NE$ s - a dus . Da !"),
        ("prepare-like-moroco", "Ieri Ana a plecat .", "Ieri $NE$ a plecat ."),
        ("prepare-like-moroco", "ANA S-A DUS.", "ANA S - A DUS ."),
    ],
)
def test_each_step_does_its_one_thing(step, text, cleaned):
    assert Cleaner([step], stop_words=["في"])([text]) == [cleaned]


AFFIXES = st.sampled_from(["", "", "ال", "وال", "است", "مت", "وو", "ون", "تين", "أ", "َ"])


@given(
    st.lists(
        st.tuples(
            AFFIXES, st.text("اتمنوية ئكبر".replace(" ", ""), min_size=1, max_size=7), AFFIXES
        )
    )
)
def test_the_stemmer_equals_nltks(parts):
    words = [*map("".join, parts), *NLTK.stop_words, "اعشوشب"]
    assert list(map(stem, words)) == list(map(NLTK.stem, words))


def test_the_stemmer_equals_nltks_on_all_of_nadi(corpora):
    files = (corpora / held_out.NADI_TRAIN, corpora / held_out.NADI_DEV)
    words = sorted(
        {w for file in files for text in held_out.read(file).texts for w in text.split()}
    )
    assert len(words) > 50_000
    assert list(map(stem, words)) == list(map(NLTK.stem, words))


def test_moroco_text_is_left_as_it_is(corpora):
    texts = held_out.read(corpora / "moroco/train.tsv").texts
    assert list(map(prepare_like_moroco, texts)) == texts


@pytest.fixture
def unloaded_nltk():
    nltk_tools._lemmatiser.cache_clear()
    nltk_tools._tagger.cache_clear()


@pytest.mark.usefixtures("unloaded_nltk")
def test_a_missing_nltk_or_its_data_is_named(monkeypatch):
    monkeypatch.setattr("nltk.data.path", [])
    with pytest.raises(DialectError, match=r"nltk\.downloader averaged_perceptron_tagger"):
        Cleaner(["pos-tag"])(["a"])
    monkeypatch.setitem(sys.modules, "nltk.stem", None)
    with pytest.raises(DialectError, match=r"pip install \"dialect-onnx\[nltk\]"):
        Cleaner(["lemmatise"])(["a"])


def test_the_english_tools_leave_arabic_words_whole():
    try:
        lemmas, tags = (Cleaner([step])(["the geese كتب"])[0] for step in ("lemmatise", "pos-tag"))
    except DialectError as error:
        pytest.skip(str(error))
    assert lemmas == "the goose كتب"
    assert tags.startswith("the_DT geese_") and " كتب_" in tags
