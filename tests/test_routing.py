"""Several models as one."""

import pickle
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialect_onnx
from dialect_onnx_export import export
from dialect_onnx_train import fit
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA, ROOT

GREEK = [
    "καλημέρα τι κάνεις σήμερα",
    "πάμε για καφέ το απόγευμα",
    "ίντα κάμνεις σήμμερα",
    "εν να πάμε για καφέ",
]
TEXTS = [MOLDOVA, ROMANIA, EGYPT, LEVANT, ENGLISH, *GREEK, "", "你好"]


@pytest.fixture(scope="module")
def greek(tmp_path_factory):
    return export(fit(GREEK, ["gr", "gr", "cy", "cy"]), tmp_path_factory.mktemp("m") / "greek")


@pytest.fixture(scope="module")
def singly(greek):
    return {name: dialect_onnx.load(name) for name in ("ro", "ar", "ro-vote", "ar-vote", greek)}


@given(data=st.data(), texts=st.lists(st.sampled_from(TEXTS), max_size=8))
def test_each_text_gets_the_answer_of_the_first_model_that_takes_it(singly, data, texts):
    names = data.draw(st.sampled_from(lists_of(singly)))
    for text, prediction in zip(texts, together(names).classify_many(texts), strict=True):
        answers = (singly[name].classify(text) for name in names)
        expected = next((answer for answer in answers if not answer.reason), None)
        assert prediction == expected if expected else prediction.label == "und"


def lists_of(singly):
    ro, ar, ro_vote, ar_vote, greek = singly
    return [(ro, ar, greek), (greek, ar_vote, ro), (ro_vote, ro, ar), (ro, ro_vote, ar_vote)]


def together(names, loaded={}):  # noqa: B006
    if names not in loaded:
        loaded[names] = dialect_onnx.load(names)
    return loaded[names]


def test_labels_and_voters_are_listed_once_in_the_models_order():
    model = dialect_onnx.load(["ro", "ro-vote", "ar-vote"])
    assert model.labels[:3] == ["ro-MD", "ro-RO", "ar-DZ"]
    assert model.voters[4:] == ["forest", "linear-svc", "sgd", "ridge"]
    votes = model.classify_many([MOLDOVA, EGYPT]).votes
    assert (votes["knn"], votes["ridge"]) == (["und", "und"], ["und", "ar-EG"])


def test_a_list_explains_with_the_model_that_answered(greek):
    model = dialect_onnx.load(["auto", greek])
    assert model.explain(GREEK[2]) == dialect_onnx.load(greek).explain(GREEK[2])
    assert model.explain(EGYPT) == dialect_onnx.load("ar").explain(EGYPT)
    assert not dialect_onnx.load().explain("你好").spans


def test_a_pickled_list_carries_the_users_folders(greek, tmp_path):
    model = dialect_onnx.load(["ar", shutil.copytree(greek, tmp_path / "copy")])
    shutil.rmtree(tmp_path / "copy")
    assert pickle.loads(pickle.dumps(model)).classify_many(TEXTS) == model.classify_many(TEXTS)


def test_a_wrong_list_is_refused_when_it_is_loaded():
    with pytest.raises(ValueError, match="empty"):
        dialect_onnx.load([])
    with pytest.raises(dialect_onnx.DialectError, match="no model 'fr'"):
        dialect_onnx.load(["ro", "fr"])


def test_a_text_in_two_scripts_gets_the_label_of_its_larger_part(auto):
    spanish = (ROOT / "examples/texts/spain.txt").read_text("utf-8")
    assert auto.classify(f"{spanish} {EGYPT}").label == "es-ES"
    assert auto.classify(f"{spanish[:70]} {EGYPT}").label == "ar-egyptian"


def test_javanese_is_not_indonesian(auto):
    text = "Wingi aku lunga menyang pasar karo simbok, banjur mulih numpak becak"
    assert auto.classify(text).label == "und"


@pytest.mark.parametrize("text", ["Hola, qué tal estás", "Kako si, jesi dobro"])
def test_everyday_phrases_get_a_label(auto, text):
    assert auto.classify(text).label != "und"
