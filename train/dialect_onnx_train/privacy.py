"""What is taken out of training texts, because a model's vocabulary can be probed for it."""

import re

_EMAIL = re.compile(r"(?<![\w.+'%-])[\w.+'%-]++[@＠][\w-]++(?:[.．][\w-]++)++")
# Five digits or more, however they are grouped. A year is no secret, and says something of a text.
_NUMBER = re.compile(r"\d(?:[\W_]{0,3}+\d){4,}+")


def without_emails(text: str) -> str:
    return _EMAIL.sub(" ", text) if "@" in text or "＠" in text else text


def without_numbers(text: str) -> str:
    return _NUMBER.sub(" ", text)
