"""The papers' features, as scikit-learn transformers of cleaned text."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from dialect_onnx.arrays import Array
from dialect_onnx.batching.cutting import batches
from dialect_onnx.features.forty import FortyFeatures
from dialect_onnx.features.tfidf import ANALYZERS

from ..configuring import explained


def fit_forty(texts: Sequence[str], settings: Mapping[str, Any]) -> tuple[Pipeline, Array]:
    extract = FunctionTransformer(
        forty_features, kw_args={"normalise": settings.get("normalise", False)}
    )
    pipeline = Pipeline([("forty", extract), ("scaler", StandardScaler())])
    return pipeline, pipeline.fit_transform(texts)


def forty_features(texts: Sequence[str], normalise: bool) -> Array:
    forty = FortyFeatures(normalise)
    counts = [forty.count(batch.texts) for batch in batches(texts, forty.batch_size)]
    return forty.values(np.concatenate(counts))


def fit_tfidf(
    texts: Sequence[str],
    settings: Mapping[str, Any],
    most_terms: int | None,
    cache: dict[str, Any],
) -> tuple[FeatureUnion, Any]:
    """Fit each analyzer, unless `cache` has it from another recipe for the same texts."""
    names = [name for name in ANALYZERS if name in settings]
    limits = [settings.get("max_features"), most_terms and most_terms // len(names)]
    vectorizers, matrices, weights = [], [], {}
    for name in names:
        vectorizer = TfidfVectorizer(
            analyzer=name,
            ngram_range=tuple(settings[name]["range"]),
            min_df=settings.get("min_df", 1),
            max_features=min(filter(None, limits), default=None),
        )
        key = repr(vectorizer.get_params())
        if key not in cache:
            with explained(f"features.{name}", "Widen the range, lower min_df or clean less."):
                cache[key] = vectorizer, vectorizer.fit_transform(texts)
        vectorizer, matrix = cache[key]
        weights[name] = settings[name].get("weight", 1.0)
        vectorizers.append((name, vectorizer))
        matrices.append(matrix * weights[name])
    union = FeatureUnion(vectorizers, transformer_weights=weights)
    return union, sparse.hstack(matrices, format="csr")
