"""From fitted scikit-learn objects to a model folder in memory."""

import io
from dataclasses import asdict
from functools import singledispatch
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from dialect_onnx import __version__
from dialect_onnx.arrays import Array
from dialect_onnx.classifier import Classifier
from dialect_onnx.features.lexicon import Lexicon
from dialect_onnx.features.tfidf import TfidfFeatures
from dialect_onnx.folder.files import ModelFolder
from dialect_onnx.folder.manifest import FORMAT_VERSION, checksum, seal
from dialect_onnx.folder.pipeline import AnalyzerSettings, Pipeline
from dialect_onnx.scoring.members import SIGNATURE
from dialect_onnx_train import Fitted
from dialect_onnx_train.adapting.system import AdaptedSystem
from dialect_onnx_train.folded import folding_of
from dialect_onnx_train.ngram.system import NgramSystem
from dialect_onnx_train.system import FittedSystem
from dialect_onnx_train.voting.systems import FortySystem, TfidfSystem

from .converters.additive import convert_additive
from .converters.dense import convert_dense
from .converters.sparse import convert_sparse

_LIBRARIES = ("numpy", "onnx", "onnxruntime", "scikit-learn", "skl2onnx")


class _Parts(NamedTuple):
    """What one kind of model adds to its folder."""

    pipeline: Pipeline
    graphs: dict[str, bytes]
    tables: dict[str, Array]


def as_classifier(fitted: Fitted) -> Classifier:
    """The model as it will run once exported, with no folder written and no gate passed."""
    return Classifier([convert(fitted)])


def convert(fitted: Fitted) -> ModelFolder:
    shared = Pipeline(
        fitted.recipe.features["kind"],
        list(fitted.voters),
        fitted.cleaner.names,
        fitted.cleaner.stop_words,
    )
    pipeline, graphs, tables = _convert_system(fitted.system, shared)
    if fitted.guard:
        guard = fitted.guard.for_runtime()
        tables |= guard.tables()
        pipeline = pipeline._replace(guard=guard.settings, blocks=fitted.guard.blocks)
        if fitted.guard.signature is not None:
            tables[SIGNATURE] = fitted.guard.signature
    if fitted.vocabulary:
        lexicon = Lexicon.build(
            fitted.vocabulary, folding_of(fitted.system.style), fitted.system.skims
        )
        tables |= lexicon.tables()
        pipeline = pipeline._replace(lexicon=lexicon.settings)

    files = {f"{name}.onnx": graph for name, graph in graphs.items()} | npy_files(tables)
    manifest = {
        "format_version": FORMAT_VERSION,
        "labels": fitted.labels,
        "recipe": asdict(fitted.recipe),
        "training": {"rows": fitted.rows, "seed": fitted.system.seed},
        "versions": {"dialect-onnx": __version__} | {name: version(name) for name in _LIBRARIES},
        "pipeline": pipeline.to_json(),
        "checksums": {name: checksum(files[name]) for name in sorted(files)},
    }
    return ModelFolder(fitted.recipe.name, manifest | {"seal": seal(manifest)}, files)


@singledispatch
def _convert_system(system: FittedSystem, pipeline: Pipeline) -> _Parts:
    raise TypeError(f"there is no converter for {type(system).__name__}")


@_convert_system.register
def _convert_forty(system: FortySystem, pipeline: Pipeline) -> _Parts:
    normalise = system.vectorizer["forty"].kw_args["normalise"]
    graphs = {name: convert_dense(name, system) for name in system.voters}
    return _Parts(pipeline._replace(normalise=normalise), graphs, {})


@_convert_system.register
def _convert_tfidf(system: TfidfSystem, pipeline: Pipeline) -> _Parts:
    analyzers, tables, columns = convert_union(system.vectorizer)
    graphs = {name: convert_sparse(name, voter, columns) for name, voter in system.voters.items()}
    return _Parts(pipeline._replace(analyzers=analyzers), graphs, tables)


@_convert_system.register
def _convert_ngram(system: NgramSystem, pipeline: Pipeline) -> _Parts:
    return _additive(system, pipeline)


@_convert_system.register
def _convert_adapted(system: AdaptedSystem, pipeline: Pipeline) -> _Parts:
    kept = {name.removesuffix(".npy"): its for name, its in system.folder.files.items()}
    tables = {name: np.load(io.BytesIO(its)) for name, its in kept.items() if "." not in name}
    parts = _additive(system, system.folder.pipeline._replace(voters=pipeline.voters))
    guard = system.guard.tables() if system.guard else {}
    return parts._replace(tables=tables | guard | parts.tables)


def _additive(system: NgramSystem | AdaptedSystem, pipeline: Pipeline) -> _Parts:
    (name,) = system.voters
    graph = convert_additive(name, system.voter.lexicon_rows())
    return _Parts(pipeline, {name: graph}, system.voter.calibration_.tables())


def convert_union(union: Any) -> tuple[list[AnalyzerSettings], dict[str, Array], Array]:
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
        weight = union.transformer_weights[name]
        analyzers.append(AnalyzerSettings(name, shortest, longest, first, weight))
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
