"""Recipes: TOML files that name the cleaning steps, the features and the voters."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import product
from pathlib import Path
from typing import Any

from dialect_onnx import cleaning
from dialect_onnx.errors import DialectError

from .ngram.system import NgramSystem
from .settings import NUMBER, check_choice, check_keys
from .system import System
from .voting.systems import FortySystem, TfidfSystem

SYSTEMS: dict[str, type[System]] = {
    "forty": FortySystem,
    "tfidf": TfidfSystem,
    "ngram": NgramSystem,
}

_BUILT_IN = Path(__file__).parent / "recipes"
_KEYS: dict[str, Any] = {
    "description": str,
    "cleaning": list,
    "stop_words": str,
    "features": dict,
    "oversampling": dict,
    "voters": dict,
    "guard": bool,
    "leniency": NUMBER,
    "max_size": NUMBER,
}
_HOLD_LISTS = ("cleaning", "range", "hidden_layer_sizes")


@dataclass(frozen=True)
class Recipe:
    """It is checked whenever one is made, as by `dataclasses.replace`, and again before a fit."""

    name: str
    features: dict[str, Any] = field(default_factory=dict)
    voters: dict[str, dict[str, Any]] = field(default_factory=dict)
    description: str = ""
    cleaning: list[str] = field(default_factory=list)
    stop_words: str = "ar"
    oversampling: dict[str, Any] = field(default_factory=dict)
    guard: bool = False
    leniency: float = 1.0
    max_size: float | None = None

    def __post_init__(self) -> None:
        self.system(seed=0)

    def changed(self, settings: Mapping[str, Any]) -> "Recipe":
        """With other values under some dotted keys, such as `voters.additive.smoothing`."""
        tables = deepcopy(vars(self))
        for dotted, value in settings.items():
            *path, key = dotted.split(".")
            check_choice(dotted.split(".")[0], _KEYS, "key")
            reduce(lambda table, name: table.setdefault(name, {}), path, tables)[key] = value
        return Recipe(**tables)

    def system(self, seed: int) -> System:
        """The recipe's features and voters, not yet fitted."""
        given = {key: value for key, value in vars(self).items() if value is not None}
        check_keys(given, _KEYS | {"name": str}, "")
        for required in ("features", "voters"):
            if not given.get(required):
                raise DialectError(f"it needs a [{required}] table, or `extends`")
        if self.leniency > 1:
            raise DialectError(f"leniency must be at most 1, not {self.leniency}")
        for step in self.cleaning:
            check_choice(step, cleaning.steps(), "cleaning step")
        check_choice(self.features.get("kind"), SYSTEMS, "features.kind")
        kind = SYSTEMS[self.features["kind"]]
        check_keys(self.features, {"kind": str, **kind.settings}, "features.")
        check_keys(self.voters, dict.fromkeys(kind.voter_names, dict), "voters.")
        return kind(self, seed)


RecipeLike = Recipe | str | os.PathLike[str]


def built_in() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.toml"))


def load_recipe(recipe: RecipeLike, max_size: float | None = None) -> Recipe:
    """Read and check a built-in recipe or a TOML file. `max_size` overrides its own."""
    first, *others = load_variants(recipe)
    if others:
        raise DialectError(
            f"{recipe} lists several values for a setting; rank them with `dialect-onnx compare`, "
            "then train with one"
        )
    return first if max_size is None else replace(first, max_size=max_size)


def load_variants(recipe: RecipeLike) -> list[Recipe]:
    """One recipe for each combination of the values that a file lists."""
    if isinstance(recipe, Recipe):
        return [recipe]
    variants = []
    for settings, choices in _expand(_read(os.fspath(recipe), ())):
        try:
            check_keys(settings, _KEYS, "")
            variants.append(Recipe(" ".join([Path(recipe).stem, *choices]), **settings))
        except DialectError as error:
            raise DialectError(f"recipe {recipe}: {error}") from None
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
