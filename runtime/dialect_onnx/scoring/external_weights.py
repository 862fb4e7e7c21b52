"""Whether a graph names other files for its weights. Those would escape the checksums.

onnxruntime reads such files from the working directory, and not every version can be told not to.
The runtime has no `onnx` package, so this walks the graph's protobuf encoding itself.
"""

from collections.abc import Iterator

# For each message of onnx.proto that can lead to a tensor: its fields that do, by number.
_LEADS = {
    "model": {7: "graph", 20: "training", 25: "function"},
    "training": {1: "graph", 2: "graph"},
    "function": {7: "node", 11: "attribute"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 6: "graph", 10: "tensor", 11: "graph", 22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
    "tensor": {13: "external data"},
}
_VARINT, _FIXED_64, _MESSAGE, _FIXED_32 = 0, 1, 2, 5


def has_external_weights(graph: bytes) -> bool:
    """Raises LookupError for bytes that are no protobuf message."""
    if b"location" not in graph:  # the key under which a tensor names its file
        return False
    waiting = [("model", memoryview(graph))]
    while waiting:
        kind, message = waiting.pop()
        if kind not in _LEADS:
            return True
        leads = _LEADS[kind]
        waiting += [(leads[field], inner) for field, inner in _messages(message) if field in leads]
    return False


def _messages(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """The number and content of each field that is stored with its length."""
    position = 0
    while position < len(message):
        tag, position = _varint(message, position)
        field, encoding = divmod(tag % 2**32, 8)
        if encoding in (_VARINT, _MESSAGE):
            value, position = _varint(message, position)
            if encoding == _MESSAGE:
                yield field, message[position : position + value]
                position += value
        else:
            position += {_FIXED_64: 8, _FIXED_32: 4}[encoding]


def _varint(message: memoryview, start: int) -> tuple[int, int]:
    value = 0
    for index, byte in enumerate(message[start : start + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, start + index + 1
    raise IndexError("a number runs past its end")
