"""HTML, blanked out so that every character of the text keeps its place."""

import re

INLINE_FILLER = "\u200b"
"""Stands for a tag that may be inside a word. Folding drops it, as it drops the next."""
ENTITY_FILLER = "\u2060"

# Prose that only mentions the tag goes on with a sentence, and shows no code soon.
_MENTIONED = r">[\x20,.] (?!.{0,200}?(?:[<{=;]|\w\())"
_HIDDEN = "|".join(
    rf"{name} (?=[\s>]) (?![^<>]*+(?<=/)>) (?!{_MENTIONED}) .*? (?:</{name}\s*>|\Z)"
    for name in ("script", "style")
)
# A tag has no attribute, one bare one, or some with a value: `a <b and c> d` is text. A search
# ends at the next `<` outside quotes or takes the rest of the text, so hostile input stays linear.
MARKUP = re.compile(
    rf"""<(?:
        {_HIDDEN}
      | !-- .*? (?:-->|\Z)
      | !\[CDATA\[
      | [!?][a-z] [^<>]*+ >
      | (?<!<<) /? (?P<name>[a-z][\w:-]*+)
        (?: (?:\s++[\w:.@-]++)++ \s*+ = (?:"[^"]*+"|'[^']*+'|[^<>"']++)*+
          | (?:\s++[\w-]++)? \s*+ /?
        ) >
    )""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE | re.ASCII,
)
# As feeds hold their HTML.
ESCAPED_TAG = re.compile(
    r"&lt;(?<!&lt;&lt;)/?(?P<name>[a-z]\w*+)(?:\s++[\w-]++=(?:[^&]++|&(?![lg]t;))*+|\s?/?)&gt;",
    re.IGNORECASE | re.ASCII,
)
INLINE = frozenset(("b", "i", "u", "s", "em", "strong", "mark", "small", "font", "wbr"))
ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7};|#x[\da-f]{1,6};|[a-z]\w{1,31};)", re.I | re.ASCII)


def blank_markup(text: str) -> str:
    """Tags, scripts, styles and comments become gaps, and entities their characters."""
    if "<" in text:
        text = MARKUP.sub(_blank, text)
    return ENTITY.sub(_decode, ESCAPED_TAG.sub(_blank, text)) if "&" in text else text


def remove_markup(text: str) -> str:
    return blank_markup(text).replace(INLINE_FILLER, "").replace(ENTITY_FILLER, "")


def _blank(tag: re.Match[str]) -> str:
    return (INLINE_FILLER if (tag["name"] or "").lower() in INLINE else " ") * len(tag[0])


def _decode(entity: re.Match[str]) -> str:
    from html import entities, unescape  # the table of names is slow to import

    if entity[1].startswith("#") or entity[1] in entities.html5:
        return unescape(f"&{entity[1]}").ljust(len(entity[0]), ENTITY_FILLER)
    return "&" + entity[1].rjust(len(entity[0]) - 1, ENTITY_FILLER)
