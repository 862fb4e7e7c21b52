import json
import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import dialect_onnx
from dialect_onnx import DialectError
from dialect_onnx.features.lexicon import Vocabulary
from dialect_onnx_export import Provenance, export, single_graph
from dialect_onnx_train import fit, load_recipe
from dialect_onnx_train.duplicates import families
from dialect_onnx_train.folded import fold_texts
from dialect_onnx_train.ngram.classifier import AdditiveClassifier
from dialect_onnx_train.ngram.members import Bayes, Rows, fit_svm
from dialect_onnx_train.ngram.vectorizer import WORD, NgramVectorizer
from dialect_onnx_train.recipe import built_in, load_variants
from dialect_onnx_train.splits import assign_folds
from samples import ENGLISH, MOLDOVA, ROMANIA, corpus, made_up_words


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def fitted():
    return fit(*corpus())


@pytest.mark.parametrize("recipe", ["ro-vote", "lichouri-vote", "ngram"])
def test_the_same_data_and_seed_give_the_same_bytes(recipe, tmp_path):
    first, second = (export(fit(*corpus(), recipe, seed=3), tmp_path / name) for name in "ab")
    assert contents(first) == contents(second)


def ideographs(labels, rows, seed):
    """Texts with no spaces, from an alphabet of thousands, under unbalanced labels."""
    chance = random.Random(seed)
    names = [label for label in range(labels) for _ in range(rows * (4 if label == 0 else 1))]
    texts = [
        "".join(
            chr(
                0x4E00
                + (
                    name * 20 + chance.randrange(30)
                    if chance.random() < 0.5
                    else chance.randrange(3000)
                )
            )
            for _ in range(30)
        )
        for name in names
    ]
    return texts, list(map(str, names))


@pytest.mark.parametrize(("labels", "rows"), [(2, 600), (100, 6)])
def test_ngram_learns_any_script_and_guards_it(labels, rows, tmp_path):
    model = dialect_onnx.load(export(fit(*ideographs(labels, rows, 0), max_size=3), tmp_path / "m"))
    texts, truth = ideographs(labels, 200 // labels, 1)
    assert np.mean(np.array(model.classify_many(texts).labels) == truth) > 0.9
    assert model.classify(ENGLISH).reason == "other-language"


@pytest.mark.parametrize("recipe", ["ngram", "lichouri-vote"])
def test_a_size_budget_is_kept(recipe, tmp_path):
    free, pruned = (
        export(fit(*corpus(), recipe, max_size=m), tmp_path / str(m)) for m in (9, 0.06)
    )
    sizes = [sum(map(len, contents(folder).values())) for folder in (free, pruned)]
    assert sizes[1] <= 60_000 < sizes[0]
    assert dialect_onnx.load(pruned).classify(MOLDOVA).label == "md"
    with pytest.raises(DialectError, match="too small"):
        fit(*corpus(), recipe, max_size=0.001)


def test_two_rows_for_each_label_are_enough(tmp_path):
    tiny = fit(["o zi", "o zi bună", "شو بدك", "بدك هلق"], [1, 1, 2, 2])
    assert dialect_onnx.load(export(tiny, tmp_path / "m")).classify("bună zi").label == "1"


def test_a_labels_only_source_is_never_left_out():
    texts, labels = corpus()
    assert fit(texts, labels, sources=np.array(labels)).predict(texts) == fit(
        texts, labels
    ).predict(texts)


def test_an_svm_does_not_depend_on_the_order_of_a_rows_entries():
    texts, labels = corpus()
    folded = fold_texts(texts, style=False)
    vectorizer = NgramVectorizer.learn(folded, np.ones(120), 1, Vocabulary([], [], []))
    counts, sizes = vectorizer.count(folded)
    rest = sizes, np.array(labels) == "ro", np.zeros(120), np.ones(120)
    assert not counts.has_sorted_indices
    both = Rows(counts, *rest), Rows(counts.sorted_indices(), *rest)
    unsorted, in_order = (
        fit_svm(rows, rows, vectorizer.kinds, 2, "contrast", 1, True) for rows in both
    )
    np.testing.assert_allclose(unsorted, in_order, rtol=1e-4)


@pytest.mark.parametrize("setting", [{"smoothing": 8}, {"rarity": 0}])
def test_bayes_can_be_told_to_trust_rare_words_less(setting):
    # Each label has a word that is in all of its ten rows, and one that is in the first alone.
    counts = np.kron(np.eye(2), [[1, 1]] + [[1, 0]] * 9)
    rows = Rows(csr_array(counts), np.ones(20), np.repeat([0, 1], 10), np.zeros(20), np.ones(20))
    usual = {"smoothing": 1, "rarity": 0.5, "words": 3}

    def rare_to_common(settings):
        common, rare = Bayes(**settings).fit(rows, np.full(4, WORD), 2)[2:, 0]
        return rare / common

    assert 0 < rare_to_common(usual | setting) < rare_to_common(usual)


def with_voter(**settings):
    return replace(load_recipe("ngram"), voters={"additive": settings})


def test_weights_settle_a_word_that_both_labels_claim():
    texts, labels = corpus()
    for weights, winner in (([9, 1], "md"), ([1, 9], "ro"), ([0, 1], "ro")):
        fitted = fit(
            [*texts, "zyzzyva", "zyzzyva"], [*labels, "md", "ro"], weights=[1] * 120 + weights
        )
        assert fitted.predict(["zyzzyva"]) == [winner]
    with pytest.raises(DialectError, match="one weight"):
        fit(texts, labels, weights=[-1] * 120)
    with pytest.raises(DialectError, match="only ngram"):
        fit(texts, labels, "lichouri-vote", weights=[2] * 120)


@pytest.mark.parametrize("label", ["md", "ro"])
def test_a_prior_decides_where_the_text_does_not(label):
    assert fit(*corpus(), with_voter(prior={label: 2})).predict(["qqq"]) == [label]


@pytest.mark.parametrize("labels", [("md", "ro"), ("md", "ro", "eg")])
def test_a_cap_keeps_one_word_from_deciding(labels):
    free, capped = (fit(*corpus(labels), with_voter(cap=cap)) for cap in (None, 0.1))
    surest = [its.voters["additive"].predict_proba(["raionului"]).max() for its in (free, capped)]
    assert surest[1] < 1 / len(labels) + 0.1 < surest[0] - 0.1


def test_words_of_the_standard_count_less_against_a_dialect():
    # The first label alone has the first word; the other two have a word each.
    rows = Rows(csr_array(np.eye(3)), np.ones(3), np.arange(3), np.zeros(3), np.full(3, 50))
    plain, borrowing = (Bayes(1, 0, 3, its).fit(rows, np.full(3, WORD), 3) for its in (None, 0))
    assert np.ptp(plain[0]) == pytest.approx(np.ptp(plain[1]))
    assert np.ptp(borrowing[0]) < np.ptp(borrowing[1]) / 2


def test_duplicates_stay_on_one_side():
    texts, labels = corpus()
    folds = assign_folds(families(texts * 2, labels * 2), labels + labels[::-1], seed=0)
    assert folds[:120].tolist() == folds[120:].tolist() and set(folds) >= {0, 1, 2, 3, 4}


def test_stop_words_travel_in_the_model(tmp_path):
    recipe = replace(load_recipe("lichouri-vote"), cleaning=["remove-stop-words"])
    folder = export(fit(*corpus(("md", "eg")), recipe), tmp_path / "m")
    assert "في" in json.loads((folder / "manifest.json").read_text())["pipeline"]["stop_words"]


@pytest.mark.parametrize("kind", ["random", "smote", "adasyn"])
def test_oversampling_evens_out_the_labels(kind):
    recipe = replace(
        load_recipe("lichouri-vote"), oversampling={"kind": kind}, voters={"complement-nb": {}}
    )
    counts = (
        fit(corpus()[0], ["rare"] * 20 + ["common"] * 100, recipe)
        .voters["complement-nb"]
        .class_count_
    )
    assert counts[0] == 100 and counts[1] > 80


def test_oversampling_says_when_the_data_cannot_support_it():
    with pytest.raises(DialectError, match=r"'rare', has 3 rows.*random"):
        fit(corpus()[0], ["rare"] * 3 + ["common"] * 117, "lichouri-conf5")


@pytest.mark.parametrize("name", built_in())
def test_built_in_recipes_are_valid(name):
    assert load_recipe(name).description


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("cleanning = []", "unknown key 'cleanning'; choose from .*cleaning"),
        ('cleaning = ["stemm"]', "unknown cleaning step 'stemm'"),
        ("guard = 1", "guard must be of type bool"),
        ("features.word.range = [0, 11]", "from 1 to 10"),
        ("features.word.wieght = 1", "features.word.wieght"),
        ("voters.knn = {}", "voters.knn'; choose from .*ridge"),
        ("voters.sgd.alfa = 1", "voters.sgd.alfa"),
        ("voters.sgd.alpha = -1", "'alpha' parameter"),
        ("voters.sgd.alpha = [1, 2]", "dialect-onnx compare"),
        ('oversampling.kind = "x"', "random, smote, adasyn"),
        ("= 1", "line 2"),
    ],
)
def test_a_wrong_recipe_says_what_to_do(tmp_path, lines, message):
    (tmp_path / "r.toml").write_text(f'extends = "lichouri-vote"\n{lines}')
    with pytest.raises(DialectError, match=message):
        load_recipe(tmp_path / "r.toml")


@pytest.mark.parametrize(
    "change",
    [
        {"cleaning": ["stemm"]},
        {"max_size": -1},
        {"voters": {"knn": {}}},
        {"voters": {"additive": {"rarity": 9}}},
        {"voters": {"additive": {"style": False}}},
        {"oversampling": {"kind": "smote"}},
    ],
    ids=str,
)
def test_a_changed_recipe_is_checked_too(change):
    recipe = load_recipe("ngram")
    with pytest.raises(DialectError):
        replace(recipe, **change)
    vars(recipe).update(change)
    with pytest.raises(DialectError):
        fit(*corpus(), recipe)


def test_the_additive_voter_is_an_ordinary_estimator():
    texts, labels = corpus()
    voter = clone(AdditiveClassifier(style=False, rarity=0))
    assert cross_val_score(voter, fold_texts(texts, style=False), labels, cv=2).min() > 0.9


def test_a_model_fitted_without_diacritics_too_knows_words_typed_without_them():
    # The one label's words, once stripped, are spelt with the other label's letters.
    texts = ["șțășț țășță", "ășțăș șțășț", "tsats stsat", "atsat tsats"] * 10
    labels = ["marked", "marked", "plain", "plain"] * 10
    recipe = load_recipe("ngram")
    both = replace(recipe, features=recipe.features | {"strip_diacritics": True})
    assert fit(texts, labels, recipe).predict(["stast tasta"]) == ["plain"]
    assert fit(texts, labels, both).predict(["stast tasta"]) == ["marked"]


def test_lists_of_values_expand_to_every_combination(tmp_path):
    (tmp_path / "grid.toml").write_text(
        'extends = "lichouri-vote"\ncleaning = [[], ["stem"]]\n'
        "features.word.range = [[1, 1], [1, 2]]\n"
        "voters = [{ sgd = {} }, { ridge = { alpha = [1, 2] } }]"
    )
    variants = load_variants(tmp_path / "grid.toml")
    assert len({variant.name for variant in variants}) == 12
    assert variants[-1].voters == {"ridge": {"alpha": 2}} and variants[-1].cleaning == ["stem"]
    assert variants[-1].features["word"] == {"range": [1, 2], "weight": 0.8}


def test_recipes_share_features_through_a_cache():
    cache = {}
    first, second = (
        fit(*corpus(), r, cache=cache).vectorizer for r in ("lichouri-vote", "lichouri-union-ridge")
    )
    assert first["char"] is second["char"] and first["word"] is not second["word"]


def test_export_replaces_a_model_and_nothing_else(fitted, small_model, tmp_path):
    assert dialect_onnx.load(export(fitted, small_model)).labels == ["md", "ro"]
    (small_model / "notes.txt").write_text("mine")
    before = contents(small_model)
    for path in (small_model, small_model / "notes.txt", tmp_path):
        with pytest.raises(DialectError, match="name a new folder"):
            export(fitted, path)
    assert contents(small_model) == before


def test_a_failed_write_leaves_the_old_model(fitted, small_model, tmp_path, monkeypatch):
    def full(path, content):
        raise OSError(28, "No space left on device")

    before = contents(small_model)
    monkeypatch.setattr("pathlib.Path.write_bytes", full)
    with pytest.raises(DialectError, match="No space"):
        export(fitted, small_model)
    assert contents(small_model) == before and list(tmp_path.iterdir()) == [small_model]


def test_labels_stay_text_in_the_card(tmp_path):
    fitted = fit(corpus()[0], ["<b>|x", "[a](b)\n# c"] * 60)
    card = (
        export(fitted, tmp_path / "m", provenance=Provenance(licence="CC0")) / "README.md"
    ).read_text()
    assert (
        "| &lt;b&gt;\\|x |" in card and "\\[a\\]" in card and "\n# c" not in card and "CC0" in card
    )


def test_a_skimming_model_passes_over_unknown_words_only_among_plenty_of_known_ones(tmp_path):
    folder = export(
        fit(*corpus(rows=300), load_recipe("ngram").changed({"features.skim": True})),
        tmp_path / "m",
    )
    model, known = dialect_onnx.load(folder), f"{MOLDOVA} {ROMANIA}"
    unknown = [f"raional{word}" for word in made_up_words(40)]
    assert model.classify(" ".join([known, *unknown[:5]])) == model.classify(known)
    assert model.classify(" ".join([known, *unknown])) != model.classify(known)
    assert model.classify(f"din {unknown[0]}") != model.classify("din")
    assert single_graph(folder)
