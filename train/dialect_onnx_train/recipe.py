"""Recipes: TOML files that name the cleaning steps, the features and the voters."""

import os
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from dialect_onnx import cleaning
from dialect_onnx.errors import DialectError
from dialect_onnx.features.tfidf import ANALYZERS

from .oversampling import make_sampler
from .voters import VOTERS_FOR, make_voter

_BUILT_IN = Path(__file__).parent / "recipes"
_NUMBER = int | float
_KEYS: dict[str, Any] = {
    "description": str,
    "cleaning": list,
    "stop_words": str,
    "features": dict,
    "oversampling": dict,
    "voters": dict,
    "guard": bool,
    "max_size": _NUMBER,
}
_FEATURE_KEYS: dict[str, dict[str, Any]] = {
    "forty": {"normalise": bool},
    "tfidf": {"min_df": _NUMBER, "max_features": int} | dict.fromkeys(ANALYZERS, dict),
    "ngram": {"style": bool, "strip_diacritics": bool, "min_df": int},
}
_HOLD_LISTS = ("cleaning", "range", "hidden_layer_sizes")


@dataclass(frozen=True)
class Recipe:
    name: str
    features: dict[str, Any]
    voters: dict[str, dict[str, Any]]
    description: str = ""
    cleaning: list[str] = field(default_factory=list)
    stop_words: str = "ar"
    oversampling: dict[str, Any] = field(default_factory=dict)
    guard: bool = False
    max_size: float | None = None


RecipeLike = Recipe | str | os.PathLike[str]


def built_in() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def load_recipe(recipe: RecipeLike) -> Recipe:
    """Read and check a built-in recipe or a TOML file."""
    first, *others = load_variants(recipe)
    if others:
        raise DialectError(
            f"{recipe} lists several values for a setting; rank them with `dialect-onnx compare`, "
            "then train with one"
        )
    return first


def load_variants(recipe: RecipeLike) -> list[Recipe]:
    """One recipe for each combination of the values that a file lists."""
    if isinstance(recipe, Recipe):
        return [recipe]
    variants = []
    for settings, choices in _expand(_read(os.fspath(recipe), ())):
        try:
            _check(settings)
        except DialectError as error:
            raise DialectError(f"recipe {recipe}: {error}") from None
        variants.append(Recipe(" ".join([Path(recipe).stem, *choices]), **settings))
    return variants


def _read(name: str, children: tuple[Path, ...]) -> dict[str, Any]:
    beside = children[-1].parent if children else Path()
    path = _BUILT_IN / f"{name}.toml" if name in built_in() else beside / name
    if not path.is_file():
        raise DialectError(
            f"no recipe '{name}': give a TOML file or one of {', '.join(built_in())}"
        )
    if path.resolve() in children:
        raise DialectError(f"recipe {path} extends itself")
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except (ValueError, OSError) as error:
        raise DialectError(f"recipe {path} cannot be read as TOML: {error}") from None
    if "extends" not in settings:
        return settings
    parent = _read(str(settings.pop("extends")), (*children, path.resolve()))
    return _merge(parent, settings)


def _merge(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key, except the voters and a table of another kind."""
    merged = parent | child
    for key, new in child.items():
        old = parent.get(key)
        tables = key != "voters" and isinstance(old, dict) and isinstance(new, dict)
        if tables and new.get("kind") in (None, parent[key].get("kind")):
            merged[key] = _merge(parent[key], new)
    return merged


def _expand(value: Any, path: str = "") -> Iterator[tuple[Any, list[str]]]:
    """Yield each concrete value with the choices that led to it."""
    if isinstance(value, dict):
        options = [list(_expand(v, f"{path}.{k}".lstrip("."))) for k, v in value.items()]
        for chosen in product(*options):
            concrete = dict(zip(value, (inner for inner, _ in chosen), strict=True))
            yield concrete, [choice for _, choices in chosen for choice in choices]
    elif isinstance(value, list) and value and _lists_choices(path, value):
        for option in value:
            shown = "+".join(option) if path == "voters" and isinstance(option, dict) else option
            for inner, choices in _expand(option, path):
                yield inner, [f"{path}={shown}", *choices]
    else:
        yield value, []


def _lists_choices(path: str, values: list[Any]) -> bool:
    return not path.endswith(_HOLD_LISTS) or isinstance(values[0], list)


def _check(settings: dict[str, Any]) -> None:
    _check_keys(settings, _KEYS, "")
    for required in ("features", "voters"):
        if not settings.get(required):
            raise DialectError(f"it needs a [{required}] table, or `extends`")
    for step in settings.get("cleaning", ()):
        _check_choice(step, cleaning.steps(), "cleaning step")
    features = settings["features"]
    kind = features.get("kind")
    _check_choice(kind, _FEATURE_KEYS, "features.kind")
    _check_keys(features, {"kind": str} | _FEATURE_KEYS[kind], "features.")
    if kind == "tfidf":
        _check_analyzers({name: features[name] for name in ANALYZERS if name in features})
    _check_keys(settings["voters"], dict.fromkeys(VOTERS_FOR[kind], dict), "voters.")
    for name, parameters in settings["voters"].items():
        make_voter(name, parameters, seed=0)
    if settings.get("oversampling"):
        if kind == "ngram":
            raise DialectError("ngram features balance labels themselves; remove [oversampling]")
        make_sampler(settings["oversampling"], seed=0)


def _check_analyzers(analyzers: Mapping[str, dict[str, Any]]) -> None:
    if not analyzers:
        raise DialectError(f"tfidf features need one of {', '.join(ANALYZERS)}")
    for name, analyzer in analyzers.items():
        _check_keys(analyzer, {"range": list, "weight": _NUMBER}, f"features.{name}.")
        match analyzer.get("range"):
            case [int(shortest), int(longest)] if 1 <= shortest <= longest <= 10:
                pass
            case _:
                raise DialectError(f"features.{name}.range must be [low, high], from 1 to 10")


def _check_keys(table: Mapping[str, Any], types: Mapping[str, Any], prefix: str) -> None:
    for key, value in table.items():
        _check_choice(prefix + key, [prefix + known for known in types], "key")
        if not isinstance(value, types[key]):
            wanted = getattr(types[key], "__name__", "number").replace("dict", "table")
            raise DialectError(f"{prefix}{key} must be of type {wanted}, not {value!r}")
        if type(value) in (int, float) and not value > 0:
            raise DialectError(f"{prefix}{key} must be above 0, not {value}")


def _check_choice(value: object, known: Collection[str], what: str) -> None:
    if value not in list(known):
        raise DialectError(f"unknown {what} {value!r}; choose from {', '.join(known)}")
