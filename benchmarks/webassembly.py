"""Each model's single graph under onnxruntime-web in Node, on every set that it is scored on."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import dialect_onnx
from bundling.catalogue import CATALOGUE
from dialect_onnx.folder import catalog
from dialect_onnx_export import single_graph

from .measure import table

_SCRIPT = Path(__file__).with_name("node.mjs")


class Run(NamedTuple):
    data: str
    texts: int
    differing: int
    """The texts whose label is not the Python runtime's."""
    milliseconds: float


def runs(name: str, corpora: Path) -> Iterator[Run]:
    model = dialect_onnx.load(name)
    with tempfile.TemporaryDirectory() as scratch:
        (graph := Path(scratch, "model.onnx")).write_bytes(single_graph(name))
        for data, texts, _ in CATALOGUE[name].held_out(corpora, model.labels):
            printed = subprocess.check_output(
                ["node", _SCRIPT, graph], input=json.dumps(texts), text=True
            )
            labels, milliseconds = json.loads(printed).values()
            pairs = zip(labels, model.classify_many(texts).labels, strict=True)
            yield Run(data, len(texts), sum(one != other for one, other in pairs), milliseconds)


def run(corpora: Path) -> None:
    rows = (
        (f"`{name}`", its.data, f"{its.texts:,}", its.differing, f"{its.milliseconds:.2f}")
        for name in catalog.automatic()
        for its in runs(name, corpora)
    )
    table("onnxruntime-web", ("Model", "Data", "Texts", "Other labels", "ms a text"), rows)
