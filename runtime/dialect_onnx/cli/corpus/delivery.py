"""Results on their way out: written, counted, and their failures reported."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ...errors import DialectError
from ...reading.sources import Source, SourceError
from ..messages import Progress, complain, say
from .destinations import Folder, OneOutput
from .formats import Rendered
from .jobs import Result
from .summary import Counts
from .units import Finished, Skipped


@dataclass
class Delivery:
    destination: OneOutput | Folder
    counts: Counts = field(default_factory=Counts)
    bad_rows: int = 0
    failed: set[str] = field(default_factory=set)

    def take(self, results: Iterable[Result], progress: Progress) -> None:
        for result in results:
            if isinstance(result, Skipped):
                say(f"Skipped {result.message}")
                self.bad_rows += result.bad_rows
            elif result.source not in self.failed:
                try:
                    self._deliver(result)
                except DialectError as error:
                    self.fail(
                        error
                        if isinstance(error, SourceError)
                        else Source(result.source).error(str(error))
                    )
                progress(f"{self.counts.rows.total():,} texts")

    def fail(self, error: SourceError) -> None:
        complain(str(error))
        self.failed.add(error.source)
        self.destination.fail(error.source)

    def summary(self) -> dict[str, Any]:
        return self.counts.as_json() | {"bad_rows": self.bad_rows, "failed": sorted(self.failed)}

    def _deliver(self, result: Rendered | Finished | SourceError) -> None:
        if isinstance(result, SourceError):
            raise result
        if isinstance(result, Finished):
            self.destination.finish(result.source)
        else:
            self.destination.write(result)
            self.counts.add(result.counts)
