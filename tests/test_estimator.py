"""`DialectClassifier` among scikit-learn's tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score

import dialect_onnx
from dialect_onnx_export import export
from dialect_onnx_train import DialectClassifier
from dialect_onnx_train.ngram.spelling import count_ngrams, ngrams_of
from samples import EGYPT, MOLDOVA, ROMANIA, corpus


def test_cross_validation_takes_columns_of_a_table():
    texts, labels = map(pd.Series, corpus())
    assert cross_val_score(DialectClassifier(), texts, labels, cv=3, scoring="roc_auc").min() > 0.9


def test_a_grid_search_finds_a_setting_and_its_best_model_exports(tmp_path):
    grid = {
        "settings": [
            {
                "features.char.range": [1, n],
                "features.word.weight": 1e-9,
                "features.char_wb.weight": 1e-9,
            }
            for n in (1, 4)
        ]
    }
    search = GridSearchCV(DialectClassifier("lichouri-vote"), grid, cv=2).fit(*corpus())
    assert search.best_params_["settings"]["features.char.range"] == [1, 4]
    model = dialect_onnx.load(export(search.best_estimator_, tmp_path / "best"))
    assert model.classify_many([MOLDOVA, ROMANIA]).labels == ["md", "ro"]


@pytest.mark.parametrize("recipe", ["ngram", "lichouri-vote"])
def test_numbers_come_back_as_numbers_in_their_own_order(recipe):
    texts, labels = corpus(("md", "ro", "eg"))
    model = DialectClassifier(recipe).fit(texts, [{"md": 10, "ro": 2, "eg": 33}[x] for x in labels])
    model, asked = pickle.loads(pickle.dumps(model)), [ROMANIA, MOLDOVA, EGYPT]
    assert model.classes_.tolist() == model.predict(asked).tolist() == [2, 10, 33]
    assert model.predict_proba(asked).argmax(axis=1).tolist() == [0, 1, 2]


def test_an_adapted_estimator_pickles_and_a_clone_is_not_fitted(tmp_path):
    texts, labels = corpus()
    model = DialectClassifier(start="ro").fit(texts, [f"ro-{label}" for label in labels])
    assert pickle.loads(pickle.dumps(model)).predict([MOLDOVA]).tolist() == ["ro-md"]
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        export(clone(model), tmp_path / "none")


@given(st.lists(st.text("abșش𐐀", min_size=1, max_size=7), min_size=1, max_size=5))
def test_ngrams_are_counted_as_scikit_learn_counts_them(words):
    theirs = CountVectorizer(analyzer="char_wb", ngram_range=(1, 5), lowercase=False).fit(words[:2])
    ngrams = ngrams_of(words[:2])
    assert ngrams == theirs.get_feature_names_out().tolist()
    assert np.array_equal(count_ngrams(words, ngrams).toarray(), theirs.transform(words).toarray())


def test_a_stray_spelling_of_a_label_does_not_name_its_class():
    texts, labels = corpus()
    model = DialectClassifier().fit(texts, [*labels[:-1], "RO"])
    assert model.classes_.tolist() == ["md", "ro"] and len(model.predict([])) == 0
