"""The text and the readers behind the bundled models."""

import json
import random
from collections import Counter

import pytest

import dialect_onnx
from bundling.arabic_rows import more_rows, open_rows
from bundling.arabizi import respell
from bundling.catalogue import CATALOGUE
from bundling.rows import Row, evened, in_parts
from bundling.serbian import to_cyrillic, to_latin
from bundling.writing import WRITTEN, read_sections, read_written
from dialect_onnx.folder import catalog
from dialect_onnx_train.folded import fold_texts


def test_the_catalogue_lists_what_is_installed_with_its_terms():
    assert sorted(CATALOGUE) == catalog.installed()
    for name, entry in CATALOGUE.items():
        manifest = catalog.manifest_of(name)
        assert manifest["licence"] == entry.licence
        assert set(entry.credit) <= set(manifest["credit"])
        assert ("-NC-" in entry.licence) == any("-NC-" in line for line in entry.credit)


def test_every_written_file_says_who_wrote_it():
    for path in WRITTEN.glob("*/*"):
        assert path.read_text("utf-8").startswith("# Model-written and model-labelled."), path


@pytest.mark.parametrize("name", catalog.automatic())
def test_each_label_has_written_text(name):
    written = read_written(name)
    assert all(len(written[label]["sentences"]) > 300 for label in dialect_onnx.load(name).labels)


def test_sections_repeat_and_underscores_join(tmp_path):
    lines = "# note\n[words: a]\nx y_z\n\n[sentences]\na_b c\n[words]\nw\n"
    (tmp_path / "a.txt").write_text(lines)
    assert read_sections(tmp_path / "a.txt") == {"words": ["x", "y z", "w"], "sentences": ["a_b c"]}


def test_a_large_corpus_counts_by_the_root_of_its_size():
    rows = [Row("a b", "x", "large")] * 200 + [Row("a b", "x", "small")] * 2
    weights = Counter()
    for row in evened(rows, words=4):
        weights[row.source] += row.weight
    assert weights == pytest.approx({"large": 20, "small": 2})


def test_pairs_stay_in_one_part():
    rows = list(in_parts([Row(str(n), label) for label in "xy" for n in range(7)], "written"))
    assert [row.source for row in rows[:7]] == [row.source for row in rows[7:]]
    assert len({row.source for row in rows}) > 1


def test_serbian_goes_from_one_script_to_the_other():
    assert to_cyrillic("Ljubav i džep, Njegoš") == "љубав и џеп, његош"
    assert to_latin("Љубав и џеп, Ђорђе") == "ljubav i džep, đorđe"


def test_each_region_respells_in_its_own_way():
    def spellings(label):
        return {respell("شجره", label, random.Random(seed)) for seed in range(200)}

    assert "shagara" in spellings("ar-egyptian") and "chjra" in spellings("ar-maghrebi")
    assert not spellings("ar-egyptian") & spellings("ar-levantine")


def test_the_arabic_corpora_are_read_whole(corpora):
    sizes = Counter(
        row.source.partition("-")[0] for row in [*open_rows(corpora), *more_rows(corpora)]
    )
    expected = {"arsarcasm": 15_548, "iraqi": 1672, "sib": 7 * 701, "ksu": 22_782}
    assert {source: sizes[source] for source in expected} == expected


def test_no_reported_text_is_among_the_written_ones(corpora):
    lines = [
        its
        for path in corpora.parent.glob("cases/*.jsonl")
        for its in path.read_bytes().splitlines()
    ]
    reported = set(fold_texts([json.loads(line)["text"] for line in lines], style=False))
    written = [text for path in WRITTEN.glob("*/*") for text in read_sections(path)["sentences"]]
    assert reported.intersection(fold_texts(written, style=False)) <= {""}
