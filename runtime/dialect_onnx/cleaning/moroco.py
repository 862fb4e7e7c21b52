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
    spaced = _TOUCHING_AFTER.sub(r"\g<0> ", _TOUCHING_BEFORE.sub(r" \g<0>", text))
    return spaced if text.isupper() else _NAME.sub(NAME_MASK, spaced)
