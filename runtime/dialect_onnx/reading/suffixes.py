"""What a file's name says about its content. Reading and writing both go by these tables."""

import sys
from collections.abc import Mapping
from importlib import import_module
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from ..errors import needs_extra

FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
}
BINARY_FORMATS = ("parquet", "xlsx")
UNWRITABLE = """
    .7z .arrow .avro .br .db .docx .feather .h5 .htm .html .lz4 .ods .orc .pdf .pickle .pkl .pq .rar
    .snappy .sqlite .tar .tgz .xls .xlsb .xlsm .xml .yaml .yml .zip .zstd
""".split()  # noqa: SIM905
"""Suffixes that would promise a format that is not written."""


class Compression(NamedTuple):
    module: str
    magic: tuple[bytes, ...]
    fast: Mapping[str, int]
    """A level that keeps up with classifying. gzip's own default is five times as slow as it."""

    def open(self, file: Any, mode: str) -> IO[bytes]:
        with needs_extra("zstd", "zstd compression"):
            opened: IO[bytes] = import_module(self.module).open(
                file, mode, **(self.fast if "w" in mode else {})
            )
        return opened


COMPRESSIONS = {
    ".gz": Compression("gzip", (b"\x1f\x8b",), {"compresslevel": 1}),
    ".bz2": Compression(
        "bz2", tuple(b"BZh%c%s" % (n, b) for n in b"123456789" for b in (b"1AY&", b"\x17rE8")), {}
    ),
    ".xz": Compression("lzma", (b"\xfd7zXZ\0",), {"preset": 1}),
    ".zst": Compression(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
        (b"\x28\xb5\x2f\xfd",),
        {"level": 1},
    ),
}


class Name(NamedTuple):
    """`a.csv.gz` is `a`, `.csv` and `.gz`. The last two may be empty."""

    stem: str
    suffix: str
    compression: str

    @classmethod
    def of(cls, name: str | PurePath) -> "Name":
        path = PurePath(PurePath(name).name)
        compression = path.suffix if path.suffix.lower() in COMPRESSIONS else ""
        path = PurePath(path.stem) if compression else path
        return cls(path.stem, path.suffix, compression)

    @property
    def format(self) -> str | None:
        return FORMATS.get(self.suffix.lower())
