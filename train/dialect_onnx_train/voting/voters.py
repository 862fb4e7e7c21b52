"""The voters that recipes can name."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier, SGDClassifier
from sklearn.naive_bayes import ComplementNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC

from dialect_onnx.errors import DialectError

from ..configuring import configure

_VOTERS: dict[str, Callable[[], Any]] = {
    "complement-nb": ComplementNB,
    "forest": RandomForestClassifier,
    "knn": KNeighborsClassifier,
    "linear-svc": LinearSVC,
    "logistic": LogisticRegression,
    "mlp": MLPClassifier,
    # The same algorithm as PassiveAggressiveClassifier, which scikit-learn 1.10 removes.
    "passive-aggressive": partial(
        SGDClassifier, loss="hinge", penalty=None, learning_rate="pa1", eta0=1.0
    ),
    "perceptron": Perceptron,
    "ridge": RidgeClassifier,
    "sgd": SGDClassifier,
    "svm": partial(SVC, break_ties=True),  # so that its label is always its highest score
}
# What the converters take for granted.
_FIXED = {
    "knn": ("weights", "metric", "p"),
    "svm": ("kernel", "break_ties", "decision_function_shape", "probability"),
}


def make_voter(name: str, parameters: Mapping[str, Any], seed: int) -> Any:
    if fixed := parameters.keys() & _FIXED.get(name, ()):
        raise DialectError(f"voters.{name}.{min(fixed)} cannot be exported; remove it")
    return configure(_VOTERS[name](), parameters, seed, f"voters.{name}")
