"""What `train` and `evaluate` report can be trusted, and a model keeps no contact details."""

import csv
import json
import random
from pathlib import Path

import numpy as np
import pytest

from dialect_onnx.reading.labelled import Labelled
from dialect_onnx_export import export
from dialect_onnx_train import fit, load_recipe
from dialect_onnx_train.duplicates import families
from dialect_onnx_train.recipe import built_in
from dialect_onnx_train.rows import hold_out
from dialect_onnx_train.trials import SMALL
from samples import EGYPT, ENGLISH, MOLDOVA, ROMANIA, corpus, made_up_words, write_tsv

WORDS = made_up_words(900)


def posts(count, seed=0):
    chance = random.Random(seed)
    return [" ".join(chance.sample(WORDS, 12)) for _ in range(count)]


def retweets(post):
    words = post.split()
    changed = " ".join([*words[:5], "wow", *words[6:]])
    return [post, f"RT @a: {post}", f"{post} lol so true", f"{' '.join(words[:9])}…", changed]


def score_of(folder):
    return json.loads(Path(folder, "manifest.json").read_text())["scores"][0]


def test_retweets_are_one_family_and_other_posts_are_not():
    texts = [text for post in posts(200) for text in retweets(post)]
    found = families(texts, ["a"] * 1000).reshape(200, 5)
    assert (found == found[:, :1]).all() and len(set(found[:, 0])) == 200


def test_rows_of_one_template_can_still_be_held_out():
    texts = [f"{MOLDOVA} {word}" for word in WORDS[:50]] + [f"{ROMANIA} {w}" for w in WORDS[:50]]
    assert len(set(families(texts, ["md"] * 50 + ["ro"] * 50))) > 10


@pytest.mark.parametrize(
    ("count", "method"), [(100, "cross-validation"), (SMALL // 5, "a held-out fifth")]
)
def test_random_labels_on_retweets_are_no_better_than_guessing(cli, count, method):
    chance = random.Random(1)
    rows = [(t, x) for post in posts(count) for x in chance.choice("ab") for t in retweets(post)]
    write_tsv(Path("a.tsv"), *zip(*rows, strict=True))
    shown = cli("train", "a.tsv", "-o", "model").stdout
    assert "no better than guessing" in shown and method in shown
    assert score_of("model")["macro_f1"] < 0.62 and score_of("model")["rows"] <= count


def test_dev_rows_that_are_retweets_of_fitted_ones_are_not_scored(cli):
    write_tsv(Path("a.tsv"), posts(40), "ab" * 20)
    write_tsv(Path("dev.tsv"), [f"RT {post}" for post in posts(50)], "ab" * 25)
    assert "on 10 rows" in cli("train", "a.tsv", "--dev", "dev.tsv", "-o", "model").stdout


def test_a_group_column_stops_a_model_from_scoring_by_authors_habits(cli):
    rows = [
        (f"{p} {' '.join(WORDS[n % 30 * 3 :][:3])}", "ab"[n % 2], n % 30)
        for n, p in enumerate(posts(300, seed=2))
    ]
    with Path("a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label", "author"), *rows])
    assert "guessing" not in cli("train", "a.csv", "-o", "leaky").stdout
    assert "guessing" in cli("train", "a.csv", "--group-column", "author", "-o", "honest").stdout
    assert score_of("leaky")["macro_f1"] > 0.9 > 0.7 > score_of("honest")["macro_f1"]
    assert (
        "--group-column" in cli("train", "a.csv", "--group-column", "x", "-o", "m", status=1).stderr
    )


def test_a_group_stays_whole_even_where_all_groups_retweet_each_other():
    texts = [text for post in posts(100) for text in retweets(post)[:2]] + posts(100, seed=1)
    chance = random.Random(0)
    groups = [str(chance.randrange(20)) for _ in texts]
    splits = list(hold_out(Labelled(texts, ["a", "a", "b", "b"] * 75, groups=groups), seed=0))
    assert len(splits) == 5
    for part, rest in splits:
        assert set(part.groups).isdisjoint(rest.groups)
        assert not any(f"RT @a: {t}" in part.texts or t[7:] in part.texts for t in rest.texts)


def test_a_label_from_one_source_cannot_be_scored_by_source(cli):
    rows = "".join(f"{post},{'ab'[n % 2]},{n % 2}\n" for n, post in enumerate(posts(20)))
    Path("a.csv").write_text(f"text,label,site\n{rows}")
    result = cli("train", "a.csv", "--group-column", "site", "-o", "m", status=1)
    assert "all rows labelled 'a' are of one group" in result.stderr


def test_a_label_that_no_scored_row_has_is_named(cli):
    write_tsv(Path("a.tsv"), posts(42), "a" * 40 + "bb")
    assert "No scored row is labelled b" in cli("train", "a.tsv", "-o", "model").stdout


def test_a_post_that_is_most_of_a_label_stays_one_family():
    texts = retweets(posts(1)[0]) * 6 + posts(10, seed=1)
    assert len(set(families(texts, ["a"] * 40))) == 11


def test_rows_labelled_und_are_scored(cli):
    write_tsv(Path("a.tsv"), [MOLDOVA, ENGLISH, ENGLISH], ["ro-MD", "und", "UND"])
    guarded, unguarded = (
        json.loads(cli("evaluate", "a.tsv", "-m", "ro", "--json", *more).stdout)
        for more in ([], ["--no-guard"])
    )
    assert (guarded["rows"], guarded["macro_f1"]) == (3, 1)
    assert (unguarded["accuracy"], unguarded["per_label"]["und"]["recall"]) == (1 / 3, 0)


@pytest.fixture
def mistaken(cli):
    texts = ["=da, este bine așa", EGYPT, MOLDOVA, ENGLISH, ROMANIA]
    return write_tsv(Path("a.tsv"), texts, ["und", "ar-gulf", "ro-MD", "ro-RO", "ro-RO"])


def test_errors_come_surest_first_and_stay_text(cli, mistaken):
    cli("evaluate", mistaken, "--errors", "wrong.csv")
    with Path("wrong.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == [EGYPT, "'=da, este bine așa", ENGLISH]
    assert (rows[0]["label"], rows[0]["dialect_label"]) == ("ar-gulf", "ar-egyptian")
    assert "also an input" in cli("evaluate", mistaken, "--errors", mistaken, status=1).stderr


@pytest.mark.parametrize("name", ["none.csv", "none.jsonl", "none.xlsx", "none.parquet"])
def test_no_errors_replace_the_earlier_ones(cli, name):
    Path(name).write_text("earlier")
    cli("evaluate", write_tsv(Path("a.tsv"), [MOLDOVA], ["ro-MD"]), "--errors", name)
    assert b"earlier" not in Path(name).read_bytes()


def test_the_table_by_confidence_is_what_a_threshold_gives(cli, auto):
    texts, labels = corpus(rows=200, words=3)
    labels = np.array([{"md": "ro-MD", "ro": "ro-RO"}[label] for label in labels])
    table = json.loads(cli("evaluate", write_tsv(Path("a.tsv"), texts, labels), "--json").stdout)
    assert len(table["by_confidence"]) > 4 and "coverage" in cli("evaluate", "a.tsv").stdout
    for row in table["by_confidence"]:
        given = np.array(auto.classify_many(texts, min_confidence=row["min_confidence"]).labels)
        assert row["coverage"] == (given != "und").mean()
        assert row["precision"] == (given == labels)[given != "und"].mean()


CONTACTS = "0744 918 273 ٠٥٥٦٦٧٧٨٨ +40-731-546 qwzx.kvjq@xqzw.org قضغظ@ضظغ.مصر"


@pytest.mark.parametrize("name", built_in())
def test_no_built_in_recipe_learns_from_contact_details(name):
    system = load_recipe(name).system(seed=0)
    assert "@" not in (
        kept := system.anonymise(f"în 2024: {CONTACTS}")
    ) and "2024" in system.anonymise("în 2024")
    assert system.recipe.features["kind"] != "tfidf" or not any(map(str.isdigit, kept))


@pytest.mark.parametrize("recipe", ["ngram", "lichouri-vote", "ar-vote"])
def test_a_model_does_not_depend_on_whose_contact_details_it_saw(recipe, tmp_path):
    texts, labels = corpus(("md", "eg"))
    others = CONTACTS.translate(str.maketrans("0123456789٥٦qwق", "5678901234٣٤jyف"))
    first, second = (
        export(fit([f"{texts[0]} {its}", *texts[1:]], labels, recipe), tmp_path / str(n))
        for n, its in enumerate((CONTACTS, others))
    )
    assert (first / "manifest.json").read_text() == (second / "manifest.json").read_text()
    assert "## What it can reveal" in (first / "README.md").read_text("utf-8")


def test_a_models_own_answers_are_not_taken_for_the_truth(cli):
    Path("a.csv").write_text(f'text,dialect\n"{MOLDOVA}",ro-RO\n', "utf-8")
    Path("b.csv").write_text(f'text\n"{MOLDOVA}"\n', "utf-8")
    for name in "ab":
        cli("classify", f"{name}.csv", "--column", "text", "-o", f"{name}-out.csv")
    assert "macro-F1 0.000" in cli("evaluate", "a-out.csv").stdout
    assert "a model's own answers" in cli("evaluate", "b-out.csv", status=1).stderr
    assert "macro-F1 1.000" in cli("evaluate", "b-out.csv", "--label-column", "label").stdout


def test_train_names_a_weak_guard_and_a_name_that_a_bundled_model_has(cli):
    shown = cli("train", write_tsv(Path("a.tsv"), *corpus(rows=30)), "-o", "es").stdout
    assert "cannot refuse other languages" in shown and "name it ./es" in shown
