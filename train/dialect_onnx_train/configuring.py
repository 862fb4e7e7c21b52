"""Turning a recipe's settings into a scikit-learn object, and its complaints into ours."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from dialect_onnx.errors import DialectError


def configure(estimator: Any, parameters: Mapping[str, Any], seed: int, name: str) -> Any:
    """Set and check parameters now, and not after the features have been computed."""
    known = estimator.get_params()
    if unknown := parameters.keys() - known.keys():
        raise DialectError(f"unknown key '{name}.{min(unknown)}'; choose from {', '.join(known)}")
    seeded = {"random_state": seed} if "random_state" in known else {}
    estimator.set_params(**(seeded | dict(parameters)))
    with explained(name):
        _check_parameters(estimator)
    return estimator


def _check_parameters(estimator: Any) -> None:
    """`fit` checks its parameters before its data. Only their errors are of both these types."""
    try:
        clone(estimator).fit(None, None)
    except ValueError as error:
        if isinstance(error, TypeError):
            raise


@contextmanager
def explained(subject: str, advice: str = "") -> Iterator[None]:
    """A recipe fixes the number of iterations, so stopping there is no cause for a warning."""
    try:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            yield
    except (ValueError, RuntimeError) as error:
        raise DialectError(f"{subject}: {str(error).rstrip('.')}. {advice}".strip()) from None
