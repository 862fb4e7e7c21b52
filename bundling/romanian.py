"""The training rows of `ro` and `ro-vote`.

MOROCO is news with every name masked. The written text adds how people speak and sell, and names.
"""

from pathlib import Path

from .rows import Row, Training, in_parts, read_rows, written_rows

_SENTENCES = {"sentences": 8}
_LISTS = {"words": 2, "core": 4, "names": 2}


def moroco(corpora: Path) -> Training:
    return Training.of(read_rows(corpora / "moroco/train.tsv", "moroco"))


def with_written(corpora: Path) -> Training:
    """The written sentences are validated on too, as the only text that is not news."""
    validated = [*map(Row, *moroco(corpora)), *written_rows("ro", _SENTENCES)]
    return Training.of([*in_parts(validated, "ro"), *written_rows("ro", _LISTS)])
