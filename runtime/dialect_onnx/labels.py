"""The ways to name a model's labels: in any case, by language, or by ISO 639-3 code."""

from collections.abc import Iterable, Sequence

from .errors import DialectError

# A region has the codes of all the languages that ISO 639-3 counts there. The Arabic labels are
# our own, and are not BCP 47 tags.
_CODES = {
    "ar-egyptian": "arz aec",
    "ar-gulf": "afb ars acw abv acx",
    "ar-hassaniya": "mey",
    "ar-iraqi": "acm ayp",
    "ar-levantine": "apc ajp",
    "ar-libyan": "ayl",
    "ar-maghrebi": "ary arq aeb",
    "ar-msa": "arb",
    "ar-sudanese": "apd",
    "ar-dz": "arq",
    "ar-eg": "arz",
    "ar-iq": "acm",
    "ar-ma": "ary",
    "ar-sa": "ars acw",
    "ar-tn": "aeb",
    **dict.fromkeys(("ar-jo", "ar-lb", "ar-ps"), "apc"),
    "ar": "ara",
    "bs": "bos hbs",
    "es": "spa",
    "hr": "hrv hbs",
    "id": "ind",
    "ms": "zsm msa",
    "pt": "por",
    "ro": "ron",
    "sr": "srp hbs",
}


def iso_codes(label: str) -> list[str]:
    """The label's own codes, or else its language's."""
    key = label.casefold()
    return (_CODES.get(key) or _CODES.get(_language(key), "")).split()


def choose_labels(names: Iterable[str], labels: Sequence[str]) -> list[str]:
    """The labels that some names stand for. A label's own name means that label alone."""
    chosen = set()
    for name in map(str, names):
        key = name.strip().casefold()
        meant = (
            [label for label in labels if label == name]
            or [label for label in labels if label.casefold() == key]
            or [label for label in labels if key in _other_names(label)]
        )
        if not meant:
            raise DialectError(
                f"the model has no label {name!r}; its labels are {', '.join(labels)}"
            )
        chosen.update(meant)
    return [label for label in labels if label in chosen]


def _other_names(label: str) -> list[str]:
    language = _language(label.casefold())
    return [language, *iso_codes(label), *iso_codes(language)]


def _language(key: str) -> str:
    return key.partition("-")[0]
