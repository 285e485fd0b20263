# %% [markdown]
# # Solutions for chapter 9: Online metric learning
#
# These go with [chapter 9](../notebooks/09_online_metric_learning.ipynb). Run the cell below first.
# For each exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy
# alone. Return new arrays, and leave the ones that you are given as they are.

# %%
import numpy as np

from chapter_code.course import Exercise, check

# %% [markdown]
# ## Exercise 1. Warm-up: the loss of a triplet
#
# Return OASIS's hinge loss for a similarity matrix `W` and one triplet.
#
# <details><summary>Hint</summary>
#
# The similarity of `x` to `v` is `x @ W @ v`. By how much should the positive beat the negative?
#
# </details>


# %% tags=["answer"]
def triplet_loss(W, x, positive, negative):
    """Return the hinge loss, a number that is 0 or more."""
    return max(0.0, 1 - x @ W @ (positive - negative))


# %% tags=["checker"]
exercise = Exercise("triplet_loss", points=1)


@exercise.cases
def _(rng):
    east, north = np.eye(2)
    yield np.eye(2), east, 0.25 * east, north
    yield np.eye(2), east, 3 * east, north
    for D in (2, 3, 3, 4):
        x, positive, negative = rng.normal(0, 0.6, (3, D)).round(1)
        yield rng.normal(size=(D, D)).round(1), x, positive, negative


@exercise.mistake("A triplet that is beyond the margin should cost nothing, and earn nothing.")
def _(W, x, positive, negative):
    return 1 - x @ W @ (positive - negative)


@exercise.mistake("That would suit a distance. For a similarity, the positive should score higher.")
def _(W, x, positive, negative):
    return triplet_loss(W, x, negative, positive)


@exercise.mistake("The margin is missing. It is not enough for the positive just to be ahead.")
def _(W, x, positive, negative):
    return max(0.0, -x @ W @ (positive - negative))


@exercise.mistake("W need not be symmetric, so it matters which side of it x stands on.")
def _(W, x, positive, negative):
    return triplet_loss(W.T, x, positive, negative)


# %%
check("triplet_loss")

# %% [markdown]
# ## Exercise 2. One step of OASIS
#
# Return `W` after one triplet, for dense vectors. If `x` is all zeros, or the positive equals the
# negative, no step can help, and `W` stays as it is.
#
# <details><summary>Hint</summary>
#
# Use your `triplet_loss`, and `np.outer` for $\mathbf{x} \mathbf{d}^\top$. A divisor of
# zero is better avoided than survived.
#
# </details>


# %% tags=["answer"]
def oasis_update(W, x, positive, negative, C):
    """Return the new W."""
    d = positive - negative
    reach = (x @ x) * (d @ d)
    if reach == 0:
        return W
    return W + min(C, triplet_loss(W, x, positive, negative) / reach) * np.outer(x, d)


# %% tags=["checker"]
exercise = Exercise("oasis_update", points=2)


@exercise.cases
def _(rng):
    east, north = np.eye(2)
    yield np.eye(2), east, 2 * north, 0 * east, 1.0
    yield np.eye(2), east, 2 * north, 0 * east, 0.1
    yield np.eye(2), east, 3 * east, north, 1.0
    yield np.eye(2), east, north, north, 1.0
    yield np.eye(2), east - north, north, east, 1.0
    for C in (0.01, 0.1, 10.0, 10.0):
        yield 0.2 * rng.normal(size=(3, 3)), *rng.normal(size=(3, 3)), C


@exercise.mistake("Your step has no upper limit. What is C for?")
def _(W, x, positive, negative, C):
    return oasis_update(W, x, positive, negative, np.inf)


@exercise.mistake("You stepped backwards on a triplet that was beyond the margin. Stay passive.")
def _(W, x, positive, negative, C):
    d = positive - negative
    return W + min(C, (1 - x @ W @ d) / ((x @ x) * (d @ d))) * np.outer(x, d)


@exercise.mistake("`a / b * c` multiplies by c. The divisor needs brackets.")
def _(W, x, positive, negative, C):
    d = positive - negative
    return W + min(C, triplet_loss(W, x, positive, negative) / (x @ x) * (d @ d)) * np.outer(x, d)


@exercise.mistake("Your change is transposed: x picks the rows of W, and d the columns.")
def _(W, x, positive, negative, C):
    return W + (oasis_update(W, x, positive, negative, C) - W).T


@exercise.mistake("You divided by the two lengths. The formula has their squares.")
def _(W, x, positive, negative, C):
    d = positive - negative
    reach = np.linalg.norm(x) * np.linalg.norm(d)
    return W + min(C, triplet_loss(W, x, positive, negative) / reach) * np.outer(x, d)


# %%
check("oasis_update")

# %% [markdown]
# ## Exercise 3. Mend the bug
#
# This function should make one step of LEGO, for a pair with the difference `z`. It is right for the
# first pair of a stream, while `A` is still the identity. Later it goes wrong: below, a huge `eta`
# should put the pair almost on its target of 1.
#
# <details><summary>Hint</summary>
#
# Hold each line against the chapter's equations. Which two vectors are the same when `A` is the
# identity, and only then?
#
# </details>


# %% tags=["starter"]
def lego_update(A, z, target, eta):
    """Return the new A. You may assume that z is not zero."""
    h = z @ A @ z
    a = eta * target * h - 1
    y_bar = (a + np.sqrt(a**2 + 4 * eta * h**2)) / (2 * eta * h)
    return A + (y_bar - h) / h**2 * np.outer(z, z)


pair = np.array([1.0, 1.0])
print(f"{pair @ lego_update(np.diag([4.0, 1.0]), pair, target=1, eta=1000) @ pair:.2f}")


# %% tags=["answer"]
def lego_update(A, z, target, eta):
    """Return the new A. You may assume that z is not zero."""
    h = z @ A @ z
    a = eta * target * h - 1
    y_bar = (a + np.sqrt(a**2 + 4 * eta * h**2)) / (2 * eta * h)
    return A + (y_bar - h) / h**2 * np.outer(A @ z, A @ z)


# %% tags=["checker"]
exercise = Exercise("lego_update", points=2)


@exercise.cases
def _(rng):
    yield np.eye(2), np.array([2.0, 0.0]), 1.0, 1.0
    yield np.diag([4.0, 1.0]), np.array([1.0, 1.0]), 1.0, 1.0
    for D in (2, 3, 4):
        L = rng.normal(size=(D, D))
        yield L.T @ L + np.eye(D), rng.normal(size=D), rng.uniform(0.5, 9), rng.uniform(0.05, 1)


@exercise.mistake("Your result is not symmetric. Both halves of the outer product need mending.")
def _(A, z, target, eta):
    return A + (lego_update(A, z, target, eta) - A) @ np.linalg.inv(A)


@exercise.mistake("The pair now moves the right amount, but the change is in the wrong direction.")
def _(A, z, target, eta):
    gain = z @ (lego_update(A, z, target, eta) - A) @ z
    return A + gain / (z @ z) ** 2 * np.outer(z, z)


# %%
check("lego_update")

# %% [markdown]
# ## Exercise 4. Back to a semidefinite matrix
#
# Given a symmetric matrix, return the nearest positive semidefinite one: the same eigenvectors, with
# every negative eigenvalue replaced by 0. More than one may be negative.
#
# <details><summary>Hint</summary>
#
# `values, Q = np.linalg.eigh(A)` puts the eigenvectors in the *columns* of `Q`, and
# `Q @ np.diag(values) @ Q.T` gives `A` back.
#
# </details>


# %% tags=["answer"]
def nearest_semidefinite(A):
    """Return A with its negative eigenvalues set to zero."""
    values, Q = np.linalg.eigh(A)
    return Q @ np.diag(np.maximum(values, 0)) @ Q.T


# %% tags=["checker"]
exercise = Exercise("nearest_semidefinite", points=2)


@exercise.cases
def _(rng):
    yield (np.array([[1.0, 2.0], [2.0, 1.0]]),)
    yield (np.array([[2.0, -1.0], [-1.0, 2.0]]),)
    yield (np.diag([-1.0, -2.0, 3.0]),)
    for D in (3, 4, 5):
        M = rng.normal(size=(D, D)).round(1)
        yield (M + M.T,)


@exercise.mistake("You clipped the entries. Their signs say little about the eigenvalues' signs.")
def _(A):
    return np.maximum(A, 0)


@exercise.mistake("You flipped the negative eigenvalues. Zero is nearer.")
def _(A):
    return 2 * nearest_semidefinite(A) - A


@exercise.mistake("You mended only the lowest eigenvalue. That is enough for POLA, but not here.")
def _(A):
    values, Q = np.linalg.eigh(A)
    return A - min(values[0], 0) * np.outer(Q[:, 0], Q[:, 0])


# %%
check("nearest_semidefinite")

# %% [markdown]
# ## Exercise 5. All of POLA
#
# Each row of `Z` is the difference between the two points of a pair, and `signs` holds +1 for a
# similar pair and −1 for any other. Start from $A = 0$ and $b = 1$, learn from the pairs in order,
# and return `A` and `b`.
#
# <details><summary>Hint</summary>
#
# For each pair: the loss, then $\alpha$, then both updates, then both repairs. Your
# `nearest_semidefinite` makes one of them.
#
# </details>


# %% tags=["answer"]
def run_pola(Z, signs):
    """Return (A, b) after the last pair."""
    A, b = np.zeros((Z.shape[1], Z.shape[1])), 1.0
    for z, y in zip(Z, signs, strict=True):
        alpha = max(0.0, y * (z @ A @ z - b) + 1) / (1 + (z @ z) ** 2)
        A = nearest_semidefinite(A - y * alpha * np.outer(z, z))
        b = max(1.0, b + y * alpha)
    return A, b


# %% tags=["checker"]
exercise = Exercise("run_pola", points=3)


@exercise.cases
def _(rng):
    yield np.array([[2.0, 0.0]]), np.array([-1])
    yield np.array([[1.0, 0.0], [1.0, 1.0]]), np.array([-1, 1])
    yield np.array([[1.0, 0.0], [3.0, 0.0]]), np.array([-1, -1])
    for N, D in [(6, 2), (12, 3)]:
        yield rng.normal(size=(N, D)).round(1), np.resize([-1, -1, 1], N)


def variant(Z, signs, repair=nearest_semidefinite, lowest_b=1.0, lowest_loss=0.0, power=2, start=0):
    A, b = start * np.eye(Z.shape[1]), 1.0
    for z, y in zip(Z, signs, strict=True):
        alpha = max(lowest_loss, y * (z @ A @ z - b) + 1) / (1 + (z @ z) ** power)
        A, b = repair(A - y * alpha * np.outer(z, z)), max(lowest_b, b + y * alpha)
    return A, b


@exercise.mistake("Your A can have a negative eigenvalue. Repair it after every pair.")
def _(Z, signs):
    return variant(Z, signs, repair=lambda A: A)


@exercise.mistake("You repaired A only at the end. Each pair must start from a legal matrix.")
def _(Z, signs):
    A, b = variant(Z, signs, repair=lambda A: A)
    return nearest_semidefinite(A), b


@exercise.mistake("Your threshold fell below 1, where no pair could count as similar.")
def _(Z, signs):
    return variant(Z, signs, lowest_b=-np.inf)


@exercise.mistake("A pair that is already on its own side should change nothing.")
def _(Z, signs):
    return variant(Z, signs, lowest_loss=-np.inf)


@exercise.mistake("You started from the identity. POLA starts from a matrix of zeros.")
def _(Z, signs):
    return variant(Z, signs, start=1)


@exercise.mistake("`z @ z` is the length squared, but the divisor has its fourth power.")
def _(Z, signs):
    return variant(Z, signs, power=1)


# %%
check("run_pola")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: a million features
#
# With a million features, no $D \times D$ matrix fits in memory. So learn only a diagonal: a vector
# $\mathbf{w}$, with the similarity $\sum_f w_f x_f v_f$. Work out OASIS's update for this model. As
# before, it makes the least change that brings the hinge loss to zero, except that its factor $\tau$
# is at most `C`. If no step can help, `w` stays as it is. Build no matrix on the way: `check`
# sees only your results, so that part is up to you.
#
# <details><summary>Hint</summary>
#
# The positive's lead is $\mathbf{w}^\top \mathbf{g}$, for a certain vector $\mathbf{g}$. Step to
# $\mathbf{w} + \tau \mathbf{g}$. By how much does the lead grow?
#
# </details>


# %% tags=["answer"]
def diagonal_update(w, x, positive, negative, C):
    """Return the new w."""
    g = x * (positive - negative)
    if not g.any():
        return w
    return w + min(C, max(0.0, 1 - w @ g) / (g @ g)) * g


# %% tags=["checker"]
exercise = Exercise("diagonal_update", points=3)


@exercise.cases
def _(rng):
    east, north = np.eye(2)
    yield np.ones(2), east + 2 * north, east, north, 1.0
    yield np.ones(2), east + 2 * north, east, north, 0.1
    yield np.ones(2), east, 3 * east, north, 1.0
    yield np.ones(2), east, north, 0 * east, 1.0
    for C in (0.01, 10.0, 10.0):
        yield 0.1 * rng.normal(size=4), *rng.normal(size=(3, 4)), C


@exercise.mistake("That is the full matrix's step size. With only a diagonal, it falls short.")
def _(w, x, positive, negative, C):
    return np.diag(oasis_update(np.diag(w), x, positive, negative, C))


@exercise.mistake("You stepped backwards on a triplet that was beyond the margin. Stay passive.")
def _(w, x, positive, negative, C):
    g = x * (positive - negative)
    return w + min(C, (1 - w @ g) / (g @ g)) * g


@exercise.mistake("The direction and the length are right, but C must still limit the factor.")
def _(w, x, positive, negative, C):
    return diagonal_update(w, x, positive, negative, np.inf)


# %%
check("diagonal_update")

# %% [markdown]
# ## Question 1
#
# OASIS, LEGO and POLA each treat the need for a positive semidefinite matrix in their own way. How?
# What does each way cost?

# %% [markdown] tags=["model-answer"]
# OASIS ignores it and learns a similarity. Its steps are the cheapest, but a distance has to be made
# from $W$ afterwards. LEGO measures change by the LogDet divergence, which grows without limit near
# a zero eigenvalue, so it never leaves the legal region; a step touches all $D^2$ entries. POLA
# steps outside and projects back, which needs an eigenvalue computation after a similar pair, the
# dearest of the three.
#
# **Look for:** OASIS does not enforce it; LEGO's barrier; POLA's projection; a cost for each.

# %% [markdown]
# ## Question 2
#
# One hint in twenty is wrong. Which learner would you expect to suffer most, and which settings
# protect the other two?

# %% [markdown] tags=["model-answer"]
# POLA. It moves all the way to satisfy each pair, and a wrong pair has a large loss, so it causes a
# large step. OASIS limits any one step by $C$, and LEGO weighs the new pair against the past by
# $\eta$. With small values, a wrong hint is outvoted by the many right ones, at the price of slower
# learning.
#
# **Look for:** POLA has no limit on its step; $C$ and $\eta$; the price in speed.

# %% [markdown]
# ## Question 3
#
# A report says: "On Iris, LEGO scored 96% and POLA 95%, so LEGO is the better method." Give two
# reasons to doubt this, and describe the experiment that you would ask for.

# %% [markdown] tags=["model-answer"]
# With about a hundred test rows, the difference is one flower. And both scores change by more than
# that with the seed that draws the pairs, and with the split. I would ask for many splits and seeds,
# the same ones for both methods, with step sizes chosen on validation rows, and for the spread of
# the differences as well as their mean. A claim about the methods also needs more than one data set.
#
# **Look for:** a small test set; variation with seed and split; repeated runs on the same splits.

# %% [markdown]
# Back to [chapter 9](../notebooks/09_online_metric_learning.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
