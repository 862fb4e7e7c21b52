"""From labelled texts and a recipe to fitted scikit-learn objects."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import stopwordsiso
from threadpoolctl import threadpool_limits

from dialect_onnx.cleaning import STOP_WORDS, Cleaner
from dialect_onnx.errors import DialectError
from dialect_onnx.features.lexicon import Vocabulary
from dialect_onnx.prediction import UNDETERMINED
from dialect_onnx.reading.labelled import respell
from dialect_onnx.texts import as_text, as_texts, check_many

from . import budget
from .estimators import explained
from .fitted import Fitted
from .folded import fold_texts
from .guard.fitting import fit_guard
from .guard.languages import Languages
from .guard.signature import fit_signature
from .recipe import Recipe, RecipeLike, load_recipe
from .splits import assign_folds
from .system import TrainingSet

_SAMPLE = 1000


def fit(
    texts: Iterable[str | None],
    labels: Iterable[object],
    recipe: RecipeLike = "ngram",
    *,
    seed: int = 0,
    max_size: float | None = None,
    sources: Iterable[str | None] | None = None,
    weights: Iterable[float] | None = None,
    languages: Languages | None = None,
    report: Callable[[str], None] = lambda stage: None,
    cache: dict[str, Any] | None = None,
) -> Fitted:
    """Fit a recipe. The same data and seed give the same model.

    `max_size` is in MB, and overrides the recipe's. `sources` names each text's corpus: `ngram`
    then validates on corpora that it leaves out. None marks a made-up text, which is fitted, but
    has no part in validation. `weights` say how much each text counts in an `ngram` fit.
    `languages` replaces the shipped word counts of
    other languages, which the guard is fitted against.
    `report` is told of each stage. Calls on the same texts reuse features through one `cache`.
    """
    recipe = load_recipe(recipe, max_size)
    check_many(texts, "put the texts in a list")
    raw, names = as_texts(texts), respell([_label(label, row) for row, label in enumerate(labels)])
    rows = check_labels(raw, names)
    origins = [""] * len(raw) if sources is None else list(sources)
    if len(origins) != len(raw):
        raise DialectError(f"there are {len(raw):,} texts but {len(origins):,} sources")
    worth = None if weights is None else np.array(list(weights), float)
    if worth is not None and (
        worth.shape != (len(raw),) or not np.isfinite(worth).all() or worth.min() < 0
    ):
        raise DialectError("give each text one weight, of 0 or more")
    system, cleaner = recipe.system(seed), make_cleaner(recipe)
    report("cleaning")
    cleaned = cleaner(raw)
    folded = fold_texts(system.guarded(raw, cleaned), system.style)
    folds = assign_folds(folded, names, seed)
    cleaning = repr((recipe.cleaning, recipe.stop_words))
    its_cache = {} if cache is None else cache.setdefault(cleaning, {})

    guard, foreign = None, set()
    # One BLAS thread, because the order of a sum must not depend on the machine's cores.
    with threadpool_limits(1):
        if recipe.guard:
            report("fitting the language guard")
            held_out = (folds == 0) & np.array([source is not None for source in origins])
            most = system.guard_rows(len(rows))
            with explained("the language guard"):
                guard = fit_guard(
                    folded, names, held_out, languages, system.style, most, recipe.leniency
                )
            if budget.has_signature(recipe.max_size):
                guard = replace(guard, signature=fit_signature(folded))
            words = {word for text in folded for word in text.split()}
            foreign = set(filter(guard.is_foreign, words))
        required = guard.vocabulary if guard else Vocabulary([], [], [])
        targets = np.array(names, object)
        system.fit(
            TrainingSet(
                cleaned,
                folded,
                targets,
                origins,
                folds,
                worth,
                required,
                foreign,
                report,
                its_cache,
            )
        )
    if guard:
        guard = guard.within(system.vocabulary() or required)
    return Fitted(system, rows, cleaner, guard, sample=raw[:: -(-len(raw) // _SAMPLE)])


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
    if not any(any(fold_texts(texts[at : at + 100], False)) for at in range(0, len(texts), 100)):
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
