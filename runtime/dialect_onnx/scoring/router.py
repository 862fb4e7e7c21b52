"""Several models as one: each text goes to the model for its language."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..batching.windows import count_in_windows
from ..folder import catalog
from ..folder.files import ModelFolder
from .additive import BATCH_SIZE
from .guard import NATIVE_SHARE
from .opening import open_scorer
from .scorer import EXCLUDED, NO_VOTE, Scored, Scorer

Model = ModelFolder | str
"""A folder that has been read, or the name of a bundled model, which is read on first use."""

_MOST_OF_A_BATCH = 0.75  # scoring the rest in vain then costs less than finding these words again


class Member:
    """One of a router's models. `blocks` are the runs of 256 code points that hold its letters."""

    def __init__(self, model: Model) -> None:
        self._model = model
        manifest = catalog.manifest_of(model) if isinstance(model, str) else model.manifest
        self.labels: Sequence[str] = manifest["labels"]
        self.blocks: tuple[int, ...] | None = tuple(manifest.get("blocks", ())) or None
        pipeline = manifest["pipeline"]
        self.voters: Sequence[str] = () if pipeline["features"] == "ngram" else pipeline["voters"]
        self.loaded = None if isinstance(model, str) else open_scorer(model)

    def scorer(self) -> Scorer:
        """Threads may both load it; a lock could be held across a `fork`."""
        if self.loaded is None:
            self.loaded = open_scorer(ModelFolder.read(catalog.locate(str(self._model))))
        return self.loaded


class Router:
    """Asks each model whose script a text is in. The first whose guard lets it through answers."""

    def __init__(self, models: Sequence[Model]) -> None:
        self.members = list(map(Member, models))
        self.labels: Sequence[str] = _union([member.labels for member in self.members])
        self.voters: Sequence[str] = _union([member.voters for member in self.members])
        loaded = [member.loaded.batch_size for member in self.members if member.loaded]
        self.batch_size = min([BATCH_SIZE, *loaded])
        self._columns = [_places(member.labels, self.labels) for member in self.members]
        self._ballots = [_places(member.voters, self.voters) for member in self.members]
        self._scripts = {m.blocks: _mask_of(m.blocks) for m in self.members if m.blocks}

    def scorer_of(self, text: str) -> Scorer | None:
        """The model that answers for one text."""
        choice = self._route(Batch([text]), None, guard=True)[1].item()
        return None if choice < 0 else self.members[choice].scorer()

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        return self._route(batch, allowed, guard)[0]

    def _route(self, batch: Batch, allowed: Array | None, guard: bool) -> tuple[Scored, Array]:
        """The scores, and for each text the member that gave them, or -1."""
        sizes, *letters = count_in_windows(batch, partial(_count_scripts, self._scripts))
        in_script = {
            blocks: its * NATIVE_SHARE >= np.maximum(sizes, 1)
            for blocks, its in zip(self._scripts, letters, strict=True)
        }
        scores = np.full((len(sizes), len(self.labels)), EXCLUDED)
        votes = np.full((len(sizes), len(self.voters)), NO_VOTE)
        foreign, chosen = np.ones(len(sizes), bool), np.full(len(sizes), -1)
        for index, member in enumerate(self.members):
            columns = self._columns[index]
            its_allowed = None if allowed is None else allowed[columns]
            rows = (foreign & (in_script[member.blocks] if member.blocks else sizes > 0)).nonzero()[
                0
            ]
            if not len(rows) or (its_allowed is not None and not its_allowed.any()):
                continue
            scored = _score_rows(member.scorer(), batch, rows, its_allowed)
            better = ~scored.foreign | (chosen[rows] < 0)
            rows, scored = rows[better], scored.take(better)
            scores[rows], votes[rows] = EXCLUDED, NO_VOTE
            scores[rows[:, None], columns] = scored.scores
            votes[rows[:, None], self._ballots[index]] = columns[scored.votes]
            foreign[rows], chosen[rows] = scored.foreign, index
        return Scored(scores, sizes == 0, foreign if guard else chosen < 0, votes), chosen


def _score_rows(scorer: Scorer, batch: Batch, rows: Array, allowed: Array | None) -> Scored:
    if len(rows) > _MOST_OF_A_BATCH * len(batch.texts):
        return scorer.score(batch, allowed, guard=True).take(rows)
    return scorer.score(Batch([batch.texts[row] for row in rows.tolist()]), allowed, guard=True)


def _count_scripts(scripts: dict[tuple[int, ...], Array], batch: Batch) -> tuple[Array, ...]:
    """Each text's letters: all of them, then those in each script. A word counts by its first."""
    words = batch.words(style=False)
    blocks = words.codes[1:].take(words.before) >> 8
    lengths = words.lengths.copy()
    lengths[words.firsts] = 0
    counts = (np.add.reduceat(its.take(blocks) * lengths, words.firsts) for its in scripts.values())
    return words.sizes, *counts


def _mask_of(blocks: Sequence[int]) -> Array:
    return np.isin(np.arange(256), blocks)


def _union(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in lists for name in names))


def _places(names: Sequence[str], among: Sequence[str]) -> Array:
    return np.array(list(map(among.index, names)), np.int64)
