"""Oversampling of rare labels, by imbalanced-learn."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler

from dialect_onnx.arrays import Array
from dialect_onnx.errors import DialectError

from ..configuring import configure, explained

_SAMPLERS = {"random": RandomOverSampler, "smote": SMOTE, "adasyn": ADASYN}


def make_sampler(settings: Mapping[str, Any], seed: int) -> Any:
    parameters = dict(settings)
    kind = parameters.pop("kind", None)
    if kind not in _SAMPLERS:
        raise DialectError(f"oversampling.kind must be one of {', '.join(_SAMPLERS)}")
    return configure(_SAMPLERS[kind](), parameters, seed, "oversampling")


def oversample(
    features: Any, labels: Array, settings: Mapping[str, Any], seed: int
) -> tuple[Any, Array]:
    names, counts = np.unique(labels, return_counts=True)
    advice = (
        f"(The rarest label, '{names[counts.argmin()]}', has {counts.min()} rows. SMOTE and ADASYN "
        "need at least 6; ADASYN also needs labels that overlap and a clear imbalance. "
        'Use kind = "random", or remove [oversampling].)'
    )
    with explained(f"{settings['kind']} oversampling does not suit this data", advice):
        features, labels = make_sampler(settings, seed).fit_resample(features, labels)
    return features, labels
