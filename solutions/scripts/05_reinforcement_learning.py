# %% [markdown]
# # Solutions for chapter 5: Reinforcement learning
#
# These go with [chapter 5](../notebooks/05_reinforcement_learning.ipynb). Run the cell below first. For
# each exercise, write your answer, run its cell, and then run the `check` under it. Use NumPy alone,
# and leave the arrays that you are given as they are. A table `Q` has a row for each state and a column
# for each action, and there need not be four actions.

# %%
import numpy as np

from chapter_code.course import Exercise, check

# %% [markdown]
# ## Exercise 1. Warm-up: the return
#
# Given the array of an episode's rewards, in order, work out its return. The first reward is not
# discounted. An episode with no steps returns 0.
#
# <details><summary>Hint</summary>
#
# `discount ** np.arange(n)` gives the weights of `n` rewards.
#
# </details>


# %% tags=["answer"]
def discounted_return(rewards, discount):
    """Return one number."""
    return np.sum(rewards * discount ** np.arange(len(rewards)))


# %% tags=["checker"]
exercise = Exercise("discounted_return", points=1)


@exercise.cases
def _(rng):
    yield np.array([0.0, 0.0, 1.0]), 0.9
    yield np.array([2, -1, 3]), 0.5
    yield np.array([3.0, 5.0]), 0.0
    yield np.zeros(0), 0.9
    yield rng.normal(size=6).round(1), round(rng.uniform(0.5, 0.95), 2)


@exercise.mistake("You discounted the first reward too. It comes with no delay.")
def _(rewards, discount):
    return discount * discounted_return(rewards, discount)


@exercise.mistake("Your weights run backwards. The latest reward should count least.")
def _(rewards, discount):
    return discounted_return(rewards[::-1], discount)


@exercise.mistake("You discounted each later reward just once. Every step of delay counts.")
def _(rewards, discount):
    return rewards[:1].sum() + discount * rewards[1:].sum()


@exercise.mistake("You counted only the last reward. Here any step may pay.")
def _(rewards, discount):
    return rewards[-1] * discount ** (len(rewards) - 1) if len(rewards) else 0.0


# %%
check("discounted_return")

# %% [markdown]
# ## Exercise 2. The chances of an ε-greedy agent
#
# Given one state's action values, return the chance of each action. With the chance `epsilon` the agent
# draws among all the actions. Otherwise it draws among those whose value equals the highest.
#
# <details><summary>Hint</summary>
#
# Write down the chances for each of the two draws, and mix them. The result must add up to 1.
#
# </details>


# %% tags=["answer"]
def action_chances(values, epsilon):
    """Return an array with one chance for each action."""
    best = values == values.max()
    return epsilon / len(values) + (1 - epsilon) * best / best.sum()


# %% tags=["checker"]
exercise = Exercise("action_chances", points=1)


@exercise.cases
def _(rng):
    yield np.array([0.0, 1.0, 0.5, 0.0]), 0.2
    yield np.array([0, 0, -1, 0]), 0.4
    yield np.array([-2.0, -1.0]), 0.0
    yield np.array([0.3]), 0.5
    for n in (3, 5):
        yield rng.permutation([1, 1, *rng.uniform(-2, 0.5, n - 2).round(1)]), rng.uniform(0.1, 0.4)


@exercise.mistake("The first of the best actions got all the greedy share. Ties share it equally.")
def _(values, epsilon):
    return epsilon / len(values) + (1 - epsilon) * np.eye(len(values))[values.argmax()]


@exercise.mistake("The random draw can land on a best action, too.")
def _(values, epsilon):
    best = values == values.max()
    return np.where(best, (1 - epsilon) / best.sum(), epsilon / max(np.sum(~best), 1))


@exercise.mistake("When actions tie, your chances add up to more than 1.")
def _(values, epsilon):
    return epsilon / len(values) + (1 - epsilon) * (values == values.max())


@exercise.mistake("Epsilon is the chance of exploring, and you made it that of being greedy.")
def _(values, epsilon):
    return action_chances(values, 1 - epsilon)


@exercise.mistake("You shared epsilon among four actions. There need not be four.")
def _(values, epsilon):
    return epsilon / 4 + (1 - epsilon) * action_chances(values, 0)


# %%
check("action_chances")

# %% [markdown]
# ## Exercise 3. Value iteration
#
# `P[s, a, t]` is the chance that action `a` leads from state `s` to state `t`, and `rewards[t]` is paid
# on arriving in `t`. For a state that ends the episode, `P[s]` is all zeros. Start with every value at 0,
# make `n_sweeps` sweeps, and return the value $V$ of each **state**. A sweep uses only the values of the
# sweep before.
#
# <details><summary>Hint</summary>
#
# For a vector `x` with one number for each next state, `P @ x` is its expected value for each state and
# action. Average over what the world does first, and then choose the best action.
#
# </details>


# %% tags=["answer"]
def state_values(P, rewards, discount, n_sweeps):
    """Return an array with one value for each state."""
    V = np.zeros(len(P))
    for _ in range(n_sweeps):
        V = (P @ (rewards + discount * V)).max(axis=1)
    return V


# %% tags=["checker"]
exercise = Exercise("state_values", points=3)


@exercise.cases
def _(rng):
    corridor = np.array([[[1, 0, 0], [0, 1, 0]], [[1, 0, 0], [0, 0, 1]], [[0, 0, 0], [0, 0, 0]]])
    for n_sweeps in (2, 0):
        yield corridor, np.array([0, 0, 1]), 0.9, n_sweeps
    for n_sweeps, mean in [(1, 0), (3, -2), (6, 1)]:
        P = rng.dirichlet(np.ones(4), (4, 3))
        P[2] = 0
        yield P, rng.normal(mean, 0.5, 4).round(2), round(rng.uniform(0.6, 0.9), 2), n_sweeps


@exercise.mistake("You discounted the reward too. Only the next state's value is delayed.")
def _(P, rewards, discount, n_sweeps):
    return discount * state_values(P, rewards, discount, n_sweeps)


@exercise.mistake("You averaged over the actions. The agent gets to choose among them.")
def _(P, rewards, discount, n_sweeps):
    return state_values(P.mean(axis=1, keepdims=True), rewards, discount, n_sweeps)


@exercise.mistake("You paid the reward of the state that is left, not of the one that is reached.")
def _(P, rewards, discount, n_sweeps):
    V = np.zeros(len(P))
    for _ in range(n_sweeps):
        V = rewards + discount * (P @ V).max(axis=1)
    return V


@exercise.mistake("Later states saw values from the same sweep. Keep the old ones until it ends.")
def _(P, rewards, discount, n_sweeps):
    V = np.zeros(len(P))
    for s in list(range(len(P))) * n_sweeps:
        V[s] = (P[s] @ (rewards + discount * V)).max()
    return V


@exercise.mistake("You made one sweep too many. With no sweeps, every value is still 0.")
def _(P, rewards, discount, n_sweeps):
    return state_values(P, rewards, discount, n_sweeps + 1)


# %%
check("state_values")

# %% [markdown]
# ## Exercise 4. Mend the bug
#
# This should apply Q-learning to the recorded steps of several episodes. Each is `(state, action, reward, after,
# ended)`, where `after` is the next state and `ended` says whether it is a goal or a pit. It works on a
# table of zeros. But give it an optimist's table, with a 1 in *every* entry, and it values a step into a
# pit at nearly 0, and a step to the goal at more than the world can pay. Mend it, so that each step
# still changes only its own entry, `Q[state, action]`.
#
# <details><summary>Hint</summary>
#
# How much reward is still to come once an episode has ended? The chapter's code made sure of that when it
# built the table. Here you cannot rely on it.
#
# </details>


# %% tags=["starter"]
def replay_steps(Q, steps, rate, discount):
    """Return the new table."""
    Q = Q.copy()
    for state, action, reward, after, _ended in steps:
        target = reward + discount * Q[after].max()
        Q[state, action] += rate * (target - Q[state, action])
    return Q


to_pit, to_goal = (0, 0, -1.0, 1, True), (0, 1, 1.0, 2, True)
print(replay_steps(np.ones((3, 2)), [to_pit, to_goal], rate=1.0, discount=0.9)[0].round(2))


# %% tags=["answer"]
def replay_steps(Q, steps, rate, discount):
    """Return the new table."""
    Q = Q.copy()
    for state, action, reward, after, ended in steps:
        target = reward if ended else reward + discount * Q[after].max()
        Q[state, action] += rate * (target - Q[state, action])
    return Q


# %% tags=["checker"]
exercise = Exercise("replay_steps", points=2)


@exercise.cases
def _(rng):
    yield np.ones((3, 2)), [(0, 0, -1.0, 1, True), (0, 1, 1.0, 2, True)], 1.0, 0.9
    yield np.ones((2, 2)), [(0, 0, 0.0, 1, True), (0, 1, 3.0, 0, False)], 0.5, 0.9
    for rate in (0.3, 0.6):
        moves = [(0, 1, False), (1, 3, True), (0, 2, False), (2, 0, False), (0, 3, True)]
        steps = [(s, int(rng.integers(2)), round(rng.normal(), 1), t, end) for s, t, end in moves]
        yield rng.normal(size=(4, 2)).round(2), steps, rate, 0.8


@exercise.mistake("You skipped the steps that end an episode, and they can carry a reward.")
def _(Q, steps, rate, discount):
    return replay_steps(Q, [step for step in steps if not step[4]], rate, discount)


@exercise.mistake("Clipping hides the symptom. The target still counts on a future after the end.")
def _(Q, steps, rate, discount):
    Q = Q.copy()
    for state, action, reward, after, _ in steps:
        target = np.clip(reward + discount * Q[after].max(), -1, 1)
        Q[state, action] += rate * (target - Q[state, action])
    return Q


@exercise.mistake("You took any reward for the end of an episode. Use `ended`.")
def _(Q, steps, rate, discount):
    return replay_steps(Q, [(*step[:4], step[2] != 0) for step in steps], rate, discount)


@exercise.mistake("Zeroing the row of an end is a fair idea, but here leave that row as it is.")
def _(Q, steps, rate, discount):
    Q = Q.copy()
    Q[[step[3] for step in steps if step[4]]] = 0
    return replay_steps(Q, steps, rate, discount)


@exercise.mistake("You stopped at the first end. The steps of later episodes count too.")
def _(Q, steps, rate, discount):
    first_end = [step[4] for step in steps].index(True)
    return replay_steps(Q, steps[: first_end + 1], rate, discount)


@exercise.mistake("At an end you jumped straight to the target. The rate applies there too.")
def _(Q, steps, rate, discount):
    for step in steps:
        Q = replay_steps(Q, [step], 1.0 if step[4] else rate, discount)
    return Q


# %%
check("replay_steps")

# %% [markdown] tags=["solution"]
# The agent never acts in a goal or a pit, so nothing ever corrects their rows. Whatever they start with
# leaks into every other value. An episode that is merely cut off is different: the world would have gone
# on, so its last target should still look ahead.

# %% [markdown]
# ## Exercise 5. The simplest clone
#
# Demonstration step `i` took the action `actions[i]` in the state `states[i]`. Estimate
# $p(\text{action} \mid \text{state})$ by counting. Add 1 to every count first, so that no action is
# ruled out, and a state that was never shown gets equal chances. Unlike the chapter's clone, this one
# cannot be confident where it has seen nothing.
#
# <details><summary>Hint</summary>
#
# `counts[states, actions] += 1` counts a repeated pair only once. Use a loop, or `np.add.at`.
#
# </details>


# %% tags=["answer"]
def clone_by_counting(states, actions, n_states, n_actions):
    """Return an array with one row of chances for each state."""
    counts = np.ones((n_states, n_actions))
    np.add.at(counts, (states, actions), 1)
    return counts / counts.sum(axis=1, keepdims=True)


# %% tags=["checker"]
exercise = Exercise("clone_by_counting", points=2)


@exercise.cases
def _(rng):
    yield np.array([0, 0]), np.array([1, 1]), 2, 2
    yield np.zeros(0, dtype=int), np.zeros(0, dtype=int), 1, 3
    for shape in [(4, 3), (3, 4)]:
        yield rng.integers(shape[0] - 1, size=12), rng.integers(shape[1], size=12), *shape


@exercise.mistake("A pair that occurs several times was counted only once.")
def _(states, actions, n_states, n_actions):
    counts = np.ones((n_states, n_actions))
    counts[states, actions] += 1
    return counts / counts.sum(axis=1, keepdims=True)


@exercise.mistake("Your columns add up to 1. It is each state's row that should.")
def _(states, actions, n_states, n_actions):
    return clone_by_counting(actions, states, n_actions, n_states).T


@exercise.mistake("You divided by the total of all the counts. Each state has its own divisor.")
def _(states, actions, n_states, n_actions):
    counts = np.ones((n_states, n_actions))
    np.add.at(counts, (states, actions), 1)
    return counts / counts.sum()


@exercise.mistake("Some actions are ruled out. Add 1 to the counts of the states shown, too.")
def _(states, actions, n_states, n_actions):
    counts = np.zeros((n_states, n_actions))
    np.add.at(counts, (states, actions), 1)
    counts[counts.sum(axis=1) == 0] = 1
    return counts / counts.sum(axis=1, keepdims=True)


# %%
check("clone_by_counting")

# %% [markdown]
# ## Exercise 6. Beyond the chapter: SARSA
#
# Q-learning's target assumes that the next action will be the best. **SARSA** (state, action, reward,
# state, action) uses the action $a'$ that the agent really took next, so its target is
# $r + \gamma\, Q(s', a')$. It learns the values of the policy that it follows, random actions and all,
# and so it keeps further from pits.
#
# In step `i` of one episode, the agent took `actions[i]` in `states[i]`, and got `rewards[i]`. The last step
# ended the episode, in a state that is not listed. Make the updates in order, each from the table as the
# one before left it.
#
# <details><summary>Hint</summary>
#
# Step `i` looks ahead to the state and the action of step `i + 1`. The last step has nothing to look ahead to.
#
# </details>


# %% tags=["answer"]
def sarsa_episode(Q, states, actions, rewards, rate, discount):
    """Return the new table."""
    Q = Q.copy()
    for i, reward in enumerate(rewards):
        ahead = Q[states[i + 1], actions[i + 1]] if i + 1 < len(rewards) else 0
        Q[states[i], actions[i]] += rate * (reward + discount * ahead - Q[states[i], actions[i]])
    return Q


# %% tags=["checker"]
exercise = Exercise("sarsa_episode", points=3)


@exercise.cases
def _(rng):
    yield np.array([[0.0, 0.0], [1.0, -1.0]]), [0, 1], [0, 1], [0.0, -2.0], 0.5, 0.9
    yield np.array([[1.0, 2.0]]), [0], [0], [3.0], 0.5, 0.9
    for rate in (0.2, 0.7):
        states, actions = [0, 1, 0, 1, 2, 2], [1, 0, 1, 0, *rng.permutation(2).tolist()]
        rewards = rng.normal(size=6).round(1).tolist()
        yield rng.normal(size=(3, 2)).round(2), states, actions, rewards, rate, 0.8


def updated(Q, states, actions, rewards, rate, discount, ahead, order=None):
    for i in range(len(rewards)) if order is None else order:
        future = ahead(i) if i + 1 < len(rewards) else 0
        Q[states[i], actions[i]] += rate * (
            rewards[i] + discount * future - Q[states[i], actions[i]]
        )
    return Q


@exercise.mistake("That is Q-learning. Look ahead to the action that was taken, not the best one.")
def _(Q, states, actions, *rest):
    Q = Q.copy()
    return updated(Q, states, actions, *rest, lambda i: Q[states[i + 1]].max())


@exercise.mistake("You looked ahead to the next state, but with this step's action.")
def _(Q, states, actions, *rest):
    Q = Q.copy()
    return updated(Q, states, actions, *rest, lambda i: Q[states[i + 1], actions[i]])


@exercise.mistake("Your targets come from the table as it was before the episode.")
def _(Q, states, actions, *rest):
    old, Q = Q, Q.copy()
    return updated(Q, states, actions, *rest, lambda i: old[states[i + 1], actions[i + 1]])


@exercise.mistake("You left out the last step. It has no future, but it has a reward.")
def _(Q, states, actions, *rest):
    Q = Q.copy()
    order = range(len(states) - 1)
    return updated(Q, states, actions, *rest, lambda i: Q[states[i + 1], actions[i + 1]], order)


@exercise.mistake("You went through the episode backwards. Begin with its first step.")
def _(Q, states, actions, *rest):
    Q = Q.copy()
    order = reversed(range(len(states)))
    return updated(Q, states, actions, *rest, lambda i: Q[states[i + 1], actions[i + 1]], order)


# %%
check("sarsa_episode")

# %% [markdown]
# ## Question 1
#
# Name the state, the actions, the reward and the policy for a program that learns chess. Give two ways in
# which its reward tells it less than a label would.

# %% [markdown] tags=["model-answer"]
# The state is the position, with whose turn it is and what else the rules remember. The actions are the
# legal moves. The reward is 1 for a win, −1 for a loss and otherwise 0, and the policy gives a move for
# each position. A label names the right move, while a reward only scores what was done, and says nothing
# of the moves that were not tried. And a label comes with each example, while the reward comes once, after
# dozens of moves, good and bad alike.
#
# **Look for:** all four terms; a score against a correct answer; delay, or sharing out the credit.

# %% [markdown]
# ## Question 2
#
# To make the reward less sparse, you pay 1 for every step that brings the agent nearer to the goal, and
# nothing for the others. The discount is still 0.95, and the goal still ends the episode. What will the
# best policy do? How could you mend the reward?

# %% [markdown] tags=["model-answer"]
# It will step towards the goal and away again for ever. That earns 1 for every two steps, which with a
# discount near 1 is worth far more than arriving, since arriving ends the payments. The agent maximizes
# the reward that we wrote, whatever we meant. Charge as much for a step away as we pay for a step nearer, so
# that a loop's rewards cancel. With a discount that still leaves a small profit, as the payment comes
# before the charge; a small cost for each step removes it.
#
# **Look for:** a loop that collects reward; the goal ends the income; a mend under which loops do not pay.

# %% [markdown]
# ## Question 3
#
# A clone picks a best action on 95% of the squares. Why may it still fail to reach the goal most of the
# time? Why does Q-learning not always rescue it?

# %% [markdown] tags=["model-answer"]
# It has to get about twenty choices right in a row. If each failed independently one time in twenty, it would
# get them all right only about a third of the time. One mistake can trap it, or take it to squares that the
# expert never visited, where it is less accurate still. Q-learning overrules the advice only where
# rewards have made the values differ. If the advice keeps the agent away from every reward, the table stays
# at zero, and only the rare random actions can get it out.
#
# **Look for:** errors add up along a route; the policy chooses its own inputs; no reward, no correction.

# %% [markdown]
# Back to [chapter 5](../notebooks/05_reinforcement_learning.ipynb) ·
# [Contents](../notebooks/00_start_here.ipynb)
