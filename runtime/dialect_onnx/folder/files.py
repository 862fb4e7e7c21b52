"""A model folder, read into memory and checked against its manifest."""

import io
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..errors import DialectError
from .manifest import Manifest, checksum, read_manifest
from .migration import current_pipeline
from .pipeline import Pipeline


@dataclass(frozen=True, repr=False)
class ModelFolder:
    """Holds the bytes and not the path, so a pickled model works where its folder is absent."""

    name: str
    manifest: Manifest
    files: Mapping[str, bytes]

    @classmethod
    def read(cls, path: Path, only: Container[str] | None = None) -> "ModelFolder":
        manifest = read_manifest(path)
        files = {
            name: _read(path / name, digest)
            for name, digest in manifest["checksums"].items()
            if only is None or name in only
        }
        return cls(str(path), manifest, files)

    @property
    def pipeline(self) -> Pipeline:
        return Pipeline.from_json(current_pipeline(self.manifest))

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.manifest["labels"])

    def table(self, name: str, dtype: type[np.generic], *shape: int | None) -> Array:
        """View a `.npy` file of this type and shape, with no copy. None stands for any length."""
        content = self.files[f"{name}.npy"]
        np.lib.format.read_magic(header := io.BytesIO(content))
        stored, is_transposed, its_dtype = np.lib.format.read_array_header_1_0(header)
        table = np.frombuffer(content, its_dtype, offset=header.tell()).reshape(stored)
        fits = table.ndim == len(shape) and all(
            wanted in (None, length) for length, wanted in zip(table.shape, shape, strict=True)
        )
        if table.dtype != dtype or is_transposed or not fits:
            raise ValueError(f"{name}.npy has the wrong type or shape")
        return table


def _read(path: Path, digest: object) -> bytes:
    if not path.is_file():
        raise DialectError(f"{path} is missing; copy or export the model again")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise DialectError(f"{path}: {error.strerror}") from None
    if checksum(content) != digest:
        raise DialectError(f"{path} is damaged: its checksum differs; copy or export it again")
    return content
