"""From a model's name to its folder."""

import os
from pathlib import Path

import dialect_onnx_models

from .errors import DialectError

AUTO = "auto"
BUNDLED = ("ro", "ar", "ro-vote", "ar-vote")
BUNDLE = Path(dialect_onnx_models.__file__).parent


def installed() -> list[str]:
    """The bundled models that are present. A distributor may have removed some."""
    return [name for name in BUNDLED if (BUNDLE / name).is_dir()]


def locate(model: str | os.PathLike[str]) -> Path:
    """A bundled model's name wins over a folder of that name; write `./ro` for the folder."""
    if model in BUNDLED:
        if model not in installed():
            raise DialectError(
                f"the bundled model '{model}' was removed from this installation; "
                f"reinstall dialect-onnx, or name a model that is here: {', '.join(installed())}"
            )
        return BUNDLE / model
    if not Path(model).is_dir() or model == "":
        raise DialectError(
            f"no model '{os.fspath(model)}': it is neither a folder nor one of "
            + ", ".join([AUTO, *installed()])
        )
    return Path(model)
