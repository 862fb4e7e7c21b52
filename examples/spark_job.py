"""Labels each line of a file with PySpark: `python examples/spark_job.py LINES.txt OUT_FOLDER`"""

import sys
from collections.abc import Iterator

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

import dialect_onnx


def with_dialect(spark: SparkSession, frame: DataFrame, model: str = "auto") -> DataFrame:
    """Add `label` and `confidence` for the column `text`."""
    # A worker process unpickles a broadcast once, and needs no model folder of its own.
    shared = spark.sparkContext.broadcast(dialect_onnx.load(model))

    def label(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            predictions = shared.value.classify_many(batch["text"])
            yield batch.assign(label=predictions.labels, confidence=predictions.confidences)

    # Not `schema.toDDL()`, which needs PySpark 4.0.
    schema = StructType([*frame.schema]).add("label", "string").add("confidence", "double")
    return frame.mapInPandas(label, schema)


if __name__ == "__main__":
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .getOrCreate()
    )
    lines = session.read.text(sys.argv[1]).toDF("text").repartition(4)
    with_dialect(session, lines).write.json(sys.argv[2])
    session.stop()
