"""A datatrove step that labels documents: `python examples/datatrove_step.py IN_FOLDER OUT_FOLDER`

It reads JSON Lines, and writes a folder for each dialect. On a cluster, put the same pipeline in
one of datatrove's other executors.
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.base import PipelineStep
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter
from datatrove.utils.batching import batched

import dialect_onnx


class DialectLabeller(PipelineStep):  # type: ignore[misc]
    """Adds `dialect` and `dialect_confidence` to each document's metadata."""

    name = "Dialect"
    type = "Labeller"

    def __init__(self, model: str = "auto", batch_size: int = 1000) -> None:
        super().__init__()
        self.model, self.batch_size = model, batch_size

    def run(self, data: Iterable[Any], rank: int = 0, world_size: int = 1) -> Iterator[Any]:
        model = dialect_onnx.load(self.model)  # in the task's own process
        for documents in batched(data, self.batch_size):
            with self.track_time("batch"):
                answers = model.classify_many([document.text for document in documents])
            for document, label, confidence in zip(
                documents, answers.labels, answers.confidences, strict=True
            ):
                document.metadata.update(dialect=label, dialect_confidence=confidence)
                self.stat_update(label)
                yield document


if __name__ == "__main__":
    source, target = sys.argv[1:]
    writer = JsonlWriter(target, output_filename="${dialect}/${rank}.jsonl.gz")
    pipeline = [JsonlReader(source), DialectLabeller(), writer]
    LocalPipelineExecutor(pipeline, tasks=2, logging_dir=str(Path(target, "logs"))).run()
