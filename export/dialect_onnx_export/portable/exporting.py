"""From a model's name to the bytes of its single graph, behind the gate."""

from dialect_onnx import Classifier, DialectError
from dialect_onnx.folder import catalog
from dialect_onnx.scoring.additive import AdditiveScorer
from dialect_onnx.scoring.opening import ngram_folder
from dialect_onnx.scoring.sessions import Session

from .compiling import compile_graph
from .gate import check_graph, made_up_texts


def single_graph(model: catalog.ModelName) -> bytes:
    """An `ngram` model, bundled or in a folder, as the content of one `.onnx` file."""
    folder = ngram_folder(model, "exported as one graph")
    scorer = AdditiveScorer(folder)
    if scorer.clean.names:
        raise DialectError(
            f"{model} has cleaning steps that only Python can run "
            f"({', '.join(scorer.clean.names)}); train it without them to export it"
        )
    graph = compile_graph(scorer, folder.manifest).SerializeToString()
    texts = made_up_texts(scorer.screen.lexicon, folder.pipeline.blocks)
    check_graph(Session(graph, f"the graph of {model}"), Classifier([folder]), texts)
    return bytes(graph)
