"""The paper's two English tools, which come from NLTK."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

from ..errors import DialectError, needs_extra


def lemmatise(text: str) -> str:
    """Reduce English nouns to their WordNet lemma. Arabic words come back unchanged."""
    return " ".join(map(_lemmatiser(), text.split()))


def tag_parts_of_speech(text: str) -> str:
    """Write each word as `word_TAG`. The tagger is English: its tags for Arabic are guesses."""
    return " ".join(f"{word}_{tag}" for word, tag in _tagger().tag(text.split()))


@cache
def _lemmatiser() -> Callable[[str], str]:
    with _needs_nltk("lemmatise", "wordnet omw-1.4"):
        from nltk.stem import WordNetLemmatizer

        lemma = WordNetLemmatizer().lemmatize
        lemma("dialects")  # WordNet loads on first use
    return lru_cache(maxsize=2**16)(lemma)


@cache
def _tagger() -> Any:
    with _needs_nltk("pos-tag", "averaged_perceptron_tagger averaged_perceptron_tagger_eng"):
        from nltk.tag import PerceptronTagger

        return PerceptronTagger()


@contextmanager
def _needs_nltk(step: str, data: str) -> Iterator[None]:
    try:
        with needs_extra("nltk", f"the cleaning step '{step}'"):
            yield
    except LookupError:
        raise DialectError(
            f"the cleaning step '{step}' needs NLTK's data: python -m nltk.downloader {data}"
        ) from None
