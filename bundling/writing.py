"""The model-written text under `written/`: a folder for each model, a file for each label.

A file has sections such as `[core]`, `[words: verbs]` and `[sentences: tweets]`. What follows the
colon is only a title. Sentences stand one on a line. In every other section spaces separate the
entries, and `_` joins the words of one entry.
"""

from collections import defaultdict
from pathlib import Path

WRITTEN = Path(__file__).with_name("written")

Sections = dict[str, list[str]]


def read_sections(path: Path) -> Sections:
    sections: Sections = defaultdict(list)
    kind = ""
    for line in map(str.strip, path.read_text("utf-8").split("\n")):
        if line.startswith("[") and line.endswith("]"):
            kind = line[1:-1].partition(":")[0]
        elif line and kind == "sentences":
            sections[kind].append(line)
        elif kind:
            sections[kind] += [entry.replace("_", " ") for entry in line.split()]
    return sections


def read_written(model: str, labels: str = "*") -> dict[str, Sections]:
    """Each label's sections. `labels` is a pattern."""
    return {
        path.stem: read_sections(path) for path in sorted((WRITTEN / model).glob(f"{labels}.txt"))
    }
