"""The speed of our default models against fastText's, trained on the same rows."""

from collections.abc import Sequence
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

_ONE_BY_ONE = 500
_SHORT = 100  # characters


def run(corpora: Path) -> None:
    rows, panels = [], {}
    for name in catalog.automatic():
        model = dialect_onnx.load(name)
        sets = CATALOGUE[name].held_out(corpora, model.labels)
        scored = next((its for its in sets if its.name == "local news"), sets[0])
        row, panels[name] = _race(name, scored, systems.fasttext_peers(name, corpora))
        rows.append(row)
    header = [
        "Model",
        "Texts",
        "Texts/s",
        "Under `auto`",
        *(f"x fastText, {its}" for its in systems.FASTTEXT),
    ]
    table("Speed", [*header, "One short text, µs", "fastText, pairs, µs"], rows)
    draw(panels, Path(__file__).parents[1] / "docs/accuracy-and-speed.png")


def _race(name: str, corpus: Corpus, peers: dict[str, Any]) -> tuple[list[str], list[Point]]:
    """The peers are timed on lower-cased text. They are scored on folded text, for free."""
    model = dialect_onnx.load(name)
    texts = [text for text, x in zip(corpus.texts, corpus.labels, strict=True) if x in model.labels]
    calls = {name: systems.ours(name), "auto": systems.ours(catalog.AUTO)}
    calls |= {key: partial(_lower_cased, peer) for key, peer in peers.items()}
    many = in_turn({key: partial(call, texts) for key, call in calls.items()})
    short = [text[:_SHORT] for text in texts[:_ONE_BY_ONE]]
    singly = model.classify, lambda text: peers["pairs"].predict(text.lower())
    one = in_turn({str(n): one_by_one(call, short) for n, call in enumerate(singly)}, rounds=3)
    row = [
        *(f"`{name}`", corpus.name),
        *(f"{len(texts) / many[key]:,.0f}" for key in (name, "auto")),
        *(f"{many[key] / many[name]:.2f}" for key in peers),
        *(f"{seconds / len(short) * 1e6:.0f}" for seconds in one.values()),
    ]
    labellers = {name: calls[name]}
    labellers |= {key: systems.with_folding(systems.labels_of(peer)) for key, peer in peers.items()}
    points = [
        Point(len(texts) / many[key], macro_f1(its, corpus, model.labels), corpus.name)
        for key, its in labellers.items()
    ]
    return row, points


def _lower_cased(peer: Any, texts: Sequence[str]) -> Any:
    return peer.predict([text.lower() for text in texts])
