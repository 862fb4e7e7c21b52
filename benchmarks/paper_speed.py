"""The papers' systems through ONNX, against the same fitted models in scikit-learn."""

import copy
import re
import string
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import dialect_onnx
from bundling import held_out
from dialect_onnx.features.forty import LETTERS, MARKS, WORDS
from dialect_onnx_export import export
from dialect_onnx_train import Fitted, fit

from .measure import in_turn, one_by_one, table

_Call = Callable[[Sequence[str]], object]
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")


def run(corpora: Path) -> None:
    moroco, nadi = (held_out.read(corpora / f) for f in ("moroco/train.tsv", held_out.NADI_TRAIN))
    articles = held_out.read(corpora / "moroco/dev.tsv").texts
    tweets = held_out.read(corpora / held_out.NADI_DEV).texts
    chifu = fit(moroco.texts, moroco.labels, "chifu-run3")
    lichouri = fit(nadi.texts, nadi.labels, "lichouri-vote")
    # As fitted, SGD and Ridge copy all their weights at each call. Column-major ones spare that.
    tuned = replace(lichouri, system=copy.copy(lichouri.system))
    tuned.system.voters = copy.deepcopy(lichouri.voters)
    for voter in tuned.voters.values():
        voter.coef_ = np.asfortranarray(voter.coef_)
    with tempfile.TemporaryDirectory() as scratch:
        run3 = dialect_onnx.load(export(chifu, Path(scratch, "chifu")))
        folder = export(lichouri, Path(scratch, "lichouri"))
        loading = in_turn({"load": partial(dialect_onnx.load, folder)}, rounds=3)["load"]
        vote = dialect_onnx.load(folder)
    plain, few = partial(_plain_chifu, chifu), tweets[:50]
    races: dict[str, tuple[list[str], _Call, _Call]] = {
        "`chifu-run3`, articles": (articles, run3.classify_many, plain),
        "`ro-vote`, articles": (articles, dialect_onnx.load("ro-vote").classify_many, plain),
    }
    for note, theirs in (("", lichouri), (", against column-major weights", tuned)):
        races[f"`lichouri-vote`, tweets{note}"] = tweets, vote.classify_many, theirs.predict
        singly = _singly(vote.classify), _singly(partial(_predict_one, theirs))
        races[f"`lichouri-vote`, one tweet a call{note}"] = few, *singly
    rows = []
    for what, (texts, our_call, their_call) in races.items():
        seconds = in_turn({"us": partial(our_call, texts), "them": partial(their_call, texts)}, 5)
        rates = (f"{len(texts) / its:,.0f}" for its in seconds.values())
        rows.append((what, *rates, f"{seconds['them'] / seconds['us']:.1f}"))
    title = f"The papers' systems (`lichouri-vote` loads in {loading:.2f} s)"
    table(title, ["", "Texts/s", "scikit-learn, texts/s", "Ratio"], rows)


def _singly(call: Callable[[str], object]) -> _Call:
    return lambda texts: one_by_one(call, texts)()


def _predict_one(fitted: Fitted, text: str) -> list[str]:
    return fitted.predict([text])


def _plain_chifu(fitted: Fitted, texts: Sequence[str]) -> list[str]:
    features = fitted.vectorizer["scaler"].transform(list(map(_plain_features, texts)))
    return fitted.majority(np.array([voter.predict(features) for voter in fitted.voters.values()]))


def _plain_features(text: str) -> list[float]:
    """The forty features as one would first write them, with `str.count`."""
    lower = text.lower()
    tokens = _PUNCTUATION.sub("", lower).split()
    sentences = [sentence for sentence in re.split("[.!?]", text) if sentence.strip()]
    counts = [lower.count(letter) for letter in LETTERS]
    counts.append(sum(token.count("î", 1) for token in tokens))
    counts += [text.count(mark) for mark in MARKS] + [tokens.count(word) for word in WORDS]
    statistics = [
        len(tokens) / max(len(sentences), 1),
        len(tokens),
        sum(map(len, tokens)) / max(len(tokens), 1),
    ]
    return [*statistics, *(count / len(text) for count in counts), text.count("$NE$")]
