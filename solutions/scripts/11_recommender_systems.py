# %% [markdown]
# # Solutions for chapter 11: Recommender systems
#
# These go with [chapter 11](../notebooks/11_recommender_systems.ipynb). Run the cell below first. For
# each exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy alone,
# and leave the arrays that you are given as they are. A matrix `R` has a row for each user, and `nan`
# for each hole.
#
# <span class="with-kernel">*Opened alone, as in Colab? Upload the book's wheel, and first run
# `%pip install ./other_forms*.whl`.*</span>

# %%
import numpy as np

from chapter_code.course import Exercise, Goal, check, ready

hole = np.nan

# %% [markdown]
# ## Exercise 1. Warm-up: the error on what is there
#
# Return the RMSE of a full matrix of predictions, over the filled cells of `R` alone.
#
# <details><summary>Hint 1</summary>
#
# A hole has no error. Which cells should the mean run over, and how many are there?
#
# </details>
#
# <details><summary>Hint 2</summary>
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
    yield np.array([[5, 4, 1], [2, hole, hole], [hole, hole, hole]]), np.full((3, 3), 3)
    for shape in [(2, 3), (4, 5)]:
        yield some_ratings(rng, *shape), rng.uniform(1, 5, shape).round(1)


@exercise.mistake("You treated the holes as ratings of 0. They should not count at all.")
def _(R, predicted):
    return known_rmse(np.nan_to_num(R), predicted)


@exercise.mistake("You divided by the number of all cells. Only the filled ones count.")
def _(R, predicted):
    return np.sqrt(np.nansum((R - predicted) ** 2) / R.size)


@exercise.mistake("You gave each user the same weight. Give each rating the same weight.")
def _(R, predicted):
    rated = ~np.isnan(R).all(axis=1)
    return np.sqrt(np.nanmean((R - predicted)[rated] ** 2, axis=1).mean())


@exercise.mistake("That is the mean squared error. The root is missing.")
def _(R, predicted):
    return known_rmse(R, predicted) ** 2


@exercise.mistake("That is the mean absolute error. Square, take the mean, and only then the root.")
def _(R, predicted):
    return np.nanmean(np.abs(R - predicted))


@exercise.mistake("You took a rating of 0 for a hole. Only nan is a hole.")
def _(R, predicted):
    return known_rmse(np.where(R == 0, hole, R), predicted)


# %%
check("known_rmse")

# %% [markdown]
# ## Exercise 2. The list
#
# Given one user's row of ratings and a score for every item, return the numbers of the `n` best items
# that they have **not** rated, best first. If fewer are left, return just those. No two scores are
# equal, and scores may be negative.
#
# <details><summary>Hint 1</summary>
#
# Sort all the items, then drop the rated ones, and cut the list last.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# `order = np.argsort(-scores)` holds item numbers, best first, and `row[order]` holds the user's
# ratings in that order.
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
    yield np.array([hole, 2, hole, hole]), np.array([1, 9, 3, 2]), 2
    yield np.array([4.0, 2.0]), np.array([1.0, 2.0]), 1
    for n in (2, 3):
        yield rng.permutation([hole] * 5 + [1, 3, 5]), rng.permutation(8) / 2 - 2.25, n


@exercise.mistake("You ranked all the items. Those that the user has rated must stay off the list.")
def _(row, scores, n):
    return np.argsort(-scores)[:n]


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


@exercise.mistake(
    "Those are the right items, but in the order of their numbers. Put the best first."
)
def _(row, scores, n):
    return np.sort(top_unrated(row, scores, n))


@exercise.mistake("Those are the best items' scores. Return their numbers.")
def _(row, scores, n):
    return scores[top_unrated(row, scores, n)]


@exercise.mistake("You took a rating of 0 for a hole. Only nan means that an item is not rated.")
def _(row, scores, n):
    return top_unrated(np.where(row == 0, hole, row), scores, n)


# %%
check("top_unrated")

# %% [markdown]
# ## Exercise 3. Mend the bug
#
# This should predict the holes of `R`, row by row, from the nearest matrix of the given rank. Ratings
# run from 1 to 5, yet it predicts values near 0, and even below. Explain to yourself why those are no
# ratings. Then mend it with one overall mean, as the chapter did.
#
# <details><summary>Hint 1</summary>
#
# The SVD cannot tell a hole from a rating. What does it believe that these users said?
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Only the filling has to change. `np.nanmean` takes a mean that leaves out the holes.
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
    yield some_ratings(rng, 6, 4) + rng.normal(0, 0.1, (6, 4)).round(2), 3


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


@exercise.mistake("You took the mean off, and never put it back. Just fill the holes with it.")
def _(R, rank):
    return with_filling(R - np.nanmean(R), rank, 0)


@exercise.mistake("Centring first is a fair idea, but here leave the known ratings as they are.")
def _(R, rank):
    return np.nanmean(R) + with_filling(R - np.nanmean(R), rank, 0)


@exercise.mistake("You averaged the users' means. Take one mean of all the known ratings.")
def _(R, rank):
    return with_filling(R, rank, np.nanmean(R, axis=1).mean())


# %%
check("predict_holes")

# %% [markdown] tags=["solution"]
# Filled with zeros, the matrix says that every user hates every film that they have not seen, and a
# good approximation faithfully repeats it. The mean is a milder fiction, but still a fiction.

# %% [markdown]
# ## Exercise 4. The baseline, by counting
#
# The chapter used the baseline $\mu + b_u + c_i$, but never showed how to find it. Here is a quick
# way. Take $\mu$, the mean of the known ratings. An item's bias is the sum of what $\mu$ leaves of
# its ratings, divided by their number plus `shrinkage`, which is above 0. Then find each user's bias
# in the same way, from what $\mu$ **and** the items' biases leave. Return the prediction for every
# cell.
#
# <details><summary>Hint 1</summary>
#
# Someone who rates only masterpieces gives many stars, and yet may not be generous. That is why the
# items go first. What bias does the rule give to an item with no ratings?
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# `np.nansum(R - mu, axis=0)` adds up each column, and the same sum of `~np.isnan(R)` counts its
# ratings. `b[:, None] + c` makes a table of every $b_u + c_i$.
#
# </details>


# %% tags=["answer"]
def bias_baseline(R, shrinkage):
    """Return a matrix in the shape of R, with no holes."""
    known, mu = ~np.isnan(R), np.nanmean(R)
    c = np.nansum(R - mu, axis=0) / (known.sum(axis=0) + shrinkage)
    b = np.nansum(R - mu - c, axis=1) / (known.sum(axis=1) + shrinkage)
    return mu + b[:, None] + c


# %% tags=["checker"]
exercise = Exercise("bias_baseline", points=2)


@exercise.cases
def _(rng):
    yield np.array([[5, 1], [3, hole]]), 1
    yield np.array([[5, 2, hole], [hole, hole, hole], [4, hole, hole]]), 2
    yield np.array([[5, 2, 0], [4, 4, 1]]), 3
    for shape, shrinkage in [((3, 5), 0.5), ((5, 4), 4)]:
        yield some_ratings(rng, *shape), shrinkage


@exercise.mistake("A user's bias should come from what the items' biases leave, not from R - mu.")
def _(R, shrinkage):
    known, left = ~np.isnan(R), R - np.nanmean(R)
    c, b = (np.nansum(left, axis) / (known.sum(axis) + shrinkage) for axis in (0, 1))
    return np.nanmean(R) + b[:, None] + c


@exercise.mistake("You fitted the users first. That works too, but here the items go first.")
def _(R, shrinkage):
    return bias_baseline(R.T, shrinkage).T


@exercise.mistake("Your divisors count the holes. Each bias has its own number of ratings.")
def _(R, shrinkage):
    mu = np.nanmean(R)
    c = np.nansum(R - mu, axis=0) / (R.shape[0] + shrinkage)
    return mu + c + np.nansum(R - mu - c, axis=1, keepdims=True) / (R.shape[1] + shrinkage)


@exercise.mistake("You treated the holes as ratings of 0. They should not count at all.")
def _(R, shrinkage):
    return bias_baseline(np.nan_to_num(R), shrinkage)


@exercise.mistake("Those are the two biases alone. A prediction has the mean in it too.")
def _(R, shrinkage):
    return bias_baseline(R, shrinkage) - np.nanmean(R)


@exercise.mistake("Your users' biases hold the mean again. Take off both mu and the items' biases.")
def _(R, shrinkage):
    n = np.sum(~np.isnan(R), axis=1, keepdims=True)
    return bias_baseline(R, shrinkage) + np.nanmean(R) * n / (n + shrinkage)


# %%
check("bias_baseline")

# %% [markdown]
# ## Exercise 5. Films as neighbours
#
# **Item-based** filtering compares films, where the chapter compared users. `opinions` has a row for
# each user and a column for each film, with holes. For each two films, take the cosine of their
# columns over just the $n$ users who rated **both**. Two films with one viewer in common would then
# look like twins, so multiply by $n / (n + \text{shrinkage})$, where `shrinkage` is above 0. Treat a
# film and itself like any other pair. Where there is no cosine, because a length is 0, give 0.
#
# <details><summary>Hint 1</summary>
#
# A column's length now depends on the film that it is compared with. An opinion of exactly 0 is still
# an opinion, and counts towards $n$.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Two loops will do. Or let `Z` have 0 in the holes, and `K` hold the floats 1 and 0 for filled cells
# and holes. Then `Z.T @ Z` has the dot products, `K.T @ K` each $n$, and `(Z**2).T @ K` the squared
# lengths.
#
# </details>


# %% tags=["answer"]
def overlap_cosines(opinions, shrinkage):
    """Return a square matrix, with a row and a column for each film."""
    Z, K = np.nan_to_num(opinions), 1.0 - np.isnan(opinions)
    n, squares = K.T @ K, (Z**2).T @ K
    lengths = np.sqrt(squares * squares.T)
    return Z.T @ Z / np.where(lengths > 0, lengths, 1) * n / (n + shrinkage)


# %% tags=["checker"]
exercise = Exercise("overlap_cosines", points=3)


@exercise.cases
def _(rng):
    yield np.array([[1, 2], [2, hole]]), 1
    yield np.array([[1, hole], [hole, -1]]), 1
    yield np.array([[1, -2, 0], [0, 1, 0]]), 2
    for shape, shrinkage in [((5, 3), 0.5), ((4, 5), 3)]:
        yield some_ratings(rng, *shape) - 3, shrinkage


@exercise.mistake("Your lengths take in a whole column. Use only the users who rated both films.")
def _(opinions, shrinkage):
    Z, K = np.nan_to_num(opinions), 1.0 - np.isnan(opinions)
    unit, n = Z / np.linalg.norm(Z, axis=0).clip(1e-12), K.T @ K
    return unit.T @ unit * n / (n + shrinkage)


@exercise.mistake("You took an opinion of 0 for a hole.")
def _(opinions, shrinkage):
    return overlap_cosines(np.where(opinions == 0, hole, opinions), shrinkage)


@exercise.mistake("You took each hole for an opinion of 0, so every user counts for every pair.")
def _(opinions, shrinkage):
    return overlap_cosines(np.nan_to_num(opinions), shrinkage)


@exercise.mistake("You compared the users. The films are the columns.")
def _(opinions, shrinkage):
    return overlap_cosines(opinions.T, shrinkage)


@exercise.mistake("Those are the plain cosines. Multiply each by n / (n + shrinkage).")
def _(opinions, shrinkage):
    return overlap_cosines(opinions, 1e-12)


@exercise.mistake("Your diagonal is all 1s. A film and itself are shrunk like any other pair.")
def _(opinions, shrinkage):
    return np.where(np.eye(opinions.shape[1]), 1, overlap_cosines(opinions, shrinkage))


@exercise.mistake("Your diagonal is empty. Treat a film and itself like any other pair.")
def _(opinions, shrinkage):
    return np.where(np.eye(opinions.shape[1]), 0, overlap_cosines(opinions, shrinkage))


# %%
check("overlap_cosines")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: factors from pairs
#
# Bayesian personalized ranking (BPR; Rendle and others, 2009) trains the same factors on pairs, as
# RankNet did. A user with the vector $\mathbf{p}$ has liked one item and not rated another. With the
# lead $d = \mathbf{p}^\top (\mathbf{q}_\text{liked} - \mathbf{q}_\text{other})$, the loss is
# $\log(1 + e^{-d})$. Take one step of size `rate` down its gradient, for all three vectors at once,
# with no penalty.
#
# <details><summary>Hint 1</summary>
#
# The loss depends on the three vectors only through $d$, so use the chain rule. Should the step be
# larger when the lead is large, or when it is negative?
#
# </details>
#
# <details><summary>Hint 2</summary>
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
    yield np.array([1, -1]), np.array([0, 2]), np.array([1, 1]), 0.5
    for k, rate in [(2, 0.1), (4, 0.3)]:
        yield *rng.normal(size=(3, k)).round(1), rate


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


@exercise.mistake("You followed the gradient of d alone. Multiply it by the loss's slope in d.")
def _(p, liked, other, rate):
    return p + rate * (liked - other), liked + rate * p, other - rate * p


@exercise.mistake("You scaled the step by the loss itself. The chain rule asks for its derivative.")
def _(p, liked, other, rate):
    step = rate * np.logaddexp(0, p @ (other - liked))
    return p + step * (liked - other), liked + step * p, other - step * p


# %%
check("bpr_step")

# %% [markdown]
# ## Question 1
#
# What does content-based filtering learn from, and what does collaborative filtering learn from? Give
# the main weakness of each, and the result in the chapter that shows it.

# %% [markdown] tags=["model-answer", "id:content-or-collaborative"]
# Content-based filtering learns from one user's ratings and the items' features. It knows nothing
# that the features leave out, such as quality, and it serves more of the same: the genre cosine of
# its lists is over twice that of the users' own likes. Collaborative filtering learns from
# everybody's ratings, and needs no features. It knows nothing of an item or user without ratings: in
# the cold-start figure it falls behind content for unrated films.
#
# **Look for:** features against other users' ratings; the filter bubble; the cold start.

# %% [markdown]
# ## Question 2
#
# Matrix factorization has the lowest RMSE, yet popularity makes better lists. How can both be true?
# Does that prove that people would enjoy popularity's list more?

# %% [markdown] tags=["model-answer", "id:rmse-and-lists"]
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

# %% [markdown] tags=["model-answer", "id:zero-factors"]
# A user's step is proportional to the item's vector, and the item's to the user's. If both are zero,
# nothing ever moves. We start from small random numbers, so the first steps are small as well, and the
# dot products are smaller still. The vectors grow by a steady factor along useful directions, and only
# after some epochs are they long enough to change a prediction.
#
# **Look for:** each gradient contains the other vector; small vectors give small steps.

# %% [markdown]
# ## Lab: a list of your own
#
# The chapter fitted the stars one rating at a time, on top of fixed biases, and kept ALS for the likes. You will
# fit the stars by ALS, learn the biases along with the factors, and then ask your model what to watch. We
# keep the films with 20 ratings or more, so that the whole matrix fits in one array. A cell that
# starts with `if ready(...)` runs once the answers that it names are right.

# %% tags=["demo"]
from chapter_code.data import load_movielens
from chapter_code.display import panels, show

ratings, films = load_movielens()
table = ratings.pivot(index="user", columns="item", values="rating").dropna(axis=1, thresh=20)
titles = films["title"][table.columns].to_numpy()

luck = np.random.default_rng(0).random(table.shape)  # above 0.8, a cell is kept for the goal
R_lab = np.where(luck < 0.8, table, hole)
R_train, R_check = np.where(luck < 0.7, R_lab, hole), np.where(luck < 0.7, hole, R_lab)
print(f"{len(R_train)} users, {len(titles):,} films, {np.sum(~np.isnan(R_train)):,} ratings")

# %% [markdown]
# First the baselines, on the validation ratings.

# %% tags=["demo"]
if ready("known_rmse", "bias_baseline"):
    mean = np.full(R_train.shape, np.nanmean(R_train))
    print(f"the mean:   {known_rmse(R_check, mean):.3f}")
    print(f"the biases: {known_rmse(R_check, bias_baseline(R_train, 5)):.3f}")

# %% [markdown]
# ### Stage 1. The best users for these films
#
# If the films' vectors `Q` stand still, each user's best vector has a formula. The chapter's function of this name
# will not do: it takes every hole for a weak no, and among stars a hole says nothing.
# Return the matrix `P` that minimizes
#
# $$\sum_{(u, i) \text{ known}} (r_{ui} - \mathbf{p}_u^\top \mathbf{q}_i)^2
# + \lambda \sum_u \|\mathbf{p}_u\|^2,$$
#
# where the penalty $\lambda$ is above 0. There are no biases yet. `R` may hold any numbers, and a user may have none.
#
# <details><summary>Hint 1</summary>
#
# No term holds two users, so each user is a problem of their own. Which regression is it, and which
# rows of `Q` are its examples?
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# With `X` for the rows of `Q` that the user rated, and `y` for those ratings, solve
# $(X^\top X + \lambda I)\,\mathbf{p} = X^\top \mathbf{y}$. A loop over the users is quick enough. Or
# give `np.linalg.solve` a stack of all their equations at once.
#
# </details>


# %% tags=["answer"]
def best_vectors(R, Q, penalty):
    """Return P, with one row for each row of R."""
    k = Q.shape[1]
    products = (Q[:, :, None] * Q[:, None, :]).reshape(len(Q), k * k)  # each film's q q'
    known = ~np.isnan(R)
    left = (known.astype(float) @ products).reshape(len(R), k, k) + penalty * np.eye(k)
    right = np.where(known, R, 0) @ Q
    return np.linalg.solve(left, right[:, :, None])[:, :, 0]


# %% tags=["checker"]
exercise = Exercise("best_vectors", points=2)


@exercise.cases
def _(rng):
    yield np.array([[5, hole]]), np.array([[2.0], [1.0]]), 1
    yield np.array([[0, 3], [hole, hole], [hole, -2]]), np.array([[1, 2], [1, 0]]), 2
    for n_users, n_items, k, penalty in [(3, 5, 2, 0.5), (5, 4, 3, 3.0)]:
        Q = rng.normal(size=(n_items, k)).round(2)  # with one digit, a mistake's matrix is singular
        yield some_ratings(rng, n_users, n_items) - 3, Q, penalty


@exercise.mistake("You fitted the holes as if they were 0. Each user has their own rows of Q.")
def _(R, Q, penalty):
    return best_vectors(np.nan_to_num(R), Q, penalty)


@exercise.mistake("You took a 0 for a hole. Only nan is a hole, and a 0 must be fitted too.")
def _(R, Q, penalty):
    return best_vectors(np.where(R == 0, hole, R), Q, penalty)


@exercise.mistake("The penalty stands beside the sum of a user's errors, and not their mean.")
def _(R, Q, penalty):
    counts = np.sum(~np.isnan(R), axis=1).clip(1)
    return np.vstack([best_vectors(R[[u]], Q, penalty * n) for u, n in enumerate(counts)])


@exercise.mistake("Your penalty is added to every entry of the matrix. It belongs on the diagonal.")
def _(R, Q, penalty):
    rows = [(Q[~np.isnan(row)], row[~np.isnan(row)]) for row in R]
    return np.array([np.linalg.solve(X.T @ X + penalty, X.T @ y) for X, y in rows])


@exercise.mistake("You fitted each factor alone. They overlap, so solve for all of them together.")
def _(R, Q, penalty):
    return np.hstack([best_vectors(R, Q[:, [f]], penalty) for f in range(Q.shape[1])])


@exercise.mistake(
    "You paired a user's ratings with the first rows of Q. Use the rated films' rows."
)
def _(R, Q, penalty):
    rated = [row[~np.isnan(row)] for row in R]
    return np.vstack([best_vectors(y[None], Q[: len(y)], penalty) for y in rated])


# %%
check("best_vectors")

# %% [markdown]
# ### Stage 2. A round, with biases
#
# Now the model is $b_u + c_i + \mathbf{p}_u^\top \mathbf{q}_i$, and the penalty counts the squares of the
# biases as well. Make one round of ALS. First hold the films' `Q` and `c` still, and find each user's best
# vector and bias *together*. Then hold those new users still, and do the same for the films.
#
# <details><summary>Hint 1</summary>
#
# You need no new algebra. A bias is the weight of which feature? And while `c` stands still, what is left
# of each rating for the user to explain?
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# Give `Q` one more column, so that the last column of what `best_vectors` returns is `b`. In `R.T` the films
# are the rows, so the same steps fit them too.
#
# </details>


# %% tags=["answer"]
def round_with_biases(R, Q, c, penalty):
    """Return the new (P, b, Q, c). The biases b and c are flat arrays."""
    users = best_vectors(R - c, np.c_[Q, np.ones(len(Q))], penalty)
    P, b = users[:, :-1], users[:, -1]
    items = best_vectors(R.T - b, np.c_[P, np.ones(len(P))], penalty)
    return P, b, items[:, :-1], items[:, -1]


# %% tags=["checker"]
exercise = Exercise("round_with_biases", points=3, atol=1e-5)


@exercise.cases
def _(rng):
    yield np.array([[4, hole]]), np.array([[1], [2]]), np.array([1, 0]), 1
    yield np.array([[4, hole], [0, 2]]), np.array([[1.0], [-1.0]]), np.zeros(2), 2
    for n_users, n_items, penalty in [(3, 5, 0.5), (4, 4, 2.0)]:
        Q, c = rng.normal(size=(n_items, 2)).round(1), rng.normal(size=n_items).round(1)
        yield some_ratings(rng, n_users, n_items) - 3, Q, c, penalty


def one_side(R, Q, penalty):
    fitted = best_vectors(R, np.c_[Q, np.ones(len(Q))], penalty)
    return fitted[:, :-1], fitted[:, -1]


@exercise.mistake("Each side explains the whole rating. Take the other side's biases off first.")
def _(R, Q, c, penalty):
    P, b = one_side(R, Q, penalty)
    return P, b, *one_side(R.T, P, penalty)


@exercise.mistake("The users are right. But the films must fit what the users' new biases leave.")
def _(R, Q, c, penalty):
    P, b = one_side(R - c, Q, penalty)
    return P, b, *one_side(R.T, P, penalty)


@exercise.mistake("The users are right. But the films' old biases are still off: fit them anew.")
def _(R, Q, c, penalty):
    P, b = one_side(R - c, Q, penalty)
    return P, b, *one_side((R - c).T - b, P, penalty)


@exercise.mistake("The films never moved. Fit them too, to the new users.")
def _(R, Q, c, penalty):
    return *one_side(R - c, Q, penalty), Q, c


@exercise.mistake("Your extra column holds the other side's biases. A bias is multiplied by 1.")
def _(R, Q, c, penalty):
    users = best_vectors(R - c, np.c_[Q, c], penalty)
    items = best_vectors(R.T - users[:, -1], users, penalty)
    return users[:, :-1], users[:, -1], items[:, :-1], items[:, -1]


@exercise.mistake(
    "You fitted each bias first, and the vector to what it left. Solve for both at once."
)
def _(R, Q, c, penalty):
    def in_turn(R, Q):
        bias = np.nansum(R, axis=1) / (np.sum(~np.isnan(R), axis=1) + penalty)
        return best_vectors(R - bias[:, None], Q, penalty), bias

    P, b = in_turn(R - c, Q)
    return P, b, *in_turn(R.T - b, P)


@exercise.mistake("Your users explain the whole rating. Take the films' biases off first.")
def _(R, Q, c, penalty):
    return round_with_biases(R, Q, 0 * c, penalty)


@exercise.mistake(
    "The users are right. But the films are fitted to them without a bias of their own."
)
def _(R, Q, c, penalty):
    P, b = one_side(R - c, Q, penalty)
    return P, b, best_vectors((R - c).T - b, P, penalty), c


# %%
check("round_with_biases")

# %% [markdown]
# The loop below starts the films at random, and repeats your round. It takes the mean rating $\mu$ off first,
# because the penalty should pull a prediction towards the mean, and not towards no stars. After each round it
# notes its prediction for every cell.


# %%
def factorize(R, n_factors=10, penalty=12, n_rounds=8):
    Q, c = np.random.default_rng(0).normal(size=(R.shape[1], n_factors)), np.zeros(R.shape[1])
    mu, history = np.nanmean(R), []
    for _ in range(n_rounds):
        P, b, Q, c = round_with_biases(R - mu, Q, c, penalty)
        history.append(mu + np.add.outer(b, c) + np.inner(P, Q))
    return history


# %% [markdown]
# A sanity check comes before any real data. We make a matrix that really is two factors plus biases, and hide half
# of it. With two factors and hardly any penalty, the hidden half must come back almost exactly.

# %% tags=["demo"]
if ready("known_rmse", "round_with_biases"):
    rng = np.random.default_rng(0)
    true = rng.normal(size=(60, 2)) @ rng.normal(size=(2, 50))
    true += rng.normal(size=(60, 1)) + rng.normal(size=50)
    seen = rng.random(true.shape) < 0.5
    rebuilt = factorize(np.where(seen, true, hole), n_factors=2, penalty=0.01, n_rounds=30)[-1]
    hidden = np.where(seen, hole, true)
    print(f"RMSE on the hidden half: {known_rmse(hidden, rebuilt):.2f}")
    print(f"by guessing 0:           {known_rmse(hidden, 0 * true):.2f}")

# %% [markdown]
# Now fit ten factors to the real ratings, with a weak penalty and a strong one.

# %% tags=["demo"]
if ready("known_rmse", "bias_baseline", "round_with_biases"):
    by_biases, curves = known_rmse(R_check, bias_baseline(R_train, 5)), {}
    figure, row = panels("Factors beat the biases only under a strong penalty", 2, sharey=True)
    for axes, penalty in zip(row, (1, 12), strict=True):
        history = factorize(R_train, penalty=penalty)
        curves[penalty] = [[known_rmse(part, p) for part in (R_train, R_check)] for p in history]
        print(
            "penalty {:>2}: training {:.3f}, validation {:.3f}".format(
                penalty, *curves[penalty][-1]
            )
        )
        axes.plot(range(1, 9), curves[penalty], label=["training", "validation"])
        axes.axhline(by_biases, color="grey", ls="--", label="biases alone")
        axes.set(title=f"penalty {penalty}", xlabel="round", ylabel="RMSE")
    axes.legend()
    show(figure, alt="A weak penalty overfits. With a strong one, validation beats the biases.")

# %% [markdown]
# Now it is your turn. Put in films that you know, with half a star to five; a part of a title will
# do. Give some low ratings too, as the model learns from the contrast. You become one more row of
# the matrix.

# %% tags=["demo"]
my_stars = {
    "Toy Story (1995)": 5,
    "Aladdin": 5,
    "Beauty and the Beast": 5,
    "Sound of Music": 4.5,
    "Sleepless in Seattle": 4.5,
    "Pulp Fiction": 1,
    "Fight Club": 2,
    "Clockwork Orange": 1,
}

my_row = np.full(len(titles), hole)
for typed, stars in my_stars.items():
    matches = [i for i, title in enumerate(titles) if typed.lower() in title.lower()]
    if matches:
        film = min(matches, key=lambda i: len(titles[i]))
        my_row[film] = stars
        print(f"{stars:>3}  {titles[film]}")
    else:
        print(f"     No film with 20 ratings has {typed!r} in its title.")

# %% tags=["demo"]
if ready("top_unrated", "round_with_biases"):
    predicted = factorize(np.vstack([R_lab, my_row]))[-1]
    for heading, scores in {
        "Most stars": predicted[-1],
        "Most to your taste": predicted[-1] - predicted.mean(axis=0),
    }.items():
        print(heading, *titles[top_unrated(my_row, scores, 8)], sep="\n    ")

# %% [markdown]
# The first list is mostly films that everybody rates highly, since a few ratings make only a short
# vector. The second takes off what the model expects of the average user. It holds the films that you should like *more than other
# people do*.

# %% [markdown]
# ### Goal: more from the same ratings
#
# `complete_ratings` gets a matrix much like `R_lab`, with its rows and columns shuffled, and
# predicts every cell. It is scored on the fifth of the ratings that this lab left out. Bring the
# RMSE down to **0.83**. The plain assembly below gets about 0.842, and more rounds or
# factors will not get there. Our solution gets about 0.817. Try your ideas on `R_train` and
# `R_check`, where you need a gain of 0.015 stars on the plain assembly. If you tune on the goal's own ratings, its
# score stops being honest.
#
# <details><summary>Hint 1</summary>
#
# So far you have used only the numbers in the filled cells. But someone who has rated thirty horror
# films has told you something, whatever stars they gave.
#
# </details>
#
# <details><summary>Hint 2</summary>
#
# The table of who rated what has no holes, so an SVD can turn it into a few dozen features for each film: its
# strongest patterns, each times its strength. Which of your functions fits the users to film vectors that stand still? Fit them to what the
# biases leave. The best penalty depends on the scale
# of those vectors, so search by powers of ten. Then factorize what is left.
#
# </details>


# %% tags=["starter"]
def complete_ratings(R):
    """Return a matrix in the shape of R, with no holes."""
    return factorize(R)[-1]


# %% tags=["answer"]
def complete_ratings(R):
    """Return a matrix in the shape of R, with no holes."""
    chosen = 1.0 - np.isnan(R)
    chosen /= np.outer(chosen.sum(axis=1) + 1, chosen.sum(axis=0) + 1) ** 0.25
    U, strengths, Vt = np.linalg.svd(chosen, full_matrices=False)
    of_users, of_films = U[:, :30] * strengths[:30], Vt[:30].T * strengths[:30]
    of_users, of_films = of_users / of_users.std(), of_films / of_films.std()

    predicted = bias_baseline(R, 5)
    predicted += best_vectors(R - predicted, of_films, 100) @ of_films.T
    predicted += of_users @ best_vectors((R - predicted).T, of_users, 500).T
    return predicted + factorize(R - predicted, n_rounds=4)[-1]


# %% tags=["goal"]
from chapter_code.data import load_movielens

goal = Goal("complete_ratings", "RMSE", at_most=0.83, points=3)


@goal.trials
def _(rng):
    table = load_movielens()[0].pivot(index="user", columns="item", values="rating")
    R = table.dropna(axis=1, thresh=20).to_numpy()
    scored = np.random.default_rng(0).random(R.shape) >= 0.8
    given = ~scored & (rng.random(R.shape) < 0.98)
    shuffled = np.ix_(rng.permutation(R.shape[0]), rng.permutation(R.shape[1]))
    yield (np.where(given, R, np.nan)[shuffled],), np.where(scored, R, np.nan)[shuffled]


@goal.score
def _(result, truth):
    return np.sqrt(np.mean((result - truth)[~np.isnan(truth)] ** 2))


# %%
check("complete_ratings")

# %% [markdown] tags=["solution"]
# People choose what they watch, so the holes are not missing at random. Films with the same audience
# tend to please the same people, and the pattern of holes shows those audiences without a single
# star. These features are not fitted to the ratings, so they leave fewer numbers to overfit. The
# chapter's ALS learns from such implicit feedback alone.
#
# Our solution has two refinements. We divide each row and column by the fourth
# root of its total, so that the fullest do not dominate the SVD, and we give the users features too.

# %% [markdown]
# Back to [chapter 11](../notebooks/11_recommender_systems.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
