"""Confidence, against texts whose true probabilities are known."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

import oracles
from dialect_onnx.reports.evaluation import evaluate
from dialect_onnx.scoring.calibration import Calibration
from dialect_onnx_export import as_classifier
from dialect_onnx_train import fit
from dialect_onnx_train.ngram.blending import HeldOut, softmax_loss
from samples import made_up_words

WORDS = made_up_words(200)


def leaning(rows, seed, share=0.5):
    """A label takes each word from its own half of the vocabulary seven times in ten, so each word
    of a text multiplies the odds by 7/3. Returns texts, labels and the true chances of `a`."""
    chance = random.Random(seed)
    texts, labels, truth = [], [], []
    for _ in range(rows):
        label, length = "a" if chance.random() < share else "b", chance.randint(2, 10)
        for_a = sum((chance.random() < 0.7) == (label == "a") for _ in range(length))
        words = chance.sample(WORDS[:100], for_a) + chance.sample(WORDS[100:], length - for_a)
        texts.append(" ".join(chance.sample(words, length)))
        labels.append(label)
        truth.append(1 / (1 + (3 / 7) ** (2 * for_a - length)))
    return texts, labels, np.array(truth)


@pytest.fixture(scope="module")
def model():
    return as_classifier(fit(*leaning(2500, 0)[:2]))


def test_probabilities_are_near_the_true_ones(model):
    texts, labels, truth = leaning(2000, 1)
    predictions = model.classify_many(texts, guard=False)
    assert np.abs([p.scores["a"] for p in predictions] - truth).mean() < 0.09
    right = np.array(predictions.labels) == labels
    assert oracles.calibration_error(predictions.confidences, right) < 0.05


def test_evaluate_reports_the_plain_calibration_error(model):
    texts, labels, _ = leaning(300, 2)
    answers = zip(model.classify_many(texts), labels, strict=True)
    pairs = [(p.confidence, p.label == label) for p, label in answers if not p.reason]
    expected = oracles.calibration_error(*zip(*pairs, strict=True))
    assert evaluate(model, texts, labels)["calibration"]["error"] == pytest.approx(expected)


def test_a_rare_label_is_not_given_up():
    model = as_classifier(fit(*leaning(2500, 0, share=0.1)[:2]))
    texts, labels, _ = leaning(1000, 1, share=1)
    assert model.classify_many(texts, guard=False).labels.count("a") > 0.42 * len(labels)


@given(st.integers(0, 50), st.sampled_from([(2, 1), (3, 3)]), st.integers(0, 1000))
def test_the_runtime_follows_the_stated_formula(size, shape, seed):
    (labels, columns), random = shape, np.random.default_rng(seed)
    tables = random.normal(size=(3, 2, labels)), random.normal(size=(3, labels))
    calibration, sums = Calibration(np.array([4, 20]), *tables), random.integers(-9, 9, 2 * columns)
    computed = calibration.probabilities(sums[None], np.array([size]))[0]
    assert computed.tolist() == pytest.approx(oracles.probabilities(calibration, sums, size))


@pytest.mark.parametrize(("labels", "columns"), [(2, 1), (4, 4)])
@pytest.mark.parametrize("bias", [True, False])
def test_the_gradient_is_that_of_the_loss(labels, columns, bias):
    random = np.random.default_rng(0)
    scores, sizes = random.normal(size=(40, 2, columns)), random.integers(1, 200, 40)
    held = HeldOut(scores, sizes, random.integers(labels, size=40), np.ones(40, bool))
    objective = softmax_loss(held, np.log([8, 24, 72]), labels, bias)
    table = random.normal(size=3 * (2 + labels))
    numeric = approx_fprime(table, lambda its: objective(its)[0], 1e-7)
    np.testing.assert_allclose(objective(table)[1], numeric, atol=1e-5)
