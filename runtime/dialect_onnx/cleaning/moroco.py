"""MOROCO's own preparation, so that a model of that corpus can read ordinary text."""

import re

NAME_MASK = "$NE$"

# A capitalised word, with the comma that the corpus swallows. A sentence's first word stays.
_NAME = re.compile(r"[A-ZĂÂÎȘȚŞŢ](?<!\w.)(?<!^.)(?<![.!?:] .)(?<![.!?:]  .)[^\s$]*")
_MARK = "[.!?:;()/-]"
_TOUCHING_BEFORE, _TOUCHING_AFTER = re.compile(rf"{_MARK}(?<=\S.)"), re.compile(rf"{_MARK}(?=\S)")


def prepare_like_moroco(text: str) -> str:
    """Mask names and space out punctuation. Text that is already masked is left as it is."""
    if NAME_MASK in text:
        return text
    # Python 3.11 calls a function faster than it fills in a template.
    spaced = _TOUCHING_BEFORE.sub(lambda mark: f" {mark[0]}", text)
    spaced = _TOUCHING_AFTER.sub(lambda mark: f"{mark[0]} ", spaced)
    return spaced if text.isupper() else _NAME.sub(NAME_MASK, spaced)
