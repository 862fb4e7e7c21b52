"""Where rows go: all to one output, or each input's to files of its own in a folder."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from ...errors import DialectError
from ..output import draft_target
from .formats import Rendered
from .writers import Output

# What could leave the folder, hide in it, or not be a name on some system.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f/\\:*?"<>|%\ud800-\udfff]|^\.|[. ]$|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)$).'
)


class OneOutput:
    def __init__(self, path: Path | None, encoding: str) -> None:
        self._path, self._output = path, Output(path, encoding)
        self._written: set[str] = set()
        self._failed: set[str] = set()

    def write(self, rendered: Rendered) -> None:
        self._output.write(rendered, rendered.parts[""])
        self._written.add(rendered.source)

    def finish(self, source: str) -> None:
        """Other inputs may follow."""

    def fail(self, source: str) -> None:
        self._failed.add(source)

    def close(self) -> None:
        # Results of whole files are worth having. A part of one file would pass for all of it.
        if self._path and self._failed and (not self._written or self._failed & self._written):
            raise DialectError(f"{self._path} was not written")
        self._output.close()
        self._output.publish()

    def discard(self) -> None:
        self._output.discard()


class Folder:
    """`names` gives each input's path within the folder, or with `labels` within each label's."""

    def __init__(
        self, path: Path, names: Mapping[str, PurePath], labels: Sequence[str] | None, encoding: str
    ) -> None:
        self._names, self._encoding = names, encoding
        self._folders = {"": path} if labels is None else {x: path / folder_name(x) for x in labels}
        self._outputs: dict[str, Output] = {}
        self._drafts = defaultdict[Path, list[Path]](list)
        for folder in {target.parent for source in names for target in self.targets(source)}:
            for draft in folder.glob(".*.part"):
                self._drafts[draft_target(draft)].append(draft)

    def targets(self, source: str) -> list[Path]:
        return [folder / self._names[source] for folder in self._folders.values()]

    def is_finished(self, source: str) -> bool:
        """An input's files are published once all are complete, and each replaces its draft."""
        targets = self.targets(source)
        is_split = len(targets) > 1
        return any(map(Path.is_file, targets)) and not (
            is_split and any(map(self._drafts.get, targets))
        )

    def write(self, rendered: Rendered) -> None:
        for label, part in rendered.parts.items():
            self._output(label, rendered.source).write(rendered, part)

    def finish(self, source: str) -> None:
        if "" in self._folders:
            self._output("", source)  # an empty input has an empty output
        for output in self._outputs.values():
            output.close()
        # From here an interruption leaves the drafts, which mark the input as unfinished.
        outputs, self._outputs = self._outputs, {}
        for label, target in zip(self._folders, self.targets(source), strict=True):
            if label not in outputs:
                target.unlink(missing_ok=True)  # an earlier run's rows would now be there twice
            for draft in self._drafts.pop(target, ()):
                draft.unlink(missing_ok=True)
        for output in outputs.values():
            output.publish()

    def fail(self, source: str) -> None:
        self.discard()

    def close(self) -> None:
        """Each input's files were published as it finished."""

    def discard(self) -> None:
        while self._outputs:
            self._outputs.popitem()[1].discard()

    def _output(self, label: str, source: str) -> Output:
        if label not in self._outputs:
            target = self._folders[label] / self._names[source]
            target.parent.mkdir(parents=True, exist_ok=True)
            self._outputs[label] = Output(target, self._encoding)
        return self._outputs[label]


def folder_name(label: str) -> str:
    """A label is the user's text. What is unsafe in it is escaped, as in a URL."""
    return _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", label)
