"""Builds the Lambda zip: the handler, dialect-onnx, its dependencies and the chosen models."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from dialect_onnx import DialectError
from dialect_onnx.folder import catalog

_HERE = Path(__file__).resolve().parent
_LIMIT = 250 * 2**20
# Lambda on arm64 has no /sys/devices/system/cpu, and earlier versions abort on import there.
_FIRST_FOR_ARM64 = "onnxruntime>=1.26"


@click.command()
@click.argument("models", nargs=-1, required=True)
@click.option("--arch", type=click.Choice(["x86_64", "arm64"]), default="x86_64")
@click.option("--python", default="3.13", show_default=True, help="The Lambda runtime's version.")
@click.option("-o", "--output", default="function.zip", type=click.Path(dir_okay=False))
def main(models: tuple[str, ...], arch: str, python: str, output: str) -> None:
    """MODELS are bundled names or model folders. The first one is the handler's default."""
    machine = "aarch64" if arch == "arm64" else arch
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "function")
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(root)]
        platforms = [f"--platform=manylinux{glibc}_{machine}" for glibc in ("_2_28", "2014")]
        target = [*platforms, f"--python-version={python}", "--only-binary=:all:"]
        pins = [_FIRST_FOR_ARM64] if arch == "arm64" else []
        subprocess.run([*install, *target, *pins, str(_HERE.parents[1])], check=True)

        for name in set(catalog.installed()).difference(catalog.expand(models)):
            shutil.rmtree(root / "dialect_onnx_models" / name, ignore_errors=True)
        places = dict(_pack(model, root) for model in models)
        (root / "models.json").write_text(json.dumps(places))
        shutil.copy(_HERE / "handler.py", root)

        size = sum(path.stat().st_size for path in root.rglob("*") if path.is_file())
        if size > _LIMIT:
            raise click.ClickException(f"{size / 2**20:.0f} MB is over Lambda's 250 MB unzipped")
        shutil.move(shutil.make_archive(str(root), "zip", root), output)
    click.echo(f"Wrote {output}: {size / 2**20:.0f} MB unzipped")


def _pack(model: str, root: Path) -> tuple[str, str]:
    """A model's name, and where the handler finds it."""
    try:
        if model == catalog.AUTO or (folder := catalog.locate(model)).parent == catalog.BUNDLE:
            return Path(model).name, Path(model).name
    except DialectError as error:
        raise click.ClickException(str(error)) from None
    name = folder.resolve().name
    shutil.copytree(folder, root / "models" / name)
    return name, f"models/{name}"


if __name__ == "__main__":
    main()
