"""Classifying and formatting units, in this process or in several, always in order."""

import os
import signal
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from threading import Thread
from typing import Any

from ...errors import DialectError
from ...reading.sources import Source
from .answers import Questions
from .formats import Layout, Rendered
from .units import Notice, Passage, Unit, Work

Result = Rendered | Notice


@dataclass(frozen=True)
class Job:
    questions: Questions
    layout: Layout

    def __call__(self, work: Work) -> Result:
        if not isinstance(work, Unit | Passage):
            return work
        unit = work.unit() if isinstance(work, Passage) else work
        answers = self.questions.ask(unit.texts)
        try:
            return self.layout.render(unit, answers)
        except DialectError as error:
            return Source(unit.sources[0]).error(str(error))


def run(job: Job, work: Iterator[Work], processes: int) -> Generator[Result, None, None]:
    yield from map(job, work) if processes == 1 else _in_parallel(job, work, processes)


def _in_parallel(job: Job, work: Iterator[Work], processes: int) -> Generator[Result, None, None]:
    """Each worker has a pipe of its own, so that none can die holding what another needs.

    A thread deals out the units in turn, and answers are written while it waits for a slow input.
    """
    import multiprocessing
    from queue import Queue

    order: Queue[Any] = Queue(4 * processes)
    pipes: list[Any] = []
    workers = []

    def deal() -> None:
        turns = cycle(pipes)
        try:
            for item in work:
                if isinstance(item, Unit | Passage):
                    order.put(pipe := next(turns))
                    with suppress(OSError):  # a dead worker shows when its answer is due
                        pipe.send(item)
                else:
                    order.put([item])
            order.put(None)
        except Exception as error:
            order.put([_Failure(error)])

    try:
        for _ in range(processes):
            ours, theirs = multiprocessing.Pipe()
            workers.append(multiprocessing.Process(target=_serve, args=(job, theirs), daemon=True))
            workers[-1].start()
            theirs.close()
            pipes.append(ours)
        Thread(target=deal, daemon=True).start()  # after forking: it holds standard input
        while (due := order.get()) is not None:
            try:
                result = due[0] if isinstance(due, list) else due.recv()
            except (EOFError, OSError):
                raise DialectError(
                    "a worker was killed, perhaps for memory; use fewer --jobs"
                ) from None
            if isinstance(result, _Failure):
                raise result.error
            yield result
    finally:
        for worker in workers:
            if worker.is_alive():
                worker.kill()


@dataclass(frozen=True)
class _Failure:
    error: Exception


def _serve(job: Job, pipe: Any) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # the parent ends the work
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            unit = pipe.recv()
            try:
                pipe.send(job(unit))
            except (DialectError, MemoryError) as error:
                pipe.send(_Failure(error))


def _end_with_parent() -> None:
    """A killed parent must not leave workers that hold its pipes open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
