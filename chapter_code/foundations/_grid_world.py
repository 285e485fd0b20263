"""A grid world: squares to stand on, four moves, and a reward only where an episode ends."""

from numbers import Real
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from .._core.types import Array, Indices, Matrix, Seed, Vector
from .._core.validation import as_floats, check_count

ACTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
REWARDS = {"S": 0.0, ".": 0.0, "G": 1.0, "X": -1.0}
WALL = "#"


class World(NamedTuple):
    """A world as tables. Its states are the squares that are no wall, in reading order."""

    squares: Indices  # the row and column of each state
    moves: Indices  # moves[state, action] is the next state, if the agent does not slip
    rewards: Vector  # for arriving in each state
    is_end: Array  # whether an episode ends there
    start: int
    slip: float
    shape: tuple[int, int]


class Episode(NamedTuple):
    """The states visited, the actions chosen (one fewer), and the reward at the end."""

    states: Indices
    actions: Indices
    reward: float


@njit(cache=True)
def step(world: World, state: int, action: int, rng: np.random.Generator) -> tuple[int, float]:
    """Act once, and return the next state and the reward."""
    if rng.random() < world.slip:
        action = int(4 * rng.random())  # any of the four, the intended one included
    after = world.moves[state, action]
    return after, world.rewards[after]


@njit(cache=True)
def pick(weights: Vector, rng: np.random.Generator) -> int:
    """A random action, with chances in proportion to `weights`."""
    left = rng.random() * weights.sum()
    chosen = 0
    for action in range(len(weights)):
        if weights[action] > 0 and left >= 0:
            chosen = action
            left -= weights[action]
    return chosen


def grid_world(picture: str, slip: float = 0.0) -> World:
    """Read a map: S is the start, G a goal (reward 1), X a pit (-1), # a wall and . floor.

    A move into a wall or off the map leaves the agent where it is. With the chance `slip`, a
    random action takes the place of the chosen one.

    >>> grid_world("S.G").moves[0].tolist()
    [0, 1, 0, 0]
    """
    check_fraction("slip", slip)
    rows = _rows(picture)
    marks = {(i, j): m for i, row in enumerate(rows) for j, m in enumerate(row) if m != WALL}
    state_of = {square: state for state, square in enumerate(marks)}
    moves = [
        [state_of.get((i + down, j + across), state) for down, across in ACTIONS.values()]
        for (i, j), state in state_of.items()
    ]
    rewards = np.array([REWARDS[mark] for mark in marks.values()])
    start, shape = list(marks.values()).index("S"), (len(rows), len(rows[0]))
    squares = np.array(list(marks))
    return World(squares, np.array(moves), rewards, rewards != 0, start, float(slip), shape)


def transitions(world: World) -> Array:
    """P[state, action, next state]. Nothing follows an end, so its rows are zero."""
    intended = np.eye(len(world.moves))[world.moves]
    P = (1 - world.slip) * intended + world.slip * intended.mean(axis=1, keepdims=True)
    P[world.is_end] = 0
    return P


def play(
    world: World,
    policy: ArrayLike,
    start: int | None = None,
    max_steps: int = 100,
    random_state: Seed = None,
) -> Episode:
    """Follow a policy for one episode. It holds an action, or four chances, for each state."""
    check_count("max_steps", max_steps)
    start = world.start if start is None else start
    check_count("start", start, least=0)
    if start >= len(world.moves) or world.is_end[start]:
        raise ValueError(f"start must be a state in which an episode can go on, not {start}")
    chances = as_chances("policy", policy, world)
    rng = np.random.default_rng(random_state)
    states, actions = _play(world, chances, int(start), max_steps, rng)
    return Episode(np.array(states), np.array(actions), float(world.rewards[states[-1]]))


@njit(cache=True)
def _play(
    world: World, chances: Matrix, start: int, max_steps: int, rng: np.random.Generator
) -> tuple[list[int], list[int]]:
    states, actions = [start], []
    for _ in range(max_steps):
        actions.append(pick(chances[states[-1]], rng))
        states.append(step(world, states[-1], actions[-1], rng)[0])
        if world.is_end[states[-1]]:
            break
    return states, actions


def as_chances(name: str, policy: ArrayLike, world: World) -> Matrix:
    """A policy as one row of weights for each state."""
    table, n_states = as_floats(name, policy), len(world.moves)
    if table.shape == (n_states,):
        if not np.isin(table, range(4)).all():
            raise ValueError(f"{name} must hold only the actions 0, 1, 2 and 3")
        return np.eye(4)[table.astype(int)]
    if table.shape != (n_states, 4):
        raise ValueError(f"{name} needs shape ({n_states},) or ({n_states}, 4), not {table.shape}")
    if table.min() < 0 or table.sum(axis=1).min() == 0:
        raise ValueError(f"{name} needs chances of at least 0, and one above 0 in every state")
    return np.ascontiguousarray(table)


def check_fraction(name: str, value: object, or_one: bool = True) -> None:
    """Refuse anything but a number from 0 up to 1 or, if `or_one`, at 1."""
    if not isinstance(value, Real) or not (0 <= float(value) < 1 or (or_one and value == 1)):
        bound = "at most 1" if or_one else "less than 1"
        raise ValueError(f"{name} must be a number of at least 0 and {bound}, not {value!r}")


def _rows(picture: str) -> list[str]:
    if not isinstance(picture, str):
        raise ValueError(f"the map must be one string, not a {type(picture).__name__}")
    rows = picture.split()
    if unknown := sorted(set("".join(rows)) - {*REWARDS, WALL}):
        raise ValueError(f"the map may hold only S, G, X, # and full stops, not {unknown[0]!r}")
    if picture.count("S") != 1:
        raise ValueError(f"the map needs one start, S, but has {picture.count('S')}")
    if len({len(row) for row in rows}) > 1:
        raise ValueError(f"the map's rows differ in length: {[len(row) for row in rows]}")
    return rows
