"""Q-learning with a table (Watkins, 1989): the best policy, from experience alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._core.compiled import njit
from .._core.interrupts import portions
from .._core.types import Indices, Matrix, Seed, Vector
from .._core.validation import as_floats, check_count, check_fraction, check_positive
from ._play import Four, as_chances, pick, row_of, take_step
from ._value_iteration import TIE
from ._world import World, check_world


class Run(NamedTuple):
    """The table that was learned, and how the learning went."""

    Q: Matrix
    rewards: Vector  # of each episode
    routes: Indices  # after each episode, the greedy policy's steps to a goal; 0 if it fails

    @property
    def episodes_needed(self) -> float:
        """After how many episodes the greedy policy stopped failing; inf if it never did."""
        if self.routes[-1] == 0:
            return np.inf
        return float(np.flatnonzero(self.routes == 0).max(initial=-1) + 2)


@njit(cache=True, forceinline=True)
def are_best(values: Four) -> tuple[bool, bool, bool, bool]:
    bar = max(values) - TIE * abs(max(values))
    return values[0] >= bar, values[1] >= bar, values[2] >= bar, values[3] >= bar


@njit(cache=True, forceinline=True)
def choose(values: Four, advice: Four, epsilon: float, rng: np.random.Generator) -> int:
    """With the chance epsilon any action; otherwise a best one, with `advice` to settle ties."""
    if rng.random() < epsilon:
        return int(4 * rng.random())
    up, right, down, left = are_best(values)
    return pick((up * advice[0], right * advice[1], down * advice[2], left * advice[3]), rng)


@njit(cache=True)
def learn_episode(
    Q: Matrix,
    world: World,
    advice: Matrix,
    discount: float,
    rate: float,
    epsilon: float,
    max_steps: int,
    rng: np.random.Generator,
) -> float:
    """Play one episode, correct Q after every step, and return the last reward."""
    state, reward = world.start, 0.0
    for _ in range(max_steps):
        action = choose(row_of(Q, state), row_of(advice, state), epsilon, rng)
        after, reward = take_step(world, state, action, rng)
        target = reward + discount * max(row_of(Q, after))  # at a goal or a pit, Q is always 0
        Q[state, action] += rate * (target - Q[state, action])
        if world.is_end[after]:
            break
        state = after
    return reward


def q_learning(
    world: World,
    n_episodes: int,
    discount: float = 0.95,
    rate: float = 1.0,
    epsilon: float = 0.1,
    initial: float = 0.0,
    advice: ArrayLike | None = None,
    max_steps: int = 100,
    random_state: Seed = None,
) -> Run:
    """Learn Q from episodes that begin at the world's start.

    Parameters
    ----------
    rate
        How far a value moves towards its target. 1 suits only a world without slips.
    epsilon
        The chance of a random action.
    initial
        Every value at first. A high one makes untried actions attractive.
    advice
        A weight above 0 for each state and action. Among the actions that tie for the best value,
        the agent draws in proportion to it. By default they are equally likely.
    max_steps
        An episode is cut off after this many steps. Unlike at a goal or a pit, the last target
        still includes the value of the next state.

    Examples
    --------
    >>> from chapter_code.reinforcement import grid_world
    >>> q_learning(grid_world("S..G"), 20, discount=0.5, random_state=0).Q.max(axis=1).tolist()
    [0.25, 0.5, 1.0, 0.0]
    """
    check_world(world)
    check_count("n_episodes", n_episodes)
    check_count("max_steps", max_steps)
    check_fraction("discount", discount, or_one=False)
    check_positive("rate", rate)
    check_fraction("rate", rate)
    check_fraction("epsilon", epsilon)
    weights = np.ones(world.moves.shape) if advice is None else as_chances("advice", advice, world)
    if weights.min() == 0:
        raise ValueError("advice must give every action a weight above 0, as any may be the best")
    Q = np.full(world.moves.shape, as_floats("initial", initial, ndim=0))
    Q[world.is_end] = 0
    rewards, routes = np.zeros(n_episodes), np.zeros(n_episodes, dtype=np.intp)
    settings = float(discount), float(rate), float(epsilon), int(max_steps)
    rng = np.random.default_rng(random_state)
    for part in portions(n_episodes, 200 * (max_steps + len(Q))):
        _train(Q, world, weights, settings, rng, rewards[part], routes[part])
    return Run(Q, rewards, routes)


@njit(cache=True)
def _train(
    Q: Matrix,
    world: World,
    advice: Matrix,
    settings: tuple[float, float, float, int],
    rng: np.random.Generator,
    rewards: Vector,
    routes: Indices,
) -> None:
    for episode in range(len(rewards)):
        rewards[episode] = learn_episode(Q, world, advice, *settings, rng)
        routes[episode] = _route_length(Q, world)


@njit(cache=True)
def _route_length(Q: Matrix, world: World) -> int:
    """The steps that `greedy(Q)` takes to a goal without slips, or 0 if it never gets there."""
    state = world.start
    for steps in range(1, len(Q)):  # a longer route has met a state twice, and so is a loop
        up, right, down, _ = are_best(row_of(Q, state))
        state = world.moves[state, 0 if up else 1 if right else 2 if down else 3]
        if world.is_end[state]:
            return steps if world.rewards[state] > 0 else 0
    return 0
