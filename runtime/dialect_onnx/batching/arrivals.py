"""Grouping the items of a stream, so that none waits for an item that has not come."""

from collections import deque
from collections.abc import Iterable, Iterator, Sized
from contextvars import copy_context
from threading import Condition, Thread

from .cutting import OVERHEAD


def arrivals(items: Iterable[object], size: int) -> Iterator[list[object]]:
    """Groups of about `size` characters, or of whatever has arrived.

    Only a thread can wait for an item while its caller has the answers so far. A collection never
    keeps anyone waiting, and needs none.
    """
    return _in_groups(items, size) if isinstance(items, Sized) else _Intake(items, size).groups()


def _cost(item: object) -> int:
    return OVERHEAD + (len(item) if isinstance(item, str) else 0)


def _in_groups(items: Iterable[object], size: int) -> Iterator[list[object]]:
    group, characters = [], 0
    for item in items:
        group.append(item)
        if (characters := characters + _cost(item)) >= size:
            yield group
            group, characters = [], 0
    yield group


class _Intake:
    """The thread reads at most `size` characters ahead."""

    def __init__(self, items: Iterable[object], size: int) -> None:
        self._items, self._size = items, size
        self._arrived = deque[object]()
        self._change = Condition()
        self._is_wanted = self._is_over = self._is_closed = False
        self._failure: BaseException | None = None

    def groups(self) -> Iterator[list[object]]:
        Thread(target=copy_context().run, args=(self._read,), daemon=True).start()
        try:
            while self._wait():
                group = [self._arrived.popleft() for _ in range(len(self._arrived))]
                with self._change:
                    self._change.notify()
                yield group
        finally:
            with self._change:
                self._is_closed = True
                self._change.notify()
        if self._failure:
            raise self._failure

    def _wait(self) -> bool:
        with self._change:
            self._is_wanted = True
            self._change.wait_for(lambda: self._arrived or self._is_over)
            self._is_wanted = False
        return bool(self._arrived)

    def _read(self) -> None:
        characters = 0
        try:
            for item in self._items:
                self._arrived.append(item)
                characters += _cost(item)
                # The lock is taken only when there is something to say or to wait for.
                if self._is_wanted or characters >= self._size or self._is_closed:
                    with self._change:
                        self._is_wanted = False
                        self._change.notify()
                        if characters >= self._size:
                            self._change.wait_for(lambda: not self._arrived or self._is_closed)
                            characters = 0
                    if self._is_closed:
                        return
        except BaseException as error:  # raised to the caller, after what was read before it
            self._failure = error
        finally:
            with self._change:
                self._is_over = True
                self._change.notify()
