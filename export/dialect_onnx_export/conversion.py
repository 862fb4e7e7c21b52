"""From fitted scikit-learn objects to a model folder in memory."""

import io
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from dialect_onnx import __version__
from dialect_onnx.arrays import Array
from dialect_onnx.features.lexicon import Lexicon
from dialect_onnx.features.tfidf import TfidfFeatures
from dialect_onnx.folder import ModelFolder
from dialect_onnx.manifest import FORMAT_VERSION, checksum, seal
from dialect_onnx_train import Fitted

from .converters.additive import convert_additive
from .converters.dense import convert_dense
from .converters.sparse import convert_sparse

_LIBRARIES = ("numpy", "onnx", "onnxruntime", "scikit-learn", "skl2onnx")


def convert(fitted: Fitted) -> ModelFolder:
    kind, vectorizer = fitted.recipe.features["kind"], fitted.vectorizer
    pipeline = {
        "cleaning": fitted.cleaner.names,
        "stop_words": fitted.cleaner.stop_words,
        "features": kind,
        "voters": list(fitted.voters),
        "guard": fitted.guard is not None,
    }
    tables = fitted.guard.tables() if fitted.guard else {}
    voters = fitted.voters.items()
    if kind == "forty":
        pipeline["normalise"] = vectorizer["forty"].kw_args["normalise"]
        graphs = {name: convert_dense(name, vectorizer["scaler"], voter) for name, voter in voters}
    elif kind == "tfidf":
        pipeline["analyzers"], its_tables, columns = convert_union(vectorizer)
        tables |= its_tables
        graphs = {name: convert_sparse(name, voter, columns) for name, voter in voters}
    else:
        tables |= fitted.voters["additive"].calibration_.tables()
        graphs = {name: convert_additive(name, vectorizer, voter) for name, voter in voters}
    if fitted.vocabulary:
        lexicon = Lexicon.build(fitted.vocabulary)
        tables |= lexicon.tables()
        style = kind == "ngram" and vectorizer.style
        pipeline["lexicon"] = {"rows": lexicon.missing + 1, "style": style}

    files = {f"{name}.onnx": graph for name, graph in graphs.items()} | npy_files(tables)
    manifest = {
        "format_version": FORMAT_VERSION,
        "labels": fitted.labels,
        "recipe": asdict(fitted.recipe),
        "training": {"rows": fitted.rows, "seed": fitted.seed},
        "versions": {"dialect-onnx": __version__} | {name: version(name) for name in _LIBRARIES},
        "pipeline": pipeline,
        "checksums": {name: checksum(files[name]) for name in sorted(files)},
    }
    return ModelFolder(fitted.recipe.name, manifest | {"seal": seal(manifest)}, files)


def convert_union(union: Any) -> tuple[list[dict[str, Any]], dict[str, Array], Array]:
    """A FeatureUnion's analyzers as the manifest describes them, their tables, and the union's
    column for each row. Common terms come first, so that their weights share cache lines."""
    idf = np.concatenate([vectorizer.idf_ for _, vectorizer in union.transformer_list])
    analyzers, columns, first = [], [], 0
    tables: dict[str, Array] = {}
    for name, vectorizer in union.transformer_list:
        order = np.argsort(vectorizer.idf_, kind="stable")
        terms = vectorizer.get_feature_names_out()[order].tolist()
        tables |= TfidfFeatures.table_of(terms, first, len(idf)).tables(name)
        shortest, longest = vectorizer.ngram_range
        settings = {"name": name, "shortest": shortest, "longest": longest, "first": first}
        analyzers.append(settings | {"weight": union.transformer_weights[name]})
        columns.append(order + first)
        first += len(order)
    rows = np.concatenate(columns)
    return analyzers, tables | {"idf": idf[rows].astype(np.float32)}, rows


def npy_files(tables: dict[str, Array]) -> dict[str, bytes]:
    files = {}
    for name, table in tables.items():
        np.save(buffer := io.BytesIO(), np.ascontiguousarray(table), allow_pickle=False)
        files[f"{name}.npy"] = buffer.getvalue()
    return files
