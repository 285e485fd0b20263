# %% [markdown]
# # Solutions for chapter 6: Preparing tables
#
# These go with [chapter 6](../notebooks/06_preparing_tables.ipynb). Run the cell below first. For each
# exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy alone, and
# leave the arrays that you are given as they are. In an array of numbers, `nan` marks a hole.

# %%
import numpy as np

from chapter_code.course import Exercise, check

hole = np.nan

# %% [markdown]
# ## Exercise 1. Warm-up: the price of dropping
#
# Return the share of the rows of `X` that we would lose by dropping every row with a hole.
#
# <details><summary>Hint</summary>
#
# `np.isnan(X)` is the mask. (`X == np.nan` is never true.) Ask a question of each of its rows.
#
# </details>


# %% tags=["answer"]
def share_dropped(X):
    """Return a number from 0 to 1."""
    return np.isnan(X).any(axis=1).mean()


# %% tags=["checker"]
exercise = Exercise("share_dropped", points=1)


def with_holes(rng, n_rows, n_columns):
    X = rng.normal(2, 3, (n_rows, n_columns)).round(1)
    X[3:][rng.random((n_rows - 3, n_columns)) < 0.3] = hole
    X[-1, 0] = hole
    return rng.permutation(X)


@exercise.cases
def _(rng):
    yield (np.array([[hole, hole], [0, 1], [2, hole], [3, 4], [5, 6]]),)
    yield (np.array([[0.0, -1.0]]),)
    yield (np.array([[hole, 1], [2, hole], [3, hole], [4, 5]]),)
    for shape in [(7, 3), (11, 4)]:
        yield (with_holes(rng, *shape),)


@exercise.mistake("That is the share of the cells. One hole is enough to lose a whole row.")
def _(X):
    return np.isnan(X).mean()


@exercise.mistake("You counted only the rows that are nothing but holes.")
def _(X):
    return np.isnan(X).all(axis=1).mean()


@exercise.mistake("That is the share of the columns with a hole. Check your axis.")
def _(X):
    return np.isnan(X).any(axis=0).mean()


@exercise.mistake("That is the share that we would keep.")
def _(X):
    return 1 - share_dropped(X)


@exercise.mistake("You counted holes, so a row with two of them is lost twice.")
def _(X):
    return np.isnan(X).sum() / len(X)


# %%
check("share_dropped")

# %% [markdown]
# ## Exercise 2. One-hot columns
#
# Given two lists of strings, return a matrix with a row for each value, and a column for each category
# in the order given. A value that is not among the categories gets a row of zeros.
#
# <details><summary>Hint</summary>
#
# The cell in row $n$ and column $k$ answers one question about value $n$ and category $k$. If you ask
# it for every cell, strangers need no special care.
#
# </details>


# %% tags=["answer"]
def indicator_columns(values, categories):
    """Return an array of 0 and 1, of shape (len(values), len(categories))."""
    return np.array([[value == category for category in categories] for value in values], int)


# %% tags=["checker"]
exercise = Exercise("indicator_columns", points=1)


def some(rng, names, n, replace=True):
    return rng.choice(names, n, replace=replace).tolist()


@exercise.cases
def _(rng):
    yield ["Japan", "USA", "Japan"], ["USA", "Japan"]
    yield ["van", "truck"], ["truck", "minivan", "SUV"]
    yield ["minivan"], ["van"]
    for n in (3, 4):
        yield some(rng, list("abcde"), 6), some(rng, list("abcde"), n, replace=False)


@exercise.mistake("You sorted the categories. Keep them in the order given.")
def _(values, categories):
    return indicator_columns(values, sorted(categories))


@exercise.mistake("Your columns come from the values, so they would change with the batch.")
def _(values, categories):
    return indicator_columns(values, sorted(set(values)))


@exercise.mistake("A stranger has landed in the first column, and now passes for that category.")
def _(values, categories):
    return indicator_columns([v if v in categories else categories[0] for v in values], categories)


@exercise.mistake("A stranger has landed in the last column. As an index, -1 is a real place.")
def _(values, categories):
    return indicator_columns([v if v in categories else categories[-1] for v in values], categories)


@exercise.mistake("Between strings, `in` finds 'van' inside 'minivan'. Compare whole names.")
def _(values, categories):
    return np.array([[value in category for category in categories] for value in values], int)


# %%
check("indicator_columns")

# %% [markdown]
# ## Exercise 3. A design matrix with a cross
#
# Car $n$ has the type `kind[n]` and the origin `place[n]`. Build the chapter's design matrix: a column
# of ones, then the `types`, then the `origins`, then every pair, with the type varying fastest. A type or
# origin that is not listed has zeros in its own block and in the pairs, and the rest of its row is as
# usual. You may use your `indicator_columns`.
#
# <details><summary>Hint</summary>
#
# Each pair's column is a product of two columns that you already have. In two nested loops, it is the
# inner one that varies fastest.
#
# </details>


# %% tags=["answer"]
def crossed_design(kind, place, types, origins):
    """Return an array of 0 and 1, with a row for each car."""
    A, B = indicator_columns(kind, types), indicator_columns(place, origins)
    return np.column_stack([np.ones(len(A), int), A, B, *[a * b for b in B.T for a in A.T]])


# %% tags=["checker"]
exercise = Exercise("crossed_design", points=3)


@exercise.cases
def _(rng):
    types, origins = ["SUV", "truck", "family"], ["USA", "Japan"]
    yield ["truck"], ["USA"], types[:2], origins
    yield ["SUV", "truck", "family", "SUV"], ["USA", "Japan", "USA", "Japan"], types, origins
    yield ["van", "truck"], ["Japan", "Korea"], types, origins
    for n_types, n_origins in [(2, 4), (3, 3)]:
        types = some(rng, list("abcd"), n_types, replace=False)
        origins = some(rng, list("wxyz"), n_origins, replace=False)
        yield some(rng, types, 5), some(rng, origins, 5), types, origins


def with_pairs(make_pairs, kind, place, types, origins):
    A, B = indicator_columns(kind, types), indicator_columns(place, origins)
    return np.column_stack([np.ones(len(A), int), A, B, *make_pairs(A.T, B.T)])


@exercise.mistake("In your pairs, the origin varies fastest.")
def _(kind, place, types, origins):
    return with_pairs(lambda A, B: [a * b for a in A for b in B], kind, place, types, origins)


@exercise.mistake("You kept only the pairs that occur, so your columns depend on the batch.")
def _(kind, place, types, origins):
    return with_pairs(
        lambda A, B: [a * b for b in B for a in A if a @ b], kind, place, types, origins
    )


@exercise.mistake("Your pair is on when either of its parts is. It needs both.")
def _(kind, place, types, origins):
    return with_pairs(lambda A, B: [a | b for b in B for a in A], kind, place, types, origins)


@exercise.mistake("The column of ones is missing.")
def _(kind, place, types, origins):
    return crossed_design(kind, place, types, origins)[:, 1:]


@exercise.mistake("One stranger has wiped out both blocks. The feature that is listed keeps its 1.")
def _(kind, place, types, origins):
    X = crossed_design(kind, place, types, origins)
    X[[k not in types or p not in origins for k, p in zip(kind, place, strict=True)], 1:] = 0
    return X


# %%
check("crossed_design")

# %% [markdown]
# ## Exercise 4. Mend the bug
#
# This should fill the holes of a new `batch` with column means, for a model that was trained on `train`.
# Yet the same penguin gets a different mass, depending on who arrives with it. Mend it. `train` has holes
# too, but every column has some values.
#
# <details><summary>Hint</summary>
#
# It is the pitfall of `cat.codes` in another form. Which rows may an imputer learn from?
#
# </details>


# %% tags=["starter"]
def fill_batch(train, batch):
    """Return a copy of batch with no holes."""
    means = np.nanmean(np.vstack([train, batch]), axis=0)
    return np.where(np.isnan(batch), means, batch)


train = np.array([[180, 3000], [200, 4000]])
print(fill_batch(train, np.array([[190, hole], [180, 2900]]))[0])
print(fill_batch(train, np.array([[190, hole], [230, 6200]]))[0])


# %% tags=["answer"]
def fill_batch(train, batch):
    """Return a copy of batch with no holes."""
    means = np.nanmean(train, axis=0)
    return np.where(np.isnan(batch), means, batch)


# %% tags=["checker"]
exercise = Exercise("fill_batch", points=2)


@exercise.cases
def _(rng):
    yield np.array([[1, 2], [2, hole], [9, 6]]), np.array([[hole, 0], [8, hole]])
    for n_columns in (2, 3):
        yield with_holes(rng, 8, n_columns), with_holes(rng, 6, n_columns)


@exercise.mistake("Your means come from the batch, so a row still depends on its companions.")
def _(train, batch):
    return fill_batch(batch, batch)


@exercise.mistake("Your means count the training set's holes as zeros.")
def _(train, batch):
    return fill_batch(np.nan_to_num(train), batch)


@exercise.mistake("You used one mean for the whole table. Each column needs its own.")
def _(train, batch):
    return np.where(np.isnan(batch), np.nanmean(train), batch)


@exercise.mistake("You dropped whole rows of the training set. Their other values still count.")
def _(train, batch):
    return fill_batch(train[~np.isnan(train).any(axis=1)], batch)


@exercise.mistake("Here the nan comes from `train`: a plain mean of a column with a hole is nan.")
def _(train, batch):
    return np.where(np.isnan(batch), train.mean(axis=0), batch)


@exercise.mistake("Those are medians. They are a fair choice too, but here use the means.")
def _(train, batch):
    return np.where(np.isnan(batch), np.nanmedian(train, axis=0), batch)


# %%
check("fill_batch")

# %% [markdown] tags=["solution"]
# The bug also spoils a test. If the batch is the test set, then its values have leaked into the
# preparation, and the score no longer shows how the model will do on rows that it has never met.

# %% [markdown]
# ## Exercise 5. Regression imputation
#
# The array `x` has holes, and `other` is complete. On the rows where `x` is known, fit the least-squares
# line, with a slope and a bias, that predicts `x` from `other`. Fill the holes from that line.
#
# <details><summary>Hint</summary>
#
# `np.polyfit(inputs, outputs, 1)` returns the slope and the bias. It cannot work with holes.
#
# </details>


# %% tags=["answer"]
def fill_from_line(x, other):
    """Return a copy of x with no holes."""
    seen = ~np.isnan(x)
    slope, bias = np.polyfit(other[seen], x[seen], 1)
    return np.where(seen, x, slope * other + bias)


# %% tags=["checker"]
exercise = Exercise("fill_from_line", points=2)


@exercise.cases
def _(rng):
    yield np.array([3, 4, hole]), np.array([1.0, 2.0, 3.0])
    yield np.array([0, hole, 3, 2]), np.array([1.0, -4.0, 2.0, 3.0])
    yield np.array([1.0, 5.0, 3.0]), np.array([0.0, 1.0, 2.0])
    for n in (6, 9):
        yield with_holes(rng, n, 1)[:, 0], rng.permutation(n) + 1.0


@exercise.mistake("You replaced the known values too. A measurement beats a guess.")
def _(x, other):
    seen = ~np.isnan(x)
    return np.polyval(np.polyfit(other[seen], x[seen], 1), other)


@exercise.mistake("You filled the holes with the mean before fitting, which flattens the line.")
def _(x, other):
    line = np.polyfit(other, np.nan_to_num(x, nan=np.nanmean(x)), 1)
    return np.where(np.isnan(x), np.polyval(line, other), x)


@exercise.mistake("Your line has no bias, so it is forced through the origin.")
def _(x, other):
    seen = ~np.isnan(x)
    return np.where(seen, x, other * (other[seen] @ x[seen]) / (other[seen] @ other[seen]))


@exercise.mistake("Your line predicts `other` from `x`. Swap its inputs and outputs.")
def _(x, other):
    seen = ~np.isnan(x)
    return np.where(seen, x, np.polyval(np.polyfit(x[seen], other[seen], 1), other))


# %%
check("fill_from_line")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: weigh the rows that are left
#
# Under MAR we can mend the mean without filling anything. If only one long-flippered bird in four gets
# weighed, let each that does stand for four. This is **inverse probability weighting**. Given `x` with
# holes, and each row's `chance` of being *missing* (below 1), return the weighted mean of the known
# values. Each has the weight 1 over its chance of being *seen*, and we divide by the sum of their weights.
#
# <details><summary>Hint</summary>
#
# Keep the known rows of both arrays first. If all the chances are equal, you should get the plain mean
# of the known values.
#
# </details>


# %% tags=["answer"]
def reweighted_mean(x, chance):
    """Return an estimate of the mean of all the values, the missing ones included."""
    seen = ~np.isnan(x)
    return np.average(x[seen], weights=1 / (1 - chance[seen]))


# %% tags=["checker"]
exercise = Exercise("reweighted_mean", points=3)


@exercise.cases
def _(rng):
    yield np.array([3, 5, hole]), np.array([0.2, 0.75, 0.75])
    yield np.array([hole, 0, 6]), np.array([0.4, 0.4, 0.4])
    for n in (6, 9):
        yield with_holes(rng, n, 1)[:, 0], rng.uniform(0.05, 0.98, n).round(2)


@exercise.mistake("You divided by the chance of being missing, not of being seen.")
def _(x, chance):
    return reweighted_mean(x, 1 - chance)


@exercise.mistake("Your weights favour the rows that are often seen. The rare ones need the help.")
def _(x, chance):
    seen = ~np.isnan(x)
    return np.average(x[seen], weights=1 - chance[seen])


@exercise.mistake("Your divisor includes the weights of the missing rows.")
def _(x, chance):
    return reweighted_mean(np.nan_to_num(x), chance)


@exercise.mistake("Dividing by the number of rows is a known variant, but here use the weights.")
def _(x, chance):
    return np.nansum(x / (1 - chance)) / len(x)


@exercise.mistake("That is the plain mean of the known values, the same as dropping the rows.")
def _(x, chance):
    return np.nanmean(x)


@exercise.mistake("Here the nan comes from the holes in `x`. Keep only the known rows.")
def _(x, chance):
    return np.average(x, weights=1 / (1 - chance))


# %%
check("reweighted_mean")

# %% [markdown]
# ## Question 1
#
# American family cars use 10 litres, American trucks 16, and Japanese family cars 8. What must a model
# with main effects alone, which fits those three exactly, say of Japanese trucks? They really use 10.
# What does a cross change, and what if no Japanese truck was in the training set?

# %% [markdown] tags=["model-answer"]
# Being a truck adds 6 and being Japanese takes away 2, so it must say 14. A cross gives Japanese trucks a
# weight of their own, which can supply the missing −4, so all four can be fitted. If none was seen, that
# column is all zeros in training and the penalty holds its weight at zero. The prediction then comes from
# the bias and the main effects, which is a good reason to keep them beside the cross. It need not be 14
# any more, since the three pairs that were seen take over a part of the main effects' work.
#
# **Look for:** 14, since the effects add; one weight for each pair; an unseen pair learns nothing.

# %% [markdown]
# ## Question 2
#
# A survey asks for age and income. Name the kind of missingness, and say whether the mean of the known
# incomes is biased, if (a) some pages are lost in the post; (b) young people, who earn less, skip the
# question more often; (c) at every age, high earners skip it more often. Could you tell
# which of the three had happened from the returned forms alone?

# %% [markdown] tags=["model-answer"]
# (a) is MCAR, and the mean is unbiased. (b) is MAR: the mean is too high, and imputing from age can mend
# it. (c) is NMAR: the mean is too low, and age cannot mend it. The table can show that holes depend on
# age, which speaks against (a). It can never rule out (c), as that needs the incomes which are missing.
#
# **Look for:** MCAR, MAR, NMAR; unbiased, too high, too low; NMAR cannot be tested from the table alone.

# %% [markdown]
# ## Question 3
#
# A colleague makes a cross with `cat.codes`, separately for the training set and the test set, and gets
# a good test score. In use, the model is given one car at a time, and always predicts the same. Why? Why
# did the test not show it, and what check would have?

# %% [markdown] tags=["model-answer"]
# `cat.codes` numbers only the pairs that occur. A batch of one car has one pair, which always gets the
# number 0. The test set was large enough to hold every pair, so its numbers happened to match those of
# training. A good check encodes a row alone and within a batch, and demands the same result. The mend is
# to fix the categories once, and keep them with the model.
#
# **Look for:** the code depends on the batch; the test set had all the pairs; fixed categories.

# %% [markdown]
# Back to [chapter 6](../notebooks/06_preparing_tables.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
