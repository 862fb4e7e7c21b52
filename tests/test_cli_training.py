"""`train`, `compare` and `evaluate`."""

import json
from pathlib import Path

import pytest
from sklearn.metrics import f1_score

import dialect_onnx
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA, corpus, write_tsv


def test_train_says_what_it_read_and_scores_unseen_rows(cli):
    texts, labels = corpus()
    write_tsv(Path("a.tsv"), [*texts, texts[0].upper(), "123", "zi"], [*labels, "MD", "ro", ""])
    result = cli("train", "a.tsv", "-o", "model")
    assert "md  61" in result.stderr and "1 rows repeat a text" in result.stderr
    assert "1 rows: no letters" in result.stderr and "1 rows: no label" in result.stderr
    manifest = json.loads(Path("model/manifest.json").read_text())
    assert manifest["training"]["rows"] == {"md": 61, "ro": 60}
    assert f"macro-F1 {manifest['scores'][0]['macro_f1']:.3f}" in result.stdout
    assert manifest["scores"][0]["rows"] == 118  # each label keeps one, and the repeat counts once
    assert dialect_onnx.load("model").classify(MOLDOVA).label == "md"


def test_dev_rows_that_were_fitted_are_not_scored(cli):
    write_tsv(Path("a.tsv"), *corpus(rows=100)), write_tsv(Path("dev.tsv"), *corpus(rows=130))
    result = cli("train", "a.tsv", "--dev", "dev.tsv", "-o", "model", "--recipe", "lichouri-vote")
    assert (
        "100 dev rows: also in the training data" in result.stderr and "on 30 rows" in result.stdout
    )


@pytest.mark.parametrize(
    ("labels", "message"),
    [("aaaa", "only one label, 'a'"), ("aaab", "only one row has the label 'b'")],
)
def test_data_that_cannot_be_learned_is_refused(cli, labels, message):
    write_tsv(Path("a.tsv"), corpus(rows=4)[0], labels)
    assert message in cli("train", "a.tsv", "-o", "model", status=1).stderr


def test_a_wrong_recipe_or_folder_is_refused_before_the_data_is_read(cli, tmp_path):
    assert "no recipe 'x'" in cli("train", "none.tsv", "-o", "m", "--recipe", "x", status=1).stderr
    assert "name a new folder" in cli("train", "none.tsv", "-o", tmp_path.parent, status=1).stderr


def test_compare_ranks_recipes(cli):
    write_tsv(Path("a.tsv"), *corpus()), write_tsv(Path("dev.tsv"), *corpus(seed=1))
    Path("grid.toml").write_text(
        '[features]\nkind = "tfidf"\nchar.range = [[1, 1], [1, 4]]\n[voters.ridge]'
    )
    call = "compare a.tsv --recipe grid.toml ngram --dev dev.tsv --json"
    ranking = json.loads(cli(*call.split()).stdout)
    assert len(ranking) == 3 and ranking[-1]["recipe"] == "grid features.char.range=[1, 1]"
    assert ranking[0]["macro_f1"] >= ranking[1]["macro_f1"] > ranking[2]["macro_f1"]


@pytest.fixture
def labelled(cli):
    texts = [MOLDOVA, ROMANIA, ROMANIA, ENGLISH, EGYPT, LEVANT]
    return write_tsv(Path("a.tsv"), texts, ["RO-md", "ro-RO", "ro-MD", "ro-RO", "Egypt", "$x^{"])


def test_evaluate_counts_und_as_wrong_and_names_unknown_labels(cli, labelled):
    result = cli("evaluate", labelled, "--json")
    report = json.loads(result.stdout)
    truth, given = ["ro-MD", "ro-RO", "ro-MD", "ro-RO"], ["ro-MD", "ro-RO", "ro-RO", "und"]
    assert report["macro_f1"] == pytest.approx(
        f1_score(truth, given, labels=truth[:2], average="macro")
    )
    assert (report["accuracy"], report["skipped"], report["confusion"]["ro-RO"]["und"]) == (
        0.5,
        2,
        1,
    )
    assert report["per_label"]["ro-MD"] == {
        "precision": 1,
        "recall": 0.5,
        "f1": 2 / 3,
        "support": 2,
    }
    assert report["macro_f1_interval"][0] < report["macro_f1"] < report["macro_f1_interval"][1]
    assert [band["rows"] for band in report["by_length"]] == [1, 3]
    assert "'Egypt' (1)" in result.stderr
    assert "forest" in cli("evaluate", labelled, "-m", "ro-vote").stdout
    assert "none of the data's labels" in cli("evaluate", labelled, "-m", "ar", status=1).stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.csv", "label,group\nro-MD,ro\nro-RO,ro\negypt,ar-egyptian\n"),
        ("g.tsv", "ro-MD\tro\nro-RO\tro\nEgypt\tar-egyptian\n"),
        ("g.json", '{"ro": ["ro-MD", "ro-RO"], "Egypt": "ar-egyptian"}'),
    ],
)
def test_groups_roll_up_both_sides(cli, labelled, name, content):
    Path(name).write_text(content)
    report = json.loads(cli("evaluate", labelled, "--groups", name, "--json").stdout)
    assert (report["confusion"]["ro"]["ro"], report["accuracy"], report["skipped"]) == (3, 0.8, 1)


@pytest.mark.parametrize("typo", ["Egypt,ar-egyptain", "Egipt,ar-egyptian", "Egyptt,ar-egyptian"])
def test_a_typo_in_the_groups_is_named(cli, labelled, typo):
    Path("g.csv").write_text(f"label,group\n{typo}\n")
    result = cli("evaluate", labelled, "--groups", "g.csv", status=int("Egipt" not in typo))
    assert "--groups names" in result.stderr


def test_a_plot_takes_labels_as_text(cli, labelled):
    Path("g.tsv").write_text("ro-MD\t$x^{$\nro-RO\t中文\n", "utf-8")
    result = cli("evaluate", labelled, "--groups", "g.tsv", "--plot", "p.png")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG") and "Warning" not in result.stderr
