# %% [markdown]
# # Solutions for chapter 7: Preparing text
#
# These go with [chapter 7](../notebooks/07_preparing_text.ipynb). Run the cell below first. For
# each exercise, write your answer, run its cell, and then run the `check` under it. Use plain
# Python and NumPy, and leave your arguments as they are. A document is a list of tokens.

# %%
from collections import Counter
from itertools import pairwise

import numpy as np

from chapter_code.course import Exercise, check

# %% [markdown]
# ## Exercise 1. Warm-up: a bag of words
#
# Return how often each word of `vocabulary` occurs in `tokens`, in the vocabulary's own order. Skip
# the tokens that are not in it.
#
# <details><summary>Hint</summary>
#
# Loop over the vocabulary, and not over the tokens. A list has a `count` method.
#
# </details>


# %% tags=["answer"]
def count_words(tokens, vocabulary):
    """Return an array with one count for each word of the vocabulary."""
    return np.array([tokens.count(word) for word in vocabulary])


# %% tags=["checker"]
exercise = Exercise("count_words", points=1)
WORDS = ["the", "cat", "sat", "on", "mat", "at"]


def some_words(rng, n):
    return rng.choice(WORDS, n).tolist()


@exercise.cases
def _(rng):
    yield ["the", "cat", "saw", "the", "mat"], ["the", "at", "cat"]
    yield [], ["cat", "dog"]
    for n in (6, 12):
        yield some_words(rng, n), rng.permutation(WORDS)[:4].tolist()


@exercise.mistake("You marked whether each word occurs. A bag says how often.")
def _(tokens, vocabulary):
    return count_words(tokens, vocabulary).clip(0, 1)


@exercise.mistake("You sorted the vocabulary. Its order is the order of the columns.")
def _(tokens, vocabulary):
    return count_words(tokens, sorted(vocabulary))


@exercise.mistake("You searched a string, and so found words inside other words.")
def _(tokens, vocabulary):
    return count_words(" ".join(tokens), vocabulary)


# %%
check("count_words")

# %% [markdown]
# ## Exercise 2. Mend the bug
#
# This should keep the `n` words with the most uses in all the documents, and give a tie to the word
# that is first in the alphabet. But its answer changes when the documents are swapped. Mend it.
#
# <details><summary>Hint</summary>
#
# What does `most_common` do with equal counts? Python sorts tuples by their first entries, and
# looks at the second only to break a tie.
#
# </details>


# %% tags=["starter"]
def keep_commonest(documents, n):
    """Return a list of at most n words, in alphabetical order."""
    totals = Counter(word for tokens in documents for word in tokens)
    return sorted(word for word, _ in totals.most_common(n))


print(keep_commonest([["the", "dog"], ["the", "cat"]], 2))
print(keep_commonest([["the", "cat"], ["the", "dog"]], 2))


# %% tags=["answer"]
def keep_commonest(documents, n):
    """Return a list of at most n words, in alphabetical order."""
    totals = Counter(word for tokens in documents for word in tokens)
    return sorted(sorted(totals, key=lambda word: (-totals[word], word))[:n])


# %% tags=["checker"]
exercise = Exercise("keep_commonest", points=1)


@exercise.cases
def _(rng):
    yield [["the", "dog"], ["the", "cat"]], 2
    yield [["so", "so", "so", "bad"], ["bad"]], 1
    yield [["rug", "cat"], []], 5
    yield [["cot", "cut", "cat"]], 1
    for n in (2, 4):
        yield [some_words(rng, 4) for _ in range(3)], n


def totals_of(documents):
    return Counter(word for tokens in documents for word in tokens)


@exercise.mistake("Your ties go to the last word in the alphabet. Did you reverse the whole sort?")
def _(documents, n):
    totals = totals_of(documents)
    return sorted(sorted(totals, key=lambda word: (totals[word], word), reverse=True)[:n])


@exercise.mistake("Those are the right words, but they should come back in alphabetical order.")
def _(documents, n):
    totals = totals_of(documents)
    return sorted(totals, key=lambda word: (-totals[word], word))[:n]


@exercise.mistake("You counted the documents that hold a word. Count all its uses.")
def _(documents, n):
    return keep_commonest([set(tokens) for tokens in documents], n)


# %%
check("keep_commonest")

# %% [markdown]
# ## Exercise 3. TF-IDF for new documents
#
# `train` and `new` are dense matrices of counts, with the same columns. Return the TF-IDF rows of
# `new`, each of Euclidean length 1, with $\text{idf} = \ln \frac{1 + N}{1 + \text{df}} + 1$ learned as it
# should be. A row of zeros stays as it is.
#
# <details><summary>Hint</summary>
#
# `train > 0` marks which documents hold which words. Weight first and scale last, and divide an
# empty row by 1.
#
# </details>


# %% tags=["answer"]
def weigh_new_documents(train, new):
    """Return an array with the shape of new."""
    rows = new * (np.log((1 + len(train)) / (1 + np.sum(train > 0, axis=0))) + 1)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


# %% tags=["checker"]
exercise = Exercise("weigh_new_documents", points=2)


@exercise.cases
def _(rng):
    yield np.array([[2, 1], [2, 0]]), np.array([[1, 1]])
    yield np.array([[3, 0, 1], [1, 0, 0]]), np.array([[0, 0, 0], [1, 2, 0]])
    for n in (3, 5):
        yield rng.poisson(0.9, (n, 4)), rng.poisson(1.5, (2, 4))


def weigh_with(new, N, df, plus=1, norm=2):
    rows = new * (np.log((1 + N) / (1 + df)) + plus)
    lengths = np.linalg.norm(rows, norm, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


@exercise.mistake("Your idf comes from the new documents. It belongs to the training set.")
def _(train, new):
    return weigh_new_documents(new, new)


@exercise.mistake("The new documents have leaked into your idf. Use the training set alone.")
def _(train, new):
    return weigh_new_documents(np.vstack([train, new]), new)


@exercise.mistake("Your df adds up a word's uses. It should count each document once at most.")
def _(train, new):
    return weigh_with(new, len(train), train.sum(axis=0))


@exercise.mistake("A word that is in every document has vanished. Look at the end of the formula.")
def _(train, new):
    return weigh_with(new, len(train), np.sum(train > 0, axis=0), plus=0)


@exercise.mistake("Your rows add up to 1. It is their squares that should.")
def _(train, new):
    return weigh_with(new, len(train), np.sum(train > 0, axis=0), norm=1)


# %%
check("weigh_new_documents")

# %% [markdown]
# ## Exercise 4. One step of byte-pair encoding
#
# Each chunk is a list of string tokens, and occurs as often as its entry in `frequencies` says.
# Find the commonest pair of neighbours, and join it wherever it occurs, from left to right. A tie
# goes to the pair that sorts first. `a a a` holds the pair `a a` twice, and becomes `aa a`. There
# is always a pair.
#
# <details><summary>Hint</summary>
#
# `pairwise(chunk)` gives the pairs. To merge, walk along a chunk with an index, and step by two
# after each join.
#
# </details>


# %% tags=["answer"]
def merge_commonest_pair(chunks, frequencies):
    """Return the new list of chunks."""
    counts = Counter()
    for chunk, frequency in zip(chunks, frequencies, strict=True):
        for pair in pairwise(chunk):
            counts[pair] += frequency
    best = min(counts, key=lambda pair: (-counts[pair], pair))
    merged = []
    for chunk in chunks:
        tokens, i = [], 0
        while i < len(chunk):
            step = 2 if tuple(chunk[i : i + 2]) == best else 1
            tokens.append("".join(chunk[i : i + step]))
            i += step
        merged.append(tokens)
    return merged


# %% tags=["checker"]
exercise = Exercise("merge_commonest_pair", points=3)


@exercise.cases
def _(rng):
    yield [list("low"), list("own"), list("no")], [1, 1, 5]
    yield [list("to"), list("at")], [2, 2]
    yield [list("on"), list("to"), list("at")], [2, 2, 2]
    yield [["a", "bc"], ["ab", "c"], ["a", "z"]], [2, 3, 3]
    yield [["a", "bc"], ["ab", "c"]], [2, 1]
    yield [list("aaa"), list("aaaa"), ["a"]], [1, 1, 3]
    yield [["a", "b"], ["ca", "b"], ["a", "bc"]], [3, 1, 1]
    for n in (4, 6):
        chunks = [rng.choice(["a", "b", "ch"], n).tolist() for _ in range(3)]
        yield chunks, rng.integers(1, 9, 3).tolist()


def merge_with(chunks, frequencies, order=sorted, most=-1, ends=" "):
    weighted = zip(chunks, frequencies, strict=True)
    counts = Counter(pair for chunk, n in weighted for pair in list(pairwise(chunk)) * n)
    a, b = max(order(counts), key=counts.get)
    old, new = f"{ends}{a}  {b}{ends}", f"{ends}{a}{b}{ends}"
    return [f" {'  '.join(chunk)} ".replace(old, new, most).split() for chunk in chunks]


@exercise.mistake("You counted each chunk once, however often it occurs.")
def _(chunks, frequencies):
    return merge_with(chunks, [1] * len(chunks))


@exercise.mistake("Your tie went to the pair that was met first.")
def _(chunks, frequencies):
    return merge_with(chunks, frequencies, order=list)


@exercise.mistake("Your tie went to the pair that sorts last.")
def _(chunks, frequencies):
    return merge_with(chunks, frequencies, order=lambda counts: sorted(counts)[::-1])


@exercise.mistake("You merged only the first occurrence in each chunk.")
def _(chunks, frequencies):
    return merge_with(chunks, frequencies, most=1)


@exercise.mistake("You matched a part of a longer token. Both tokens must match whole.")
def _(chunks, frequencies):
    return merge_with(chunks, frequencies, ends="")


# %%
check("merge_commonest_pair")

# %% [markdown]
# ## Exercise 5. Score a language model
#
# Count the pairs of neighbours in the list `train`, and return the mean NLL of the pairs in the
# list `test`. Use no start or end marks. There are `V` tokens in the vocabulary, and we fall back
# straight on an even guess:
#
# $$p(y \mid h) = \frac{\text{count}(h, y) + \alpha / V}{\text{count}(h) + \alpha}.$$
#
# Here $\text{count}(h)$ is the number of training pairs that start with $h$, and $\alpha > 0$.
#
# <details><summary>Hint</summary>
#
# A `Counter` gives 0 for what it has not seen. Does the last token of `train` start a pair?
#
# </details>


# %% tags=["answer"]
def bigram_nll(train, test, V, alpha):
    """Return the mean of -ln p over the pairs of test."""
    pairs, contexts = Counter(pairwise(train)), Counter(train[:-1])
    p = [(pairs[h, y] + alpha / V) / (contexts[h] + alpha) for h, y in pairwise(test)]
    return -np.mean(np.log(p))


# %% tags=["checker"]
exercise = Exercise("bigram_nll", points=3)


@exercise.cases
def _(rng):
    yield ["a", "b", "a"], ["a", "b"], 2, 1.0
    yield ["a", "b"], ["c", "a", "a"], 3, 2.0
    yield ["a", "b", "a"], ["a", "b", "a", "b", "b"], 2, 1.0
    for alpha in (0.5, 3.0):
        yield some_words(rng, 14), some_words(rng, 5), 6, alpha


@exercise.mistake("The last training token is followed by nothing, so it is no context.")
def _(train, test, V, alpha):
    return bigram_nll([*train, None], test, V, alpha)


@exercise.mistake("You added alpha to every pair. It should be shared among the V tokens.")
def _(train, test, V, alpha):
    return bigram_nll(train, test, V, alpha * V)


@exercise.mistake("That is the total. Take the mean, so that texts of any length compare.")
def _(train, test, V, alpha):
    return bigram_nll(train, test, V, alpha) * (len(test) - 1)


@exercise.mistake("You divided by the number of tokens, but the first is never predicted.")
def _(train, test, V, alpha):
    return bigram_nll(train, test, V, alpha) * (len(test) - 1) / len(test)


# %%
check("bigram_nll")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: search with BM25
#
# Search engines rank documents by a relative of TF-IDF, called BM25 (Robertson and Zaragoza, 2009).
# A word of the query that occurs $c$ times in a document adds to its score
#
# $$\text{idf} \cdot \frac{c\,(k + 1)}{c + k\,(1 - b + b\,L / \bar L)},$$
#
# where $L$ is the document's number of tokens, and $\bar L$ is the mean of that over the documents.
# The setting $k > 0$ says how soon repeats stop helping, and $b$, from 0 to under 1, how much length is held
# against a document. Given a matrix of `counts`, the `idf` of each column and a list of the
# `query`'s columns, all different, score every document.
#
# <details><summary>Hint</summary>
#
# Work out the lengths from all the columns before you pick the query's. `keepdims=True` keeps them
# in a column, ready to broadcast.
#
# </details>


# %% tags=["answer"]
def bm25_scores(counts, idf, query, k, b):
    """Return an array with one score for each document."""
    L = counts.sum(axis=1, keepdims=True)
    c = counts[:, query]
    return c * (k + 1) / (c + k * (1 - b + b * L / L.mean())) @ idf[query]


# %% tags=["checker"]
exercise = Exercise("bm25_scores", points=3)


@exercise.cases
def _(rng):
    yield np.array([[1, 0], [1, 4], [0, 0]]), np.array([2.0, 1.0]), [0], 1.0, 0.5
    for k, b in [(1.2, 0.75), (2.0, 0.3)]:
        query = rng.permutation(5)[:2].tolist()
        yield rng.poisson(3, (3, 5)), rng.uniform(1, 4, 5).round(1), query, k, b


@exercise.mistake("Your lengths count only the query's words. Use the whole document.")
def _(counts, idf, query, k, b):
    return bm25_scores(counts[:, query], idf[query], list(range(len(query))), k, b)


@exercise.mistake("The length of a document makes no difference to your score.")
def _(counts, idf, query, k, b):
    return bm25_scores(counts, idf, query, k, 0)


@exercise.mistake("Your words all weigh the same: the idf is missing.")
def _(counts, idf, query, k, b):
    return bm25_scores(counts, np.ones_like(idf), query, k, b)


# %%
check("bm25_scores")

# %% [markdown]
# ## Question 1
#
# Why must the vocabulary and the idf come from the training set? Say what goes wrong if the test
# set gets its own, and what if both are learned from the two sets together.

# %% [markdown] tags=["model-answer"]
# The model has one weight for each column. With its own vocabulary the test set's columns mean
# other words, and accuracy falls to about that of guessing. With its own idf the columns are scaled
# differently, and a review's row depends on which others came with it. Learning from both sets
# keeps the columns aligned, but lets the features know the test set, which they cannot do for
# future reviews.
#
# **Look for:** a column must keep its meaning; the test set stands in for text not yet seen.

# %% [markdown]
# ## Question 2
#
# Byte-pair encoding has no unknown tokens, even with no merges. What, then, do merges buy, and what
# do too many cost? Who pays most when the merges are learned from English?

# %% [markdown] tags=["model-answer"]
# Merges make sequences shorter and tokens more meaningful, so a context of a fixed number of tokens
# holds more text. Each adds a token that the model must learn about, and late merges are rare, so
# there is little to learn from. Writers of other languages, and above all of other scripts, get few
# merges: their text takes several times as many tokens.
#
# **Look for:** coverage comes from the bytes; length against vocabulary size; other scripts.

# %% [markdown]
# ## Question 3
#
# A friend cuts the vocabulary from 2,000 words to 200, and finds that the held-out NLL per token
# falls. Is the new language model better?

# %% [markdown] tags=["model-answer"]
# The numbers cannot say. Far more tokens are now UNK, and the model gets full credit for predicting
# UNK without saying which word it hides. The task became easier. A fair comparison scores the same
# text in full: use the same tokens, or tokens that lose nothing, and divide the total NLL by the
# number of bytes.
#
# **Look for:** UNK is easy to predict; NLL per token compares only models with the same tokens.

# %% [markdown]
# ## Question 4
#
# Write summarizing as a seq2seq problem. What are $\mathbf{x}$ and $y_t$, what is the training
# loss, and why would an n-gram model be hopeless at it?

# %% [markdown] tags=["model-answer"]
# The input $\mathbf{x}$ is the article's tokens, and $y_t$ is token $t$ of the summary. The loss is
# the sum of $-\ln p(y_t \mid y_1, \dots, y_{t-1}, \mathbf{x})$ over the summary, with its end mark.
# With a small $n$, the article leaves the context after a few tokens. With an $n$ large enough to
# hold it, no context of a new article has ever been counted.
#
# **Look for:** conditioning on the input; only the output is scored; short contexts forget, and
# long ones never repeat.

# %% [markdown]
# Back to [chapter 7](../notebooks/07_preparing_text.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
