"""From labelled texts to a fitted model: afresh by a recipe, or by adapting another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
import stopwordsiso
from threadpoolctl import threadpool_limits

from dialect_onnx.arrays import Array
from dialect_onnx.cleaning import STOP_WORDS, Cleaner
from dialect_onnx.errors import DialectError
from dialect_onnx.features.lexicon import NO_ENTRIES
from dialect_onnx.folder.catalog import ModelName

from . import budget
from .adapting.system import Adapter
from .configuring import explained
from .duplicates import families
from .examples import Examples
from .fitted import Fitted
from .folded import fold_texts
from .guard.fitted import FittedGuard
from .guard.fitting import fit_guard
from .guard.languages import Languages
from .guard.signature import fit_signature
from .recipe import Recipe, RecipeLike, load_recipe
from .splits import assign_folds
from .system import Progress, System, TrainingSet

DEFAULT_RECIPE = "ngram"


def fit(
    texts: Iterable[str | None],
    labels: Iterable[object],
    recipe: RecipeLike = DEFAULT_RECIPE,
    *,
    start: ModelName | None = None,
    seed: int = 0,
    max_size: float | None = None,
    groups: Iterable[object] | None = None,
    sources: Iterable[str | None] | None = None,
    weights: Iterable[float] | None = None,
    languages: Languages | None = None,
    report: Progress = lambda stage: None,
    cache: dict[str, Any] | None = None,
) -> Fitted:
    """Fit a recipe, or adapt the model `start`. The same data and seed give the same model.

    max_size   In MB. It overrides the recipe's.
    groups     Each text's author or outlet. Validation keeps a group on one side.
    sources    Each text's corpus: `ngram` then validates on corpora that it leaves out. None marks
               a made-up text, which is fitted, but has no part in validation.
    weights    How much each text counts. Voting recipes refuse them.
    languages  Replaces the shipped word counts that the guard is fitted against.
    report     Is told of each stage.
    cache      Calls on the same texts reuse their TF-IDF features through one dictionary.
    """
    learner = choose_learner(recipe, start, seed, max_size, report)
    if isinstance(learner, Afresh):
        learner = replace(learner, languages=languages, cache=cache)
    return learner.fit(Examples.of(texts, labels, groups, sources, weights))


def choose_learner(
    recipe: RecipeLike, start: ModelName | None, seed: int, max_size: float | None, report: Progress
) -> "Afresh | Adapter":
    """Whatever can be refused without the data is refused here."""
    if start is None:
        return Afresh(load_recipe(recipe, max_size), seed, report)
    if recipe != DEFAULT_RECIPE or max_size is not None:
        raise DialectError("an adapted model keeps its base's recipe and size; give neither")
    return Adapter(start, seed, report)


@dataclass(frozen=True)
class Afresh:
    """Fits a recipe from nothing. `Adapter` is the other learner."""

    recipe: Recipe
    seed: int
    report: Progress
    languages: Languages | None = None
    cache: dict[str, Any] | None = None
    labels: ClassVar[tuple[str, ...]] = ()
    """Those that are known before the data is: none."""

    def __post_init__(self) -> None:
        # A wrong setting or a missing tool shows before any long work.
        self.recipe.system(self.seed)
        self._cleaner()([""])

    def fit(self, examples: Examples, like: Fitted | None = None) -> Fitted:
        """`like` is a model of much the same rows, whose guard spares fitting another.

        That guard has seen the words of any rows that are held out here, and refuses fewer of them.
        """
        rows = examples.count_labels()
        system, cleaner = self.recipe.system(self.seed), self._cleaner()
        self.report("cleaning")
        raw = list(map(system.anonymise, examples.texts))
        cleaned = cleaner(raw)
        folded = fold_texts(system.guarded(raw, cleaned), system.style)
        related = families(raw, examples.labels)
        folds = assign_folds(related, examples.labels, self.seed, examples.groups)
        cleaning = repr((self.recipe.cleaning, self.recipe.stop_words))

        # One BLAS thread, because the order of a sum must not depend on the machine's cores.
        with threadpool_limits(1):
            guard = like.own_guard if like else self._fit_guard(system, examples, folded, folds)
            words = {word for text in folded for word in text.split()} if guard else set()
            required = guard.vocabulary if guard else NO_ENTRIES
            system.fit(
                TrainingSet(
                    cleaned=cleaned,
                    folded=folded,
                    labels=np.array(examples.labels, object),
                    sources=examples.sources,
                    folds=folds,
                    weights=examples.weights,
                    required=required,
                    foreign=set(filter(guard.is_foreign, words)) if guard else set(),
                    report=self.report,
                    cache={} if self.cache is None else self.cache.setdefault(cleaning, {}),
                )
            )
        return Fitted(system, rows, cleaner, examples.sample(), guard)

    def _fit_guard(
        self, system: System, examples: Examples, folded: list[str], folds: Array
    ) -> FittedGuard | None:
        recipe, labels = self.recipe, examples.labels
        if not recipe.guard:
            return None
        self.report("fitting the language guard")
        held_out = (folds == 0) & np.array([source is not None for source in examples.sources])
        most = system.guard_rows(len(set(labels)))
        with explained("the language guard"):
            guard = fit_guard(
                folded, labels, held_out, self.languages, system.style, most, recipe.leniency
            )
        has_room = budget.has_signature(recipe.max_size)
        return replace(guard, signature=fit_signature(folded)) if has_room else guard

    def _cleaner(self) -> Cleaner:
        recipe, stop_words = self.recipe, []
        if STOP_WORDS in recipe.cleaning:
            if not stopwordsiso.has_lang(recipe.stop_words):
                raise DialectError(f"stop_words: there is no list for '{recipe.stop_words}'")
            stop_words = sorted(stopwordsiso.stopwords(recipe.stop_words))
        return Cleaner(recipe.cleaning, stop_words)
