import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array, issparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.svm import LinearSVC

from chapter_code.features import bag_of_words, build_vocabulary, idf, tf_idf, tokenize

PETS = ["The cat sat on the mat", "The dog lay on the rug"]
corpora = st.lists(st.lists(st.text("abÉя", min_size=1, max_size=2)), min_size=1, max_size=6)


@pytest.mark.parametrize(
    ("sublinear", "once", "on", "the"),
    [(False, 0.42519636, 0.30253071, 0.60506143), (True, 0.44912566, 0.31955661, 0.54105637)],
)
def test_the_two_sentences(sublinear, once, on, the):
    vocabulary = build_vocabulary(PETS)
    counts = bag_of_words(PETS, vocabulary)
    assert " ".join(vocabulary) == "cat dog lay mat on rug sat the"
    assert_array_equal(counts.toarray(), [[1, 0, 0, 1, 1, 0, 1, 2], [0, 1, 1, 0, 1, 1, 0, 2]])
    row = tf_idf(counts, idf(counts), sublinear).toarray()[0]
    assert_allclose(row, [once, 0, 0, once, on, 0, once, the], atol=1e-8)


@settings(deadline=None, max_examples=50)
@given(corpora.filter(any), corpora, st.booleans())
def test_agrees_with_scikit_learn(train, new, sublinear):
    counter = CountVectorizer(analyzer=list).fit(train)
    weigher = TfidfVectorizer(analyzer=list, sublinear_tf=sublinear).fit(train)
    vocabulary = build_vocabulary(train)
    counts, weights = bag_of_words(new, vocabulary), idf(bag_of_words(train, vocabulary))
    rows = tf_idf(counts, weights, sublinear)
    assert issparse(counts) and issparse(rows)
    assert vocabulary == list(counter.get_feature_names_out())
    assert_array_equal(counts.toarray(), counter.transform(new).toarray())
    assert_array_equal(bag_of_words(new, counter.vocabulary_).toarray(), counts.toarray())
    assert_allclose(weights, weigher.idf_)
    assert_allclose(rows.toarray(), weigher.transform(new).toarray())


@pytest.mark.parametrize("documents", [PETS, PETS[::-1]])
def test_ties_go_to_the_first_in_the_alphabet(documents):
    assert build_vocabulary(documents, max_words=5) == ["cat", "dog", "lay", "on", "the"]


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series])
@pytest.mark.parametrize("documents", [PETS, [tokenize(text) for text in PETS]])
def test_any_collection_of_strings_or_token_lists(kind, documents):
    assert build_vocabulary(kind(documents), 2) == ["on", "the"]
    assert_array_equal(bag_of_words(kind(documents), ["the", "cat"]).toarray(), [[2, 1], [2, 0]])


def test_tokens_may_be_numbers():
    assert build_vocabulary([[300, 7, 300], [10]]) == [7, 10, 300]
    assert_array_equal(bag_of_words([[300, 7, 300]], [7, 10, 300]).toarray(), [[1, 0, 2]])


def test_a_huge_matrix_stays_sparse_and_suits_liblinear():
    documents = [[i] for i in range(100_000)]  # 80 GB if it were dense
    counts = bag_of_words(documents, build_vocabulary(documents))
    rows = tf_idf(counts, idf(counts))
    assert rows.nnz == len(documents)
    assert LinearSVC().fit(rows[:2], [0, 1]).score(rows[:2], [0, 1]) == 1


def test_stored_zeros_and_repeats_count_as_their_values_and_are_left_alone():
    counts = csr_array(([1.0, 1, 0, 3], [0, 0, 1, 1], [0, 3, 4]), shape=(2, 2))
    assert_allclose(idf(counts), [np.log(3 / 2) + 1] * 2)
    assert_allclose(tf_idf(counts, [2, 5], sublinear=True).toarray(), np.eye(2))
    assert counts.data.tolist() == [1, 1, 0, 3]


def test_rows_with_no_weight_and_no_rows():
    assert_array_equal(tf_idf([[1, 0], [0, 0]], [0, 1]).toarray(), np.zeros((2, 2)))
    assert tf_idf(bag_of_words([], ["cat"]), [1]).shape == (0, 1)


@pytest.mark.parametrize("call", [build_vocabulary, lambda given: bag_of_words(given, ["cat"])])
@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ("the cat", "single string"),
        (None, "list of texts"),
        (pd.DataFrame({"text": PETS}), "DataFrame"),
        (["cat", np.nan], r"documents\[1\].*float"),
        ([b"cat"], r"documents\[0\].*bytes"),
        ([[["cat"]]], r"tokens in documents\[0\].*list"),
    ],
)
def test_bad_documents(call, documents, message):
    with pytest.raises(TypeError, match=message):
        call(documents)


@pytest.mark.parametrize(
    ("function", "arguments", "error", "message"),
    [
        (build_vocabulary, (PETS, 0), ValueError, "max_words"),
        (build_vocabulary, (["", "?"],), ValueError, "no words"),
        (build_vocabulary, ([["cat", 1]],), TypeError, "mix"),
        (bag_of_words, (PETS, "cat"), TypeError, "vocabulary must be a list"),
        (bag_of_words, (PETS, {"cat"}), TypeError, "order"),
        (bag_of_words, (PETS, []), ValueError, "empty"),
        (bag_of_words, (PETS, ["cat", "cat"]), ValueError, "'cat' more than once"),
        (bag_of_words, (PETS, {"cat": 3}), ValueError, "each column"),
        (idf, ([1, 2],), ValueError, "2-dimensional"),
        (idf, ([[-1]],), ValueError, "negative"),
        (idf, (csr_array([[np.nan]]),), ValueError, "NaN"),
        (tf_idf, ([[1, 2]], [1]), ValueError, "1 weights.*2 columns"),
    ],
)
def test_bad_arguments(function, arguments, error, message):
    with pytest.raises(error, match=message):
        function(*arguments)
