"""Model-written texts, and small corpora made up from them."""

import random
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOLDOVA, ROMANIA, EGYPT = (
    (ROOT / "examples/texts" / f"{name}.txt").read_text("utf-8").strip()
    for name in ("moldova", "romania", "egypt")
)
LEVANT = "شو بدك تعمل هلق انا كتير تعبان وما بدي روح عالشغل بكرا"
ENGLISH = "The council decided yesterday that the roads in several villages will be repaired."
SOURCES = {"md": MOLDOVA, "ro": ROMANIA, "eg": EGYPT}


def corpus(labels=("md", "ro"), rows=120, words=12, seed=0):
    """Each row mixes its label's words with some of every label's, so that labels overlap."""
    chance = random.Random(seed)
    everything = " ".join(SOURCES[label] for label in labels).split()
    names = [labels[row % len(labels)] for row in range(rows)]
    texts = [
        " ".join(
            chance.choice(SOURCES[name].split() if chance.random() < 0.7 else everything)
            for _ in range(chance.randint(words // 2, words * 2))
        )
        for name in names
    ]
    return texts, names


def write_tsv(path, texts, labels):
    rows = "".join(f"{text}\t{label}\n" for text, label in zip(texts, labels, strict=True))
    path.write_text("text\tlabel\n" + rows, "utf-8")
    return path


def made_up_words(count, consonants="bcdfglmnprstvz", vowels="aeiou", seed=0):
    """Distinct words of two to four syllables."""
    chance, words = random.Random(seed), {}
    while len(words) < count:
        syllables = range(chance.randint(2, 4))
        words["".join(chance.choice(consonants) + chance.choice(vowels) for _ in syllables)] = None
    return list(words)
