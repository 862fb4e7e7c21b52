import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from dialect_onnx import DialectError
from dialect_onnx.features.tfidf import ANALYZERS, TfidfFeatures
from dialect_onnx.folder.files import ModelFolder
from dialect_onnx.folder.pipeline import Pipeline
from dialect_onnx_export.conversion import convert_union, npy_files
from dialect_onnx_train.voting.vectorizers import fit_tfidf

AWKWARD = ["a", "ab", "aba", "İ", "Σ", "ΟΣ", "ß", "𝒜", "😀", "\ud83d", "\0", "_", "7", "ش", "َ"]
SPACES = [" ", " ", " ", "  ", "\t", "\n", "\x1f", "\x85", "\xa0", "\u2028", "\u3000"]
TEXTS = st.lists(
    st.lists(st.sampled_from(AWKWARD + SPACES) | st.characters(), max_size=25).map("".join),
    min_size=1,
    max_size=4,
)
RANGES = st.lists(st.integers(1, 4) | st.integers(1, 10), min_size=2, max_size=2).map(sorted)
SETTINGS = st.dictionaries(
    st.sampled_from(ANALYZERS),
    st.fixed_dictionaries({"range": RANGES, "weight": st.floats(0.1, 2)}),
    min_size=1,
)


@given(TEXTS, TEXTS, SETTINGS)
def test_the_runtime_equals_scikit_learn_for_any_string(seen, unseen, settings):
    seen.append("ab aba " * 6)
    try:
        union, _ = fit_tfidf(seen, settings, None, {})
    except DialectError:
        assume(False)
    analyzers, tables, columns = convert_union(union)
    folder = ModelFolder(
        "",
        {"format_version": 2, "pipeline": Pipeline("tfidf", [], analyzers=analyzers).to_json()},
        npy_files(tables),
    )
    features, texts = TfidfFeatures.load(folder), [*unseen, *seen, "".join(seen)]
    (inputs,) = features.inputs(features.count(texts))

    expected = union.transform(texts).toarray()[:, columns]
    for row, blocks in enumerate(map(slice, inputs["offsets"], inputs["offsets"][1:])):
        ids, values = inputs["ids"][blocks].ravel(), inputs["values"][blocks].ravel()
        np.testing.assert_allclose(np.bincount(ids, values, expected.shape[1]), expected[row], 1e-6)
