import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialect_onnx.features.keys import KeyTable
from dialect_onnx_train.folded import fold_texts


@pytest.mark.parametrize(
    ("text", "letters", "with_style"),
    [
        ("Şi S-AU dus, în 2024!", "și s au dus în", "și s - au dus , în 00!"),
        ("Straße ﬁn…", "strasse fin", "strasse fin .."),
        ("daaaa $NE$ nu $ne$", "daa nu", "daa nu"),
        ("@un_om vezi HTTP://a.b/c www.a.ro 😀 awww.da", "vezi aww da", "vezi aww . da"),
        ("إِلَى المدرسـة ﻻ", "الي المدرسه لا", "إلى المدرسة لا"),
        ("हिन्दी 中文。字", "हिन्दी 中文 字", "हिन्दी 中文 。 字"),
        ("a\x7fb\x00c\ud800", "a b c", "a b c"),
    ],
)
def test_folding_keeps_only_what_does_not_depend_on_typing(text, letters, with_style):
    assert fold_texts([text], style=False) == [letters]
    assert fold_texts([text], style=True) == [with_style]


def plain(text):
    text = unicodedata.normalize("NFC", text.lower().replace("\u200b", "")).replace("ş", "ș")
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(.)\1\1+", r"\1\1", text)))


@given(st.lists(st.sampled_from([*"aAbşĂش1 ,\n\u200b😀", "a\u0306"])).map("".join))
def test_the_table_equals_the_plain_rule(text):
    assert fold_texts([text], style=False) == [plain(text)]


@pytest.mark.parametrize("address", ["https://a.ro/b", "www.a.ro", "WwW.a.ro", "@un_om"])
def test_an_address_goes_wherever_it_stands_in_a_long_text(address):
    for gap in range(490, 530):
        text = f"w/W @ {' ' * gap}{address} da {address}"
        assert fold_texts([text], style=False) == ["w w da"]


PIECES = st.sampled_from(["\x7f", "http://", "www.", "@", "$NE$", " ", "a", "\u0306", "…", "ß"])
ANY_TEXT = st.lists(PIECES | st.characters(), max_size=12).map("".join)


@given(st.lists(ANY_TEXT, max_size=5), st.booleans())
def test_a_text_folds_the_same_in_any_batch(texts, style):
    assert fold_texts(texts, style) == [fold_texts([text], style)[0] for text in texts]


@given(ANY_TEXT.filter(lambda text: "@" not in text and "\u0345" not in text))
def test_decomposed_text_folds_like_composed_text(text):
    forms = [unicodedata.normalize(form, text) for form in ("NFC", "NFD")]
    assert len(set(fold_texts(forms, style=False))) == 1


@pytest.mark.parametrize("count", [0, 1, 7, 20_000])
def test_a_key_table_finds_its_keys_and_no_others(count):
    keys = np.random.default_rng(count).integers(2**64, size=count + 5000, dtype=np.uint64)
    table = KeyTable.build(keys[:count], np.arange(count), missing=count)
    assert table.find(keys).tolist() == [*range(count), *[count] * 5000]


def test_an_ordinal_sign_is_a_misread_letter_only_where_that_could_stand():
    assert fold_texts(["Vª Srª ORAª ªtefan oraº"], style=False) == ["va sra oraș ștefan oraș"]
