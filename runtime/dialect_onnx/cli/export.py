"""`dialect-onnx export`"""

from pathlib import Path

import click

from ..errors import DialectError
from ..reports.terminal import printable
from .messages import Progress, say
from .output import replacing


@click.command()
@click.argument("model")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.onnx",
    help="The graph. An earlier file of that name is replaced.",
)
def export(model: str, output: Path) -> None:
    """Compile a model into one ONNX file that runs without Python.

    MODEL is a bundled model's name or an ngram model's folder. The graph takes a text's UTF-8
    bytes, and gives the label, the confidence and each probability.

    \b
      dialect-onnx export ar -o ar.onnx
      dialect-onnx export my-model -o my-model.onnx
    """
    from dialect_onnx_export import single_graph

    from ..folder.manifest import MANIFEST

    if output.suffix.lower() != ".onnx":
        raise click.BadParameter("end it with .onnx", param_hint="--output")
    if output.resolve().with_name(MANIFEST).exists() and output.exists():
        raise DialectError(f"{output} may be a part of the model in its folder; name another file")
    with replacing(output) as file, Progress() as progress:
        progress("compiling and checking")
        file.write(graph := single_graph(model))
    say(f"Wrote {printable(str(output))} ({len(graph) / 1e6:.1f} MB)")
