"""From a model's name to its folder. The bundled models are whatever folders are installed."""

import os
from collections.abc import Iterable
from pathlib import Path

import dialect_onnx_models

from ..errors import DialectError
from .manifest import MANIFEST, Manifest, read_manifest

AUTO = "auto"
BUNDLE = Path(dialect_onnx_models.__file__).parent

ModelName = str | os.PathLike[str]


def installed() -> list[str]:
    """The bundled models that are present. A distributor may have removed some."""
    return sorted(path.name for path in BUNDLE.iterdir() if (path / MANIFEST).is_file())


def is_bundled(name: str) -> bool:
    return name in os.listdir(BUNDLE) and (BUNDLE / name / MANIFEST).is_file()  # noqa: PTH208


def automatic() -> list[str]:
    """The models of `auto`: the installed ones, less the papers' baselines."""
    return [name for name in installed() if manifest_of(name)["pipeline"]["features"] == "ngram"]


def expand(models: Iterable[ModelName]) -> list[ModelName]:
    """Replace `auto` with its models."""
    return [name for model in models for name in (automatic() if model == AUTO else [model])]


def manifest_of(model: ModelName) -> Manifest:
    return read_manifest(locate(model))


def locate(model: ModelName) -> Path:
    """A bundled model's name wins over a folder of that name; write `./ro` for the folder."""
    if isinstance(model, str) and is_bundled(model):
        return BUNDLE / model
    if not Path(model).is_dir() or model == "":
        raise DialectError(
            f"no model '{os.fspath(model)}': it is neither a folder nor one of "
            + ", ".join([AUTO, *installed()])
        )
    return Path(model)
