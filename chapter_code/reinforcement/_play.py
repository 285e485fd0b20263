"""Acting in a grid world: one step, or a whole episode."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload
from numpy.typing import ArrayLike

from .._core.compiled import njit
from .._core.types import Indices, Matrix, Seed
from .._core.validation import as_floats, check_count
from ._world import World, check_action, check_state, check_world

Four = tuple[float, float, float, float]  # a number for each action


class Episode(NamedTuple):
    """The states visited, the actions chosen (one fewer), and the reward at the end."""

    states: Indices
    actions: Indices
    reward: float


@njit(cache=True, forceinline=True)
def take_step(world: World, state: int, action: int, rng: np.random.Generator) -> tuple[int, float]:
    """Act once, and return the next state and the reward."""
    if rng.random() < world.slip:
        action = int(4 * rng.random())  # any of the four, the intended one included
    after = world.moves[state, action]
    return after, world.rewards[after]


def step(world: World, state: int, action: int, rng: np.random.Generator) -> tuple[int, float]:
    """Act once, and return the next state and the reward."""
    check_world(world)
    check_state("state", state, world)
    check_action(action)
    if not isinstance(rng, np.random.Generator):  # numba cannot use the older RandomState
        raise ValueError(f"rng must be a generator, such as np.random.default_rng(0), not {rng!r}")
    return take_step(world, int(state), int(action), rng)


@overload(step, strict=False)
def _step_in_compiled_code(*_: Any) -> Any:
    """Lets a reader's own `@njit` loop call `step`. numba cannot compile the checks, so such a
    call goes straight to `take_step`."""
    return lambda world, state, action, rng: take_step(world, state, action, rng)


@njit(cache=True, forceinline=True)
def pick(weights: Four, rng: np.random.Generator) -> int:
    """A random action, with chances in proportion to four `weights`."""
    left = rng.random() * (weights[0] + weights[1] + weights[2] + weights[3])
    chosen = 0
    for action in range(4):
        if weights[action] > 0 and left >= 0:
            chosen = action
            left -= weights[action]
    return chosen


@njit(cache=True, forceinline=True)
def row_of(table: Matrix, state: int) -> Four:
    """A tuple stays in the processor's registers. A view of the row would cost more than a step."""
    return table[state, 0], table[state, 1], table[state, 2], table[state, 3]


def play(
    world: World,
    policy: ArrayLike,
    start: int | None = None,
    max_steps: int = 100,
    random_state: Seed = None,
) -> Episode:
    """Follow a policy for one episode. It holds an action, or four chances, for each state."""
    check_world(world)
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
        actions.append(pick(row_of(chances, states[-1]), rng))
        states.append(take_step(world, states[-1], actions[-1], rng)[0])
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
