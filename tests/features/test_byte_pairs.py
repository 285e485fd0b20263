import pickle
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from chapter_code.data import load_imdb
from chapter_code.features import BytePairEncoder
from chapter_code.features._byte_pairs import CHUNK

any_text = st.text(st.characters() | st.characters(categories=["Cs"]) | st.sampled_from(" \n\tab"))
repetitive = st.text("aab é.\n", max_size=40)


def naive_chunks(text):
    return [list(chunk.encode("utf-8", "surrogatepass")) for chunk in CHUNK.findall(text)]


def naive_merge(chunk, pair, new):
    merged = []
    for token in chunk:
        if merged and (merged[-1], token) == pair:
            merged[-1] = new
        else:
            merged.append(token)
    return merged


def naive_fit(documents, n_merges):
    """Count every pair of the whole text afresh for each merge."""
    chunks, merges = [chunk for text in documents for chunk in naive_chunks(text)], []
    while len(merges) < n_merges and (counts := Counter(p for c in chunks for p in pairwise(c))):
        merges.append(max(sorted(counts), key=counts.get))
        chunks = [naive_merge(chunk, merges[-1], 255 + len(merges)) for chunk in chunks]
    return merges


def naive_encode(text, merges):
    chunks = naive_chunks(text)
    for new, pair in enumerate(merges, 256):
        chunks = [naive_merge(chunk, pair, new) for chunk in chunks]
    return [token for chunk in chunks for token in chunk]


@pytest.fixture
def encoder():
    return BytePairEncoder(4).fit(["low lower lowest"])


def test_the_hand_example(encoder):
    assert encoder.vocabulary_[256:] == [b"lo", b"low", b" low", b" lowe"]
    assert encoder.encode("slow") == [ord("s"), 257]


@settings(deadline=None, max_examples=300)
@given(st.lists(repetitive, min_size=1, max_size=4), st.integers(0, 40), repetitive)
@example(["aaaaaaa aaa abababa", "aaaa"], 40, "aaaaaaaaa")
def test_agrees_with_the_naive_algorithm(documents, n_merges, text):
    encoder, merges = BytePairEncoder(n_merges).fit(documents), naive_fit(documents, n_merges)
    assert encoder.merges_ == merges
    assert encoder.encode(text) == naive_encode(text, merges)


def test_agrees_with_the_naive_algorithm_on_reviews():
    *documents, text = load_imdb()[0][:9]
    encoder, merges = BytePairEncoder(200).fit(iter(documents)), naive_fit(documents, 200)
    assert encoder.merges_ == merges
    assert encoder.encode(text) == naive_encode(text, merges)


@settings(deadline=None)
@given(any_text, any_text)
@example("", "")
@example("  \r\n\t ", " \x00\x1c\x85\u2028  ")
@example("\ud83d\ude00 😀 \udc80", "e\u0301\ud800")
def test_any_text_comes_back(seen, unseen):
    encoder = BytePairEncoder(20).fit([seen])
    for text in (seen, unseen, unseen + seen):
        assert encoder.decode(encoder.encode(text)) == text


def test_one_very_long_word():
    text = "acgt" * 250_000
    encoder = BytePairEncoder(50).fit([text])
    assert max(map(len, encoder.vocabulary_)) == 100
    assert encoder.decode(encoder.encode(text)) == text


def test_clones_pickles_and_refits(encoder):
    tokens = encoder.encode("a lower glow")
    assert pickle.loads(pickle.dumps(encoder)).encode("a lower glow") == tokens
    assert clone(encoder).fit(["low lower lowest"]).encode("a lower glow") == tokens
    assert encoder.fit(["zz"]).encode("low zz") == [*b"low ", 256]


def test_decodes_arrays_and_half_a_character(encoder):
    assert encoder.decode(np.array(encoder.encode("lowé"))[:-1]) == "low\ufffd"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda e: e.fit("low"), TypeError, "single string"),
        (lambda e: e.fit([["low"]]), TypeError, r"documents\[0\] must be a string"),
        (lambda e: e.fit([]), ValueError, "empty"),
        (lambda e: e.set_params(n_merges=-1).fit(["low"]), ValueError, "n_merges"),
        (lambda e: e.encode(["low"]), TypeError, "text must be a string"),
        (lambda e: e.decode("low"), TypeError, "list of numbers"),
        (lambda e: e.decode([-1]), ValueError, "0 to 259, not -1"),
        (lambda e: e.decode([260]), ValueError, "not 260"),
        (lambda e: e.decode([1.5]), ValueError, "not 1.5"),
        (lambda e: clone(e).encode("low"), NotFittedError, "fit"),
        (lambda e: clone(e).decode([1]), NotFittedError, "fit"),
    ],
)
def test_bad_input(encoder, call, error, message):
    with pytest.raises(error, match=message):
        call(encoder)
