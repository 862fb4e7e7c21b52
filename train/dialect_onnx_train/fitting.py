"""From labelled texts and a recipe to fitted scikit-learn objects."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import stopwordsiso
from threadpoolctl import threadpool_limits

from dialect_onnx.cleaning import STOP_WORDS, Cleaner
from dialect_onnx.errors import DialectError
from dialect_onnx.prediction import UNDETERMINED
from dialect_onnx.reading.labelled import respell
from dialect_onnx.texts import as_text, as_texts, check_many

from . import budget
from .estimators import explained
from .fitted import Fitted
from .folded import count_letters, fold_texts
from .guard import fit_guard, guard_vocabulary, without_quotations
from .ngram.fitting import fit_ngram
from .oversampling import oversample
from .recipe import Recipe, RecipeLike, load_recipe
from .splits import NEVER, assign_folds, validation_folds
from .vectorizers import fit_forty, fit_tfidf
from .voters import make_voter

_SAMPLE = 1000


def fit(
    texts: Iterable[str | None],
    labels: Iterable[object],
    recipe: RecipeLike = "ngram",
    *,
    seed: int = 0,
    max_size: float | None = None,
    sources: Iterable[str | None] | None = None,
    report: Callable[[str], None] = lambda stage: None,
    cache: dict[str, Any] | None = None,
) -> Fitted:
    """Fit a recipe. The same data and seed give the same model.

    `max_size` is in MB, and overrides the recipe's. `sources` names each text's corpus: `ngram`
    then validates on corpora that it leaves out. None marks a made-up text, which is fitted, but
    has no part in validation or in the guard.
    `report` is told of each stage. Calls on the same texts reuse features through one `cache`.
    """
    recipe = load_recipe(recipe)
    if max_size is not None:
        recipe = replace(recipe, max_size=max_size)
    check_many(texts, "put the texts in a list")
    raw, names = as_texts(texts), respell([_label(label, row) for row, label in enumerate(labels)])
    rows = check_labels(raw, names)
    origins = [""] * len(raw) if sources is None else list(sources)
    if len(origins) != len(raw):
        raise DialectError(f"there are {len(raw):,} texts but {len(origins):,} sources")
    kind, targets = recipe.features["kind"], np.array(names, object)
    voters = {name: make_voter(name, settings, seed) for name, settings in recipe.voters.items()}
    cleaner = make_cleaner(recipe)
    report("cleaning")
    cleaned = cleaner(raw)
    style = kind == "ngram" and recipe.features.get("style", True)
    folded = fold_texts(cleaned if kind == "ngram" else raw, style)
    folds = assign_folds(folded, names, seed)

    vocabulary = guard = None
    vectorizer: Any
    # One BLAS thread, because the order of a sum must not depend on the machine's cores.
    with threadpool_limits(1):
        if kind == "ngram":
            left_out = validation_folds(folded, names, folds, origins)
            if (left_out == NEVER).all():
                raise DialectError("each label needs at least two different texts")
            with explained("ngram"):
                vectorizer = fit_ngram(
                    voters["additive"], folded, targets, left_out, recipe, seed, report
                )
            vocabulary = vectorizer.vocabulary
        else:
            cache = (
                {}
                if cache is None
                else cache.setdefault(repr((recipe.cleaning, recipe.stop_words)), {})
            )
            vectorizer = _fit_voters(voters, cleaned, targets, recipe, seed, report, cache)
        if recipe.guard:
            report("fitting the language guard")
            folded = without_quotations(folded, names)
            vocabulary = vocabulary or guard_vocabulary(folded, budget.guard_rows(recipe.max_size))
            real = np.array([source is not None for source in origins])
            guard = fit_guard(list(compress(folded, real)), folds[real] == 0, vocabulary, style)
    sample = raw[:: -(-len(raw) // _SAMPLE)]
    return Fitted(recipe, seed, rows, cleaner, vectorizer, voters, vocabulary, guard, sample)


def check_labels(texts: Sequence[str], labels: Sequence[str]) -> dict[str, int]:
    """Refuse data that no recipe can learn from, and count each label's rows."""
    if len(texts) != len(labels):
        raise DialectError(f"there are {len(texts):,} texts but {len(labels):,} labels")
    rows = dict(sorted(Counter(labels).items()))
    if len(rows) < 2:
        found = f"only one label, '{labels[0]}'" if rows else "no rows"
        raise DialectError(f"the data has {found}; add rows of at least two labels")
    if lonely := [label for label, count in rows.items() if count == 1]:
        raise DialectError(
            f"only one row has the label {', '.join(map(repr, lonely[:5]))}"
            f"{', among others' * (len(lonely) > 5)}; add rows, correct the label or remove the row"
            " (in a folder for each label, a file is one row)"
        )
    if UNDETERMINED in rows:
        raise DialectError(f"the label '{UNDETERMINED}' means no answer; rename or remove it")
    if not count_letters(texts).any():
        raise DialectError("no text has a letter in it; check that the right column is read")
    return rows


def make_cleaner(recipe: Recipe) -> Cleaner:
    """Build the recipe's cleaner and try it, so that a missing tool shows before any long work."""
    stop_words = []
    if STOP_WORDS in recipe.cleaning:
        if not stopwordsiso.has_lang(recipe.stop_words):
            raise DialectError(f"stop_words: there is no list for '{recipe.stop_words}'")
        stop_words = sorted(stopwordsiso.stopwords(recipe.stop_words))
    cleaner = Cleaner(recipe.cleaning, stop_words)
    cleaner([""])
    return cleaner


def _label(label: object, row: int) -> str:
    is_number = isinstance(label, int | float | np.number | np.bool_) and label == label
    name = str(label) if is_number else as_text(label)
    if not name.strip():
        raise DialectError(f"text {row} has no label; label it or leave it out")
    return str(name)


def _fit_voters(
    voters: dict[str, Any],
    cleaned: Sequence[str],
    labels: np.ndarray,
    recipe: Recipe,
    seed: int,
    report: Callable[[str], None],
    cache: dict[str, Any],
) -> Any:
    """Fit a voting recipe's voters in place, and return its vectorizer."""
    report("extracting features")
    if recipe.features["kind"] == "forty":
        vectorizer, features = fit_forty(cleaned, recipe.features)
    else:
        most_terms = None
        if recipe.max_size is not None:
            most_terms = budget.tfidf_terms(recipe.max_size, len(set(labels)), voters, recipe.guard)
        vectorizer, features = fit_tfidf(cleaned, recipe.features, most_terms, cache)
    if recipe.oversampling:
        report("oversampling")
        features, labels = oversample(features, labels, recipe.oversampling, seed)
    for name, voter in voters.items():
        report(f"fitting {name}")
        with explained(f"the voter '{name}' cannot be fitted"):
            voter.fit(features, labels).predict(features[:1])
    return vectorizer
