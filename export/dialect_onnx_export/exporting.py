"""Writing a model folder: behind the gate, whole or not at all, and over nothing but a model."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sklearn.utils.validation import check_is_fitted

from dialect_onnx.errors import DialectError
from dialect_onnx.folder.manifest import CARD, MANIFEST
from dialect_onnx.texts import as_texts, check_many
from dialect_onnx_train import DialectClassifier, Fitted
from dialect_onnx_train.adapting.system import AdaptedSystem
from dialect_onnx_train.budget import MEGABYTE
from dialect_onnx_train.guard import languages

from .card import Provenance, write_card
from .conversion import convert
from .parity import check_parity


def export(
    fitted: Fitted | DialectClassifier,
    folder: str | os.PathLike[str],
    *,
    texts: Iterable[str] | None = None,
    provenance: Provenance | None = None,
) -> Path:
    """Convert to ONNX, check parity, and write the model folder.

    The gate runs on `texts`, or else on a sample of the training texts.
    """
    if isinstance(fitted, DialectClassifier):
        check_is_fitted(fitted)
        return export(fitted.fitted_, folder, texts=texts, provenance=provenance)
    path, provenance = Path(folder), provenance or Provenance()
    if isinstance(fitted.system, AdaptedSystem):
        provenance = provenance.built_on(fitted.system.folder.manifest)
    if fitted.guard and fitted.guard.ngrams:
        provenance = replace(provenance, credit=[*provenance.credit, languages.CREDIT])
    check_many(texts, "put the texts in a list")
    check_destination(path)
    model = convert(fitted)
    parity = check_parity(fitted, model, fitted.sample if texts is None else as_texts(texts))
    manifest = model.manifest | provenance.for_manifest() | {"parity": parity}
    files = {
        **model.files,
        MANIFEST: (json.dumps(manifest, indent=1, default=repr) + "\n").encode(),
        CARD: write_card(manifest, provenance).encode(),
    }
    size, most = sum(map(len, files.values())) / MEGABYTE, manifest["recipe"]["max_size"]
    if most is not None and size > most:
        raise DialectError(
            f"the model cannot be pruned below {size:.2f} MB; allow more than {most}"
        )
    try:
        _write(path.resolve(), files)
    except OSError as error:
        raise DialectError(f"{path} cannot be written: {error.strerror}") from None
    return path


def check_destination(path: Path) -> None:
    """Only an empty folder, or one that holds nothing but a model's own files, is replaced."""
    if not path.exists():
        parent = next(parent for parent in path.resolve().parents if parent.exists())
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise DialectError(f"{path} cannot be written: {parent} is not a writable folder")
        return
    if not path.is_dir():
        raise DialectError(f"{path} is a file; name a new folder for the model")
    if path.samefile(Path.cwd()):
        raise DialectError(f"{path} is the current folder; name a new folder for the model")
    own = _files_of_model(path)
    if others := sorted(p.name for p in path.iterdir() if p.name not in own or p.is_dir()):
        raise DialectError(
            f"{path} holds '{others[0]}', which is not part of a model; name a new folder"
        )


def _files_of_model(path: Path) -> set[str]:
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        return {MANIFEST, CARD, *manifest["checksums"]} if manifest["seal"] else set()
    except (OSError, ValueError, LookupError, TypeError):
        return set()


def _write(path: Path, files: dict[str, bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=f".{path.name}.", dir=path.parent))
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        for name, content in files.items():
            (new / name).write_bytes(content)
        if path.exists():
            path.rename(old)
        new.rename(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(scratch)
