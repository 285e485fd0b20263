# %% [markdown]
# # Solutions for chapter 10: Learning to rank
#
# These go with [chapter 10](../notebooks/10_learning_to_rank.ipynb). Run the cell below first. For
# each exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy alone,
# and leave the arrays that you are given as they are. The gain is linear unless a task says otherwise.

# %%
import numpy as np

from chapter_code.course import Exercise, check

# %% [markdown]
# ## Exercise 1. Warm-up: DCG
#
# `grades` is an array with the best-placed document first. Return its DCG@k. The list may be shorter
# than `k`.
#
# <details><summary>Hint</summary>
#
# Cut the list first, and then number what is left. The top document is in place 1, and keeps all of
# its gain.
#
# </details>


# %% tags=["answer"]
def dcg(grades, k):
    """Return the DCG of the first k places."""
    top = np.asarray(grades)[:k]
    return np.sum(top / np.log2(np.arange(len(top)) + 2))


# %% tags=["checker"]
exercise = Exercise("dcg", points=1)


@exercise.cases
def _(rng):
    yield np.array([3, 0, 2, 1]), 3
    yield np.array([2.5, 1]), 5
    for n, k in [(5, 2), (8, 5), (12, 10)]:
        yield rng.integers(5, size=n), k


@exercise.mistake("You used the natural logarithm. The discount has base 2.")
def _(grades, k):
    return dcg(grades, k) / np.log(2)


@exercise.mistake("You added up the whole list. Only the first k places count.")
def _(grades, k):
    return dcg(grades, len(grades))


@exercise.mistake("Your first document is divided by log2(1), which is 0. Places start at 1.")
def _(grades, k):
    return np.sum(grades[:k] / np.log2(np.arange(len(grades[:k])) + 1))


@exercise.mistake("That is the exponential gain. Here a document is worth its grade.")
def _(grades, k):
    return dcg(2.0**grades - 1, k)


# %%
check("dcg")

# %% [markdown]
# ## Exercise 2. NDCG
#
# Return the NDCG@k of such a list, or 0 if nothing in it is relevant.
#
# <details><summary>Hint</summary>
#
# Call your `dcg` twice. `np.sort` puts the smallest first, and returns a copy.
#
# </details>


# %% tags=["answer"]
def ndcg(grades, k):
    """Return a number from 0 to 1."""
    ideal = dcg(np.sort(grades)[::-1], k)
    return dcg(grades, k) / ideal if ideal > 0 else 0.0


# %% tags=["checker"]
exercise = Exercise("ndcg", points=2)


@exercise.cases
def _(rng):
    yield np.array([1, 3, 0, 2, 3]), 3
    yield np.array([0, 0]), 2
    yield np.array([0, 0, 1]), 2
    yield np.array([1, 2]), 5
    for n, k in [(6, 2), (12, 10)]:
        yield rng.integers(5, size=n), k


@exercise.mistake(
    "You sorted only the top k to get the ideal list. It comes from all the documents."
)
def _(grades, k):
    return ndcg(grades[:k], k)


@exercise.mistake("Your ideal list has the worst document first.")
def _(grades, k):
    return dcg(grades, k) / dcg(np.sort(grades), k) if grades.any() else 0.0


@exercise.mistake("The ideal list must be cut at k as well.")
def _(grades, k):
    return dcg(grades, k) / dcg(np.sort(grades)[::-1], len(grades)) if grades.any() else 0.0


@exercise.mistake("With nothing relevant, the ideal DCG is 0. That case needs its own answer.")
def _(grades, k):
    return dcg(grades, k) / dcg(np.sort(grades)[::-1], k)


# %%
check("ndcg")

# %% [markdown]
# ## Exercise 3. Which order is better?
#
# Two rankers put the same documents in different orders, such as 1, 3, 0, 2, 3 and 3, 1, 0, 2, 3.
# Guess which is better at $k = 3$. Then write a judge that uses NDCG with the **exponential** gain, $2^g - 1$. It
# returns `"first"`, `"second"` or `"equal"`.
#
# <details><summary>Hint</summary>
#
# You need no new NDCG. Turn the grades into gains, and hand those to the one that you have.
#
# </details>


# %% tags=["answer"]
def better_order(first, second, k):
    """Return "first", "second" or "equal"."""
    a, b = ndcg(2.0**first - 1, k), ndcg(2.0**second - 1, k)
    return "equal" if np.isclose(a, b) else "first" if a > b else "second"


# %% tags=["checker"]
exercise = Exercise("better_order", points=1)


@exercise.cases
def _(rng):
    yield np.array([1, 3, 0, 2, 3]), np.array([3, 1, 0, 2, 3]), 3
    yield np.array([2, 3, 2, 0]), np.array([3, 0, 2, 2]), 4
    yield np.array([2, 1, 0]), np.array([2, 0, 1]), 1
    yield np.array([2, 1, 0]), np.array([2, 0, 1]), 2
    yield np.array([1, 0, 3]), np.array([0, 3, 1]), 2
    yield np.array([0, 2, 1]), np.array([1, 0, 2]), 3
    yield np.array([2, 3, 0]), np.array([3, 0, 2]), 2
    for _ in range(10):
        yield rng.permutation(5), rng.permutation(5), 2


@exercise.mistake("That is the verdict of the linear gain.")
def _(first, second, k):
    return better_order(np.log2(first + 1), np.log2(second + 1), k)


@exercise.mistake("In Python, `^` is no power. Use `**`.")
def _(first, second, k):
    a, b = ndcg(abs(2 ^ first - 1), k), ndcg(abs(2 ^ second - 1), k)
    return "equal" if a == b else "first" if a > b else "second"


@exercise.mistake("You looked past place k. Orders that agree up to there are equal.")
def _(first, second, k):
    return better_order(first, second, len(first))


# %%
check("better_order")

# %% [markdown] tags=["solution"]
# The second order wins under either gain. Both have the same three documents on top, and it puts the
# best of them first.

# %% [markdown]
# ## Exercise 4. Mend the bug
#
# This should return the mean of RankNet's loss over all the pairs in which one document is better
# than the other. (There is always at least one.) Below, both queries are in perfect order, and yet
# the loss is large.
#
# <details><summary>Hint</summary>
#
# Print `is_pair`. Would anyone ever see those two documents on the same page?
#
# </details>


# %% tags=["starter"]
def mean_pair_loss(grades, scores, qid):
    """Return the mean loss of the pairs. Each argument has one entry for each document."""
    is_pair = grades[:, None] > grades
    lead = scores[:, None] - scores
    return np.logaddexp(0, -lead[is_pair]).mean()


print(mean_pair_loss(np.array([1, 0, 3, 2]), np.array([30, 20, 10, 0]), np.array([7, 7, 8, 8])))


# %% tags=["answer"]
def mean_pair_loss(grades, scores, qid):
    """Return the mean loss of the pairs. Each argument has one entry for each document."""
    is_pair = (grades[:, None] > grades) & (qid[:, None] == qid)
    lead = scores[:, None] - scores
    return np.logaddexp(0, -lead[is_pair]).mean()


# %% tags=["checker"]
exercise = Exercise("mean_pair_loss", points=2)


@exercise.cases
def _(rng):
    yield np.array([1, 0, 2]), np.array([1.0, 0.0, -3.0]), np.array([7, 7, 8])
    yield np.array([1, 1, 0]), np.array([2.0, 0.0, 1.0]), np.array([7, 7, 7])
    for n in (7, 11):
        yield np.r_[1, 0, 0, rng.integers(3, size=n - 3)], rng.normal(size=n), np.arange(n) % 2


@exercise.mistake("Two documents of the same grade make no pair: neither should win.")
def _(grades, scores, qid):
    is_pair = (grades[:, None] >= grades) & (qid[:, None] == qid)
    return np.logaddexp(0, scores - scores[:, None])[is_pair].mean()


@exercise.mistake("Pairs from two queries now cost nothing, but they still count in your divisor.")
def _(grades, scores, qid):
    is_pair = grades[:, None] > grades
    return mean_pair_loss(grades, scores, qid) * (qid[:, None] == qid)[is_pair].mean()


@exercise.mistake("You averaged each query first. Here every pair counts the same.")
def _(grades, scores, qid):
    queries = [qid == q for q in np.unique(qid) if np.ptp(grades[qid == q]) > 0]
    return np.mean([mean_pair_loss(grades[rows], scores[rows], qid[rows]) for rows in queries])


@exercise.mistake("The sign of the lead was right as it stood. Look at which pairs are counted.")
def _(grades, scores, qid):
    is_pair = grades[:, None] > grades
    return np.logaddexp(0, scores[:, None] - scores)[is_pair].mean()


# %%
check("mean_pair_loss")

# %% [markdown]
# ## Exercise 5. The lambdas
#
# Return the push on each document of one query, from the equation
# $\lambda_{ij} = \rho_{ij} |\Delta_{ij}|$, without the refinements. There is one spring for
# each pair in which $i$ has a higher grade than $j$. All places count. The
# documents come in **any order**, so find their places from the scores, of which no two are equal. A
# push upwards is positive. At least one grade is above 0.
#
# <details><summary>Hint</summary>
#
# `np.argsort(-scores)` says which document is in each place. You need the reverse: which place each
# document is in. After that, two loops over the documents will do.
#
# </details>


# %% tags=["answer"]
def lambda_pushes(grades, scores):
    """Return an array with one push for each document, in the order given."""
    discount = 1 / np.log2(np.argsort(np.argsort(-scores)) + 2)
    ideal = dcg(np.sort(grades)[::-1], len(grades))
    delta = (grades[:, None] - grades) * (discount[:, None] - discount) / ideal
    rho = 1 / (1 + np.exp(scores[:, None] - scores))
    springs = (grades[:, None] > grades) * rho * np.abs(delta)
    return springs.sum(axis=1) - springs.sum(axis=0)


# %% tags=["checker"]
exercise = Exercise("lambda_pushes", points=3)


@exercise.cases
def _(rng):
    yield np.array([0, 1]), np.array([1.0, 0.0])
    yield np.array([2, 0]), np.array([1.0, 0.0])
    yield np.array([1, 0, 2]), np.array([0.0, 2.0, 1.0])
    for n in (5, 14):
        yield np.r_[2, rng.integers(4, size=n - 1)], rng.normal(size=n)


def variant(grades, scores, place=None, size=np.abs, sign=1, down=1):
    place = np.argsort(np.argsort(-scores)) if place is None else place
    discount = 1 / np.log2(place + 2)
    delta = (grades[:, None] - grades) * (discount[:, None] - discount)
    rho = 1 / (1 + np.exp(sign * (scores[:, None] - scores)))
    springs = (grades[:, None] > grades) * rho * size(delta) / dcg(np.sort(grades)[::-1], 99)
    return springs.sum(axis=1) - down * springs.sum(axis=0)


@exercise.mistake("You took the order of the rows for the places. The scores set the places.")
def _(grades, scores):
    return variant(grades, scores, place=np.arange(len(grades)))


@exercise.mistake("argsort gives the document in each place, and not the place of each document.")
def _(grades, scores):
    return variant(grades, scores, place=np.argsort(-scores))


@exercise.mistake(
    "The better document always goes up. Take the size of the change, without its sign."
)
def _(grades, scores):
    return variant(grades, scores, size=lambda delta: delta)


@exercise.mistake(
    "Your rho is the probability of the right order. It should be that of the wrong one."
)
def _(grades, scores):
    return variant(grades, scores, sign=-1)


@exercise.mistake("A spring has two ends. The worse document is pushed down by as much.")
def _(grades, scores):
    return variant(grades, scores, down=0)


@exercise.mistake("You counted every pair twice, once from each end.")
def _(grades, scores):
    return 2 * lambda_pushes(grades, scores)


@exercise.mistake("That is the change in DCG. Normalize it.")
def _(grades, scores):
    return lambda_pushes(grades, scores) * dcg(np.sort(grades)[::-1], 99)


# %%
check("lambda_pushes")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: mean reciprocal rank
#
# Someone who wants one answer stops at the first relevant document, one with a grade above 0. If that
# is in place $r$, the query scores $1 / r$. Return the mean of this over the queries, leaving out
# those with nothing relevant. The rows come in any order, and no two scores are equal. At least one
# query has a relevant document.
#
# <details><summary>Hint</summary>
#
# For each id in `np.unique(qid)`, pick its rows and sort their grades by falling score.
# `np.flatnonzero` finds the relevant ones, counting from 0.
#
# </details>


# %% tags=["answer"]
def mean_reciprocal_rank(grades, scores, qid):
    """Return a number above 0, and at most 1."""
    lists = [grades[qid == q][np.argsort(-scores[qid == q])] for q in np.unique(qid)]
    return np.mean([1 / (1 + np.flatnonzero(shown)[0]) for shown in lists if shown.any()])


# %% tags=["checker"]
exercise = Exercise("mean_reciprocal_rank", points=2)


@exercise.cases
def _(rng):
    yield np.array([0, 0.5, 2]), np.array([3.0, 2.0, 1.0]), np.array([5, 5, 5])
    yield np.array([1, 0, 0]), np.array([1.0, 2.0, 3.0]), np.array([5, 9, 5])
    for n in (12, 20, 30):
        grades = np.r_[1, rng.choice([0, 0, 0, 1, 2], n - 1)]
        yield grades, rng.normal(size=n), rng.integers(4, size=n)


@exercise.mistake("You counted a query with nothing relevant as 0. Leave it out.")
def _(grades, scores, qid):
    return mean_reciprocal_rank(grades, scores, qid) * len(set(qid[grades > 0])) / len(set(qid))


@exercise.mistake("You sorted with the lowest score first.")
def _(grades, scores, qid):
    return mean_reciprocal_rank(grades, -scores, qid)


@exercise.mistake("You looked for the best document. The reader stops at the first relevant one.")
def _(grades, scores, qid):
    best = np.array([grades[qid == q].max() for q in qid])
    return mean_reciprocal_rank(grades * (grades == best), scores, qid)


# %%
check("mean_reciprocal_rank")

# %% [markdown]
# ## Question 1
#
# How does ranking differ from regression? Describe the pointwise, pairwise and listwise ways to learn
# it, by what each one must look at to work out the push on a document.

# %% [markdown] tags=["model-answer"]
# Regression is judged by how near each prediction is to its target. Ranking is judged only by the
# order within each query, and mostly near the top, so any change of the scores that keeps the order
# is free. A pointwise ranker looks at one document and its grade. A pairwise ranker looks at two
# documents of one query, and which of them is better. A listwise ranker looks at a query's whole list:
# LambdaMART needs all of it to know the places, and so what each swap would do to NDCG.
#
# **Look for:** only the order within a query counts; a document, a pair, a list; places matter only
# to the third.

# %% [markdown]
# ## Question 2
#
# Name the four steps of NDCG, and what each is for. A ranker has an NDCG@10 of 1 on a query with 100
# documents. What do you know about its order, and what do you not know?

# %% [markdown] tags=["model-answer"]
# The gain turns a grade into a worth. The sum gives the worth of the page. The discount makes early
# places count for more. Dividing by the ideal makes rich and poor queries comparable. A 1 says that
# the first ten places hold the ten highest grades, in falling order. The other ninety may be in any
# order, and the top ten may all be poor, if the query had nothing better.
#
# **Look for:** gain, sum, discount, ideal; only the top ten are ideal; 1 is relative to what there was.

# %% [markdown]
# ## Question 3
#
# A colleague adds the feature "this film's mean rating", computed from all the ratings, early and
# late. NDCG on the test users rises. Why should you not be pleased? For which films is the trouble
# worst?

# %% [markdown] tags=["model-answer"]
# The mean contains the very rating that we are trying to predict, so the grade has leaked into the
# features. Splitting by user does not help, because the test users' later ratings are in the mean
# too. On a live site those ratings do not exist yet, and the gain would vanish. It is worst for films
# with few ratings, where one rating is a large share of the mean.
#
# **Look for:** the label is inside the feature; it is not known at the time of use; rarely rated films.

# %% [markdown]
# Back to [chapter 10](../notebooks/10_learning_to_rank.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
