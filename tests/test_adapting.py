"""`train --from` and `fit(start=)`."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import dialect_onnx
from benchmarks import adapting
from dialect_onnx import DialectError
from dialect_onnx.folder import catalog
from dialect_onnx_export import Provenance, as_classifier, export, single_graph
from dialect_onnx_train import fit
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA, ROOT, corpus, made_up_words, write_tsv

SAMPLES = tomllib.loads((ROOT / "examples/browser/languages.toml").read_text("utf-8"))
MARKERS = ["zorbă", "glimp", "tufă", "zăbavă", "ogradă", "curechi"]


def new_dialect(rows, seed=0):
    """Romanian with a few words of its own."""
    texts = corpus(rows=rows, seed=seed)[0]
    return [f"{MARKERS[n % 6]} {text} {MARKERS[n % 5]}" for n, text in enumerate(texts)]


def test_rows_that_contradict_the_base_correct_it(cli):
    texts, labels = corpus()
    write_tsv(Path("a.tsv"), texts, [{"md": "RO-ro", "ro": "ro-md"}[x] for x in labels])
    shown = cli("train", "a.tsv", "--from", "ro", "-o", "model").stdout
    assert "The base, ro, on the same rows: macro-F1 0." in shown and "no better" not in shown
    texts, labels = corpus(seed=1)
    answers = dialect_onnx.load("model").classify_many([*texts, ENGLISH]).labels
    assert answers[0::2].count("ro-RO") > 50 < answers[1::2].count("ro-MD") and answers[-1] == "und"


def test_train_says_when_adapting_gains_nothing(cli):
    texts = corpus()[0]
    write_tsv(Path("a.tsv"), texts, dialect_onnx.load("ro").classify_many(texts).guesses)
    assert "no better than its base" in cli("train", "a.tsv", "--from", "ro", "-o", "m").stdout


def test_labels_without_rows_are_kept():
    texts, base = corpus(("eg",), rows=300)[0], dialect_onnx.load("ar")
    model = as_classifier(fit(texts, ["ar-egyptian"] * 300, start="ar"))
    others = [LEVANT, *SAMPLES["ar"]["samples"].values()]
    assert model.labels == base.labels
    assert model.classify_many(others).labels == base.classify_many(others).labels


def test_rows_of_one_new_label_add_it(cli):
    write_tsv(Path("a.tsv"), new_dialect(150), ["ro-new"] * 150)
    assert "--from" in cli("train", "a.tsv", "-o", "model", status=1).stderr
    result = cli("train", "a.tsv", "--from", "ro", "-o", "model")
    assert "Adding ro-new" in result.stderr and "given wrongly" in result.stdout
    model, old = dialect_onnx.load("model"), SAMPLES["ro"]["samples"].values()
    assert set(model.classify_many(new_dialect(20, seed=1)).labels) == {"ro-new"}
    assert model.classify_many(old).labels == ["ro-MD", "ro-RO"]


def test_the_guard_lets_in_a_new_label_that_it_took_for_another_language():
    words = made_up_words(40, consonants="kwxqjh", vowels="yao")
    texts = [" ".join(words[(n * step) % 40] for step in (1, 3, 7, 11, 13)) for n in range(1, 40)]
    assert set(dialect_onnx.load("ro").classify_many(texts).labels) == {"und"}
    model = as_classifier(fit(texts, ["new"] * len(texts), start="ro"))
    assert model.classify_many([" ".join(words[:6]), ENGLISH]).labels == ["new", "und"]


def test_the_result_is_an_ordinary_folder_on_the_bases_terms(tmp_path):
    base = Path(shutil.copytree(catalog.locate("ro"), tmp_path / "base"))
    fitted = fit(new_dialect(40), ["new"] * 40, start=base)
    folder = export(fitted, tmp_path / "mine", provenance=Provenance(licence="MIT", credit=["Us"]))
    shutil.rmtree(base)
    ours, theirs = catalog.manifest_of(folder), catalog.manifest_of("ro")
    assert ours["pipeline"] == theirs["pipeline"] and str(tmp_path) not in json.dumps(ours)
    assert ours["licence"] == f"{theirs['licence']}; for the added data, MIT"
    assert ours["credit"] == [*theirs["credit"], "Us"]
    assert "non-commercial" in (folder / "README.md").read_text("utf-8")
    assert theirs["licence"].encode() in single_graph(folder)
    again = fit(corpus()[0], ["newer"] * 120, start=folder)
    assert again.labels == ["new", "newer", "ro-MD", "ro-RO"]


def test_a_version_1_folder_adapts_but_is_never_overwritten(cli, small_model):
    labels = dialect_onnx.load(small_model).labels
    write_tsv(Path("a.tsv"), new_dialect(60), ["new"] * 60)
    assert (
        "is the base"
        in cli("train", "a.tsv", "--from", "small", "-o", small_model, status=1).stderr
    )
    cli("train", "a.tsv", "--from", small_model, "-o", "new")
    model = dialect_onnx.load("new")
    assert model.labels == sorted([*labels, "new"])
    assert model.classify(new_dialect(1, seed=1)[0]).label == "new"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"start": "ro-vote"}, "only ngram models can be adapted"),
        ({"start": "auto"}, "several models"),
        ({"start": "ro", "recipe": "lichouri-vote"}, "keeps its base's recipe"),
        ({"start": "ro"}, "not in the base model's script"),
    ],
)
def test_what_cannot_be_adapted_is_refused(settings, cause):
    with pytest.raises(DialectError, match=cause):
        fit([EGYPT, LEVANT], ["a", "a"], **settings)


def test_a_mistyped_label_does_not_become_a_new_one():
    with pytest.raises(DialectError, match="is 'ro-MD' meant"):
        fit([MOLDOVA, ROMANIA], ["ro_MD"] * 2, start="ro")


def test_300_comments_gain_three_points(corpora):
    gains = [
        after - before for before, after in (adapting.gains(corpora, 300, s) for s in range(3))
    ]
    assert sum(gains) / len(gains) >= 0.03


def test_a_label_without_rows_keeps_most_of_its_texts(corpora):
    rows = adapting.rows_of(corpora / "aoc/dev.tsv")[::32]
    models = dialect_onnx.load("ar"), as_classifier(fit(*zip(*rows, strict=True), start="ar"))
    iraqi = [t for t, x in adapting.rows_of(corpora / "arabic-dev/dart.tsv") if x == "ar-iraqi"]
    before, after = (model.classify_many(iraqi).labels.count("ar-iraqi") for model in models)
    assert after > 0.65 * before, (before, after)


def test_200_tunisian_comments_add_a_label(corpora):
    lines = (corpora / "arabic-open/TSAC/train_neg.txt").read_text("utf-8").splitlines()
    new = [(line, "ar-tunisian") for line in lines if len(line) > 25 and "ا" <= line[0] <= "ي"]
    old = adapting.rows_of(corpora / "arabic-dev/dial2msa.tsv")
    its_f1, before, after = adapting.added("ar", new[:1000], old, seed=0)
    assert its_f1 >= 0.55 and after >= before - 0.02
