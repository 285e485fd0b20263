import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from chapter_code.features._ngrams import START, NGramCounts

PETS = [text.split() for text in ("the cat sat on the mat", "the dog lay on the rug")]


def test_unsmoothed_probabilities_are_shares():
    p = NGramCounts(PETS, 2).probabilities([["the", "cat", "lay", "on"]], n=2, alpha=0)
    assert_allclose(p, [1, 1 / 4, 0, 1, 0])


def test_smoothing_by_hand():
    unigram = (1 + 2 / 9) / (14 + 2)  # 14 tokens of 9 kinds, with the end marks
    p = NGramCounts(PETS, 2).probability(("cat", "lay"), alpha=2)
    assert p == pytest.approx(2 * unigram / (1 + 2))


@given(
    st.lists(st.lists(st.sampled_from("abc")), min_size=1, max_size=4),
    st.lists(st.sampled_from([START, *"abc"]), max_size=2),
    st.sampled_from([0, 0.5, 100]),
)
def test_the_next_token_has_a_distribution(documents, context, alpha):
    counts = NGramCounts(documents, 3)
    total = sum(counts.probability((*context, token), alpha) for token in counts.vocabulary)
    assert total == pytest.approx(1)


@pytest.mark.parametrize(
    ("tokens", "n", "alpha", "message"),
    [(["bird"], 2, 1, "'bird'.*UNK"), (["cat"], 3, 1, "up to 2"), (["cat"], 2, -1, "alpha")],
)
def test_bad_input(tokens, n, alpha, message):
    with pytest.raises(ValueError, match=message):
        NGramCounts(PETS, 2).probabilities([tokens], n, alpha)
