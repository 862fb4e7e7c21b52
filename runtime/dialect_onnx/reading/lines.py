"""A source's lines one at a time, for readers that must sometimes look ahead."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from .sources import Source, SourceError, split_lines

Line = tuple[int, str]
"""A line's number, and its text with its end."""
Item = TypeVar("Item")

_MOST_IN_A_BLOCK = 4096


class Lines(Iterator[Line]):
    """What is read depends only on the bytes: whoever looks ahead waits for whole lines."""

    def __init__(self, source: Source) -> None:
        self._passages = source.passages()
        self._failure: SourceError | None = None
        self.arrived = deque[Line]()

    def __next__(self) -> Line:
        while not self.arrived:
            if self._failure:
                raise self._failure
            first, text = next(self._passages)
            self.arrived.extend(enumerate(split_lines(text), first))
        return self.arrived.popleft()

    def put_back(self, lines: Iterable[Line]) -> None:
        self.arrived.extendleft(reversed(list(lines)))

    def peek(self, count: int) -> list[Line]:
        """The next lines that are not blank. A failure among them is raised in its own turn."""
        seen, filled = [], []
        try:
            for line in self:
                seen.append(line)
                filled += [line] * bool(line[1].strip())
                if len(filled) == count:
                    break
        except SourceError as error:
            if not filled:
                raise
            self._failure = error
        self.put_back(seen)
        return filled

    def in_blocks(self, items: Iterable[Item | None]) -> Iterator[list[Item]]:
        """Group what is made from these lines, so that nothing waits for a line to come."""
        block: list[Item] = []
        try:
            for item in items:
                if item is not None:
                    block.append(item)
                if block and (not self.arrived or len(block) >= _MOST_IN_A_BLOCK):
                    yield block
                    block = []
        except SourceError:
            yield block
            raise
        yield block
