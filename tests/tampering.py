"""Ways to change a model folder after export."""

import json

import onnx
from onnx.external_data_helper import set_external_data

from dialect_onnx.folder.manifest import checksum, seal


def edit(folder, resealed=False, **changes):
    manifest = json.loads((folder / "manifest.json").read_text()) | changes
    (folder / "manifest.json").write_text(
        json.dumps(manifest | ({"seal": seal(manifest)} if resealed else {}))
    )
    return manifest


def replace_file(folder, name, content):
    (folder / name).write_bytes(content)
    edit(folder, resealed=True, checksums=edit(folder)["checksums"] | {name: checksum(content)})


def move_weights_out(folder, place):
    """Put the graph's largest tensor in a file of its own, as an initializer or a constant."""
    model = onnx.load(folder / "additive.onnx")
    tensor = max(model.graph.initializer, key=lambda its: len(its.raw_data))
    (folder / "weights.bin").write_bytes(tensor.raw_data)
    set_external_data(tensor, "weights.bin")
    tensor.ClearField("raw_data")
    if place == "constant":
        model.graph.node.insert(
            0, onnx.helper.make_node("Constant", [], [tensor.name], value=tensor)
        )
        model.graph.initializer.remove(tensor)
    replace_file(folder, "additive.onnx", model.SerializeToString())
    return folder / "weights.bin"
