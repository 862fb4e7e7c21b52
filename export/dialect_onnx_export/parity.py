"""The parity gate: raw text through the real runtime, against the scikit-learn objects."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from dialect_onnx.arrays import Array
from dialect_onnx.batching.cutting import batches
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.errors import DialectError
from dialect_onnx.folder.files import ModelFolder
from dialect_onnx.scoring.opening import open_scorer
from dialect_onnx.scoring.scorer import Scored
from dialect_onnx_train import Fitted
from dialect_onnx_train.folded import fold_texts
from dialect_onnx_train.system import System

from .converters.sparse import gives_probabilities

TOLERANCE = 1e-4
"""Scores may differ by this much, as a share of the text's largest where that is above 1."""

AWKWARD = ("", "a", " \t a\u00a0b \n\n c ", "İSTANBUL ΟΔΟΣ ß 𝒜😀 ﷺ", "$NE$ @x https://x.y 1.5!?")
_FOREIGN = (
    "Thanks, this is not what I ordered",
    "la casa è grande",
    "این کتاب خوب است",
    "да, ладно",
)


def check_parity(fitted: Fitted, folder: ModelFolder, texts: Sequence[str]) -> dict[str, Any]:
    """Return the gate's counts, or raise if any score, any label or the guard differs."""
    # Reversed texts are made of unknown words, which take another path than known ones.
    texts = [*(text[:WINDOW] for text in texts), *(t[:200][::-1] for t in texts[:100]), *AWKWARD]
    texts += [
        *_FOREIGN,
        *(f"{text[:200]} {other}" for text, other in zip(texts, _FOREIGN * 5, strict=False)),
    ]
    scorer = open_scorer(folder)
    work = list(batches(texts, scorer.batch_size))
    final = np.concatenate([scorer.score(batch, None, guard=False).scores for batch in work])
    opinions = np.concatenate([scorer.ask_voters(batch) for batch in work])

    features, labels = fitted.transform(texts), np.array(fitted.labels, object)
    votes, counts = [], {}
    excused = np.zeros(len(texts), bool)
    for (name, voter), scores in zip(fitted.voters.items(), opinions.swapaxes(0, 1), strict=True):
        expected = scores_of(voter, features)
        allowance = TOLERANCE * np.maximum(np.abs(expected).max(axis=1), 1)
        close = np.abs(scores - expected).max(axis=1) <= allowance
        votes.append(voter.predict(features))
        same = labels[scores.argmax(axis=1)] == votes[-1]
        runner_up, best = np.sort(expected, axis=1)[:, -2:].T
        tied = close & (best - runner_up <= allowance) | _neighbours_tie(voter, features)
        _refuse(f"the voter '{name}'", ~(close & same | tied))
        counts[name] = {"same": int(same.sum()), "ties": int((~same).sum())}
        excused |= ~same
    same = labels[final.argmax(axis=1)] == np.array(fitted.majority(np.array(votes)), object)
    _refuse("the vote", ~(same | excused))
    vote = {"same": int(same.sum()), "ties": int((~same).sum())}
    refused = _check_guard(fitted, [scorer.score(batch, None, guard=True) for batch in work], texts)
    report = {"texts": len(texts), "tolerance": TOLERANCE, "voters": counts, "vote": vote}
    return report | {"refused": refused}


def _check_guard(fitted: Fitted, parts: Sequence[Scored], texts: Sequence[str]) -> int:
    """The same texts must be refused, and the same words left out. Returns how many are refused."""
    system, guard, scored = fitted.system, fitted.guard, Scored.joined(parts)
    if guard is None or not isinstance(
        system, System
    ):  # an adapted model's is already the runtime's
        return int(scored.foreign.sum())
    folded = fold_texts(system.guarded(texts, fitted.cleaner(texts)), system.style)
    read = (" ".join(set(text.split()) - system.unread(text)) for text in folded)
    _refuse("the guard", scored.foreign != np.array(list(map(guard.refuses, read))))
    foreign = set(filter(guard.is_foreign, {word for text in folded for word in text.split()}))
    if (expected := system.scores_without(folded, foreign)) is not None:
        _refuse("the guard's choice of words", np.abs(scored.scores - expected).max(1) > TOLERANCE)
    return int(scored.foreign.sum())


def scores_of(voter: Any, features: Any) -> Array:
    method = voter.predict_proba if gives_probabilities(voter) else voter.decision_function
    scores: Array = method(features)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def _neighbours_tie(voter: Any, features: Any) -> Array | bool:
    """Where the last neighbour and the next are equally far, either is a right choice."""
    if not isinstance(voter, KNeighborsClassifier) or voter.n_samples_fit_ == voter.n_neighbors:
        return False
    last, following = voter.kneighbors(features, voter.n_neighbors + 1)[0][:, -2:].T
    tied: Array = following - last <= TOLERANCE * np.maximum(following, 1) / 100
    return tied


def _refuse(subject: str, differing: Array) -> None:
    if differing.any():
        raise DialectError(
            f"parity failed, so nothing was written: in ONNX {subject} differs from scikit-learn "
            f"on {differing.sum():,} of {len(differing):,} texts"
        )
