"""The speed of our default models against fastText's, trained on the same rows."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import dialect_onnx
from bundling.catalogue import CATALOGUE
from bundling.held_out import Corpus
from dialect_onnx.folder import catalog

from . import systems
from .accuracy import macro_f1
from .chart import Point, draw
from .measure import in_turn, one_by_one, table

_TIMED = ("local news", "MOROCO articles")  # of any other model, its first set
_ROUNDS = 21
_MIXED_TEXTS, _MIXED_LENGTH = 1000, 300  # of each model; characters
_MODEL_OF = {
    **dict.fromkeys(("bs", "hr", "sr", "sh"), "bs-hr-sr"),
    **dict.fromkeys(("id", "ms"), "id-ms"),
    "arz": "ar",
}
_ONE_BY_ONE = 500
_SHORT = 100  # characters


def run(corpora: Path) -> None:
    rows, panels, mixed = [], {}, []
    for name in catalog.automatic():
        model, peers = dialect_onnx.load(name), systems.fasttext_peers(name, corpora)
        sets = CATALOGUE[name].held_out(corpora, model.labels)
        timed = [its for wanted in _TIMED for its in sets if its.name == wanted] or sets[:1]
        races = [_race(name, corpus, peers) for corpus in timed]
        rows += [row for row, _ in races]
        panels[name] = races[0][1]
        mixed += [text[:_MIXED_LENGTH] for text in _texts(timed[0], model.labels)[:_MIXED_TEXTS]]
    settings = (f"x fastText, {its}" for its in systems.FASTTEXT)
    header = ["Model", "Texts", "Texts/s", *settings, "One short text, x fastText's time"]
    table("Speed", header, [*rows, _race_mixed(mixed, corpora)])
    draw(panels, Path(__file__).parents[1] / "docs/accuracy-and-speed.png")


def _race(name: str, corpus: Corpus, peers: dict[str, Any]) -> tuple[list[str], list[Point]]:
    """The peers are timed on lower-cased text. They are scored on folded text, for free."""
    model = dialect_onnx.load(name)
    texts, calls = _texts(corpus, model.labels), {name: systems.ours(name)}
    calls |= {key: partial(_lower_cased, peer) for key, peer in peers.items()}
    many = in_turn({key: partial(call, texts) for key, call in calls.items()}, _ROUNDS)
    short = [text[:_SHORT] for text in texts[:_ONE_BY_ONE]]
    singly = {"ours": model.classify, "theirs": lambda text: peers["pairs"].predict(text.lower())}
    one = in_turn({key: one_by_one(call, short) for key, call in singly.items()})
    row = [f"`{name}`", corpus.name, *_ratios(many, len(texts))]
    row.append(f"{one['ours'] / one['theirs']:.0f} ({one['ours'] / len(short) * 1e6:.0f} µs)")
    labellers = {name: calls[name]}
    labellers |= {key: systems.with_folding(systems.labels_of(peer)) for key, peer in peers.items()}
    points = [
        Point(len(texts) / many[key], macro_f1(its, corpus, model.labels), corpus.name)
        for key, its in labellers.items()
    ]
    return row, points


def _race_mixed(texts: list[str], corpora: Path) -> list[str]:
    """`auto` against lid.176, followed by the fastText model of the language that it names."""
    random.Random(0).shuffle(texts)
    identify = systems.labels_of(systems.lid176())

    def in_two_steps(setting: str) -> None:
        by_model = defaultdict[str, list[str]](list)
        for text, language in zip(texts, identify(texts), strict=True):
            by_model[_MODEL_OF.get(language, language)].append(text)
        for name in by_model.keys() & catalog.automatic():
            _lower_cased(systems.fasttext_peers(name, corpora)[setting], by_model[name])

    calls: dict[str, Callable[[], object]] = {"auto": partial(systems.ours(catalog.AUTO), texts)}
    calls |= {setting: partial(in_two_steps, setting) for setting in systems.FASTTEXT}
    return ["`auto`", "Those texts, shuffled", *_ratios(in_turn(calls, _ROUNDS), len(texts)), ""]


def _ratios(seconds: dict[str, float], texts: int) -> list[str]:
    ours, *theirs = seconds.values()
    return [f"{round(texts / ours, -3):,.0f}", *(f"{its / ours:.1f}" for its in theirs)]


def _texts(corpus: Corpus, labels: Sequence[str]) -> list[str]:
    return [text for text, x in zip(corpus.texts, corpus.labels, strict=True) if x in labels]


def _lower_cased(peer: Any, texts: Sequence[str]) -> Any:
    return peer.predict([text.lower() for text in texts])
