"""`ngram` as a kind of model: folding, then one additive voter."""

from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from sklearn.preprocessing import FunctionTransformer

from dialect_onnx.arrays import Array
from dialect_onnx.errors import DialectError
from dialect_onnx.features.lexicon import Vocabulary

from .. import budget
from ..configuring import explained
from ..folded import fold_texts
from ..settings import check_choice
from ..splits import NEVER, validation_folds
from ..system import System, TrainingSet
from .classifier import AdditiveClassifier

if TYPE_CHECKING:
    from ..recipe import Recipe


class NgramSystem(System):
    settings: ClassVar[Mapping[str, Any]] = {
        "style": bool,
        "strip_diacritics": bool,
        "min_df": int,
        "skim": bool,
    }
    voter_names = ("additive",)

    def __init__(self, recipe: "Recipe", seed: int) -> None:
        super().__init__(recipe, seed)
        if recipe.oversampling:
            raise DialectError("ngram features balance labels themselves; remove [oversampling]")
        features = {key: value for key, value in recipe.features.items() if key != "kind"}
        given = {"max_size": recipe.max_size, "random_state": seed, **features}
        own = AdditiveClassifier().get_params().keys() - {*given, *self.settings}
        for key in recipe.voters["additive"]:
            check_choice(
                f"voters.additive.{key}", [f"voters.additive.{k}" for k in sorted(own)], "key"
            )
        self.voter = AdditiveClassifier(**given, **recipe.voters["additive"])
        with explained("voters.additive"):
            self.voter.check_parameters()
        self.voters, self.style = {"additive": self.voter}, self.voter.style
        self.skims = self.voter.skim
        self.vectorizer = FunctionTransformer(fold_texts, kw_args={"style": self.style})

    def fit(self, rows: TrainingSet) -> None:
        folds = validation_folds(rows.folded, rows.labels.tolist(), rows.folds, rows.sources)
        if (folds == NEVER).all():
            raise DialectError(
                "each label needs at least two texts that are not alike, nor of one group"
            )
        with explained("ngram"):
            self.voter.fit(
                rows.folded,
                rows.labels,
                folds,
                rows.report,
                rows.required,
                rows.weights,
                rows.foreign,
            )

    def guarded(self, raw: Sequence[str], cleaned: Sequence[str]) -> Sequence[str]:
        return cleaned

    def unread(self, folded: str) -> set[str]:
        return self.voter.vectorizer_.skimmed(folded) if self.skims else set()

    def scores_without(self, folded: Sequence[str], left_out: Container[str]) -> Array:
        return self.voter.predict_proba(folded, left_out)

    def guard_rows(self, labels: int) -> int:
        return budget.shared_guard_rows(self.recipe.max_size, labels)

    def vocabulary(self) -> Vocabulary:
        return self.voter.vectorizer_.vocabulary
