"""One graph from UTF-8 to a label. Its oracles are the Python runtime and `re`."""

import re
import unicodedata
from dataclasses import replace
from functools import cache

import numpy as np
import onnx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dialect_onnx
from dialect_onnx import DialectError
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.folder import catalog
from dialect_onnx.scoring.sessions import Session
from dialect_onnx_export import export, single_graph
from dialect_onnx_export.portable import addresses, deciding, folding, markup
from dialect_onnx_export.portable.characters import EDGE, decode
from dialect_onnx_export.portable.compiling import MAX_BYTES
from dialect_onnx_export.portable.gate import ask
from dialect_onnx_export.portable.notation import Builder, Value
from dialect_onnx_export.portable.patterns import Alphabet, Subject
from dialect_onnx_train import fit, load_recipe
from samples import ENGLISH, MOLDOVA, ROMANIA, ROOT, corpus

VERSION_1 = str(ROOT / "tests/frozen/ngram")
PIECES = [
    *"<>&;/=\"'@#.-_?:$ \n1aAbw…ßİǰJ\u030c\u0345\u064e\u063f\x7fıаж𐐀😀",
    *("<a ", "<b>", "</p>", "<script>", "</script>", "<style ", "<!--", "-->", "<!d", "href="),
    *("&amp;", "amp;", "&lt;", "&gt;", "&#", "&#x", "41;", "259;", "&nbsp;", "&nvlt;", "&zz;"),
    *("http://", "HTTPS://", "www.", ".com", ".pdf", ".xy", "$NE$", "A1b2C3d4E5f6", "aaa"),
    *("raional", "județean ", "the ", "مش ", "عارف ", "بَيْتٌ", "în "),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=25).map("".join)


@cache
def opened(model):
    graph = single_graph(model)
    return graph, Session(graph, str(model)), dialect_onnx.load(model)


def assert_same(model, text):
    _, session, classifier = opened(model)
    label, confidence, probabilities, labels = ask(session, text)
    expected = classifier.classify_many([unicodedata.normalize("NFKC", text)])
    assert (label.tolist(), labels.tolist()) == (expected.labels, classifier.labels)
    assert confidence == pytest.approx(expected.confidences, abs=1e-6)
    assert probabilities == pytest.approx(expected.scores[0], abs=1e-6)


def session_of(build, dtype):
    graph = Builder()
    outputs = build(Value(graph, "x"))
    described = [(its, onnx.helper.make_empty_tensor_value_info(f"y{its.name}")) for its in outputs]
    given = onnx.helper.make_tensor_value_info("x", dtype, ["n"])
    opset = onnx.helper.make_opsetid("", 18)
    model = onnx.helper.make_model(
        graph.finish("test", [given], described), opset_imports=[opset], ir_version=8
    )
    return Session(model.SerializeToString(), "test")


@pytest.mark.parametrize("model", ["ar", "ro", VERSION_1], ids=["ar", "ro", "version 1"])
@settings(max_examples=500)
@given(text=TEXTS)
def test_any_text_gets_pythons_answer(model, text):
    assert_same(model, text)


@pytest.mark.parametrize("guard", [True, False])
def test_a_users_own_model_exports(tmp_path, guard):
    texts, labels = corpus(("md", "ro", "eg"))
    recipe = replace(load_recipe("ngram"), guard=guard)
    folder = export(fit(texts, labels, recipe), tmp_path / "mine")
    for text in [*texts[:20], "", "s-au dus, 12!!! (da)", ENGLISH]:
        assert_same(folder, text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"{MOLDOVA} " * 900 + f"<p>{ROMANIA}</p> " * 900,
        "a" * 10**6,
        "ab" * (WINDOW // 2),
        "din " * (WINDOW // 4) + "ș",
        '<a b="' * 100_000,
        "a.bcde/" * 100_000,
    ],
    ids=["empty", "prose", "a letter", "a window", "more", "open tags", "dots"],
)
def test_the_shortest_and_longest_texts_get_pythons_answer(text):
    assert_same("ro", text)


def test_a_text_over_the_limit_is_refused_by_name():
    with pytest.raises(DialectError, match="over 2,000,000 bytes; split it"):
        ask(opened("ro")[1], "a" * (MAX_BYTES + 1))


@pytest.fixture(scope="module")
def decoder():
    return session_of(lambda utf8: [decode(utf8)], onnx.TensorProto.UINT8)


MALFORMED = st.sampled_from([b"\xc1\x81", b"\xe0\x81\x81", b"\xf4\x90\x80\x80", b"\xe2\x82"])


@given(
    st.lists(MALFORMED | st.binary(max_size=3) | st.text(max_size=2).map(str.encode)).map(b"".join)
)
def test_any_bytes_give_the_characters_that_are_valid_in_them(decoder, content):
    given = np.frombuffer(content, np.uint8)
    read = "".join(map(chr, decoder.run({"x": given})))
    assert re.sub("[\ud800-\udfff\ufffd]", "", read) == content.decode(errors="ignore").replace(
        "\ufffd", ""
    )
    assert opened("ro")[1].run_all({"utf8": given})[0][0] in ("und", "ro-MD", "ro-RO")


PATTERNS = [*markup.PATTERNS, *addresses.PATTERNS, *folding.PATTERNS]


@pytest.fixture(scope="module")
def matcher():
    def build(points):
        text = Subject(Alphabet(points.graph, PATTERNS), points)
        return [column for pattern in PATTERNS for column in text.matches(pattern)]

    return session_of(build, onnx.TensorProto.INT64)


@settings(max_examples=300)
@given(TEXTS)
def test_a_compiled_pattern_matches_as_re_does_at_every_position(matcher, text):
    columns = matcher.run_all({"x": np.array([EDGE, *map(ord, text), EDGE])})
    for number, pattern in enumerate(PATTERNS):
        found = np.column_stack(columns[4 * number : 4 * number + 4]) - 1
        matches = filter(None, (pattern.match(text, at) for at in range(len(text) + 1)))
        expected = [
            [*m.span(), *(m.span(m.lastindex) if m.lastindex else (-1, -1))] for m in matches
        ]
        assert found[found[:, 0] >= 0].tolist() == expected, pattern


def test_the_file_is_standard_small_and_carries_its_terms(cli, tmp_path):
    cli("export", "ro", "-o", "ro.onnx")
    content, manifest = (tmp_path / "ro.onnx").read_bytes(), catalog.manifest_of("ro")
    assert content == opened("ro")[0]
    assert len(content) < sum(f.stat().st_size for f in catalog.locate("ro").iterdir()) + 10**6
    onnx.checker.check_model(model := onnx.load_from_string(content), full_check=True)
    assert [(its.domain, its.version) for its in model.opset_import] == [("", 18)]
    terms = {entry.key: entry.value for entry in model.metadata_props}
    assert terms == {"licence": manifest["licence"], "credit": "\n".join(manifest["credit"])}


@pytest.mark.parametrize(
    ("model", "output", "status", "cause"),
    [
        ("ro-vote", "a.onnx", 1, "is a voting model"),
        ("auto", "a.onnx", 1, "name one: ar, "),
        ("nowhere", "a.onnx", 1, "no model 'nowhere'"),
        ("ro", "no/a.onnx", 1, "cannot be written"),
        ("ro", "notes.txt", 2, "end it with .onnx"),
        ("small", "small/additive.onnx", 1, "part of the model"),
    ],
)
def test_what_cannot_be_exported_is_refused(cli, small_model, model, output, status, cause):
    assert cause in cli("export", model, "-o", output, status=status).stderr
    assert list(small_model.parent.iterdir()) == [small_model]
    assert dialect_onnx.load(small_model).classify(MOLDOVA).guess


def test_a_model_with_cleaning_steps_is_refused(tmp_path):
    fitted = fit(*corpus(), replace(load_recipe("ngram"), cleaning=["stem"]))
    with pytest.raises(DialectError, match=r"only Python can run \(stem\)"):
        single_graph(export(fitted, tmp_path / "stems"))


@pytest.mark.parametrize(
    ("module", "name", "wrong"),
    [(deciding, "DOUBT", 1.61), (folding, "FEWEST_VOWELS", 99), (addresses, "ENDINGS", {"ro"})],
)
def test_a_graph_that_differs_is_not_written(cli, tmp_path, monkeypatch, module, name, wrong):
    monkeypatch.setattr(module, name, wrong)
    (earlier := tmp_path / "ar.onnx").write_text("earlier")
    assert "parity failed" in cli("export", "ar", "-o", earlier, status=1).stderr
    assert list(tmp_path.iterdir()) == [earlier] and earlier.read_text() == "earlier"
