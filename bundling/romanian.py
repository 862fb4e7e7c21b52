"""The training rows of `ro` and `ro-vote`.

MOROCO is news with every name masked. The written text adds how people speak and sell, and names.
"""

from pathlib import Path

from .rows import Row, Training, in_parts, read_rows, written_rows
from .writing import WRITTEN, read_sections

_SENTENCES = {"sentences": 8}
_LISTS = {"words": 2, "core": 4, "names": 2}
_SHARED = 60


def moroco(corpora: Path) -> Training:
    return Training.of(read_rows(corpora / "moroco/train.tsv", "moroco"))


def with_written(corpora: Path) -> Training:
    """The written sentences are validated on too, as the only text that is not news."""
    validated = [*map(Row, *moroco(corpora)), *written_rows("ro", _SENTENCES, "ro-*")]
    names = read_sections(WRITTEN / "ro/common-names.txt")["names"]
    shared = [Row(name, label, None, _SHARED) for name in names for label in ("ro-MD", "ro-RO")]
    return Training.of([*in_parts(validated, "ro"), *written_rows("ro", _LISTS, "ro-*"), *shared])
