"""A model folder is data: old ones keep opening, and damaged ones give a clear error."""

import io
import json
import pickle
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialect_onnx
from dialect_onnx import DialectError
from dialect_onnx.folder.manifest import checksum
from dialect_onnx_export import export
from dialect_onnx_train import fit
from samples import MOLDOVA, ROOT, corpus
from tampering import edit, move_weights_out, replace_file

FROZEN = ROOT / "tests/frozen"


@pytest.mark.parametrize("kind", ["forty", "tfidf", "ngram"])
@pytest.mark.parametrize("folder", [FROZEN, FROZEN / "version-2"], ids=["version 1", "version 2"])
def test_folders_of_each_released_format_keep_their_answers(folder, kind):
    expected = json.loads((folder / "answers.json").read_text("utf-8"))[kind]
    predictions = dialect_onnx.load(folder / kind).classify_many(list(expected))
    for prediction, (label, confidence, votes) in zip(predictions, expected.values(), strict=True):
        assert (prediction.label, prediction.votes) == (label, votes)
        assert prediction.confidence == pytest.approx(confidence, abs=1e-6)


def test_a_mistyped_name_lists_the_models(tmp_path):
    with pytest.raises(DialectError, match=r"auto, ar, .*ro"):
        dialect_onnx.load("romanian")
    with pytest.raises(DialectError, match="not a model folder"):
        dialect_onnx.load(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes()[:-1] + b"\xa5"),
    ],
)
def test_each_missing_truncated_or_altered_file_is_named(small_model, damage):
    for path in set(small_model.iterdir()) - {small_model / "README.md"}:
        content = path.read_bytes()
        damage(path)
        with pytest.raises(DialectError, match=path.name):
            dialect_onnx.load(small_model)
        path.write_bytes(content)


def test_a_newer_format_asks_for_an_upgrade(small_model):
    edit(small_model, format_version=3, labels=None)
    with pytest.raises(DialectError, match=r"format version 3.*upgrade"):
        dialect_onnx.load(small_model)


def test_swapped_labels_are_refused_but_a_licence_may_be_edited(small_model):
    labels = edit(small_model, licence="CC0")["labels"]
    assert dialect_onnx.load(small_model).labels == labels
    edit(small_model, labels=labels[::-1])
    with pytest.raises(DialectError, match="changed after export"):
        dialect_onnx.load(small_model)


@pytest.mark.parametrize("name", ["../outside.npy", "{tmp}/outside.npy", "..\\outside.npy"])
def test_no_name_may_point_outside_the_folder(small_model, tmp_path, name):
    (tmp_path / "outside.npy").write_bytes(b"")
    edit(small_model, resealed=True, checksums={name.format(tmp=tmp_path): checksum(b"")})
    with pytest.raises(DialectError, match="not a file inside"):
        dialect_onnx.load(small_model)


def saved(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content", [b"", pickle.dumps([1]), saved(np.array([{}])), saved(np.zeros(0, np.uint64))]
)
@pytest.mark.parametrize("name", ["words-slots.npy", "additive.onnx"])
def test_a_wrong_file_with_a_right_checksum_is_refused(small_model, name, content):
    replace_file(small_model, name, content)
    with pytest.raises(DialectError):
        dialect_onnx.load(small_model)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("kind", ["tfidf", "ngram"])
@given(data=st.data(), value=JSON, resealed=st.booleans())
def test_a_manifest_of_any_shape_is_refused_or_harmless(
    tmp_path_factory, kind, data, value, resealed
):
    folder = shutil.copytree(FROZEN / kind, tmp_path_factory.mktemp("m") / kind)
    manifest = place = edit(folder)
    while True:
        key = data.draw(
            st.sampled_from(list(place if isinstance(place, dict) else range(len(place))))
        )
        if not place[key] or not isinstance(place[key], dict | list) or data.draw(st.booleans()):
            break
        place = place[key]
    place[key] = value
    edit(folder, resealed, **manifest)
    try:
        prediction = dialect_onnx.load(folder).classify(MOLDOVA)
    except DialectError:
        return
    assert resealed or prediction == dialect_onnx.load(FROZEN / kind).classify(MOLDOVA)


@pytest.mark.parametrize("place", ["initializer", "constant"])
def test_a_graph_may_not_name_other_files_for_its_weights(small_model, monkeypatch, place):
    monkeypatch.chdir(small_model)
    move_weights_out(small_model, place)
    with pytest.raises(DialectError, match="names other files for its weights"):
        dialect_onnx.load(small_model)


def test_a_label_may_be_spelt_like_the_key_of_external_weights(tmp_path):
    folder = export(fit(corpus()[0], ["location", "time"] * 60, "chifu-run1"), tmp_path / "m")
    assert b"location" in (folder / "forest.onnx").read_bytes()
    assert dialect_onnx.load(folder).labels == ["location", "time"]
