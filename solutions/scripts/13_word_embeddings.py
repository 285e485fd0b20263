# %% [markdown]
# # Solutions for chapter 13: Word embeddings
#
# These go with [chapter 13](../notebooks/13_word_embeddings.ipynb). Run the cell below first. For each
# exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy alone, and
# leave the arrays that you are given as they are.

# %%
import numpy as np

from chapter_code.course import Exercise, check


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


# %% [markdown]
# ## Exercise 1. Warm-up: the pairs
#
# How many pairs does "the cat sat on the mat" have, with two words on each side? Count by hand. Then,
# without looking back, write a function to test your count with. It returns all the `(center, context)` pairs of any list of words: the centres from
# left to right, and each one's contexts from left to right.
#
# <details><summary>Hint</summary>
#
# Work with positions, as a word can occur twice. A negative position does not fail in Python: it counts
# from the end.
#
# </details>


# %% tags=["answer"]
def context_pairs(words, window):
    """Return a list of (center, context) tuples."""
    places = range(len(words))
    return [(words[i], words[j]) for i in places for j in places if 0 < abs(i - j) <= window]


# %% tags=["checker"]
exercise = Exercise("context_pairs", points=1)


@exercise.cases
def _(rng):
    yield ["so", "so", "good"], 1
    yield ["alone"], 2
    yield "the cat sat on the mat".split(), 2
    for n, window in [(4, 1), (7, 3)]:
        yield rng.choice(list("abcdef"), n).tolist(), window


@exercise.mistake("Your window stops one word short on the right. `range` leaves out its end.")
def _(words, window):
    places = range(len(words))
    return [
        (words[i], words[j]) for i in places for j in places if i != j and -window <= j - i < window
    ]


@exercise.mistake("You skipped every copy of the center word. Skip only its own position.")
def _(words, window):
    return [(a, b) for a, b in context_pairs(words, window) if a != b]


@exercise.mistake("A negative position has wrapped round to the end of the list.")
def _(words, window):
    n, steps = len(words), [*range(-window, 0), *range(1, window + 1)]
    return [(words[i], words[i + s]) for i in range(n) for s in steps if -n <= i + s < n]


@exercise.mistake("A word is not its own context.")
def _(words, window):
    places = range(len(words))
    return [(words[i], words[j]) for i in places for j in places if abs(i - j) <= window]


@exercise.mistake("`window` is the number of words on each side, and not the whole width.")
def _(words, window):
    return context_pairs(words, window // 2)


# %%
check("context_pairs")

# %% [markdown] tags=["solution"]
# The six centres have 2, 3, 4, 4, 3 and 2 contexts, which makes 18 pairs.

# %% [markdown]
# ## Exercise 2. Mend the bug
#
# Row `i` of `W` is the vector of word `i`. This should answer "a is to b as c is to what?" as the chapter
# did, by the number of a word. Below, the words are *man*, *king*, *woman* and *queen*, and it says that
# man is to king as woman is to woman.
#
# <details><summary>Hint</summary>
#
# The arithmetic is right. Which words should be allowed to win?
#
# </details>


# %% tags=["starter"]
def solve_analogy(W, a, b, c):
    """Return the number of the best answer."""
    unit = W / np.linalg.norm(W, axis=1, keepdims=True)
    scores = unit @ (unit[b] - unit[a] + unit[c])
    return scores.argmax()


print(solve_analogy(np.array([[4, 0, 0], [4, 0, 1], [0, 4, 0], [1, 4, 2]]), 0, 1, 2))


# %% tags=["answer"]
def solve_analogy(W, a, b, c):
    """Return the number of the best answer."""
    unit = W / np.linalg.norm(W, axis=1, keepdims=True)
    scores = unit @ (unit[b] - unit[a] + unit[c])
    scores[[a, b, c]] = -np.inf
    return scores.argmax()


# %% tags=["checker"]
exercise = Exercise("solve_analogy", points=2)


@exercise.cases
def _(rng):
    yield np.array([[4, 0, 0], [4, 0, 1], [0, 4, 0], [1, 4, 2]]), 0, 1, 2
    yield np.array([[4, 0, 0], [0, 4, 0], [4, 0, 1], [1, 4, 2]]), 0, 1, 2
    yield np.array([[4, 1], [4, 0], [4, 2], [-4, 1]]), 0, 1, 2
    yield np.array([[1, 0], [0, 9], [1, 1], [0, 2], [-1, 4]]), 0, 1, 2
    yield np.array([[4, 0], [3, 1], [2, -1], [-4, 1], [0, -1]]), 0, 1, 2
    for _ in range(8):
        yield (
            (rng.normal(size=(20, 3)) * rng.uniform(1, 9, (20, 1))).round(1),
            *rng.permutation(20)[:3].tolist(),
        )


def with_scores(W, a, b, c, banned, score):
    unit = W / np.linalg.norm(W, axis=1, keepdims=True)
    scores = unit @ (unit[b] - unit[a] + unit[c])
    scores[banned] = score
    return scores.argmax()


@exercise.mistake("You ruled out only c. Any of the three given words can come out on top.")
def _(W, a, b, c):
    return with_scores(W, a, b, c, [c], -np.inf)


@exercise.mistake("You forgot a. It seldom wins, but it can.")
def _(W, a, b, c):
    return with_scores(W, a, b, c, [b, c], -np.inf)


@exercise.mistake("Deleting the three shifts the numbers of the words after them.")
def _(W, a, b, c):
    best = solve_analogy(W, a, b, c)
    return best - sum(word < best for word in (a, b, c))


@exercise.mistake("A score of 0 does not rule a word out, as cosines can be negative.")
def _(W, a, b, c):
    return with_scores(W, a, b, c, [a, b, c], 0)


@exercise.mistake(
    "The second best is not always right: none of the three may win, or two may lead."
)
def _(W, a, b, c):
    return with_scores(W, a, b, c, [with_scores(W, a, b, c, [], 0)], -np.inf)


# %%
check("solve_analogy")

# %% [markdown]
# ## Exercise 3. The loss of negative sampling
#
# `w` is the given word's vector. Row 0 of `U` belongs to the real neighbour, and the other rows to the
# negatives. Return the **sum** of the binary cross-entropies of all these questions.
#
# <details><summary>Hint</summary>
#
# A "yes" costs $-\log \operatorname{sigmoid}(\text{logit})$, and the probability of "no" is 1 less that
# of "yes".
#
# </details>


# %% tags=["answer"]
def sampling_loss(w, U):
    """Return a number above 0."""
    logits = U @ w
    return np.logaddexp(0, -logits[0]) + np.logaddexp(0, logits[1:]).sum()


# %% tags=["checker"]
exercise = Exercise("sampling_loss", points=2)


@exercise.cases
def _(rng):
    yield np.array([1.0]), np.array([[2.0], [1.0]])
    for n, k in [(3, 2), (6, 4)]:
        yield rng.normal(size=k).round(1), rng.normal(size=(n, k)).round(1)


@exercise.mistake("You asked for a yes from the negatives, too.")
def _(w, U):
    return np.logaddexp(0, -U @ w).sum()


@exercise.mistake("That is the mean over the questions. Add them up.")
def _(w, U):
    return sampling_loss(w, U) / len(U)


@exercise.mistake("That is the log likelihood. The loss is its negative.")
def _(w, U):
    return -sampling_loss(w, U)


@exercise.mistake("That is a softmax over these rows. Here each row is a question of its own.")
def _(w, U):
    return np.logaddexp.reduce(U @ w) - U[0] @ w


# %%
check("sampling_loss")

# %% [markdown]
# ## Exercise 4. One step of it
#
# Take one step of size `rate` down the gradient of that loss, for `w` and all the rows of `U` at once.
# Every update uses the values from before the step.
#
# <details><summary>Hint</summary>
#
# First make the array of errors, one for each row. `w` gets a contribution from every row, and each row
# gets one from `w`.
#
# </details>


# %% tags=["answer"]
def sampling_step(w, U, rate):
    """Return the new (w, U)."""
    error = (np.arange(len(U)) == 0) - sigmoid(U @ w)
    return w + rate * error @ U, U + rate * np.outer(error, w)


# %% tags=["checker"]
exercise = Exercise("sampling_step", points=3)


@exercise.cases
def _(rng):
    yield np.array([1.0, 0.0]), np.array([[0.0, 2.0], [0.0, 1.0]]), 1.0
    for n, k in [(3, 2), (6, 4)]:
        yield rng.normal(size=k).round(1), rng.normal(size=(n, k)).round(1), 0.1


@exercise.mistake("You stepped up the gradient. The real pair should be pulled together.")
def _(w, U, rate):
    return sampling_step(w, U, -rate)


@exercise.mistake("You averaged over the rows. The loss is their sum.")
def _(w, U, rate):
    return sampling_step(w, U, rate / len(U))


@exercise.mistake("The rows of U were moved by the new w. They need the old one.")
def _(w, U, rate):
    error = (np.arange(len(U)) == 0) - sigmoid(U @ w)
    w = w + rate * error @ U
    return w, U + rate * np.outer(error, w)


@exercise.mistake("w was moved by the new rows of U. It needs the old ones.")
def _(w, U, rate):
    error = (np.arange(len(U)) == 0) - sigmoid(U @ w)
    U = U + rate * np.outer(error, w)
    return w + rate * error @ U, U


# %%
check("sampling_step")

# %% [markdown]
# ## Exercise 5. Down the tree
#
# In a hierarchical softmax, the chance of turning right (1) at fork `f` is `sigmoid(U[f] @ w)`. A word's
# path visits `forks` and makes `turns`. Return the word's probability.
#
# <details><summary>Hint</summary>
#
# Find the chance of a right turn at each fork of the path. Where the path goes left, you need the
# other chance.
#
# </details>


# %% tags=["answer"]
def path_probability(w, U, forks, turns):
    """Return a number between 0 and 1."""
    right = sigmoid(U[forks] @ w)
    return np.prod(np.where(turns == 1, right, 1 - right))


# %% tags=["checker"]
exercise = Exercise("path_probability", points=2)


@exercise.cases
def _(rng):
    yield np.array([1.0]), np.array([[0.0], [2.0]]), np.array([1, 0]), np.array([0, 1])
    for n in (1, 3, 4):
        w, U = rng.normal(size=3).round(1), rng.normal(size=(6, 3)).round(1)
        yield w, U, rng.permutation(6)[:n], rng.integers(2, size=n)


@exercise.mistake("You added the chances. All the turns must happen, so multiply them.")
def _(w, U, forks, turns):
    return sigmoid((2 * turns - 1) * (U[forks] @ w)).sum()


@exercise.mistake("You turned right at every fork.")
def _(w, U, forks, turns):
    return path_probability(w, U, forks, np.ones_like(turns))


@exercise.mistake("You have left and right the wrong way round.")
def _(w, U, forks, turns):
    return path_probability(w, U, forks, 1 - turns)


@exercise.mistake("You used the first rows of U. `forks` says which rows lie on this path.")
def _(w, U, forks, turns):
    return path_probability(w, U, np.arange(len(forks)), turns)


# %%
check("path_probability")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: CBOW
#
# word2vec's other model, the continuous bag of words, predicts the centre from the **mean** of all its
# context words' vectors. `context` holds their numbers, and may repeat one. `U` is as in exercise 3, with
# the centre in row 0. Return `W` after one step down the true gradient of `sampling_loss`.
#
# <details><summary>Hint</summary>
#
# Your `sampling_step` says how the mean wants to move. By the chain rule, each word in the mean gets a
# share of that. Beware that `W[context] += change` moves a repeated row only once.
#
# </details>


# %% tags=["answer"]
def cbow_step(W, context, U, rate):
    """Return the new W."""
    mean = W[context].mean(axis=0)
    change = sampling_step(mean, U, rate)[0] - mean
    return W + np.outer(np.bincount(context, minlength=len(W)), change) / len(context)


# %% tags=["checker"]
exercise = Exercise("cbow_step", points=3)


@exercise.cases
def _(rng):
    yield np.array([[1.0], [-1.0], [5.0]]), np.array([0, 1]), np.array([[3.0], [1.0]]), 1.0
    for context in ([2], [0, 3, 1], [1, 2, 1, 0]):
        W, U = rng.normal(size=(4, 2)).round(1), rng.normal(size=(3, 2)).round(1)
        yield W, np.array(context), U, 0.5


@exercise.mistake("Each word got the mean's whole step. The true gradient shares it among them.")
def _(W, context, U, rate):
    return cbow_step(W, context, U, rate * len(context))


@exercise.mistake("A word that occurs twice in the context must move twice.")
def _(W, context, U, rate):
    times = np.bincount(context, minlength=len(W)).clip(1)
    return W + (cbow_step(W, context, U, rate) - W) / times[:, None]


@exercise.mistake("You added up the context's vectors. Take their mean.")
def _(W, context, U, rate):
    return cbow_step(W, context, U * len(context), rate)


# %%
check("cbow_step")

# %% [markdown]
# ## Question 1
#
# Skip-gram is trained like a classifier, yet nobody labelled anything. Where do its labels come from?
# Which of its weights become the word vectors, and why do similar words end up with similar ones?

# %% [markdown] tags=["model-answer"]
# The label of a word is another word that stood near it in the text. The vectors are the rows of the
# first matrix, $W$; the output weights $U$ are thrown away. The model's prediction depends on a word
# only through its row, and the rows are short. So two words with the same neighbours are pushed by the
# same gradients, towards the same place.
#
# **Look for:** neighbours in the text are the labels; the rows of $W$; same contexts, same vectors.

# %% [markdown]
# ## Question 2
#
# What would go wrong with no negatives at all? And which of the two shortcuts would you choose if you
# needed the probability of each word, and not just the vectors?

# %% [markdown] tags=["model-answer"]
# If every answer is yes, the model can make all the vectors long and equal. The loss goes to zero, and
# nothing is learned. The negatives supply the push apart that the softmax's divisor gave. Negative
# sampling gives a separate yes or no for each word, and these do not add up to 1. The hierarchical
# softmax is a true distribution, because each fork splits its share between its two sides.
#
# **Look for:** all vectors collapse together; negatives replace the divisor; the tree sums to 1.

# %% [markdown]
# ## Question 3
#
# A shop wants to widen each search to the nearest words of the query, using vectors trained on its
# customers' reviews. Name two ways in which that could go wrong, from what this chapter showed.

# %% [markdown] tags=["model-answer"]
# Opposites are near each other, so a search for "cheap" may be widened to "expensive". And the vectors
# carry the associations of their text, so a search for a job or a toy may drag in words for one sex.
# Words that are rare in the reviews will also have poor neighbours. The shop should read the neighbours
# of its commonest queries before it trusts them.
#
# **Look for:** opposites share contexts; bias from the text.

# %% [markdown]
# Back to [chapter 13](../notebooks/13_word_embeddings.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
