"""Cleaning steps, by the names that recipes use. Training and the runtime both call these."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

STOP_WORDS = "remove-stop-words"


def steps(stop_words: Iterable[str] = ()) -> dict[str, Callable[[str], str]]:
    # The default models have no steps, and start sooner without these.
    from . import arabic, isri, markup, moroco, nltk_tools, typography

    return {
        "remove-markup": markup.remove_markup,
        "normalise-typography": typography.normalise_typography,
        "prepare-like-moroco": moroco.prepare_like_moroco,
        "normalise-arabic-letters": arabic.normalise_arabic_letters,
        "remove-punctuation": arabic.remove_punctuation,
        "remove-emoji": arabic.remove_emoji,
        STOP_WORDS: partial(arabic.remove_stop_words, stop_words=frozenset(stop_words)),
        "remove-diacritics": arabic.remove_diacritics,
        "remove-latin-letters": arabic.remove_latin_letters,
        "remove-latin-words": arabic.remove_latin_words,
        "remove-repeated-words": arabic.remove_repeated_words,
        "remove-repeated-characters": arabic.remove_repeated_characters,
        "stem": isri.stem,
        "lemmatise": nltk_tools.lemmatise,
        "pos-tag": nltk_tools.tag_parts_of_speech,
    }


class Cleaner:
    """Some steps, applied in order."""

    def __init__(self, names: Sequence[str], stop_words: Sequence[str] = ()) -> None:
        self.names, self.stop_words = list(names), list(stop_words)
        known = steps(stop_words) if names else {}
        self._steps = [known[name] for name in names]

    def __call__(self, texts: Sequence[str]) -> Sequence[str]:
        for step in self._steps:
            texts = list(map(step, texts))
        return texts
