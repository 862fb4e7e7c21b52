"""Builds the page into a folder that any static host can serve."""

import json
import shutil
import subprocess
import tomllib
from pathlib import Path
from typing import Any

import click

from dialect_onnx import DialectError
from dialect_onnx.folder import catalog

try:
    from dialect_onnx_export import single_graph
    from dialect_onnx_export.portable.compiling import MAX_BYTES
except DialectError as missing_extra:
    raise SystemExit(f"Error: {missing_extra}") from None

HERE = Path(__file__).resolve().parent
LANGUAGES = tomllib.loads((HERE / "languages.toml").read_text("utf-8"))
RUNTIME = HERE.parent / "node_modules/onnxruntime-web/dist"
# Not every host knows the suffix .mjs.
COPIES = {"ort.js": "ort.wasm.bundle.min.mjs", "ort.wasm": "ort-wasm-simd-threaded.wasm"}
PAGE = ("index.html", "style.css", "page.js", "model.js")
INDEX = "models.json"


@click.command()
@click.argument("models", nargs=-1)
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path))
def build(models: tuple[str, ...], output: Path) -> None:
    """MODELS are bundled models or folders. Without any, the page has every bundled language."""
    if output.exists() and any(output.iterdir()) and not (output / INDEX).exists():
        raise click.ClickException(f"{output} holds other files; name a new folder")
    if not RUNTIME.exists():
        if not (npm := shutil.which("npm")):
            raise click.ClickException("npm is needed to fetch onnxruntime-web; install Node.js")
        subprocess.run([npm, "install", "--omit=dev", "--silent"], cwd=HERE.parent, check=True)
    chosen = models or [name for name in LANGUAGES if name in catalog.installed()]
    try:
        graphs = {model: single_graph(model) for model in chosen}
    except DialectError as error:
        raise click.ClickException(str(error)) from None

    output.mkdir(parents=True, exist_ok=True)
    for earlier in output.glob("model-*.onnx"):
        earlier.unlink()
    for name in PAGE:
        shutil.copy(HERE / name, output)
    for name, source in COPIES.items():
        shutil.copy(RUNTIME / source, output / name)
    entries = []
    for number, (model, graph) in enumerate(graphs.items()):
        (output / (file := f"model-{number}.onnx")).write_bytes(graph)
        entries.append(describe(model) | {"file": file, "bytes": len(graph)})
    sizes = {"runtimeBytes": (output / "ort.wasm").stat().st_size, "mostBytes": MAX_BYTES}
    (output / INDEX).write_text(json.dumps(sizes | {"models": entries}))
    click.echo(f"To try it: python -m http.server --bind 127.0.0.1 --directory {output}")


def describe(model: str) -> dict[str, Any]:
    manifest, known = catalog.manifest_of(model), LANGUAGES.get(model, {})
    return {
        "language": known.get("language", Path(model).resolve().name),
        "names": {label: known.get("names", {}).get(label, label) for label in manifest["labels"]},
        "samples": [{"title": t, "text": text} for t, text in known.get("samples", {}).items()],
        "licence": manifest["licence"],
        "credit": manifest["credit"],
    }


if __name__ == "__main__":
    build()
