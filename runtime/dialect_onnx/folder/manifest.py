"""A model's manifest: its shape, and the seal that shows that it is as export wrote it."""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import DialectError

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
CARD = "README.md"

Manifest = dict[str, Any]

_FILE_NAME = re.compile(r"[\w-]+\.(?:npy|onnx)", re.ASCII)
_SEALED = ("format_version", "labels", "pipeline", "checksums")
# A list stands for any number of its one item. Keys that are not named here are free.
_SHAPE = {
    "labels": [str],
    "pipeline": {"features": str, "cleaning": [str], "stop_words": [str], "voters": [str]},
    "checksums": dict,
    "seal": str,
    "recipe": {"name": str},
    "licence": str,
    "credit": [str],
    "scores": [{"data": str, "rows": int, "macro_f1": float}],
}


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def seal(manifest: Mapping[str, Any]) -> str:
    """A checksum of the parts that decide answers. The rest is description, and may be edited."""
    return checksum(json.dumps([manifest[key] for key in _SEALED], sort_keys=True).encode())


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise DialectError(f"{folder} is not a model folder: it has no {MANIFEST}")
    try:
        return check_manifest(json.loads(path.read_bytes()), str(path))
    except OSError as error:
        raise DialectError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise DialectError(f"{path} is damaged: it is not JSON ({error})") from None


def check_manifest(manifest: Any, where: str) -> Manifest:
    _check_shape(manifest, {"format_version": int}, where)
    if manifest["format_version"] > FORMAT_VERSION:
        raise DialectError(
            f"{where} has format version {manifest['format_version']}, newer than the "
            f"{FORMAT_VERSION} that this release reads; upgrade dialect-onnx"
        )
    _check_shape(manifest, _SHAPE, where)
    for name in manifest["checksums"]:
        if not _FILE_NAME.fullmatch(name):
            raise DialectError(f"{where} is damaged: {name!r} is not a file inside the model")
    if manifest["seal"] != seal(manifest):
        raise DialectError(f"{where} is damaged: it was changed after export")
    return dict(manifest)


def _check_shape(value: Any, shape: Any, where: str, name: str = "the manifest") -> None:
    kind: Any = shape if isinstance(shape, type) else type(shape)
    if type(value) is not kind:
        raise DialectError(f"{where} is damaged: {name} is missing or is not a {kind.__name__}")
    if isinstance(shape, dict):
        for key, inner in shape.items():
            _check_shape(value.get(key), inner, where, repr(key))
    elif isinstance(shape, list):
        for item in value:
            _check_shape(item, shape[0], where, f"an item of {name}")
