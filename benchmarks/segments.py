"""How well and how fast mixed documents are cut."""

import random
from collections import defaultdict
from functools import partial
from pathlib import Path

import dialect_onnx
from bundling import held_out

from .measure import in_turn, table

Document = tuple[str, list[str]]
"""A text, and the label of each of its characters."""

_ROWS_IN_A_RUN, _RUNS, _DOCUMENTS = 4, 3, 400


def run(corpora: Path) -> None:
    model, tweets = dialect_onnx.load(), held_out.read(corpora / "arabic-dev/dial2msa.tsv")
    mixed = joined_documents(tweets, mixed=True)
    whole = model.segment_many(text for text, _ in joined_documents(tweets, mixed=False))
    texts = [text for text, _ in mixed] * 5
    seconds = in_turn(
        {name: partial(getattr(model, name), texts) for name in ("classify_many", "segment_many")}
    )
    row = [
        f"{share_right(model, mixed):.1%}",
        f"{sum(len(its) == 1 for its in whole) / len(whole):.1%}",
        f"{seconds['classify_many'] / seconds['segment_many']:.2f}",
    ]
    table("Segments", ["Characters right", "One dialect left whole", "x `classify_many`"], [row])


def joined_documents(corpus: held_out.Corpus, mixed: bool) -> list[Document]:
    """Runs of rows with one label, joined by spaces. In a mixed one each run has another label."""
    chance, rows = random.Random(0), defaultdict[str, list[str]](list)
    for text, label in zip(corpus.texts, corpus.labels, strict=True):
        rows[label].append(text)
    documents = []
    for _ in range(_DOCUMENTS):
        labels = (
            chance.sample(sorted(rows), _RUNS) if mixed else [chance.choice(sorted(rows))] * _RUNS
        )
        runs = [
            (" ".join(chance.sample(rows[label], _ROWS_IN_A_RUN)) + " ", label) for label in labels
        ]
        documents.append(("".join(text for text, _ in runs), [x for text, x in runs for _ in text]))
    return documents


def share_right(model: dialect_onnx.Classifier, documents: list[Document]) -> float:
    texts, truths = zip(*documents, strict=True)
    pairs = zip(model.segment_many(texts), truths, strict=True)
    right = sum(truth[it.start : it.end].count(it.label) for its, truth in pairs for it in its)
    return right / sum(map(len, texts))
