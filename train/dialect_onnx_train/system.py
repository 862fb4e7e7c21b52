"""What every kind of model has in common. A kind is named by a recipe's `features.kind`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from dialect_onnx.arrays import Array
from dialect_onnx.features.lexicon import Vocabulary

from .privacy import without_emails

if TYPE_CHECKING:
    from .recipe import Recipe

Progress = Callable[[str], None]
"""Is told of each stage of the work."""


@dataclass(frozen=True)
class TrainingSet:
    """Checked rows, and what a call to `fit` gives besides."""

    cleaned: Sequence[str]
    folded: Sequence[str]
    """The texts as the guard sees them."""
    labels: Array
    sources: Sequence[str | None]
    folds: Array
    weights: Array
    required: Vocabulary
    """What the guard needs in a lexicon that it shares."""
    foreign: Container[str]
    """The words that the guard will leave out."""
    report: Progress
    cache: dict[str, Any]
    """Shared by calls on the same cleaned texts."""


class FittedSystem:
    """What export needs of any kind of model."""

    recipe: "Recipe"
    seed: int
    vectorizer: Any
    """A transformer from cleaned texts to the voters' input."""
    voters: dict[str, Any]
    """scikit-learn classifiers, by their names in the recipe."""
    style = False
    """Whether the lexicon holds punctuation and digits."""
    skims = False
    """Whether it passes over the unknown words of a text with plenty of known ones."""

    def vocabulary(self) -> Vocabulary | None:
        """The entries of the system's own lexicon, which its guard then shares."""
        return None


class System(FittedSystem, ABC):
    """A recipe's features and voters. Making one checks the recipe's settings for both."""

    settings: ClassVar[Mapping[str, Any]]
    """The type of each key that `[features]` may have."""
    voter_names: ClassVar[Sequence[str]]

    def __init__(self, recipe: "Recipe", seed: int) -> None:
        self.recipe, self.seed = recipe, seed

    @abstractmethod
    def fit(self, rows: TrainingSet) -> None: ...

    @abstractmethod
    def guarded(self, raw: Sequence[str], cleaned: Sequence[str]) -> Sequence[str]:
        """Which of the two the guard reads."""

    @abstractmethod
    def guard_rows(self, labels: int) -> int:
        """The most lexicon rows that the guard may ask for."""

    def anonymise(self, text: str) -> str:
        """A training text, less the contact details that this kind of model would keep."""
        return without_emails(text)

    def unread(self, folded: str) -> set[str]:
        """The words of a text that neither the system nor its guard reads."""
        return set()

    def scores_without(self, folded: Sequence[str], left_out: Container[str]) -> Array | None:
        """The scores with some words left out, from a system that can leave words out."""
        return None
