"""From an `ngram` model's sums to probabilities that are honest at every length."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..folder.files import ModelFolder

# The share of a probability that is spread over all labels is DOUBT / (letters + DOUBT_FADES):
# a fifth for one short word, a sixteenth for a few, and next to nothing for a page.
DOUBT, DOUBT_FADES = 1.6, 5.0


@dataclass(frozen=True)
class Calibration:
    """A softmax whose gains and biases depend on the text's number of letters.

    edges   [bands - 1] the size at which each band after the first starts
    gains   [bands, heads, labels]; a head is one set of weights, fitted for short or long texts
    biases  [bands, labels]
    """

    edges: Array
    gains: Array
    biases: Array

    @classmethod
    def load(cls, folder: ModelFolder) -> "Calibration":
        edges = folder.table("calibration-edges", np.int64, None)
        bands, labels = len(edges) + 1, len(folder.labels)
        gains = folder.table("calibration-gains", np.float64, bands, None, labels)
        return cls(edges, gains, folder.table("calibration-biases", np.float64, bands, labels))

    def tables(self) -> dict[str, Array]:
        return {f"calibration-{name}": table for name, table in vars(self).items()}

    def evidence(self, sums: Array, sizes: Array) -> tuple[Array, Array]:
        """Split [texts, labels] logits into the part that is linear in `sums`, and the bias.

        sums is [texts, heads * labels], or [texts, heads] for two labels, whose gains are opposite.
        """
        bands = self.edges.searchsorted(sizes, "right")
        heads = sums.reshape(len(sums), self.gains.shape[1], -1) * self.gains.take(bands, 0)
        return np.add.reduce(heads, 1) / (sizes + 1.0)[:, None], self.biases.take(bands, 0)

    def weigh(self, sums: Array, size: int) -> Array:
        """`evidence` for many parts of texts of one size, in float32."""
        gains = self.gains[self.edges.searchsorted(size, "right")] / (size + 1)
        is_binary = sums.shape[1] == len(gains)
        matrix = gains if is_binary else np.vstack(list(map(np.diag, gains)))
        logits: Array = sums.astype(np.float32) @ matrix.astype(np.float32)
        return logits

    def probabilities(self, sums: Array, sizes: Array) -> Array:
        """A share of each probability, larger for shorter texts, is spread over all labels:
        a few words are never proof, however well they separated the training data."""
        evidence, biases = self.evidence(sums, sizes)
        odds = np.add(evidence.T, biases.T, order="C")  # numpy is slow along short rows
        odds -= np.maximum.reduce(odds)
        np.exp(odds, out=odds)
        doubt = DOUBT / (sizes + DOUBT_FADES)
        # `reduce` would add a single text's odds in another order than a batch's.
        odds *= (1 - doubt) / np.add.accumulate(odds)[-1]
        odds += doubt / len(odds)
        return np.ascontiguousarray(odds.T)
