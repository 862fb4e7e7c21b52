"""ONNX against scikit-learn, through the public calls."""

import json
from dataclasses import replace

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import VotingClassifier

import dialect_onnx
from bundling import held_out
from dialect_onnx.batching.batch import Batch
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.reports.evaluation import evaluate
from dialect_onnx.scoring.opening import open_scorer
from dialect_onnx_export import export, exporting
from dialect_onnx_export.conversion import convert
from dialect_onnx_export.parity import check_parity, scores_of
from dialect_onnx_train import fit, load_recipe
from dialect_onnx_train.voting.systems import TfidfSystem
from samples import MOLDOVA, corpus

ALL_EIGHT = replace(
    load_recipe("lichouri-vote"), voters={name: {} for name in TfidfSystem.voter_names}
)
TWO, THREE = ("md", "ro"), ("md", "ro", "eg")


def assert_same_answers(fitted, folder, texts):
    predictions = dialect_onnx.load(folder, guard=False).classify_many(texts)
    answered = np.array(predictions.reasons) != "empty"
    assert answered.mean() > 0.99
    ours = {"vote": predictions.labels} | predictions.votes
    theirs = {"vote": fitted.predict(texts)} | fitted.votes(texts)
    for name, given_labels in ours.items():
        assert (np.array(given_labels) == theirs[name])[answered].all(), name
    return predictions


@pytest.mark.parametrize("labels", [TWO, THREE])
@pytest.mark.parametrize("recipe", ["chifu-run1", "ro-vote", ALL_EIGHT, "ngram"])
def test_every_voter_and_the_vote_agree(recipe, labels, tmp_path):
    fitted = fit(*corpus(labels), recipe)
    texts, truth = corpus(labels, seed=1)
    predictions = assert_same_answers(fitted, export(fitted, tmp_path / "model"), texts)
    assert np.mean(np.array(predictions.labels) == truth) > 0.7

    graphs = {path.stem: onnx.load(path) for path in (tmp_path / "model").glob("*.onnx")}
    assert graphs.keys() == fitted.voters.keys()
    assert {node.domain for g in graphs.values() for node in g.graph.node} <= {"", "ai.onnx.ml"}
    parity = json.loads((tmp_path / "model/manifest.json").read_text())["parity"]
    assert parity["vote"]["same"] >= parity["texts"] - 2 > 120


@pytest.fixture(scope="module", params=[("ngram", THREE, 12), ("ngram-ro", TWO, 120)], ids=str)
def additive(request):
    recipe, labels, words = request.param
    fitted = fit(*corpus(labels, words=words), recipe, max_size=0.06)
    return fitted, convert(fitted)


PIECES = st.sampled_from([*MOLDOVA.split(), *[" "] * 50]) | st.characters()


@given(st.lists(st.lists(PIECES).map("".join), min_size=1, max_size=4))
def test_a_pruned_ngram_model_gives_scikit_learns_probabilities_for_any_string(additive, texts):
    fitted, folder = additive
    expected = fitted.voters["additive"].predict_proba(fitted.transform(texts))
    predictions = dialect_onnx.Classifier([folder], guard=False).classify_many(texts)
    for prediction, row in zip(predictions, expected, strict=True):
        assert prediction.reason == "empty" or list(prediction.scores.values()) == row.tolist()


@pytest.mark.parametrize("recipe", ["chifu-run3", "lichouri-conf4"])
def test_a_text_that_is_counted_in_windows_keeps_parity(recipe):
    fitted = fit(*corpus(), replace(load_recipe(recipe), oversampling={}))
    text = " ".join(corpus(rows=6000, seed=2)[0])
    assert len(text) > 2 * WINDOW
    opinions = open_scorer(convert(fitted)).ask_voters(Batch([text]))[0]
    for voter, ours in zip(fitted.voters.values(), opinions, strict=True):
        np.testing.assert_allclose(ours, scores_of(voter, fitted.transform([text]))[0], atol=1e-4)


def test_a_three_way_tie_goes_as_in_scikit_learn(tmp_path):
    texts, _ = corpus(rows=150)
    labels = np.random.default_rng(0).choice(list("abcde"), len(texts)).tolist()
    recipe = replace(ALL_EIGHT, voters={"perceptron": {}, "complement-nb": {}, "ridge": {}})
    fitted, unseen = fit(texts, labels, recipe), corpus(rows=300, seed=1)[0]
    predictions = dialect_onnx.load(export(fitted, tmp_path / "model")).classify_many(unseen)
    assert min(predictions.confidences) == 1 / 3
    theirs = VotingClassifier(list(fitted.voters.items())).fit(fitted.transform(texts), labels)
    assert predictions.labels == theirs.predict(fitted.transform(unseen)).tolist()


@pytest.mark.parametrize("recipe", ["chifu-run3", "lichouri-vote", "ngram"])
def test_the_gate_refuses_a_graph_that_differs(recipe, tmp_path, monkeypatch):
    other = convert(fit(*corpus(seed=5), recipe))
    monkeypatch.setattr(exporting, "convert", lambda fitted: other)
    with pytest.raises(dialect_onnx.DialectError, match="parity failed"):
        export(fit(*corpus(), recipe), tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_the_gate_refuses_scores_that_are_a_little_off_though_every_label_is_right():
    fitted = fit(*corpus(), "lichouri-union-ridge")
    folder = convert(fitted)
    labels = fitted.predict(fitted.sample)
    fitted.voters["ridge"].coef_ *= 1.001
    assert fitted.predict(fitted.sample) == labels
    with pytest.raises(dialect_onnx.DialectError, match="the voter 'ridge' differs"):
        check_parity(fitted, folder, fitted.sample)


@pytest.mark.parametrize("gamma", ["scale", "auto", 0.05])
def test_each_gamma_and_oversampled_neighbours_pass_the_gate(gamma):
    voters = {"svm": {"gamma": gamma}, "knn": {}}
    recipe = replace(load_recipe("chifu-run1"), voters=voters, oversampling={"kind": "smote"})
    fitted = fit(corpus()[0], ["rare"] * 20 + ["common"] * 100, recipe)
    assert check_parity(fitted, convert(fitted), fitted.sample)["vote"]["same"] > 200


def test_run_3_on_all_of_moroco(corpora, tmp_path):
    train, dev = (held_out.read(corpora / f"moroco/{split}.tsv") for split in ("train", "dev"))
    fitted, texts = fit(train.texts, train.labels, "chifu-run3"), train.texts + dev.texts
    folder = export(fitted, tmp_path / "model", texts=texts)
    assert_same_answers(fitted, folder, texts)
    assert evaluate(dialect_onnx.load(folder), *dev[1:])["macro_f1"] >= 0.76


def test_the_arabic_vote_on_all_of_nadi_dev(corpora, tmp_path):
    train, dev = (held_out.read(corpora / f) for f in (held_out.NADI_TRAIN, held_out.NADI_DEV))
    fitted = fit(train.texts, train.labels, "lichouri-vote")
    folder = export(fitted, tmp_path / "model", texts=dev.texts)
    assert len(assert_same_answers(fitted, folder, dev.texts)) == 5000
