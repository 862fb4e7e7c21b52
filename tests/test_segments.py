"""Mixed documents."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dialect_onnx
from benchmarks.segments import joined_documents, share_right
from bundling.held_out import read
from dialect_onnx.batching.windows import WINDOW
from dialect_onnx.parts.paths import best_paths
from samples import EGYPT, ENGLISH, LEVANT, MOLDOVA, ROMANIA, ROOT

STANDARD = (
    "أعلنت الوزارة أنها سوف تبدأ تنفيذ المشروع الذي أقره المجلس خلال الأسبوع المقبل، "
    "ولم تحدد بعد موعدا لانتهائه، إلا أنها أكدت أن ذلك لن يستغرق طويلا."
)
BRAZIL = (ROOT / "examples/texts/brazil.txt").read_text("utf-8").strip()


@pytest.mark.parametrize("gap", [" ", "\n\n", " <script>var a = 1</script> ¨ &amp; "])
def test_stretches_of_dialects_and_of_languages(auto, gap):
    parts = [EGYPT, STANDARD, ENGLISH, MOLDOVA, BRAZIL, LEVANT]
    text = gap.join(parts)
    segments = auto.segment(text)
    assert [its.label for its in segments] == [
        "ar-egyptian",
        "ar-msa",
        "und",
        "ro-MD",
        "pt-BR",
        "ar-levantine",
    ]
    assert all(part in text[its.start : its.end] for part, its in zip(parts, segments, strict=True))


@pytest.mark.parametrize("text", [MOLDOVA, ROMANIA, f"{EGYPT} ok thanks {EGYPT}", ENGLISH, " 1 "])
def test_a_text_in_one_dialect_stays_whole_with_its_usual_answer(auto, text):
    answer = auto.classify(text)
    assert auto.segment(text) == [
        dialect_onnx.Segment(0, len(text), answer.label, answer.confidence)
    ]


PIECES = (
    st.sampled_from([EGYPT, MOLDOVA, ENGLISH, " ", "\n", "<p>", "&lt;", "¨", "@a"])
    | st.characters()
)


@given(st.lists(st.lists(PIECES, max_size=6).map("".join), max_size=4))
def test_stretches_cover_any_text_and_are_the_same_in_any_batch(auto, texts):
    for text, segments in zip(texts, auto.segment_many(texts), strict=True):
        assert segments == auto.segment(text)
        assert "".join(text[its.start : its.end] for its in segments) == text
        assert all(its.start < its.end for its in segments)
        assert all(a.label != b.label for a, b in itertools.pairwise(segments))


def test_a_text_of_several_windows(auto):
    half = f"{MOLDOVA} " * (WINDOW // 400)
    first, second = auto.segment(half + f"{EGYPT} " * 2000)
    assert (first.label, second.label, second.start) == ("ro-MD", "ar-egyptian", len(half))


def test_a_users_model_segments_and_a_voting_one_says_why_not(small_model):
    segments = dialect_onnx.load(small_model).segment(f"{MOLDOVA} {ROMANIA}")
    assert [(its.start, its.label) for its in segments] == [(0, "md"), (len(MOLDOVA) + 1, "ro")]
    with pytest.raises(dialect_onnx.DialectError, match="voting model"):
        dialect_onnx.load("ro-vote").segment(MOLDOVA)


@given(st.lists(st.integers(1, 5), min_size=1, max_size=3), st.integers(0, 99))
def test_the_path_is_the_best_of_all_paths(lengths, seed):
    random, firsts = np.random.default_rng(seed), np.cumsum([0, *lengths[:-1]])
    gains, costs = random.normal(size=(sum(lengths), 3)), random.random(sum(lengths))
    found = best_paths(gains, costs, firsts)
    for first, length in zip(firsts, lengths, strict=True):

        def worth(path, first=first):
            changes = [costs[first + n] for n in range(1, len(path)) if path[n] != path[n - 1]]
            return sum(gains[first + n, state] for n, state in enumerate(path)) - sum(changes)

        best = max(map(worth, itertools.product(range(3), repeat=length)))
        assert worth(found[first : first + length]) == pytest.approx(best)


def test_documents_joined_from_real_tweets(corpora, auto):
    tweets = read(corpora / "arabic-dev/dial2msa.tsv")
    assert share_right(auto, joined_documents(tweets, mixed=True)) >= 0.87
    whole = auto.segment_many(text for text, _ in joined_documents(tweets, mixed=False))
    assert sum(len(its) == 1 for its in whole) >= 0.9 * len(whole)
