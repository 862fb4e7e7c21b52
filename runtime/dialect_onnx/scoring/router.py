"""Several models as one: each text goes to the model for its language."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Array
from ..batching.batch import Batch
from ..features.words import Words
from .additive import BATCH_SIZE
from .members import Member, Model
from .scorer import EXCLUDED, NO_VOTE, Scored, Scorer
from .shortlist import Rivals, Scripts, rivals_among

_MOST_OF_A_BATCH = 0.75  # scoring the rest in vain then costs less than finding these words again
_SCRIPT_SHARE = 20  # more lenient than any guard, which counts each word once
_SCRIPT_SHARE_OF_A_RUN = 4
_LEAD = 1.5  # two models of one language find about the same support, and the first is meant


class Router:
    """Asks the models that a text may be for. Of those whose guards let it through, the first
    answers, unless a later one finds far more of its own language there, or most of the text
    is in the later one's script."""

    def __init__(self, models: Sequence[Model]) -> None:
        self._members = members = list(map(Member, models))
        self.labels: Sequence[str] = _union([member.labels for member in members])
        self.voters: Sequence[str] = _union([member.voters for member in members])
        self.batch_size = min([BATCH_SIZE, *(m.loaded.batch_size for m in members if m.loaded)])
        self._columns = [_places(member.labels, self.labels) for member in members]
        self._ballots = [_places(member.voters, self.voters) for member in members]
        self._scripts = Scripts(members)
        self._rivals = {index: its for its in rivals_among(members) for index in its.members}

    def answering(self, batch: Batch) -> list[tuple[Scorer, Array]]:
        """Each model that answers for some texts, with their rows."""
        chosen = self._route(batch, None, guard=True)[1]
        indices = sorted(set(chosen.tolist()) - {-1})
        return [
            (self._members[index].scorer(), np.flatnonzero(chosen == index)) for index in indices
        ]

    def candidates(self, words: Words, runs: Array) -> Iterator[tuple[Scorer, Array]]:
        """Each model that some run of words may be for, with a mask of the texts that have one."""
        sizes, letters = self._scripts.in_runs(words, runs)
        asked = letters * _SCRIPT_SHARE_OF_A_RUN > sizes
        for rivals in set(self._rivals.values()):
            if (theirs := asked[rivals.members]).any():
                fits = rivals.fits(words.keys, runs) * theirs
                asked[rivals.members] &= rivals.near_best(
                    fits, np.diff(runs, append=len(words.keys))
                )
        in_texts = np.logical_or.reduceat(asked, runs.searchsorted(words.firsts), axis=1)
        for member, rows in zip(self._members, in_texts, strict=True):
            if rows.any():
                yield member.scorer(), rows

    def score(self, batch: Batch, allowed: Array | None, guard: bool) -> Scored:
        return self._route(batch, allowed, guard)[0]

    def _route(self, batch: Batch, allowed: Array | None, guard: bool) -> tuple[Scored, Array]:
        """The scores, and for each text the member that gave them, or -1."""
        sizes, letters = self._scripts.letters(batch)
        asked, mostly = letters * _SCRIPT_SHARE > sizes, letters + letters > sizes
        scores = np.full((len(sizes), len(self.labels)), EXCLUDED)
        votes = np.full((len(sizes), len(self.voters)), NO_VOTE)
        foreign, (support, chosen) = np.ones(len(sizes), bool), np.full((2, len(sizes)), -1)
        narrowed, is_first = set(), True
        for index in np.flatnonzero(asked.any(axis=1)).tolist():
            if not is_first:  # a few letters in another script do not reopen an answered text
                asked &= foreign | mostly
            if (rivals := self._rivals.get(index)) and rivals not in narrowed:
                narrowed.add(rivals)
                _narrow(asked, rivals, batch)
            rows, columns = asked[index].nonzero()[0], self._columns[index]
            its_allowed = None if allowed is None else allowed[columns]
            if not len(rows) or (its_allowed is not None and not its_allowed.any()):
                continue
            part, within = _part(batch, rows)
            its = self._members[index].scorer().score(part, its_allowed, guard).take(within)
            if not is_first:
                leads = its.support > _LEAD * support[rows]
                leads |= mostly[index, rows] & ~mostly[chosen[rows], rows]
                better = np.where(its.foreign == foreign[rows], leads, foreign[rows])
                rows, its = rows[better], its.take(better)
                scores[rows], votes[rows] = EXCLUDED, NO_VOTE
            scores[rows[:, None], columns] = its.scores
            if its.votes.size:
                votes[rows[:, None], self._ballots[index]] = columns[its.votes]
            foreign[rows], support[rows], chosen[rows] = its.foreign, its.support, index
            is_first = False
        return Scored(scores, sizes == 0, foreign, support, votes), chosen


def _narrow(asked: Array, rivals: Rivals, batch: Batch) -> None:
    """Of several models for one script, ask only those whose language a text looks like."""
    theirs = asked[rivals.members]
    if len(rows := np.flatnonzero(theirs.any(axis=0))):
        part, within = _part(batch, rows)
        theirs[:, rows] = rivals.shortlist(part, within, theirs[:, rows])
        asked[rivals.members] = theirs


def _part(batch: Batch, rows: Array) -> tuple[Batch, Array | slice]:
    """A batch that holds some rows, and where they are in it."""
    if len(rows) == len(batch.texts):
        return batch, slice(None)
    if len(rows) > _MOST_OF_A_BATCH * len(batch.texts):
        return batch, rows
    return Batch([batch.texts[row] for row in rows.tolist()]), slice(None)


def _union(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for names in lists for name in names))


def _places(names: Sequence[str], among: Sequence[str]) -> Array:
    return np.array(list(map(among.index, names)), np.int64)
