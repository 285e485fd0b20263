# %% [markdown]
# # Solutions for chapter 1: Supervised learning
#
# These go with [chapter 1](../notebooks/01_supervised_learning.ipynb). Run the cell below first. For
# each exercise, write your answer, run its cell, and then run the `check` under it. A wrong answer
# costs nothing: the check shows you a case that fails, and often the reason. Use NumPy alone, and
# leave the arrays that you are given as they are. Classes are numbered from 0.

# %%
import numpy as np

from chapter_code.course import Exercise, check

# %% [markdown]
# ## Exercise 1. Warm-up: the error rate
#
# Given the true labels and a model's predictions, return the empirical risk under the 0-1 loss.
#
# <details><summary>Hint</summary>
#
# Comparing two arrays with `!=` gives an array of `True` and `False`, which count as 1 and 0.
#
# </details>


# %% tags=["answer"]
def share_wrong(y, predicted):
    """Return a number from 0 to 1."""
    return np.mean(y != predicted)


# %% tags=["checker"]
exercise = Exercise("share_wrong", points=1)


@exercise.cases
def _(rng):
    yield np.array([0, 0, 1, 2, 2]), np.array([0, 1, 1, 2, 0])
    yield np.array([2, 1]), np.array([2, 1])
    yield np.array([0, 1, 2]), np.array([2, 0, 1])
    for n in (7, 11, 13):
        yield rng.integers(3, size=n), rng.integers(3, size=n)


@exercise.mistake("That is the accuracy, the share that is right.")
def _(y, predicted):
    return np.mean(y == predicted)


@exercise.mistake("That is the number of mistakes. A risk is a mean.")
def _(y, predicted):
    return np.sum(y != predicted)


@exercise.mistake("Class numbers are only names. Saying 2 for a 0 is no worse than saying 1.")
def _(y, predicted):
    return np.mean(np.abs(y - predicted))


# %%
check("share_wrong")

# %% [markdown]
# ## Exercise 2. Be the tree
#
# Each row of `X` holds a bill length and then a flipper length. A tree of depth 2 first asks whether
# the flipper is longer than `flipper_cut`. If not, it asks whether the bill is longer than
# `bill_cuts[0]`; if so, whether the bill is longer than `bill_cuts[1]`. `leaves` holds the classes
# for the answers no-no, no-yes, yes-no and yes-yes. Return the class of each row.
#
# <details><summary>Hint</summary>
#
# A loop over the rows, with an `if` inside an `if`, is fine. A length that equals the cut is not
# longer than it.
#
# </details>


# %% tags=["answer"]
def follow_tree(X, flipper_cut, bill_cuts, leaves):
    """Return an array with one class for each row."""
    bill, flipper = X.T
    if_short = np.where(bill > bill_cuts[0], leaves[1], leaves[0])
    if_long = np.where(bill > bill_cuts[1], leaves[3], leaves[2])
    return np.where(flipper > flipper_cut, if_long, if_short)


# %% tags=["checker"]
exercise = Exercise("follow_tree", points=1)


@exercise.cases
def _(rng):
    yield np.array([[39, 190], [49, 195], [47, 217]]), 206, [43, 41], [0, 1, 0, 2]
    yield np.array([[43, 190], [50, 206], [41, 210], [42, 210]]), 206, [43, 41], [0, 1, 0, 2]
    yield np.array([[42, 190], [38, 215]]), 206, [43, 41], [2, 0, 1, 0]
    for n in (1, 6, 8):
        X = np.column_stack([rng.integers(35, 52, n), rng.integers(185, 225, n)])
        cuts = rng.integers(38, 49, 2).tolist()
        yield X, int(rng.integers(195, 215)), cuts, rng.permutation(4).tolist()


@exercise.mistake("A length that equals a cut is not longer than it, so the answer there is no.")
def _(X, flipper_cut, bill_cuts, leaves):
    return follow_tree(X + 0.5, flipper_cut, bill_cuts, leaves)


@exercise.mistake("A flipper that equals its cut is not longer than it, so the answer is no.")
def _(X, flipper_cut, bill_cuts, leaves):
    return follow_tree(X, flipper_cut - 0.5, bill_cuts, leaves)


@exercise.mistake("A bill that equals its cut is not longer than it, so the answer is no.")
def _(X, flipper_cut, bill_cuts, leaves):
    return follow_tree(X, flipper_cut, np.subtract(bill_cuts, 0.5), leaves)


@exercise.mistake("You used the first bill cut on both sides. Each side has its own.")
def _(X, flipper_cut, bill_cuts, leaves):
    return follow_tree(X, flipper_cut, [bill_cuts[0]] * 2, leaves)


@exercise.mistake("Those are the numbers of the leaves. Return the class that each leaf holds.")
def _(X, flipper_cut, bill_cuts, leaves):
    return follow_tree(X, flipper_cut, bill_cuts, [0, 1, 2, 3])


@exercise.mistake("The columns are swapped. The bill comes first, and the flipper second.")
def _(X, flipper_cut, bill_cuts, leaves):
    return follow_tree(X[:, ::-1], flipper_cut, bill_cuts, leaves)


# %%
check("follow_tree")

# %% [markdown]
# ## Exercise 3. Mend the bug
#
# This should return the empirical risk under a cost matrix laid out as in the chapter. It passes every
# test with the 0-1 loss. Yet it says that eating a poisonous flower costs 1, and not 10. Mend it, and
# work out why those tests could never have caught the bug.
#
# <details><summary>Hint</summary>
#
# Find "it is virginica, and we eat it" in the chapter's table. Which entry does the code look up?
#
# </details>


# %% tags=["starter"]
def mean_cost(y, predicted, costs):
    """Return the mean loss."""
    total = 0
    for truth, said in zip(y, predicted, strict=True):
        total += costs[said, truth]
    return total / len(y)


print(mean_cost(y=[1], predicted=[0], costs=np.array([[0, 1], [10, 0]])))


# %% tags=["answer"]
def mean_cost(y, predicted, costs):
    """Return the mean loss."""
    total = 0
    for truth, said in zip(y, predicted, strict=True):
        total += costs[truth, said]
    return total / len(y)


# %% tags=["checker"]
exercise = Exercise("mean_cost", points=2)


@exercise.cases
def _(rng):
    yield np.array([1]), np.array([0]), np.array([[0, 1], [10, 0]])
    yield np.array([0, 0, 1, 1]), np.array([1, 1, 0, 1]), np.array([[0, 2], [7, 1]])
    for C in (3, 4):
        yield rng.integers(C, size=7), rng.integers(C, size=7), rng.integers(20, size=(C, C))


@exercise.mistake("You charge the dearer price for both kinds of mistake. Each has its own.")
def _(y, predicted, costs):
    return mean_cost(y, predicted, np.maximum(costs, costs.T))


@exercise.mistake("You skip the right answers, but a cost matrix may put a price on those too.")
def _(y, predicted, costs):
    return np.mean(costs[y, predicted] * (y != predicted))


@exercise.mistake("That is the total cost. A risk is a mean.")
def _(y, predicted, costs):
    return costs[y, predicted].sum()


# %%
check("mean_cost")

# %% [markdown] tags=["solution"]
# The row and the column were swapped. The 0-1 matrix is the same either way round, so only a test
# with unequal costs can tell.

# %% [markdown]
# ## Exercise 4. Do the models agree?
#
# `votes` has a row for each model and a column for each bird, and holds the class that the model
# gives the bird. For each bird, return the share of models that did *not* give the commonest answer.
# The votes 0, 2, 2, 2 give a quarter.
#
# <details><summary>Hint</summary>
#
# `np.bincount` counts how often each class occurs in a flat array. A loop over `votes.T` visits the
# columns.
#
# </details>


# %% tags=["answer"]
def share_dissenting(votes):
    """Return an array with one number for each bird."""
    return np.array([1 - np.bincount(column).max() / len(column) for column in votes.T])


# %% tags=["checker"]
exercise = Exercise("share_dissenting", points=2)


@exercise.cases
def _(rng):
    yield (np.array([[0, 1], [2, 1], [2, 1], [2, 1]]),)
    yield (np.array([[0, 3, 0], [1, 3, 0], [2, 0, 4]]),)
    yield (np.array([[2, 0]]),)
    for shape in [(5, 3), (7, 4)]:
        yield (rng.integers(3, size=shape),)


@exercise.mistake("That is the share that agrees with the commonest answer.")
def _(votes):
    return 1 - share_dissenting(votes)


@exercise.mistake("You have one number for each model. A bird is a column.")
def _(votes):
    return share_dissenting(votes.T)


@exercise.mistake("`argmax` says which class is commonest. You need how many votes it got.")
def _(votes):
    return np.array([1 - np.bincount(column).argmax() / len(column) for column in votes.T])


@exercise.mistake("You divided by the number of birds. The share is out of the models.")
def _(votes):
    return np.array([1 - np.bincount(column).max() / votes.shape[1] for column in votes.T])


@exercise.mistake("You compared with the first model, which may itself be outvoted.")
def _(votes):
    return np.mean(votes != votes[0], axis=0)


@exercise.mistake("Class numbers are only names, so their median need not be the commonest.")
def _(votes):
    return np.mean(votes != np.median(votes, axis=0), axis=0)


# %%
check("share_dissenting")

# %% [markdown]
# ## Exercise 5. Grow a tree of depth 1
#
# Find the one question, "is feature `d` greater than `t`?", that makes the fewest mistakes when each
# of its two leaves predicts its own commonest class. Try every feature, and every threshold halfway
# between two neighbouring *different* values of it. If questions tie, take the lowest `d`, and then
# the lowest `t`. There may be any number of classes, and at least one feature is not constant.
#
# <details><summary>Hint</summary>
#
# `np.unique` sorts a column and drops its repeats. A leaf gets wrong all but its commonest class, much
# as in the last exercise. Python compares tuples item by item, so `min` can break the ties for you.
#
# </details>


# %% tags=["answer"]
def best_question(X, y):
    """Return (d, t, the number of mistakes)."""
    questions = []
    for d, column in enumerate(X.T):
        values = np.unique(column)
        for t in (values[:-1] + values[1:]) / 2:
            right = np.bincount(y[column > t]).max() + np.bincount(y[column <= t]).max()
            questions.append((len(y) - right, d, t))
    mistakes, d, t = min(questions)
    return d, t, mistakes


# %% tags=["checker"]
exercise = Exercise("best_question", points=3)


@exercise.cases
def _(rng):
    yield np.array([[1], [2], [4], [5]]), np.array([0, 0, 1, 1])
    yield np.array([[7, 1], [7, 2], [7, 4], [7, 6]]), np.array([2, 2, 2, 0])
    yield np.array([[5, 1], [6, 2], [7, 3], [8, 4]]), np.array([0, 1, 0, 1])
    yield np.array([[1], [1], [1], [3]]), np.array([0, 1, 1, 1])
    for n, D in [(7, 2), (9, 3)]:
        X = rng.permuted(np.tile(np.arange(n)[:, None] // 2 * 3, D), axis=0)
        yield X, rng.integers(3, size=n)


def all_questions(X, y, leaves=None):
    for d, column in enumerate(X.T):
        values = np.unique(column)
        for t in (values[:-1] + values[1:]) / 2:
            no, yes = leaves or [np.bincount(y[side]).argmax() for side in (column < t, column > t)]
            yield np.sum(np.where(column > t, yes, no) != y), d, t


@exercise.mistake("Your leaves always say 0 and 1. Each should say its own commonest class.")
def _(X, y):
    mistakes, d, t = min(all_questions(X, y, leaves=(0, 1)))
    return d, t, mistakes


@exercise.mistake("Of equally good questions you kept the last. Keep the first.")
def _(X, y):
    mistakes, d, t = min(reversed(list(all_questions(X, y))), key=lambda question: question[0])
    return d, t, mistakes


@exercise.mistake("Your threshold sits on a data point. Put it halfway to the next value.")
def _(X, y):
    d, t, mistakes = best_question(X, y)
    return d, X[X[:, d] < t, d].max(), mistakes


@exercise.mistake("Halfway between two equal values is not a gap. Drop the repeats first.")
def _(X, y):
    questions = []
    for d, column in enumerate(X.T):
        values = np.sort(column)
        for t in (values[:-1] + values[1:]) / 2:
            sides = y[column > t], y[column <= t]
            questions.append((len(y) - sum(np.bincount(s, minlength=1).max() for s in sides), d, t))
    mistakes, d, t = min(questions)
    return d, t, mistakes


@exercise.mistake("The question is right, but return the number of mistakes, and not their share.")
def _(X, y):
    d, t, mistakes = best_question(X, y)
    return d, t, mistakes / len(y)


# %%
check("best_question")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: the right to say "I don't know"
#
# With probabilities in hand, you can respect costs without training again. Say that a flower is
# poisonous with the probability 1/5. Eating it costs $10 \times 1/5 = 2$ on average, and throwing it
# away costs $1 \times 4/5$. So you throw it away, although it is probably fine.
#
# Each row of `p` holds one example's class probabilities. `costs` has a row for each true class, and
# a column for each **action**. There may be more actions than classes, such as "ask a botanist", for a
# small fee whatever the truth. For each example, return the number of the action with the lowest
# average cost. If actions tie, take the first.
#
# <details><summary>Hint</summary>
#
# An action's average cost is a sum, over the classes, of probability times cost. One matrix product
# gives it for every example and action.
#
# </details>


# %% tags=["answer"]
def cheapest_action(p, costs):
    """Return an array with one action for each row of p."""
    return np.argmin(p @ costs, axis=1)


# %% tags=["checker"]
exercise = Exercise("cheapest_action", points=3)


@exercise.cases
def _(rng):
    yield np.array([[0.8, 0.2], [0.95, 0.05]]), np.array([[0, 1], [10, 0]])
    yield np.array([[1, 0], [0.75, 0.25], [0.125, 0.875]]), np.array([[0, 4, 1], [40, 0, 1]])
    yield np.array([[0.5, 0.5]]), np.array([[0, 1], [1, 0]])
    yield np.array([[0.5, 0.25, 0.25]]), np.array([[0, 3, 9], [4, 0, 9], [4, 0, 0]])
    for C in (3, 4):
        costs = np.column_stack([rng.integers(4, 20, (C, C)) * (1 - np.eye(C)), np.full(C, 3)])
        yield rng.dirichlet(np.full(C, 0.4), size=6), costs


@exercise.mistake("You chose the likeliest class. A less likely one may be too dear to ignore.")
def _(p, costs):
    return p.argmax(axis=1)


@exercise.mistake("You chose the dearest action.")
def _(p, costs):
    return (p @ costs).argmax(axis=1)


@exercise.mistake("You read costs the wrong way round. A row is a truth, and a column an action.")
def _(p, costs):
    return cheapest_action(p, costs.T)


@exercise.mistake("You left out the extra actions. Every column of costs is a choice.")
def _(p, costs):
    return cheapest_action(p, costs[:, : len(costs)])


@exercise.mistake("Those are the lowest costs. Return the actions that have them.")
def _(p, costs):
    return (p @ costs).min(axis=1)


# %%
check("cheapest_action")

# %% [markdown]
# ## Question 1
#
# A bank wants to spot stolen cards, which account for one payment in a thousand. Name the task, the
# experience and a performance measure, and say what a row and a column of the design matrix would
# be. Why is the error rate a poor measure here?

# %% [markdown] tags=["model-answer"]
# The task is to classify a payment as honest or not. The experience is past payments whose truth is
# now known. A row is one payment, and a column is a feature, such as the amount or the hour. The
# baseline "always honest" is wrong only once in a thousand, and catches no thief. A better measure is
# the mean cost on new payments, where a missed theft costs far more than a needless telephone call.
#
# **Look for:** all three of Mitchell's parts; rows as examples; the baseline; unequal costs.

# %% [markdown]
# ## Question 2
#
# With the poison costs, the best threshold ate no virginica among the chapter's 100 flowers. Why did
# the boundary move towards narrower petals? Is the rule now safe?

# %% [markdown] tags=["model-answer"]
# Virginica has the wider petals, so lowering the cut throws more flowers away. That pays as long as it
# wastes fewer than ten good flowers for each bad one that it catches. The rule is not safe. Its
# cut sits just under the narrowest virginica that we happened to see, and it was scored on the flowers
# that chose it. A new virginica may be narrower still. We would need a test set, and a large one, since
# the mistake that matters is rare.
#
# **Look for:** the trade of ten for one; training risk flatters; new flowers can cross the cut.

# %% [markdown]
# ## Question 3
#
# Two birds each get their probability of being a Chinstrap from five models, fitted on different
# samples. The first gets 48%, 52%, 50%, 49% and 51%. The second gets 2%, 97%, 50%, 5% and 96%. Both
# average a half. Which kind of uncertainty does each show, and what would you do about it? What would
# you have concluded about the second bird if you had fitted only the model that says 97%?

# %% [markdown] tags=["model-answer"]
# For the first bird, the models agree that such features go with both species. That is aleatoric, so
# more birds will not help, but a new measurement might. For the second, most models are sure, and they
# contradict each other. That is epistemic, so collect more birds like it. That one model alone would
# have called that bird a Chinstrap at 97%, with no sign that another sample would say the opposite.
#
# **Look for:** agreement on a half against disagreement; features against examples; one model hides
# epistemic uncertainty.

# %% [markdown]
# Back to [chapter 1](../notebooks/01_supervised_learning.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
