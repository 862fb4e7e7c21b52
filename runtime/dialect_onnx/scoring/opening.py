"""The scorer of a model folder."""

import numpy as np

from ..batching.batch import Batch
from ..errors import DialectError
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
