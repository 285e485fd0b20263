# %% [markdown]
# # Solutions for chapter 3: Regression and overfitting
#
# These go with [chapter 3](../notebooks/03_regression_and_overfitting.ipynb). Run the cell below
# first. For each exercise, write your answer, run its cell, and then run the `check` under it. Use
# NumPy alone, and leave the arrays that you are given as they are.

# %%
import numpy as np

from chapter_code.course import Exercise, check

# %% [markdown]
# ## Exercise 1. Warm-up: the size of a typical error
#
# Return the RMSE of some predictions. Both arguments are flat arrays of the same length.
#
# <details><summary>Hint</summary>
#
# Read the name backwards: error, square, mean, root.
#
# </details>


# %% tags=["answer"]
def typical_error(y, predicted):
    """Return the root of the mean squared error."""
    return np.sqrt(np.mean((y - predicted) ** 2))


# %% tags=["checker"]
exercise = Exercise("typical_error", points=1)


@exercise.cases
def _(rng):
    yield np.array([2.0, 1.0]), np.array([3.0, 8.0])
    yield np.array([3.0]), np.array([5.0])
    for n in (3, 6):
        yield tuple(rng.normal(0, 3, (2, n)).round(1))


@exercise.mistake("That is the MSE, whose unit is the square of the label's.")
def _(y, predicted):
    return np.mean((y - predicted) ** 2)


@exercise.mistake("That is the mean absolute error. Did you take the root before the mean?")
def _(y, predicted):
    return np.mean(np.abs(y - predicted))


@exercise.mistake("Your error grows with the number of examples. Average the squares.")
def _(y, predicted):
    return np.linalg.norm(y - predicted)


@exercise.mistake("A standard deviation forgives an error that all the predictions share.")
def _(y, predicted):
    return np.std(y - predicted)


@exercise.mistake("You divided by the number of examples after the root. The mean comes first.")
def _(y, predicted):
    return np.linalg.norm(y - predicted) / len(y)


# %%
check("typical_error")

# %% [markdown]
# ## Exercise 2. A bell for each example
#
# Light cars scatter more than heavy ones, so a better model gives each example its own standard
# deviation. Return the mean Gaussian NLL, given three flat arrays of the same length. It must stay
# finite for a label that is far out in a tail.
#
# <details><summary>Hint</summary>
#
# Take minus the log of the density on paper, for one example. Average last.
#
# </details>


# %% tags=["answer"]
def bell_nll(y, predicted, sigmas):
    """Return the mean negative log likelihood."""
    return np.mean((y - predicted) ** 2 / (2 * sigmas**2) + np.log(2 * np.pi * sigmas**2) / 2)


# %% tags=["checker"]
exercise = Exercise("bell_nll", points=2)


@exercise.cases
def _(rng):
    yield np.array([2.0, 1.0]), np.array([4.0, 5.0]), np.ones(2)
    yield np.array([3.0]), np.array([3.0]), np.array([0.1])
    yield np.array([100.0]), np.array([0.0]), np.array([2.0])
    for n in (3, 5):
        yield *rng.normal(size=(2, n)).round(1), rng.uniform(0.5, 3, n).round(2)


@exercise.mistake("The log term is missing. Without it, a wider bell would always be better.")
def _(y, predicted, sigmas):
    return np.mean((y - predicted) ** 2 / (2 * sigmas**2))


@exercise.mistake("You took sigma for the variance. It is the standard deviation.")
def _(y, predicted, sigmas):
    return bell_nll(y, predicted, np.sqrt(sigmas))


@exercise.mistake("You are off by a constant. What makes the area under the bell 1?")
def _(y, predicted, sigmas):
    return bell_nll(y, predicted, sigmas) - np.log(2 * np.pi) / 2


@exercise.mistake("You averaged the sigmas first. Each residual is judged by its own.")
def _(y, predicted, sigmas):
    return bell_nll(y, predicted, sigmas.mean())


@exercise.mistake("A density rounded to 0 before you took its log. See the hint.")
def _(y, predicted, sigmas):
    density = np.exp(-((y - predicted) ** 2) / (2 * sigmas**2)) / np.sqrt(2 * np.pi * sigmas**2)
    return -np.log(density).mean() if density.all() else np.inf


@exercise.mistake("You took the MSE first. That works only when all the examples share one sigma.")
def _(y, predicted, sigmas):
    return bell_nll(np.sqrt(np.mean((y - predicted) ** 2)), 0, sigmas)


# %%
check("bell_nll")

# %% [markdown]
# ## Exercise 3. Mend the bug
#
# This should fit a polynomial to `x` and `y`, and predict at `x_new`. It is perfect when `x_new` is
# `x`. Yet on other points it is wrong, even for the exact parabola below, where it should give 1, 4
# and 9. Find out why, and mend it. It must work for a single new point, and must not fall into the
# chapter's pitfall when `x` is large.
#
# <details><summary>Hint</summary>
#
# Which features does the point 3 get during the fit, and which during the prediction?
#
# </details>


# %% tags=["starter"]
def predict_curve(x, y, degree, x_new):
    """Return one prediction for each entry of x_new."""

    def design(values):
        z = (values - values.mean()) / values.std()
        return z[:, None] ** np.arange(degree + 1)

    return design(x_new) @ np.linalg.lstsq(design(x), y, rcond=None)[0]


x = np.arange(1.0, 8.0)
print(predict_curve(x, x**2, 2, np.array([1.0, 2.0, 3.0])).round(1))


# %% tags=["answer"]
def predict_curve(x, y, degree, x_new):
    """Return one prediction for each entry of x_new."""

    def design(values):
        z = (values - x.mean()) / x.std()
        return z[:, None] ** np.arange(degree + 1)

    return design(x_new) @ np.linalg.lstsq(design(x), y, rcond=None)[0]


# %% tags=["checker"]
exercise = Exercise("predict_curve", points=2)


@exercise.cases
def _(rng):
    yield np.array([0.0, 1.0, 2.0]), np.array([1.0, 1.0, 4.0]), 1, np.array([3.0, 4.0])
    for low, degree, n_new in [(0, 2, 3), (0, 0, 2), (100_000, 5, 4)]:
        x = low + 10 * np.arange(8) + rng.uniform(0, 5, 8).round(1)
        x_new = low + 5.0 + rng.choice(60, n_new, replace=False)
        yield x, rng.normal(20, 5, 8).round(1), degree, x_new
    # As spread out as the cars' weights, so that centring alone is not enough.
    x = 1500.0 + 500 * np.arange(8) + rng.integers(0, 100, 8)
    yield x, rng.normal(20, 5, 8).round(1), 6, np.array([2200.0, 3000.0, 4700.0])
    yield np.array([0.0, 1.0, 2.0]), np.array([1.0, 1.0, 4.0]), 1, np.array([3.0])


def with_scaling(x, y, degree, x_new, mean, sd):
    w = np.polyfit((x - x.mean()) / x.std(), y, degree)
    return np.polyval(w, (x_new - mean) / sd) if sd else np.full(len(x_new), np.nan)


@exercise.mistake("You mended the centre, but the new points still set their own scale.")
def _(x, y, degree, x_new):
    return with_scaling(x, y, degree, x_new, x.mean(), x_new.std())


@exercise.mistake("You mended the scale, but the new points still set their own centre.")
def _(x, y, degree, x_new):
    return with_scaling(x, y, degree, x_new, x_new.mean(), x.std())


# %%
check("predict_curve")

# %% [markdown] tags=["solution"]
# The new points were standardized by their own mean and spread, so a prediction depended on which
# other points came with it. The scaling is part of the model, and is learned from the training set.
# Removing it altogether mends the parabola, but fails on large values, as in the chapter.

# %% [markdown]
# ## Exercise 4. The features that a network has learned
#
# `weights` is a list `[W1, b1, W2, b2]`, or a longer one for more layers, as in the chapter. Return
# the features that the last, linear layer receives for the rows of `X`, and the network's output.
# A network of just one layer receives `X` itself.
#
# <details><summary>Hint</summary>
#
# `weights[0::2]` holds the matrices, and `weights[1::2]` the biases. Which layers have a `tanh`?
#
# </details>


# %% tags=["answer"]
def features_and_output(weights, X):
    """Return two matrices, (features, output), each with a row for each row of X."""
    for W, b in zip(weights[:-2:2], weights[1:-2:2], strict=True):
        X = np.tanh(X @ W + b)
    return X, X @ weights[-2] + weights[-1]


# %% tags=["checker"]
exercise = Exercise("features_and_output", points=2)


@exercise.cases
def _(rng):
    small = [np.array([[2.0]]), np.array([-2.0]), np.array([[3.0]]), np.array([5.0])]
    yield small, np.array([[1.0], [2.0]])
    for sizes in ([2, 1], [2, 3, 1], [2, 2, 2, 2], [1, 3, 2, 2, 1]):
        weights = []
        for i in range(len(sizes) - 1):
            weights += [rng.normal(size=sizes[i : i + 2]), rng.normal(size=sizes[i + 1])]
        yield [array.round(2) for array in weights], rng.normal(size=(3, sizes[0])).round(1)


def with_layer(weights, X, layer):
    for W, b in zip(weights[:-2:2], weights[1:-2:2], strict=True):
        X = layer(X @ W, b)
    return X, X @ weights[-2] + weights[-1]


@exercise.mistake("Your output can never leave the range from -1 to 1. Look at the last layer.")
def _(weights, X):
    features, output = features_and_output(weights, X)
    return features, np.tanh(output)


@exercise.mistake("Your layers multiply out to one linear layer. What should stand between them?")
def _(weights, X):
    return with_layer(weights, X, lambda sums, b: sums + b)


@exercise.mistake("Your bias lifts the step. It should move it sideways.")
def _(weights, X):
    return with_layer(weights, X, lambda sums, b: np.tanh(sums) + b)


@exercise.mistake("Your hidden units have no biases.")
def _(weights, X):
    return with_layer(weights, X, lambda sums, b: np.tanh(sums))


@exercise.mistake("Your output is right, but you took the features before their tanh.")
def _(weights, X):
    sums = features_and_output(weights[:-2], X)[1] if len(weights) > 2 else X
    return sums, features_and_output(weights, X)[1]


@exercise.mistake("Both are right, but in the wrong order.")
def _(weights, X):
    return features_and_output(weights, X)[::-1]


# %%
check("features_and_output")

# %% [markdown]
# ## Exercise 5. Choose, then report
#
# Each of `training`, `validation` and `test` is a pair `(x, y)`, with `x` between −1 and 1. Fit a
# polynomial of each degree in the list `degrees`, choose one as the chapter did, and return its
# degree and the MSE that you would report. Do not fit it again after choosing. There are no ties.
#
# <details><summary>Hint</summary>
#
# `np.polyfit(x, y, degree)` gives weights for `np.polyval(weights, x)`. Each of the three sets has
# exactly one job.
#
# </details>


# %% tags=["answer"]
def choose_and_report(training, validation, test, degrees):
    """Return (degree, MSE)."""

    def error(degree, x, y):
        return np.mean((y - np.polyval(np.polyfit(*training, degree), x)) ** 2)

    best = min(degrees, key=lambda degree: error(degree, *validation))
    return best, error(best, *test)


# %% tags=["checker"]
exercise = Exercise("choose_and_report", points=3)


@exercise.cases
def _(rng):
    ends, middle = np.array([-1.0, 1.0]), np.zeros(2)
    yield (ends, ends), (ends, middle), (ends, 2 * ends), [0, 1]
    # The validation error rises before it falls.
    x = np.array([-1.0, 0.0, 1.0])
    yield (x, 3 * x**2 + x), (x, 3 * x**2 + x / 4), (x, x), [0, 1, 2]
    yield (x, x), (x, x / 4), (x, -x), [1]  # a better degree is not on the list
    # One large residual outweighs two small ones.
    yield (ends, ends), (np.ones(3), np.array([0.0, 0.0, 4.0])), (ends, middle), [0, 1]
    for degrees in ([1, 3, 6], [5, 0, 2, 3], [4]):
        xs = [np.linspace(-1, 1, 9), *rng.uniform(-1, 1, (2, 5)).round(2)]
        yield *[(x, (np.sin(3 * x) + rng.normal(0, 0.3, len(x))).round(2)) for x in xs], degrees


@exercise.mistake("You reported the score that you chose by, which is too good.")
def _(training, validation, test, degrees):
    return choose_and_report(training, validation, validation, degrees)


@exercise.mistake("You let the test set choose, so its score is no longer honest.")
def _(training, validation, test, degrees):
    return choose_and_report(training, test, test, degrees)


@exercise.mistake("You chose by the training error, which always favours the highest degree.")
def _(training, validation, test, degrees):
    return choose_and_report(training, training, test, degrees)


@exercise.mistake("That is a position in the list. Return the degree that stands there.")
def _(training, validation, test, degrees):
    best, error = choose_and_report(training, validation, test, degrees)
    return degrees.index(best), error


@exercise.mistake("The degree is right, but that is the RMSE. Report the MSE.")
def _(training, validation, test, degrees):
    best, error = choose_and_report(training, validation, test, degrees)
    return best, np.sqrt(error)


@exercise.mistake("You fitted again with the validation set added. Here, keep the first fit.")
def _(training, validation, test, degrees):
    best, _ = choose_and_report(training, validation, test, degrees)
    return choose_and_report(np.hstack([training, validation]), validation, test, [best])


# %%
check("choose_and_report")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: cross-validation
#
# Deal the rows into `k` **folds** like cards: row `n` goes to fold `n % k`, counting from 0. For
# each fold, fit least squares to all the *other* rows, and predict the fold's own. Every row now
# has one prediction, from a fit that never saw it. Return the MSE of these predictions. `X` already
# has any column of ones that it needs, and the folds may differ in size.
#
# <details><summary>Hint</summary>
#
# `np.arange(len(y)) % k == fold` is a mask of one fold's rows, and `~` turns it around. Fill in one
# array of predictions, and score it at the end.
#
# </details>


# %% tags=["answer"]
def cross_validated_mse(X, y, k):
    """Return the mean, over all rows, of the squared held-out residual."""
    predicted = np.empty(len(y))
    for fold in range(k):
        held = np.arange(len(y)) % k == fold
        predicted[held] = X[held] @ np.linalg.lstsq(X[~held], y[~held], rcond=None)[0]
    return np.mean((y - predicted) ** 2)


# %% tags=["checker"]
exercise = Exercise("cross_validated_mse", points=3)


@exercise.cases
def _(rng):
    yield np.ones((4, 1)), np.array([0, 3, 1, 4]), 2  # integers, whose means are not
    yield np.ones((3, 1)), np.array([0.0, 1.0, 4.0]), 3
    for n, k in [(8, 2), (8, 3), (7, 5)]:
        yield rng.normal(size=(n, 2)).round(2), rng.normal(size=n).round(1), k


def squared_residuals(X, y, fit, held):
    return (y[held] - X[held] @ np.linalg.lstsq(X[fit], y[fit], rcond=None)[0]) ** 2


def by_fold(X, y, folds):
    return [squared_residuals(X, y, folds != f, folds == f) for f in np.unique(folds)]


@exercise.mistake("That is the training error: your fits saw the rows that they predicted.")
def _(X, y, k):
    return squared_residuals(X, y, slice(None), slice(None)).mean()


@exercise.mistake("You averaged the folds' means, so a row of a small fold counts for more.")
def _(X, y, k):
    return np.mean([part.mean() for part in by_fold(X, y, np.arange(len(y)) % k)])


@exercise.mistake("Your folds are blocks of neighbouring rows. Deal the rows out in turn.")
def _(X, y, k):
    return np.concatenate(by_fold(X, y, np.sort(np.arange(len(y)) % k))).mean()


@exercise.mistake("Only your last fold was scored.")
def _(X, y, k):
    return by_fold(X, y, np.arange(len(y)) % k)[-1].mean()


@exercise.mistake("You fitted each fold to its own rows. Fit to all the others.")
def _(X, y, k):
    masks = [np.arange(len(y)) % k == fold for fold in range(k)]
    return np.concatenate([squared_residuals(X, y, held, held) for held in masks]).mean()


@exercise.mistake("Your predictions lost their fractions. Is the array for them one of integers?")
def _(X, y, k):
    predicted = np.zeros_like(y)
    for fold in range(k):
        held = np.arange(len(y)) % k == fold
        predicted[held] = X[held] @ np.linalg.lstsq(X[~held], y[~held], rcond=None)[0]
    return np.mean((y - predicted) ** 2)


# %%
check("cross_validated_mse")

# %% [markdown]
# ## Question 1
#
# "The Gaussian NLL is proportional to the MSE, so it makes no difference which we use." What is
# wrong with this, and what is right? Name something that only the NLL can learn.

# %% [markdown] tags=["model-answer"]
# For a fixed $\sigma$, the NLL is a positive multiple of the MSE *plus a constant*, so it is affine
# and not proportional: an MSE of zero does not give an NLL of zero. Both still have their minimum
# at the same weights. But the added term depends on $\sigma$, and charges for a wide bell. So the
# NLL can learn $\sigma$, even one for each example, while the MSE does not mention it.
#
# **Look for:** the added term; the same best weights at a fixed $\sigma$; learning the spread.

# %% [markdown]
# ## Question 2
#
# Which of these can least squares fit directly, and why: $w_0 + w_1 \log x$,
# $w_0 + w_1 \sin(w_2 x)$, and a network whose hidden layers are held fixed?

# %% [markdown] tags=["model-answer"]
# The first and the last. Each is a weighted sum of features that we can compute before the fit:
# 1 and $\log x$, or 1 and the outputs of the last hidden layer. In the second, $w_2$ is inside the
# sine, so the feature itself must be learned, as in a network's training.
#
# **Look for:** linear in the weights, not in $x$; fixed against learned features.

# %% [markdown]
# ## Question 3
#
# Noise alone gives some problem an MSE of 1. Model A has a training MSE of 9 and a validation MSE
# of 10. Model B has 0 and 10. What ails each, and which would more examples help?

# %% [markdown] tags=["model-answer"]
# A underfits. Its gap is small, but it cannot match even the examples that it has seen, so it needs
# better features or more freedom, and more examples would change little. B overfits. It scores
# below the noise, so it has fitted the noise, and its gap is large. More examples would help B, as
# would less freedom or a penalty.
#
# **Look for:** the gap as the sign; the comparison with the noise; more data helps B.

# %% [markdown]
# ## Question 4
#
# You try 500 models, and announce that the one with the lowest test error is the best method for
# regression, with that error as its risk. Give two separate objections.

# %% [markdown] tags=["model-answer"]
# The test set made the choice, so it served as a validation set. The lowest of 500 noisy scores is
# partly luck, and understates the winner's risk; only fresh examples can measure it. And even a
# true winner has won on one problem. Its assumptions suit these data, and on others it may lose, as
# the polynomial did on the cliff.
#
# **Look for:** choosing selects for luck; a fresh test set; no free lunch.

# %% [markdown]
# Back to [chapter 3](../notebooks/03_regression_and_overfitting.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
