"""MOROCO's own preparation, so that a model of that corpus can read ordinary text."""

import re

NAME_MASK = "$NE$"

# A capitalised word, with the comma that the corpus swallows. A sentence's first word stays.
_NAME = re.compile(r"[A-ZĂÂÎȘȚŞŢ](?<!\w.)(?<!^.)(?<![.!?:] .)[^\s$]*")
_MARK = re.compile(r"[.!?:;()/-]")
_UNSPACED = re.compile(r"[.!?](?<=\S.)")


def prepare_like_moroco(text: str) -> str:
    """Mask names and space out punctuation. Text that is already prepared is left as it is."""
    if NAME_MASK in text or (" ." in text and not _UNSPACED.search(text)):
        return text
    spaced = " ".join(_MARK.sub(r" \g<0> ", text).split())
    return spaced if text.isupper() else _NAME.sub(NAME_MASK, spaced)
