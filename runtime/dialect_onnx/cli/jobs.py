"""Classifying and formatting units, in this process or in several, always in order."""

import os
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Thread
from typing import Any

from ..classifier import Classifier
from ..errors import DialectError
from ..reading.sources import SourceError
from .formats import Layout, Rendered
from .units import Passage, Work

_MOST_ON_WINDOWS = 61  # a process pool refuses more there


@dataclass(frozen=True)
class Job:
    model: Classifier
    layout: Layout
    only: list[str] | None
    min_confidence: float

    def __call__(self, unit: Work) -> Rendered | SourceError:
        if isinstance(unit, SourceError):
            return unit
        if isinstance(unit, Passage):
            unit = unit.unit()
        predictions = self.model.classify_many(
            unit.texts, only=self.only, min_confidence=self.min_confidence
        )
        return self.layout.render(unit, predictions)


def run(job: Job, units: Iterator[Work], processes: int) -> Iterator[Rendered | SourceError]:
    if sys.platform == "win32":
        processes = min(processes, _MOST_ON_WINDOWS)
    return map(job, units) if processes == 1 else _in_parallel(job, units, processes)


def _in_parallel(
    job: Job, units: Iterator[Work], processes: int
) -> Iterator[Rendered | SourceError]:
    """A thread reads ahead, as far as a short queue lets it, so that answers are written while it
    waits for a slow pipe."""
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from queue import Queue

    pending: Queue[Future[Any] | BaseException | None] = Queue(2 * processes)

    def read_ahead() -> None:
        try:
            for unit in units:
                pending.put(pool.submit(_work, unit))
            pending.put(None)
        except Exception as error:
            pending.put(error)

    pool = ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(job,))
    try:
        pool.submit(int).result()  # fork before there is a thread that holds standard input
        Thread(target=read_ahead, daemon=True).start()
        while (outcome := pending.get()) is not None:
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome.result()
    except BrokenExecutor:
        raise DialectError("a worker was killed, perhaps for memory; use fewer --jobs") from None
    finally:
        pool.shutdown(cancel_futures=True)


_job: Job


def _start_worker(job: Job) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends the work
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A killed parent must not leave workers that hold its pipes open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(unit: Work) -> Rendered | SourceError:
    return _job(unit)
