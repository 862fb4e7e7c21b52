"""A loaded model, and the calls that users make on it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .arrays import Array
from .batching.arrivals import arrivals
from .batching.batch import Batch
from .batching.cutting import batches
from .errors import DialectError
from .folder import catalog
from .folder.files import ModelFolder
from .labels import choose_labels
from .limits import MAX_EXPLAINED
from .prediction import Prediction, Predictions
from .scoring.additive import AdditiveScorer
from .scoring.members import Model
from .scoring.opening import open_scorer
from .scoring.router import Router
from .scoring.scorer import EXCLUDED, Scored, Scorer
from .texts import as_text, as_texts, check_length, check_many

if TYPE_CHECKING:
    from .parts.explanation import Explanation
    from .parts.segmentation import Segment

_USE_CLASSIFY = "use classify for a single text"


class Classifier:
    """A model from `load`. It is safe across threads and after `fork`, and it pickles whole."""

    def __init__(self, models: Sequence[Model], threads: int = 1, guard: bool = True) -> None:
        if threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self._models, self._threads, self._guard = models, threads, guard
        self._scorer: Scorer
        match models:
            case [ModelFolder() as folder]:
                self._scorer = open_scorer(folder)
            case _:
                self._scorer = Router(models)

    @property
    def labels(self) -> list[str]:
        return list(self._scorer.labels)

    @property
    def voters(self) -> list[str]:
        """The names in a prediction's `votes`; none for `ngram` models."""
        return list(self._scorer.voters)

    def classify(
        self,
        text: str | None,
        *,
        only: Iterable[str] | None = None,
        min_confidence: float = 0.0,
        guard: bool | None = None,
    ) -> Prediction:
        """Classify one text.

        `only` restricts the answer to some labels, named in any case, by language or by ISO 639-3
        code. Below `min_confidence` the label is `und`.
        `guard` overrides the setting given to `load`.
        """
        batch = Batch([check_length(as_text(text))])
        scored = self._score(self._allowed(only), guard, batch)
        return self._decide(scored, min_confidence)[0]

    def classify_many(
        self,
        texts: Iterable[str | None],
        *,
        only: Iterable[str] | None = None,
        min_confidence: float = 0.0,
        guard: bool | None = None,
    ) -> Predictions:
        """Classify texts in batches. Each gets the answer that it would get alone."""
        check_many(texts, _USE_CLASSIFY)
        return self._classify_all(texts, self._allowed(only), min_confidence, guard)

    def classify_stream(
        self,
        texts: Iterable[str | None],
        *,
        only: Iterable[str] | None = None,
        min_confidence: float = 0.0,
        guard: bool | None = None,
    ) -> Iterator[Prediction]:
        """Classify texts lazily, in order and in constant memory.

        No answer waits for a text that has not come. For that, an iterator is read in a thread.
        """
        check_many(texts, _USE_CLASSIFY)
        allowed = self._allowed(only)
        return (
            prediction
            for group in arrivals(texts, self._scorer.batch_size * self._threads)
            for prediction in self._classify_all(group, allowed, min_confidence, guard)
        )

    def explain(self, text: str | None) -> "Explanation":
        """Classify one text, and weigh each of its words."""
        from .parts.explanation import Explanation, weigh_words

        text = as_text(text)
        if len(text) > MAX_EXPLAINED:
            raise DialectError(
                f"a text of {len(text):,} characters is over explain's limit of "
                f"{MAX_EXPLAINED:,}; explain a part of it"
            )
        prediction, scorer = self.classify(text), self._scorer
        if isinstance(scorer, Router):
            scorer = next((its for its, _ in scorer.answering(Batch([text]))), scorer)
        if isinstance(scorer, AdditiveScorer):
            return weigh_words(scorer, text, prediction, self._guard)
        return Explanation(prediction)

    def evidence(
        self, texts: Iterable[str | None], predictions: Predictions
    ) -> list[list[tuple[str, float]]]:
        """For texts and their predictions, each one's strongest words with their weights."""
        from .parts.evidence import strongest_words

        return strongest_words(self._scorer, as_texts(texts), predictions, self._guard)

    def segment(
        self, text: str | None, *, only: Iterable[str] | None = None, min_confidence: float = 0.0
    ) -> "list[Segment]":
        """Cut a text where its dialect or its language changes. The stretches cover all of it."""
        return self.segment_many([as_text(text)], only=only, min_confidence=min_confidence)[0]

    def segment_many(
        self,
        texts: Iterable[str | None],
        *,
        only: Iterable[str] | None = None,
        min_confidence: float = 0.0,
    ) -> "list[list[Segment]]":
        """Segment texts in batches. Each is cut as it would be alone."""
        from .parts.segmentation import segment_texts

        check_many(texts, "use segment for a single text")
        classify = partial(
            self._classify_all, allowed=self._allowed(only), minimum=min_confidence, guard=None
        )
        return segment_texts(self._scorer, list(map(check_length, as_texts(texts))), classify)

    def _classify_all(
        self, items: Iterable[object], allowed: Array | None, minimum: float, guard: bool | None
    ) -> Predictions:
        texts = as_texts(items)
        score = partial(self._score, allowed, guard)
        work = batches(texts or [""], self._scorer.batch_size)
        if self._threads == 1:
            parts = list(map(score, work))
        else:
            from concurrent.futures import ThreadPoolExecutor

            # A pool for each call leaves no thread behind for a `fork` to lose.
            with ThreadPoolExecutor(self._threads) as pool:
                parts = list(pool.map(score, work))
        return self._decide(Scored.joined(parts).take(slice(len(texts))), minimum)

    def _score(self, allowed: Array | None, guard: bool | None, batch: Batch) -> Scored:
        if self._guard if guard is None else guard:
            return self._scorer.score(batch, allowed, guard=True)
        scored = self._scorer.score(batch, allowed, guard=False)
        return scored._replace(foreign=(scored.scores == EXCLUDED).all(axis=1))

    def _decide(self, scored: Scored, min_confidence: float) -> Predictions:
        if not 0 <= min_confidence <= 1:
            raise ValueError(f"min_confidence must be from 0 to 1, not {min_confidence}")
        return Predictions(self._scorer.labels, self._scorer.voters, scored, min_confidence)

    def _allowed(self, only: Iterable[str] | None) -> Array | None:
        if only is None:
            return None
        wanted = set(choose_labels([only] if isinstance(only, str) else only, self.labels))
        if not wanted:
            raise DialectError(f"`only` names no label; the model has {', '.join(self.labels)}")
        return np.array([label in wanted for label in self.labels])

    def __reduce__(self) -> tuple[Any, ...]:
        return Classifier, (self._models, self._threads, self._guard)

    def __repr__(self) -> str:
        names = (model if isinstance(model, str) else model.name for model in self._models)
        return f"<Classifier {', '.join(names)}: {self.labels}>"


def load(
    model: catalog.ModelName | Iterable[catalog.ModelName] = catalog.AUTO,
    *,
    threads: int = 1,
    guard: bool = True,
) -> Classifier:
    """Load a bundled model by name, a model folder, or a list of them.

    With several, each text goes to the model for its language. `threads` classify batches side by
    side. `guard=False` turns the language guard off.
    """
    names = list(model) if isinstance(model, Iterable) and not isinstance(model, str) else [model]
    if not names:
        raise ValueError("the list of models is empty")
    if len(names) == 1 and names != [catalog.AUTO]:
        return Classifier([ModelFolder.read(catalog.locate(names[0]))], threads, guard)
    models: list[Model] = []
    for name in dict.fromkeys(catalog.expand(names)):
        is_bundled = isinstance(name, str) and catalog.is_bundled(name)
        models.append(str(name) if is_bundled else ModelFolder.read(catalog.locate(name)))
    if not models:
        raise DialectError("no bundled model is installed; reinstall, or name a model folder")
    return Classifier(models, threads, guard)


def classify(
    text: str | None,
    *,
    only: Iterable[str] | None = None,
    min_confidence: float = 0.0,
    guard: bool = True,
) -> Prediction:
    """Classify one text with the `auto` model, which is loaded on the first call."""
    return _auto().classify(text, only=only, min_confidence=min_confidence, guard=guard)


@cache
def _auto() -> Classifier:
    return load()
