"""Fitting the voters, on the forty features or on TF-IDF."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from dialect_onnx.arrays import Array
from dialect_onnx.errors import DialectError
from dialect_onnx.features.tfidf import ANALYZERS

from .. import budget
from ..configuring import explained
from ..privacy import without_numbers
from ..settings import NUMBER, check_keys
from ..system import System, TrainingSet
from .oversampling import make_sampler, oversample
from .vectorizers import fit_forty, fit_tfidf
from .voters import make_voter

if TYPE_CHECKING:
    from ..recipe import Recipe


class VotingSystem(System):
    def __init__(self, recipe: "Recipe", seed: int) -> None:
        super().__init__(recipe, seed)
        self.voters = {name: make_voter(name, its, seed) for name, its in recipe.voters.items()}
        if recipe.oversampling:
            make_sampler(recipe.oversampling, seed)

    def fit(self, rows: TrainingSet) -> None:
        if (rows.weights != 1).any():
            raise DialectError("only ngram recipes take weights")
        rows.report("extracting features")
        self.vectorizer, features = self._fit_features(rows)
        labels = rows.labels
        if self.recipe.oversampling:
            rows.report("oversampling")
            features, labels = oversample(features, labels, self.recipe.oversampling, self.seed)
        for name, voter in self.voters.items():
            rows.report(f"fitting {name}")
            with explained(f"the voter '{name}' cannot be fitted"):
                voter.fit(features, labels).predict(features[:1])
        self._keep(features, labels)

    def guarded(self, raw: Sequence[str], cleaned: Sequence[str]) -> Sequence[str]:
        return raw  # cleaning may remove the very letters that show another language

    def guard_rows(self, labels: int) -> int:
        return budget.guard_rows(self.recipe.max_size)

    @abstractmethod
    def _fit_features(self, rows: TrainingSet) -> tuple[Any, Any]:
        """The fitted vectorizer, and the features of the rows."""

    def _keep(self, features: Any, labels: Array) -> None:
        """Keep what export needs of the voters' training data."""


class FortySystem(VotingSystem):
    settings: ClassVar[Mapping[str, Any]] = {"normalise": bool}
    voter_names = ("knn", "logistic", "svm", "mlp", "forest")

    points: Array
    """The scaled rows that the voters saw. KNN's graph holds them, and SVC's gamma is from them."""
    point_labels: Array

    def _fit_features(self, rows: TrainingSet) -> tuple[Any, Any]:
        return fit_forty(rows.cleaned, self.recipe.features)

    def _keep(self, features: Any, labels: Array) -> None:
        self.points, self.point_labels = features, labels


class TfidfSystem(VotingSystem):
    settings: ClassVar[Mapping[str, Any]] = {
        "min_df": NUMBER,
        "max_features": int,
        **dict.fromkeys(ANALYZERS, dict),
    }
    voter_names = (
        *("linear-svc", "logistic", "perceptron", "sgd", "passive-aggressive"),
        *("complement-nb", "mlp", "ridge"),
    )

    def __init__(self, recipe: "Recipe", seed: int) -> None:
        analyzers = {name: recipe.features[name] for name in ANALYZERS if name in recipe.features}
        if not analyzers:
            raise DialectError(f"tfidf features need one of {', '.join(ANALYZERS)}")
        for name, analyzer in analyzers.items():
            check_keys(analyzer, {"range": list, "weight": NUMBER}, f"features.{name}.")
            match analyzer.get("range"):
                case [int(shortest), int(longest)] if 1 <= shortest <= longest <= 10:
                    pass
                case _:
                    raise DialectError(f"features.{name}.range must be [low, high], from 1 to 10")
        super().__init__(recipe, seed)

    def anonymise(self, text: str) -> str:
        return without_numbers(super().anonymise(text))  # the other kinds tell no digits apart

    def _fit_features(self, rows: TrainingSet) -> tuple[Any, Any]:
        recipe, most_terms = self.recipe, None
        if recipe.max_size is not None:
            labels = len(set(rows.labels))
            most_terms = budget.tfidf_terms(recipe.max_size, labels, self.voters, recipe.guard)
        return fit_tfidf(rows.cleaned, recipe.features, most_terms, rows.cache)
