"""The language guard of a model that a user trains."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialect_onnx
from bundling.held_out import read
from bundling.writing import read_written
from dialect_onnx_export import as_classifier, export
from dialect_onnx_export.conversion import convert
from dialect_onnx_export.parity import check_parity
from dialect_onnx_train import fit
from dialect_onnx_train.folded import fold_texts
from dialect_onnx_train.guard.fitted import settings_for
from dialect_onnx_train.guard.languages import shipped
from samples import ENGLISH, made_up_words


def written(model):
    rows = [
        (text, label) for label, its in read_written(model).items() for text in its["sentences"]
    ]
    random.Random(0).shuffle(rows)
    return [list(column) for column in zip(*rows, strict=True)]


def share_accepted(model, texts):
    return 1 - model.classify_many(texts).reasons.count("other-language") / len(texts)


@pytest.fixture(scope="module")
def portuguese():
    texts, labels = written("pt")
    return fit(texts[200:], labels[200:]), texts[:200]


def test_a_portuguese_model_refuses_its_neighbours_and_not_its_own(portuguese):
    fitted, unseen = portuguese
    model = as_classifier(fitted)
    assert share_accepted(model, unseen) >= 0.97
    for other in ("es", "ro", "ar-latn"):
        assert share_accepted(model, written(other)[0]) <= 0.02, other
    assert share_accepted(model, [ENGLISH, "ok thanks", "grazie mille"]) == 0


def test_the_folder_credits_the_guards_data_and_takes_no_terms_from_it(portuguese, tmp_path):
    folder = export(portuguese[0], tmp_path / "m")
    manifest = json.loads((folder / "manifest.json").read_text())
    assert "Tatoeba" in manifest["credit"][0] and manifest["parity"]["refused"] > 0
    assert not any(terms in (folder / "README.md").read_text() for terms in ("BY-SA", "BY-NC"))


def test_a_language_with_no_sample_is_guarded_too():
    words, chance = made_up_words(3000, "kqtlnspm", "aiu"), random.Random(0)
    often = [1 / rank for rank in range(1, len(words) + 1)]
    texts = [" ".join(chance.choices(words, often, k=12)) for _ in range(1200)]
    model = as_classifier(fit(texts[200:], ["a", "b"] * 500))
    assert share_accepted(model, texts[:200]) == 1
    assert share_accepted(model, [*written("es")[0], *written("id-ms")[0]]) <= 0.01


WORDS = "não sei the que você el niño está привет xqzw obrigado 1,5 😀 ! of and a".split()  # noqa: SIM905


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=12).map(" ".join))
def test_the_runtime_judges_as_the_plain_rule_does(judges, text):
    guard, model = judges
    refused = model.classify(text).reason == "other-language"
    assert refused == guard.refuses(fold_texts([text], style=True)[0]) or not any(
        map(str.isalpha, text)
    )


@pytest.fixture(scope="module")
def judges(portuguese):
    return portuguese[0].guard, as_classifier(portuguese[0])


@pytest.mark.parametrize(
    "change",
    [
        lambda guard: replace(guard, floors=guard.floors + 100),
        lambda guard: replace(guard, words={word: abs(its) for word, its in guard.words.items()}),
    ],
)
def test_the_gate_covers_the_guard(portuguese, change):
    fitted, unseen = portuguese
    folder = convert(replace(fitted, own_guard=change(fitted.guard)))
    with pytest.raises(dialect_onnx.DialectError, match="parity failed.*the guard"):  # noqa: RUF043
        check_parity(fitted, folder, unseen)


def test_a_model_of_portuguese_news_refuses_spanish_news(corpora):
    def of(split, language):
        rows = zip(*read(corpora / f"dslcc/{split}.tsv")[1:], strict=True)
        return list(zip(*(row for row in rows if row[1].startswith(language)), strict=True))

    model = as_classifier(fit(*of("train", "pt")))
    assert share_accepted(model, of("dev", "es")[0]) <= 0.02
    assert share_accepted(model, of("dev", "pt")[0]) >= 0.99


def test_a_less_lenient_guard_refuses_more_of_a_close_neighbour(portuguese):
    fitted, _ = portuguese
    strict = replace(fitted, own_guard=replace(fitted.guard, settings=settings_for(0.1)))
    galician = "O concello vai abrir este ano unha escola nova para as crianzas da parroquia"
    excerpts = [" ".join(galician.split()[start : start + 4]) for start in range(11)]
    assert share_accepted(as_classifier(strict), excerpts) < share_accepted(
        as_classifier(fitted), excerpts
    )


def test_the_guard_knows_words_of_its_language_that_the_training_text_lacks(portuguese):
    seen = set(" ".join(fold_texts(written("pt")[0], False)).split())
    words = [word for word, _ in shipped()["pt"].most_common() if word not in seen][:600]
    pairs = [f"{first} {second}" for first, second in zip(words[::2], words[1::2], strict=True)]
    assert share_accepted(as_classifier(portuguese[0]), pairs) >= 0.7
