# %% [markdown]
# # Solutions for chapter 11: Recommender systems
#
# These go with [chapter 11](../notebooks/11_recommender_systems.ipynb). Run the cell below first. For
# each exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy alone,
# and leave the arrays that you are given as they are. A matrix `R` has a row for each user, and `nan`
# for each hole.

# %%
import numpy as np

from chapter_code.course import Exercise, check

hole = np.nan

# %% [markdown]
# ## Exercise 1. Warm-up: the error on what is there
#
# Return the RMSE of a full matrix of predictions, over the filled cells of `R` alone.
#
# <details><summary>Hint</summary>
#
# `np.isnan(R)` marks the holes, and `~` turns a mask around. (`R == np.nan` is never true.)
#
# </details>


# %% tags=["answer"]
def known_rmse(R, predicted):
    """Return the root of the mean squared error."""
    return np.sqrt(np.mean((R - predicted)[~np.isnan(R)] ** 2))


# %% tags=["checker"]
exercise = Exercise("known_rmse", points=1)


def some_ratings(rng, n_users, n_items):
    R = rng.integers(1, 6, (n_users, n_items)).astype(float)
    R[:, 2:][rng.random((n_users, n_items - 2)) < 0.4] = hole
    R[0, -1] = hole
    return R


@exercise.cases
def _(rng):
    yield np.array([[5, hole], [hole, 0]]), np.full((2, 2), 3.0)
    for shape in [(2, 3), (4, 5)]:
        yield some_ratings(rng, *shape), rng.uniform(1, 5, shape).round(1)


@exercise.mistake("You treated the holes as ratings of 0. They should not count at all.")
def _(R, predicted):
    return known_rmse(np.nan_to_num(R), predicted)


@exercise.mistake("You divided by the number of all cells. Only the filled ones count.")
def _(R, predicted):
    return np.sqrt(np.nansum((R - predicted) ** 2) / R.size)


@exercise.mistake("That is the mean squared error. The root is missing.")
def _(R, predicted):
    return known_rmse(R, predicted) ** 2


# %%
check("known_rmse")

# %% [markdown]
# ## Exercise 2. The list
#
# Given one user's row of ratings and a score for every item, return the numbers of the `n` best items
# that they have **not** rated, best first. If fewer are left, return just those. No two scores are
# equal, and scores may be negative.
#
# <details><summary>Hint</summary>
#
# Sort all the items, then drop the rated ones, and cut the list last.
#
# </details>


# %% tags=["answer"]
def top_unrated(row, scores, n):
    """Return an array of at most n item numbers."""
    order = np.argsort(-scores)
    return order[np.isnan(row[order])][:n]


# %% tags=["checker"]
exercise = Exercise("top_unrated", points=1)


@exercise.cases
def _(rng):
    yield np.array([5, hole, hole]), np.array([4.0, -2.0, -1.0]), 1
    yield np.array([5, hole, 0, hole, hole]), np.array([5.0, 1.0, 4.0, 3.0, 2.0]), 5
    for n in (2, 3):
        yield rng.permutation([hole] * 5 + [1, 3, 5]), rng.normal(size=8), n


@exercise.mistake("A rated item is on your list. Lowering its score is not enough: drop it.")
def _(row, scores, n):
    return np.argsort(-np.where(np.isnan(row), scores, -np.inf), kind="stable")[:n]


@exercise.mistake("You gave the rated items the score 0, which can beat a negative score.")
def _(row, scores, n):
    return np.argsort(-scores * np.isnan(row), kind="stable")[:n]


@exercise.mistake("Your list has the lowest score first.")
def _(row, scores, n):
    return top_unrated(row, -scores, n)


@exercise.mistake("You cut the list before you dropped the rated items, so it came out short.")
def _(row, scores, n):
    order = np.argsort(-scores)[:n]
    return order[np.isnan(row[order])]


@exercise.mistake("Those are positions among the unrated items. Turn them back into item numbers.")
def _(row, scores, n):
    return np.argsort(-scores[np.isnan(row)])[:n]


# %%
check("top_unrated")

# %% [markdown]
# ## Exercise 3. Mend the bug
#
# This should predict the holes of `R`, row by row, from the nearest matrix of the given rank. Ratings
# run from 1 to 5, yet it predicts values near 0, and even below. Explain to yourself why those are no
# ratings. Then mend it with one overall mean, as the chapter did.
#
# <details><summary>Hint</summary>
#
# The SVD cannot tell a hole from a rating. What does it believe that these users said?
#
# </details>


# %% tags=["starter"]
def predict_holes(R, rank):
    """Return a flat array with one prediction for each hole."""
    filled = np.where(np.isnan(R), 0, R)
    U, strengths, Vt = np.linalg.svd(filled, full_matrices=False)
    return (U[:, :rank] * strengths[:rank] @ Vt[:rank])[np.isnan(R)]


R = np.array(
    [[5, 4, hole, 1, hole], [5, 5, hole, hole, hole], [hole, hole, 5, 4, 5], [hole, 1, 4, 5, 4]]
)
print(predict_holes(R, rank=2).round(2))


# %% tags=["answer"]
def predict_holes(R, rank):
    """Return a flat array with one prediction for each hole."""
    filled = np.where(np.isnan(R), np.nanmean(R), R)
    U, strengths, Vt = np.linalg.svd(filled, full_matrices=False)
    return (U[:, :rank] * strengths[:rank] @ Vt[:rank])[np.isnan(R)]


# %% tags=["checker"]
exercise = Exercise("predict_holes", points=2)


@exercise.cases
def _(rng):
    yield np.array([[5, hole], [1, 3]]), 1
    rows = (
        [5, 4, hole, 1, hole],
        [5, 5, hole, hole, hole],
        [hole, hole, 5, 4, 5],
        [hole, 1, 4, 5, 4],
    )
    yield np.array(rows), 2
    yield some_ratings(rng, 4, 5) + rng.normal(0, 0.1, (4, 5)).round(2), 2


def with_filling(R, rank, value):
    U, strengths, Vt = np.linalg.svd(np.where(np.isnan(R), value, R), full_matrices=False)
    return (U[:, :rank] * strengths[:rank] @ Vt[:rank])[np.isnan(R)]


@exercise.mistake("Your mean counts the holes as zeros. Take that of the known ratings alone.")
def _(R, rank):
    return with_filling(R, rank, np.nansum(R) / R.size)


@exercise.mistake("Clipping hides the symptom. The SVD still believes that every hole is a 0.")
def _(R, rank):
    return with_filling(R, rank, 0).clip(1, 5)


@exercise.mistake(
    "Each user's own mean is a fair idea, but here use one mean for the whole matrix."
)
def _(R, rank):
    return with_filling(R, rank, np.nanmean(R, axis=1, keepdims=True))


# %%
check("predict_holes")

# %% [markdown] tags=["solution"]
# Filled with zeros, the matrix says that every user hates every film that they have not seen, and a
# good approximation faithfully repeats it. The mean is a milder fiction, but still a fiction.

# %% [markdown]
# ## Exercise 4. The neighbours' vote
#
# Some neighbours have the given `cosines` with our user, all above 0. `opinions` has a row for each
# neighbour and a column for each item, with `nan` where they have not rated it. Return, for each item,
# how far above their usual we expect our user to rate it. `shrinkage` is above 0.
#
# <details><summary>Hint</summary>
#
# Both sums of the formula run only over the neighbours who rated the item, so each item has its own
# divisor. An opinion of exactly 0 is still an opinion.
#
# </details>


# %% tags=["answer"]
def vote_of_neighbors(opinions, cosines, shrinkage):
    """Return an array with one number for each item."""
    return cosines @ np.nan_to_num(opinions) / (cosines @ ~np.isnan(opinions) + shrinkage)


# %% tags=["checker"]
exercise = Exercise("vote_of_neighbors", points=2)


@exercise.cases
def _(rng):
    yield np.array([[1, 2, hole], [0, hole, hole]]), np.array([0.6, 0.2]), 0.2
    for shrinkage in (0.5, 2.0):
        yield some_ratings(rng, 4, 5) - 3, rng.uniform(0.1, 1, 4).round(2), shrinkage


@exercise.mistake("Your divisor counts the neighbours who have not rated the item.")
def _(opinions, cosines, shrinkage):
    return vote_of_neighbors(np.nan_to_num(opinions), cosines, shrinkage)


@exercise.mistake("The shrinkage is missing from your divisor.")
def _(opinions, cosines, shrinkage):
    return vote_of_neighbors(opinions, cosines, 0)


@exercise.mistake("You took an opinion of 0 for a hole.")
def _(opinions, cosines, shrinkage):
    return vote_of_neighbors(np.where(opinions == 0, hole, opinions), cosines, shrinkage)


@exercise.mistake("You divided by the number of voters. A weighted mean divides by their weights.")
def _(opinions, cosines, shrinkage):
    return cosines @ np.nan_to_num(opinions) / (np.sum(~np.isnan(opinions), axis=0) + shrinkage)


# %%
check("vote_of_neighbors")

# %% [markdown]
# ## Exercise 5. An epoch of matrix factorization
#
# Predict a rating as `P[u] @ Q[i]`, with no biases. Visit the filled cells of `R` row by row, from left
# to right, and make the chapter's two updates for each. Both updates of a cell use the vectors as they
# were before that cell.
#
# <details><summary>Hint</summary>
#
# Copy `P` and `Q` first. `P[u]` is a view and not a copy, so it changes when `P` does. Working out both
# new vectors before you store either avoids that trap.
#
# </details>


# %% tags=["answer"]
def factorization_epoch(R, P, Q, rate, penalty):
    """Return the new (P, Q)."""
    P, Q = P.copy(), Q.copy()
    for u, i in np.argwhere(~np.isnan(R)):
        p, q = P[u], Q[i]
        error = R[u, i] - p @ q
        P[u], Q[i] = p + rate * (error * q - penalty * p), q + rate * (error * p - penalty * q)
    return P, Q


# %% tags=["checker"]
exercise = Exercise("factorization_epoch", points=3)


@exercise.cases
def _(rng):
    yield np.array([[4.0]]), np.array([[1.0]]), np.array([[2.0]]), 0.1, 0.0
    yield np.array([[4.0, hole]]), np.array([[1.0]]), np.array([[2.0], [1.0]]), 0.1, 0.5
    for k in (2, 3):
        P, Q = rng.normal(size=(3, k)).round(1), rng.normal(size=(4, k)).round(1)
        yield some_ratings(rng, 3, 4) - 3, P, Q, 0.05, 0.1


@exercise.mistake("The item's update used the user's new vector. It needs the old one.")
def _(R, P, Q, rate, penalty):
    P, Q = P.copy(), Q.copy()
    for u, i in np.argwhere(~np.isnan(R)):
        error = R[u, i] - P[u] @ Q[i]
        P[u] += rate * (error * Q[i] - penalty * P[u])
        Q[i] += rate * (error * P[u] - penalty * Q[i])
    return P, Q


@exercise.mistake("You trained on the holes, as if they were ratings of 0.")
def _(R, P, Q, rate, penalty):
    return factorization_epoch(np.nan_to_num(R), P, Q, rate, penalty)


@exercise.mistake("The penalty should pull a vector towards zero, and yours pushes it away.")
def _(R, P, Q, rate, penalty):
    return factorization_epoch(R, P, Q, rate, -penalty)


@exercise.mistake("The penalty is missing.")
def _(R, P, Q, rate, penalty):
    return factorization_epoch(R, P, Q, rate, 0)


@exercise.mistake("The error is the rating less the prediction. Yours has the other sign.")
def _(R, P, Q, rate, penalty):
    return factorization_epoch(R, P, Q, -rate, -penalty)


@exercise.mistake("The rate multiplies the penalty's part of the step, too.")
def _(R, P, Q, rate, penalty):
    return factorization_epoch(R, P, Q, rate, penalty / rate)


# %%
check("factorization_epoch")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: factors for a list
#
# Bayesian personalized ranking (BPR; Rendle and others, 2009) trains the same factors on pairs, as
# RankNet did. A user with the vector $\mathbf{p}$ has liked one item and not rated another. With the
# lead $d = \mathbf{p}^\top (\mathbf{q}_\text{liked} - \mathbf{q}_\text{other})$, the loss is
# $\log(1 + e^{-d})$. Take one step of size `rate` down its gradient, for all three vectors at once,
# with no penalty.
#
# <details><summary>Hint</summary>
#
# The derivative of the loss by $d$ is $-1 / (1 + e^{d})$. Multiply that by the derivative of $d$ by
# each vector, and step the other way.
#
# </details>


# %% tags=["answer"]
def bpr_step(p, liked, other, rate):
    """Return the new (p, liked, other)."""
    step = rate / (1 + np.exp(p @ (liked - other)))
    return p + step * (liked - other), liked + step * p, other - step * p


# %% tags=["checker"]
exercise = Exercise("bpr_step", points=3)


@exercise.cases
def _(rng):
    yield np.array([1.0]), np.array([2.0]), np.array([1.0]), 1.0
    for k in (2, 4):
        yield *rng.normal(size=(3, k)).round(1), 0.1


@exercise.mistake("You stepped up the gradient. The liked item's lead should grow.")
def _(p, liked, other, rate):
    return bpr_step(p, liked, other, -rate)


@exercise.mistake("Your step is largest when the order is already right. Check the sign of d.")
def _(p, liked, other, rate):
    return bpr_step(p, liked, other, rate * np.exp(p @ (liked - other)))


@exercise.mistake("The items' steps used the new p. All three use the vectors as they were.")
def _(p, liked, other, rate):
    step = rate / (1 + np.exp(p @ (liked - other)))
    p = p + step * (liked - other)
    return p, liked + step * p, other - step * p


@exercise.mistake("The other item should move away from the user.")
def _(p, liked, other, rate):
    new_p, new_liked, new_other = bpr_step(p, liked, other, rate)
    return new_p, new_liked, 2 * other - new_other


# %%
check("bpr_step")

# %% [markdown]
# ## Question 1
#
# What does content-based filtering learn from, and what does collaborative filtering learn from? Give
# the main weakness of each, and the result in the chapter that shows it.

# %% [markdown] tags=["model-answer"]
# Content-based filtering learns from one user's ratings and the items' features. It knows nothing that
# the features leave out, such as quality, and it serves more of the same: the genre cosine of its lists
# is over twice that of the users' own likes. Collaborative filtering learns from everybody's ratings,
# and needs no features. It knows nothing of an item or user without ratings: in the cold-start figure
# it falls behind content for unrated films.
#
# **Look for:** features against other users' ratings; the filter bubble; the cold start.

# %% [markdown]
# ## Question 2
#
# Matrix factorization has the lowest RMSE, yet popularity makes better lists. How can both be true?
# Does that prove that people would enjoy popularity's list more?

# %% [markdown] tags=["model-answer"]
# RMSE is measured only on films that the user chose to rate. A list is chosen from all films, and
# scores only if the user both saw and liked one, so it rewards predicting what people watch. It proves
# little about enjoyment: an obscure film that the user would love counts as a miss, because they never
# rated it. Only showing both lists to real users could settle that.
#
# **Look for:** the two measures use different films; unrated is not disliked; a live test.

# %% [markdown]
# ## Question 3
#
# What goes wrong if all the factors start at exactly zero? Use your answer to explain why the
# validation error hardly moves in the first epochs.

# %% [markdown] tags=["model-answer"]
# A user's step is proportional to the item's vector, and the item's to the user's. If both are zero,
# nothing ever moves. We start from small random numbers, so the first steps are small as well, and the
# dot products are smaller still. The vectors grow by a steady factor along useful directions, and only
# after some epochs are they long enough to change a prediction.
#
# **Look for:** each gradient contains the other vector; small vectors give small steps.

# %% [markdown]
# Back to [chapter 11](../notebooks/11_recommender_systems.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
