# %% [markdown]
# # Solutions for chapter 2: Softmax and negative log likelihood
#
# These go with [chapter 2](../notebooks/02_softmax_and_nll.ipynb). Run the cell below first. For
# each exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy
# alone, and not the book's or SciPy's ready-made functions. Array arguments arrive as NumPy arrays.

# %%
import numpy as np

from chapter_code.course import Exercise, check

# %% [markdown]
# ## Exercise 1. Warm-up, by hand
#
# A model gives three classes the logits $\log 1$, $\log 3$ and $\log 4$. The true class is the
# **last** one. Set `loss_by_hand` to the NLL of this example. Give an exact expression, such as
# `np.log(5)`, and not a rounded number.
#
# <details><summary>Hint</summary>
#
# `exp` undoes `log`. What are the three probabilities?
#
# </details>

# %% tags=["answer"]
loss_by_hand = np.log(2)

# %% tags=["checker"]
exercise = Exercise("loss_by_hand", points=1)


@exercise.mistake("That is the probability of the true class. One more step makes it a loss.")
def _():
    return 0.5


@exercise.mistake("That is the log likelihood. A loss is lower when the model is better.")
def _():
    return np.log(0.5)


@exercise.mistake("You used the logit alone. Its probability also depends on the other logits.")
def _():
    return -np.log(4)


@exercise.mistake("Close, but rounded. Give the expression, and let Python work it out.")
def _():
    return 0.693


# %%
check("loss_by_hand")

# %% [markdown] tags=["solution"]
# After `exp` the scores are 1, 3 and 4, so the last class gets 4 / 8, and $-\log(1/2) = \log 2$.

# %% [markdown]
# ## Exercise 2. Softmax for a batch
#
# Write softmax for an $N \times C$ matrix of logits, one row for each example. It must cope with
# logits as large as 1000, and as small as −1000, in different rows of the same batch.
#
# <details><summary>Hint</summary>
#
# `logits.max(axis=1, keepdims=True)` has the shape $N \times 1$, so NumPy repeats it along each row.
#
# </details>


# %% tags=["answer"]
def softmax_rows(logits):
    """Return the N x C matrix of probabilities."""
    positive = np.exp(logits - logits.max(axis=1, keepdims=True))
    return positive / positive.sum(axis=1, keepdims=True)


# %% tags=["checker"]
exercise = Exercise("softmax_rows", points=1)


@exercise.cases
def _(rng):
    yield (np.array([[0.0, 1.0]]),)
    yield (np.array([[0.0, 1.0], [2.0, 0.0]]),)
    yield (np.array([[1000.0, 1001.0]]),)
    yield (np.array([[1000.0, 1001.0], [-1000.0, -1002.0]]),)
    yield (np.array([[1000.0, -1000.0]]),)
    for shape in [(3, 3), (2, 5), (6, 4)]:
        yield (rng.normal(0, 2, shape).round(1),)


@exercise.mistake("The formula is right, but exp overflows. What can you do to a row for free?")
def _(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


@exercise.mistake("One shift for the whole batch leaves a low row with nothing but zeros.")
def _(logits):
    positive = np.exp(logits - logits.max())
    return positive / positive.sum(axis=1, keepdims=True)


@exercise.mistake("After your shift, some logits are still far above 0, where exp overflows.")
def _(logits):
    positive = np.exp(logits - logits.mean(axis=1, keepdims=True))
    return positive / positive.sum(axis=1, keepdims=True)


@exercise.mistake("A maximum of shape (N,) is lined up with the columns. See the hint.")
def _(logits):
    positive = np.exp(logits - logits.max(axis=1))
    return positive / positive.sum(axis=1)


@exercise.mistake("Your whole matrix adds up to 1. Each example needs a total of its own.")
def _(logits):
    positive = np.exp(logits - logits.max())
    return positive / positive.sum()


@exercise.mistake("Your columns add up to 1, but the classes of one example lie along a row.")
def _(logits):
    positive = np.exp(logits - logits.max(axis=0))
    return positive / positive.sum(axis=0)


@exercise.mistake("A sum of shape (N,) is lined up with the columns, not the rows. See the hint.")
def _(logits):
    positive = np.exp(logits - logits.max(axis=1, keepdims=True))
    return positive / positive.sum(axis=1)


# %%
check("softmax_rows")

# %% [markdown]
# ## Exercise 3. The mean NLL
#
# Given the true classes `y`, numbered from 0, and an $N \times C$ matrix of logits, return the mean
# NLL as one number. A confident blunder must get its true, finite loss.
#
# <details><summary>Hint</summary>
#
# Work out the log probabilities without ever forming the probabilities. `M[np.arange(N), y]` picks
# one entry from each row of `M`.
#
# </details>


# %% tags=["answer"]
def mean_nll(y, logits):
    """Return the mean negative log likelihood of the classes y."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_p = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return -log_p[np.arange(len(y)), y].mean()


# %% tags=["checker"]
exercise = Exercise("mean_nll", points=2)


@exercise.cases
def _(rng):
    yield np.array([1]), np.array([[0.0, 1.0]])
    yield np.array([1]), np.array([[1000.0, 0.0]])
    yield np.array([0, 1]), np.array([[1000.0, 1001.0], [-1000.0, -1002.0]])
    yield np.array([1, 2]), np.array([[1, 2.5, 1.2], [0.8, 0.5, 2]])
    for N, C in [(3, 3), (5, 2), (8, 4)]:
        yield rng.integers(C, size=N), rng.normal(0, 2, (N, C)).round(1)


def log_probabilities(logits):
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


@exercise.mistake("A tiny probability rounded to 0 before you took its log. Take the log on paper.")
def _(y, logits):
    return -np.log(softmax_rows(logits)[np.arange(len(y)), y]).mean()


@exercise.mistake("A tiny number added inside the log hides the error, and caps the loss.")
def _(y, logits):
    return -np.log(softmax_rows(logits)[np.arange(len(y)), y] + 1e-12).mean()


@exercise.mistake("You added the losses up. A mean does not grow with the size of the batch.")
def _(y, logits):
    return -log_probabilities(logits)[np.arange(len(y)), y].sum()


@exercise.mistake("That is the mean log likelihood. What does the N of NLL stand for?")
def _(y, logits):
    return log_probabilities(logits)[np.arange(len(y)), y].mean()


@exercise.mistake("`M[:, y]` takes those columns from every row. Each row has one true class.")
def _(y, logits):
    return -log_probabilities(logits)[:, y].mean()


# %%
check("mean_nll")

# %% [markdown]
# ## Exercise 4. Mend the bug
#
# This function should return the binary cross-entropy of each example, for labels of 0 and 1. Its
# author saw an overflow and made it go away. Now it says that a model that is wrong with a logit of
# 1000 is no worse than one that is wrong with a logit of 50. Mend it, so that it is right for any
# logit.
#
# <details><summary>Hint</summary>
#
# No choice of limits for `clip` will do. Look again at the two sides of the chapter's equation
# for binary cross-entropy.
#
# </details>


# %% tags=["starter"]
def binary_losses(y, logits):
    """Return the binary cross-entropy of each example."""
    p = 1 / (1 + np.exp(-np.clip(logits, -15, 15)))
    return -y * np.log(p) - (1 - y) * np.log(1 - p)


binary_losses(np.array([0, 0]), np.array([50.0, 1000.0])).round(3)


# %% tags=["answer"]
def binary_losses(y, logits):
    """Return the binary cross-entropy of each example."""
    return y * np.logaddexp(0, -logits) + (1 - y) * np.logaddexp(0, logits)


# %% tags=["checker"]
exercise = Exercise("binary_losses", points=2)


@exercise.cases
def _(rng):
    yield np.array([0]), np.array([1000.0])
    yield np.array([1]), np.array([-1e9])
    yield np.array([1]), np.array([2.0])
    yield np.array([0]), np.array([50.0])
    yield np.array([1, 0]), np.array([1000.0, -1000.0])
    for spread in (2, 5, 300):
        yield rng.integers(2, size=5), rng.normal(0, spread, 5).round(1)


@exercise.mistake("Without the clip, p rounds to exactly 0 or 1. Avoid computing p at all.")
def _(y, logits):
    p = 1 / (1 + np.exp(-logits))
    return -y * np.log(p) - (1 - y) * np.log(1 - p)


@exercise.mistake("The formula is right, but exp still overflows inside the log. NumPy can help.")
def _(y, logits):
    return y * np.log(1 + np.exp(-logits)) + (1 - y) * np.log(1 + np.exp(logits))


@exercise.mistake("The signs are swapped: a high logit should be cheap when the label is 1.")
def _(y, logits):
    return y * np.logaddexp(0, logits) + (1 - y) * np.logaddexp(0, -logits)


# %%
check("binary_losses")

# %% [markdown] tags=["solution"]
# Clipping is worse than it looks. Beyond the limit the loss is flat, so its gradient is zero, and
# the examples that the model gets most wrong teach it nothing.

# %% [markdown]
# ## Exercise 5. Train softmax regression
#
# Now the whole algorithm. `X` is $N \times D$, with no column of ones yet, and `y` holds classes
# from 0 to `n_classes - 1`.
#
# 1. Absorb the bias: put a column of ones **in front of** `X`.
# 2. Start with `W` all zeros, in the shape $(D + 1) \times$ `n_classes`.
# 3. Take `n_steps` steps of gradient descent on the mean NLL, with no penalty. Each one subtracts
#    `step_size` times the gradient.
#
# <details><summary>Hint</summary>
#
# The gradient is $X^\top (P - Y) / N$. Your `softmax_rows` gives $P$, which changes at every step.
# `np.eye(n_classes)[y]` gives $Y$.
#
# </details>


# %% tags=["answer"]
def train_softmax(X, y, n_classes, step_size, n_steps):
    """Return W, with the biases in row 0."""
    X = np.column_stack([np.ones(len(X)), X])
    Y = np.eye(n_classes)[y]
    W = np.zeros((X.shape[1], n_classes))
    for _ in range(n_steps):
        W -= step_size * X.T @ (softmax_rows(X @ W) - Y) / len(X)
    return W


# %% tags=["checker"]
exercise = Exercise("train_softmax", points=3)


@exercise.cases
def _(rng):
    yield np.array([[2.0]]), np.array([1]), 2, 1.0, 1
    yield np.array([[2.0], [-1.0]]), np.array([1, 0]), 2, 1.0, 1
    yield np.array([[2.0], [-1.0]]), np.array([1, 0]), 2, 0.5, 2
    for N, D, C in [(4, 2, 3), (10, 3, 4)]:
        yield rng.normal(size=(N, D)).round(1), rng.integers(C, size=N), C, 0.3, 20


@exercise.mistake("You went uphill. The gradient points to where the loss rises.")
def _(X, y, n_classes, step_size, n_steps):
    return train_softmax(X, y, n_classes, -step_size, n_steps)


@exercise.mistake("Your steps grow with the number of examples. The loss is a mean, not a sum.")
def _(X, y, n_classes, step_size, n_steps):
    return train_softmax(X, y, n_classes, step_size * len(X), n_steps)


@exercise.mistake("Your biases are in the last row. The column of ones goes in front.")
def _(X, y, n_classes, step_size, n_steps):
    return np.roll(train_softmax(X, y, n_classes, step_size, n_steps), -1, axis=0)


@exercise.mistake("You took the first step again and again. When W changes, so do the predictions.")
def _(X, y, n_classes, step_size, n_steps):
    return train_softmax(X, y, n_classes, step_size * n_steps, 1)


# %%
check("train_softmax")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: cool down an overconfident model
#
# Large networks are often right as often as one could hope, but too sure of themselves. A cheap
# cure is **temperature scaling** (Guo and others, 2017). Divide all the logits by one number $T$,
# the temperature, and choose the $T$ with the lowest mean NLL on validation data.
#
# Given the validation labels, the logits and a list of temperatures to try, return the best
# temperature.
#
# <details><summary>Hint</summary>
#
# Use your `mean_nll`. Python's `min` takes a `key`.
#
# </details>


# %% tags=["answer"]
def best_temperature(y, logits, temperatures):
    """Return the temperature, from the list, that gives the lowest mean NLL."""
    return min(temperatures, key=lambda T: mean_nll(y, logits / T))


# %% tags=["checker"]
exercise = Exercise("best_temperature", points=2)


@exercise.cases
def _(rng):
    yield np.array([0, 1]), np.array([[4.0, 0.0], [4.0, 0.0]]), [0.5, 1.0, 2.0]
    yield np.array([0, 0, 0, 1]), np.tile([4.0, 0.0], (4, 1)), [1.0, 2.0, 4.0, 8.0]
    for too_sure in (0.3, 1, 3, 8):
        honest = rng.normal(0, 2, (30, 3))
        y = np.array([rng.choice(3, p=p) for p in softmax_rows(honest)])
        yield (
            y,
            (too_sure * honest).round(1),
            np.sort(10 ** rng.uniform(-1, 1, 6)).round(2).tolist(),
        )


@exercise.mistake("You multiplied by T. A higher temperature should make the model less sure.")
def _(y, logits, temperatures):
    return min(temperatures, key=lambda T: mean_nll(y, logits * T))


@exercise.mistake("You applied softmax twice. `mean_nll` takes logits, not probabilities.")
def _(y, logits, temperatures):
    return min(temperatures, key=lambda T: mean_nll(y, softmax_rows(logits / T)))


@exercise.mistake("That is a position in the list. Return the temperature that stands there.")
def _(y, logits, temperatures):
    return temperatures.index(best_temperature(y, logits, temperatures))


@exercise.mistake("That is the lowest loss. Return the temperature that achieves it.")
def _(y, logits, temperatures):
    return min(mean_nll(y, logits / T) for T in temperatures)


# %%
check("best_temperature")

# %% [markdown]
# ## Question 1
#
# Temperature scaling can lower the NLL a great deal. What does it do to the accuracy, and why? What
# does that tell you about the two measures?

# %% [markdown] tags=["model-answer"]
# Nothing. Dividing by a positive number keeps the order of the logits, so the same class wins every
# time. Accuracy looks only at the winner. The NLL also looks at how much probability the true class
# got, so two models with the same accuracy can differ widely in how far their confidence can be
# trusted.
#
# **Look for:** the order of the logits is kept; accuracy ignores confidence and the NLL does not.

# %% [markdown]
# ## Question 2
#
# Why may we subtract the largest logit before taking `exp`? Why the largest, and not the mean or
# the smallest?

# %% [markdown] tags=["model-answer"]
# Subtracting $m$ multiplies every $e^{a_c}$ by $e^{-m}$, which cancels between the top and the
# bottom of the fraction. With $m$ the largest logit, every exponent is at most 0, so nothing
# overflows, and one is exactly 0, so the sum is at least 1 and is safe to divide by or take the log
# of. The mean or the smallest would leave the logits (0, 2000) with an exponent of 1000 or more.
#
# **Look for:** the common factor cancels; no exponent is above 0; the sum cannot round to 0.

# %% [markdown]
# ## Question 3
#
# Suppose that a straight border separates two classes of training examples perfectly, and that we
# run gradient descent on the NLL with no penalty, for ever. What happens to the weights? Why is
# that a problem, and how does the penalty help?

# %% [markdown] tags=["model-answer"]
# Once every example is on its own side, scaling all the weights up makes every true class more
# probable. The loss falls towards 0 without reaching it, so the weights grow without limit. The
# model becomes certain about nearly everything, and pays a huge loss for any new example on the
# wrong side. The penalty grows with the square of the weights while the gain in NLL fades, so the
# total has a lowest point at finite weights.
#
# **Look for:** the weights grow without limit; overconfidence on new data; the penalty gives a
# finite best fit.

# %% [markdown]
# Back to [chapter 2](../notebooks/02_softmax_and_nll.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
