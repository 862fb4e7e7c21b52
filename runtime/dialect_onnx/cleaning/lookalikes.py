"""Letters that are typed in place of others: to get past filters, as ornament, or by mishap."""

import re
import unicodedata

import numpy as np

from ..arrays import Array

CYRILLIC_TWINS = dict(zip("авекмнорстухіјѕ", "abekmhopctyxijs", strict=True))
"""Lower-case letters, of which some are alike only as capitals."""
_TO_LATIN = str.maketrans(CYRILLIC_TWINS)
_CYRILLIC = "\u0400-\u04ff"
MIXED = re.compile(f"[a-z][{_CYRILLIC}]|[{_CYRILLIC}][a-z]")
CYRILLIC_RUN = re.compile(f"[{_CYRILLIC}]+")

_NOWHERE = np.empty(0, np.int64)

MISREAD = {"þ": "ț", "ã": "ă"}
"""Romanian in Windows-1250, read as Windows-1252. Its ș becomes an ordinal sign."""
_ORDINAL_FOR_S = re.compile(
    r"""[ºª]
        (?<! [\d.\s][ºª] (?![^\W\d]) ) (?<!\d.)       # an ordinal
        (?<! \b[nNmM]. ) (?! [CF]\b )                 # a number, a name, a degree
        (?<! ª (?<![A-ZÂÎÃÞ]{2}ª) (?![^\W\d]) )       # Vª, Srª: only capitals end in a capital Ș
    """,
    re.VERBOSE,
)

# Letters with a sound of their own in some dialect's spelling, and those that show Urdu.
_NOT_ORNAMENTS = "پچژگڤڨڭݣٹڈڑںے"
_ARABIC_NAME = re.compile(r"ARABIC LETTER (?:SWASH |DOTLESS |FARSI |KIRGHIZ )?(\w+)")
_SHAPE_OF = {
    **dict.fromkeys(("OE", "U", "YU", "VE"), "WAW"),
    **dict.fromkeys(("KEHEH", "GAF", "NGOEH", "GUEH"), "KAF"),
    **dict.fromkeys(("TTEHEH", "TEHEH"), "TEH"),
    **dict.fromkeys(("BEEH", "BEHEH"), "BEH"),
    **dict.fromkeys(("DAHAL", "DDAHAL", "DUL"), "DAL"),
    **dict.fromkeys(("NYEH", "DYEH", "TCHEHEH"), "JEEM"),
    "AE": "HEH",
    "E": "YEH",
    "RNOON": "NOON",
    "PEHEH": "FEH",
}


def where_scripts_touch(codes: Array) -> Array:
    """The positions in folded codes where a Latin letter and a Cyrillic one stand side by side."""
    cyrillic: Array = codes - codes.dtype.type(0x400) < 0x100
    if not np.count_nonzero(cyrillic):
        return _NOWHERE
    latin = codes - codes.dtype.type(ord("a")) < 26
    return np.flatnonzero(cyrillic[1:] & latin[:-1] | cyrillic[:-1] & latin[1:])


def restore_latin(lowered: str) -> str:
    """For a text with a word that is MIXED: each run of Cyrillic letters with twins is Latin."""
    return CYRILLIC_RUN.sub(_twin_of, lowered)


def _twin_of(run: re.Match[str]) -> str:
    return twin if (twin := run[0].translate(_TO_LATIN)).isascii() else run[0]


def restore_s_comma(text: str) -> str:
    """`Iaºi` is `Iași`, and `1º`, `nº` and `ºC` stay."""
    return _ORDINAL_FOR_S.sub("ș", text) if "º" in text or "ª" in text else text


def unadorned(letter: str) -> str:
    """An Arabic letter of another language's alphabet, as the plain one that its name builds on."""
    if not "\u0671" <= letter <= "\u077f" or letter in _NOT_ORNAMENTS:
        return letter
    name = _ARABIC_NAME.match(unicodedata.name(letter, "").replace("TEH MARBUTA", "HEH"))
    try:
        return (
            unicodedata.lookup(f"ARABIC LETTER {_SHAPE_OF.get(name[1], name[1])}")
            if name
            else letter
        )
    except KeyError:
        return letter
