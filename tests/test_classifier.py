"""The Python interface, on the bundled models."""

import itertools
import json
import threading
import time
from dataclasses import asdict

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialect_onnx
from dialect_onnx import DialectError
from dialect_onnx.folder.files import ModelFolder
from dialect_onnx.labels import choose_labels
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA

MIXED = [MOLDOVA, "", EGYPT, ENGLISH, ROMANIA, "😀", LEVANT, "Привет, как дела"]


def test_auto_answers_as_the_model_for_each_texts_language(auto):
    predictions = auto.classify_many(MIXED)
    assert predictions.labels == [
        *("ro-MD", "und", "ar-egyptian", "und", "ro-RO", "und", "ar-levantine", "und")
    ]
    assert predictions[0] == dialect_onnx.load("ro").classify(MOLDOVA)
    assert (
        predictions[-2] == dialect_onnx.load("ar").classify(LEVANT) == dialect_onnx.classify(LEVANT)
    )


def test_auto_loads_a_model_only_when_a_text_needs_it(monkeypatch):
    read, real = [], ModelFolder.read
    monkeypatch.setattr(
        ModelFolder,
        "read",
        lambda path, only=None: (only or read.append(path.name), real(path, only))[1],
    )
    model = dialect_onnx.load()
    model.classify_many(["", "Καλημέρα", "你好"])
    assert not read
    model.classify(EGYPT)
    assert read == ["ar"]
    model.classify_many([MOLDOVA, ROMANIA, "Drumul din raion nu e gata"])
    assert read == ["ar", "ro"]


@pytest.mark.parametrize("name", ["auto", "ro", "ar", "ro-vote", "ar-vote"])
def test_the_answer_is_the_same_alone_in_a_batch_in_a_stream_and_on_threads(name):
    model, texts = dialect_onnx.load(name), MIXED * 250
    alone = list(map(model.classify, MIXED)) * 250
    assert list(model.classify_many(texts)) == alone
    assert list(model.classify_stream(iter(texts))) == alone
    assert list(dialect_onnx.load(name, threads=2).classify_many(texts)) == alone


@given(st.lists(st.text() | st.sampled_from(MIXED), max_size=6))
def test_any_strings_give_consistent_columns_and_plain_values(auto, texts):
    predictions = auto.classify_many(texts)
    assert predictions == [auto.classify(text) for text in texts]
    columns = predictions.labels, predictions.confidences, predictions.guesses, predictions.reasons
    assert list(zip(*columns, strict=True)) == [
        (p.label, p.confidence, p.guess, p.reason) for p in predictions
    ]
    for prediction in predictions:
        assert type(prediction.confidence) is float and 0 <= prediction.confidence <= 1
        assert (prediction.label == "und") == (prediction.reason is not None)
        assert json.loads(json.dumps(asdict(prediction))) == asdict(prediction)


def test_missing_values_are_empty_in_their_place(auto):
    column = pd.Series([None, MOLDOVA, np.nan, pd.NA], index=[9, 3, 7, 1], dtype=object)
    assert auto.classify_many(column).reasons == ["empty", None, "empty", "empty"]


def test_the_wrong_shape_of_argument_names_the_other_method(auto):
    for many in (auto.classify_many, auto.classify_stream):
        with pytest.raises(TypeError, match="use classify for"):
            many(MOLDOVA)
    with pytest.raises(TypeError, match="classify_many"):
        auto.classify([MOLDOVA])
    with pytest.raises(TypeError, match="one of its columns"):
        auto.classify_many(pd.DataFrame({"text": [MOLDOVA]}))
    with pytest.raises(TypeError, match="not bytes"):
        auto.classify_many([b"text"])


def test_an_endless_stream_is_answered(auto):
    answers = itertools.islice(auto.classify_stream(itertools.repeat(EGYPT)), 5000)
    assert {prediction.label for prediction in answers} == {"ar-egyptian"}


@pytest.mark.parametrize("burst", [1, 1000, 5000])
def test_no_answer_waits_for_a_text_that_has_not_come(auto, burst):
    answered = threading.Event()

    def bursts():
        yield from [EGYPT] * burst
        assert answered.wait(20)
        yield MOLDOVA

    stream = auto.classify_stream(bursts())
    assert {p.label for p in itertools.islice(stream, burst)} == {"ar-egyptian"}
    answered.set()
    assert [p.label for p in stream] == ["ro-MD"]


def test_a_stream_is_read_only_so_far_ahead_and_not_once_it_is_closed(auto):
    numbers, threads = itertools.count(), threading.active_count()
    stream = auto.classify_stream(EGYPT for _ in numbers)
    next(stream)
    time.sleep(0.1)
    stream.close()
    time.sleep(0.1)
    assert next(numbers) < 5000 and threading.active_count() == threads


@pytest.mark.parametrize(
    "column", [pa.array, lambda x: pa.chunked_array([x[:1], x[1:]]), pl.Series]
)
def test_columns_of_arrow_and_polars(auto, column):
    texts = [MOLDOVA, None, EGYPT]
    assert auto.classify_many(column(texts)) == auto.classify_many(texts)
    assert auto.classify_many(texts) == list(auto.classify_stream(column(texts)))


def test_the_matrix_of_scores(auto):
    predictions = auto.classify_many(MIXED)
    assert predictions.columns == auto.labels
    expected = [[p.scores.get(label, 0) for label in auto.labels] for p in predictions]
    assert predictions.scores.tolist() == expected


def test_texts_read_before_a_stream_fails_are_answered(auto):
    def failing():
        yield from [EGYPT] * 100
        raise ConnectionError

    answers = []
    with pytest.raises(ConnectionError):
        answers.extend(auto.classify_stream(failing()))
    assert len(answers) == 100


def test_low_confidence_keeps_the_guess(auto):
    prediction = auto.classify("o zi bună", min_confidence=0.99)
    assert (prediction.label, prediction.reason) == ("und", "low-confidence")
    assert prediction.scores[prediction.guess] == prediction.confidence > 0.5
    with pytest.raises(ValueError, match="from 0 to 1"):
        auto.classify("o zi", min_confidence=80)


def test_only_restricts_and_renormalises(auto):
    free, two = auto.classify(EGYPT).scores, ["ar-gulf", "ar-msa"]
    total = sum(free[label] for label in two)
    expected = {label: free[label] / total for label in two}
    assert auto.classify(EGYPT, only=two).scores == pytest.approx(expected)
    assert auto.classify(MOLDOVA, only=two).label == "und"
    with pytest.raises(DialectError, match="no label 'fr'"):
        auto.classify_stream([], only=["fr"])


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["RO-md", " Ar-Gulf"], {"ro-MD", "ar-gulf"}),
        (["pt", "SPA"], {"pt-BR", "pt-PT", "es-ES", "es-419"}),
        (["arz", "apc", "ary"], {"ar-egyptian", "ar-levantine", "ar-maghrebi"}),
        (["hbs", "zsm"], {"bs", "hr", "sr", "ms"}),
    ],
)
def test_labels_are_named_in_any_case_by_language_or_by_code(auto, names, labels):
    assert set(choose_labels(names, auto.labels)) == labels
    assert auto.classify_many(MIXED, only=names) == auto.classify_many(MIXED, only=labels)


def test_a_labels_own_name_wins():
    assert choose_labels(["ro"], ["ro", "ro-MD", "RO"]) == ["ro"]


def test_voters_choose_among_the_allowed_labels_before_the_vote():
    prediction = dialect_onnx.load("ar-vote").classify(EGYPT, only=["ar-MA", "ar-LB"])
    assert len(prediction.votes) == 3 and set(prediction.votes.values()) <= {"ar-MA", "ar-LB"}
    assert prediction.confidence == list(prediction.votes.values()).count(prediction.label) / 3


def test_the_guard_can_be_turned_off(auto):
    assert auto.classify(ENGLISH).reason == "other-language"
    assert auto.classify(ENGLISH, guard=False).label != "und"
    assert dialect_onnx.load("ro-vote", guard=False).classify(ENGLISH).label.startswith("ro-")


def test_a_text_past_the_limit_is_refused(auto, monkeypatch):
    monkeypatch.setattr("dialect_onnx.texts.MAX_TEXT", 300_000)
    monkeypatch.setattr("dialect_onnx.classifier.MAX_EXPLAINED", 300_000)
    for call in (auto.classify, auto.explain, lambda text: auto.classify_many(["a", text])):
        with pytest.raises(DialectError, match="limit of 300,000"):
            call("a " * 150_001)


@pytest.mark.parametrize("text", [MOLDOVA, f"😀 {EGYPT} ... https://x.y", "raion", ROMANIA.upper()])
def test_the_parts_of_an_explanation_add_up(auto, text):
    explanation = auto.explain(text)
    prediction, spans = explanation.prediction, explanation.spans
    assert prediction == auto.classify(text)
    assert all(text[span.start : span.end] == span.text for span in spans)
    assert sum(span.weight for span in spans) == pytest.approx(explanation.score)
    # Probabilities are the log-odds drawn a little towards an even share.
    odds = prediction.scores[prediction.guess] / prediction.scores[explanation.rival]
    assert 0 < np.log(odds) < explanation.score + explanation.prior


def test_the_strongest_words_are_those_of_the_dialect(auto):
    spans = sorted(auto.explain(f"الحكومة المدرسة {LEVANT}").spans, key=lambda span: -span.weight)
    assert spans[0].text in ("شو", "بدك", "هلق", "بدي", "عالشغل", "كتير")


def test_a_voting_model_explains_by_its_votes():
    explanation = dialect_onnx.load("ro-vote").explain(MOLDOVA)
    assert list(explanation.prediction.votes) == ["knn", "logistic", "svm", "mlp", "forest"]
    assert not explanation.spans
