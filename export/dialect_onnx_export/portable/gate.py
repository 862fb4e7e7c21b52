"""The parity gate of a single graph: it must answer as the Python runtime does."""

import random
import unicodedata
from collections.abc import Sequence

import numpy as np

from dialect_onnx import Classifier, DialectError
from dialect_onnx.arrays import Array
from dialect_onnx.batching.windows import OVERLAP, WINDOW
from dialect_onnx.features.keys import keys_of
from dialect_onnx.features.lexicon import Lexicon
from dialect_onnx.scoring.sessions import Session
from dialect_onnx_train.guard.languages import shipped

from ..parity import AWKWARD, TOLERANCE
from .compiling import INPUT

_TEXTS, _MOST_WORDS = 600, 150
_LITTER = (
    *AWKWARD,
    *(
        "@un.om",
        "#tag",
        "www.a.ro/b",
        "a@b.xy",
        "x.pdf",
        "A1b2C3d4E5f6G7h8I9j0K1l2",
        "12,5%!",
        "cаsa",
    ),
    *(
        "<p class='a'>",
        "<b>",
        "<script>a=1</script>",
        "&amp;quot;",
        "&#259;",
        "&lt;br&gt;",
        "بَيْتٌ كَبِيرٌ",
    ),
)


def ask(session: Session, text: str) -> list[Array]:
    """The graph's outputs, got as any host gets them."""
    utf8 = unicodedata.normalize("NFKC", text).encode()
    return session.run_all({INPUT: np.frombuffer(utf8, np.uint8)})


def check_graph(session: Session, model: Classifier, texts: Sequence[str]) -> None:
    expected = model.classify_many([unicodedata.normalize("NFKC", text) for text in texts])
    differing = 0
    for text, prediction, scores in zip(texts, expected, expected.scores, strict=True):
        label, confidence, probabilities, labels = ask(session, text)
        numbers = np.append(probabilities - scores, confidence - prediction.confidence)
        names = [*label, *labels] == [prediction.label, *model.labels]
        differing += not (names and np.abs(numbers).max() <= TOLERANCE)
    if differing:
        raise DialectError(
            f"parity failed, so nothing was written: the graph differs from the Python runtime "
            f"on {differing:,} of {len(texts):,} texts"
        )


def made_up_texts(lexicon: Lexicon, blocks: Sequence[int]) -> list[str]:
    """A folder holds no text. So these mix the words that it knows among those of many languages,
    other such words, letters of its script at random, and what cleaning removes."""
    chance = random.Random(0)
    others = sorted(set[str]().union(*shipped().values()))
    is_known = lexicon.words.find(keys_of(others)) != lexicon.missing
    known = [others[index] for index in np.flatnonzero(is_known)]
    script = [chr(256 * block + low) for block in blocks or [0] for low in range(256)]
    letters = list(filter(str.isalpha, script)) or script
    spelled = ["".join(chance.choices(letters, k=chance.randint(1, 6))) for _ in range(_TEXTS)]
    pools = [known or spelled, others, spelled, _LITTER]
    texts = []
    for _ in range(_TEXTS):
        # Mostly known words, so that the guard lets many through; now and then much of the rest.
        shares = [len(pools), *(chance.random() ** 4 for _ in pools[1:])]
        chosen = chance.choices(pools, shares, k=round(_MOST_WORDS ** chance.random()))
        texts.append(" ".join(map(chance.choice, chosen)))
    joined = " ".join(texts)
    return [*texts, *_LITTER, (joined * (WINDOW // len(joined) + 2))[: WINDOW + OVERLAP]]
