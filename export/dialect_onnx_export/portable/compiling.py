"""The whole graph: its interface, its steps in order, and what it says about itself."""

from collections.abc import Callable

import numpy as np
from onnx import ModelProto, TensorProto, helper

from dialect_onnx import __version__
from dialect_onnx.batching.windows import OVERLAP, WINDOW
from dialect_onnx.cleaning.folding import SPACE
from dialect_onnx.folder.manifest import Manifest
from dialect_onnx.scoring.additive import AdditiveScorer

from . import addresses, folding, markup
from .characters import EDGE, decode
from .counting import count
from .deciding import Answer, decide
from .notation import Builder, Value
from .patterns import Alphabet

INPUT = "utf8"
MAX_BYTES = 2_000_000
"""Below `patterns.POSITIONS`. It also keeps the graph well inside WebAssembly's memory."""

_OPSET, _IR_VERSION = 18, 8  # the first opset with BitwiseXor
_ABOUT = (
    "Tells which dialect a text is written in. Normalise the text to NFKC, and give its UTF-8 "
    f"bytes as '{INPUT}'. The label 'und' means no answer: another language, or no letters."
)


def compile_graph(scorer: AdditiveScorer, manifest: Manifest) -> ModelProto:
    graph = Builder()
    alphabet = Alphabet(graph, [*markup.PATTERNS, *addresses.PATTERNS, *folding.PATTERNS])
    words = folding.WordFolding(graph, alphabet, scorer.screen.lexicon.folding)
    points = markup.blank_markup(alphabet, _with_edges(decode(_within_limit(Value(graph, INPUT)))))
    answer = decide(scorer, _in_windows(points, lambda its: count(scorer, words.fold(its))))

    describe, labels = helper.make_tensor_value_info, len(scorer.labels)
    kinds = TensorProto.STRING, TensorProto.FLOAT, TensorProto.FLOAT, TensorProto.STRING
    outputs = map(describe, Answer._fields, kinds, ([1], [1], [labels], [labels]))
    inputs = [describe(INPUT, TensorProto.UINT8, ["bytes"])]
    model = helper.make_model(
        graph.finish("dialect", inputs, list(zip(answer, outputs, strict=True))),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="dialect-onnx",
        producer_version=__version__,
        doc_string=_ABOUT,
    )
    terms = {"licence": manifest["licence"], "credit": "\n".join(manifest["credit"])}
    helper.set_model_props(model, terms)
    return model


def _within_limit(utf8: Value) -> Value:
    """ONNX cannot raise an error, but a host names the node that reads outside a table."""
    name = f"dialect-onnx: the text is over {MAX_BYTES:,} bytes; split it"
    start = utf8.graph("Gather", [0], (utf8.size() > MAX_BYTES).cast(), name=name)
    return utf8[start:]


def _with_edges(points: Value) -> Value:
    return points.graph.join([EDGE], points, [EDGE])


def _in_windows(points: Value, counter: Callable[[Value], Value]) -> Value:
    """`batching/windows.py`. The first count is the letters, by which a long text is scaled."""
    graph, last = points.graph, points.size() - 1

    def cut(start: Value) -> Value:
        near = graph("Range", start + (WINDOW - OVERLAP), start + WINDOW, 1)
        after_space = graph("ReduceMax", points[near].equals(SPACE).where(near + 1, 0), keepdims=0)
        return after_space.cast(bool).where(after_space, start + WINDOW)

    def step(start: Value) -> tuple[Value, ...]:
        end = graph.when(start + WINDOW < last, lambda: cut(start), last)
        return end < last, end, counter(_with_edges(points[start:end]))

    _, counts = graph.loop(graph.constant(1), step)

    def scaled() -> Value:
        letters = graph("Gather", counts, 0, axis=1).cast(float)
        scale = graph("ReduceMax", letters) / letters.sum().at_least(np.float64(1))
        return graph("Round", counts.sum().cast(float) * scale).cast()

    return graph.when(last > WINDOW + 1, scaled, counts[0])
