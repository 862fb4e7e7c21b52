"""The scorer of a model folder."""

import numpy as np

from ..batching.batch import Batch
from ..errors import DialectError
from ..folder import catalog
from ..folder.files import ModelFolder
from .additive import AdditiveScorer
from .scorer import ModelScorer


def open_scorer(folder: ModelFolder) -> ModelScorer:
    """Build a folder's scorer and try it, so that parts that do not fit fail here."""
    try:
        scorer: ModelScorer
        if folder.pipeline.features == "ngram":
            scorer = AdditiveScorer(folder)
        else:
            from .vote import VotingScorer  # the default models start sooner without it

            scorer = VotingScorer(folder)
        scorer.score(Batch(["a"]), np.ones(len(scorer.labels), bool), guard=True)
    except (LookupError, TypeError, ValueError, ArithmeticError, EOFError) as error:
        raise DialectError(f"{folder.name} is damaged: its parts do not fit ({error!r})") from None
    return scorer


def ngram_folder(model: catalog.ModelName, treated: str) -> ModelFolder:
    """For what can be done only to a single `ngram` model, such as being `exported`."""
    if model == catalog.AUTO:
        raise DialectError(f"'auto' is several models; name one: {', '.join(catalog.automatic())}")
    folder = ModelFolder.read(catalog.locate(model))
    if not isinstance(open_scorer(folder), AdditiveScorer):
        raise DialectError(
            f"{model} is a voting model, and only ngram models can be {treated}; "
            "`train` makes those by default"
        )
    return folder
