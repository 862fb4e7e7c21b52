"""`dialect-onnx models`"""

from pathlib import Path

import click

from ..folder import catalog
from ..folder.manifest import read_manifest
from ..labels import iso_codes
from ..reports.terminal import aligned
from .output import show


@click.command()
@click.argument("model", required=False)
def models(model: str | None) -> None:
    """Show the labels, size, scores and licence of the bundled models, or of one MODEL.

    Each label is followed by its ISO 639-3 codes.
    """
    names = [catalog.AUTO, *catalog.installed()] if model is None else [model]
    show("\n\n".join(aligned(_describe(name), left=2) for name in names))


def _describe(name: str) -> list[tuple[str, str]]:
    if name == catalog.AUTO:
        return [("model", name), ("about", f"The default: {', '.join(catalog.automatic())} or und")]
    folder = catalog.locate(name)
    manifest = read_manifest(folder)
    scores = (
        f"{s['macro_f1']:.3f} on {s['data']} ({s['rows']:,} rows)" for s in manifest["scores"]
    )
    return [
        ("model", name),
        *(("label", f"{label}  {' '.join(iso_codes(label))}") for label in manifest["labels"]),
        ("recipe", manifest["recipe"]["name"]),
        ("size", f"{_size(folder) / 1e6:.1f} MB"),
        ("licence", manifest["licence"]),
        *(("macro-F1", score) for score in scores),
    ]


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())
