"""The grid world and its learners, against shortest paths, linear algebra and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog
from scipy.sparse.csgraph import shortest_path
from sklearn.linear_model import LogisticRegression

from chapter_code.reinforcement import (
    Run,
    clone,
    demonstrations,
    greedy,
    grid_world,
    play,
    q_learning,
    step,
    value_iteration,
)
from chapter_code.reinforcement._imitation import nearness
from chapter_code.reinforcement._play import pick
from chapter_code.reinforcement._q_learning import choose
from chapter_code.reinforcement._world import transitions

BUILDING = """
...#........
........#...
...#....#...
...#....X...
...#........
...#....X...
S..#....#..G
"""
WORLD = grid_world(BUILDING)
quick = settings(max_examples=30, deadline=None)


@st.composite
def maps(draw):
    height, width = draw(st.integers(1, 4)), draw(st.integers(2, 4))
    n = height * width - 2
    rest = draw(st.lists(st.sampled_from("....#X"), min_size=n, max_size=n))
    marks = "".join(draw(st.permutations([*rest, "S", "G"])))
    return "\n".join(marks[i : i + width] for i in range(0, len(marks), width))


def steps_to_goal(picture):
    """From each square that is no wall, by a search that reads only the picture."""
    grid = np.array([list(row) for row in picture.split()])
    squares, marks = np.argwhere(grid != "#"), grid[grid != "#"]
    touches = np.abs(squares[:, None] - squares).sum(axis=2) == 1
    touches[marks == "X"] = False
    return shortest_path(touches.astype(float), unweighted=True)[:, marks == "G"].ravel()


@quick
@given(maps(), st.sampled_from([0.01, 0.5, 0.99]))
def test_values_and_routes_follow_the_shortest_paths(picture, discount):
    world, steps = grid_world(picture), steps_to_goal(picture)
    Q = value_iteration(world, discount)
    for state in np.flatnonzero(np.isfinite(steps) & (steps > 0)):
        assert Q[state].max() == pytest.approx(discount ** (steps[state] - 1), rel=1e-12, abs=0)
        assert len(play(world, greedy(Q), state).actions) == steps[state]
    assert np.all(Q[np.isinf(steps)] <= 0)


@quick
@given(maps(), st.sampled_from([0, 0.1, 0.5, 1]), st.sampled_from([0, 0.5, 0.95]))
def test_values_solve_the_linear_programme_and_the_greedy_policy_earns_them(picture, slip, gamma):
    world = grid_world(picture, slip)
    P, n, Q = transitions(world), len(world.moves), value_iteration(world, gamma)
    reward, eye = P @ world.rewards, np.eye(n)
    rows = (gamma * P - eye[:, None]).reshape(-1, n)
    least = linprog(np.ones(n), rows, -reward.ravel(), bounds=(None, None)).x
    np.testing.assert_allclose(Q.max(axis=1), least, atol=1e-6)
    chosen = np.arange(n), greedy(Q)
    earned = np.linalg.solve(eye - gamma * P[chosen], reward[chosen])
    np.testing.assert_allclose(Q.max(axis=1), earned, atol=1e-7)


@pytest.mark.parametrize("n_sweeps", [0, 1, 12])
def test_value_spreads_one_square_a_sweep(n_sweeps):
    steps, V = steps_to_goal(BUILDING), value_iteration(WORLD, n_sweeps=n_sweeps).max(axis=1)
    np.testing.assert_array_equal(V > 0, (steps > 0) & (steps <= n_sweeps))


def test_steps_and_transitions_both_give_the_chances_worked_by_hand():
    world, rng = grid_world("XSG", slip=0.4), np.random.default_rng(0)
    results = np.array([step(world, 1, 1, rng) for _ in range(3000)])
    np.testing.assert_allclose(transitions(world)[1, 1], [0.1, 0.2, 0.7])
    shares = np.bincount(results[:, 0].astype(int)) / 3000
    np.testing.assert_allclose(shares, [0.1, 0.2, 0.7], atol=0.03)
    np.testing.assert_array_equal(results[:, 1], results[:, 0] - 1)


def test_actions_are_drawn_with_the_stated_chances():
    rng, values = np.random.default_rng(0), (0.3, 0.1 + 0.2, 0.0, 0.2)
    drawn = [choose(values, (3.0, 1.0, 50.0, 50.0), 0.2, rng) for _ in range(5000)]
    np.testing.assert_allclose(np.bincount(drawn) / 5000, [0.65, 0.25, 0.05, 0.05], atol=0.025)
    assert {pick((0.0, 1.0, 2.0, 0.0), rng) for _ in range(200)} == {1, 2}


def test_rounding_noise_does_not_change_the_policy():
    Q = value_iteration(WORLD)
    noisy = Q * (1 + np.random.default_rng(0).normal(0, 1e-14, Q.shape))
    assert np.any(noisy.argmax(axis=1) != Q.argmax(axis=1))
    np.testing.assert_array_equal(greedy(noisy), greedy(Q))
    assert greedy([[1e-30, 2e-30], [-1, -1]]).tolist() == [1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_an_optimist_finds_the_shortest_path_and_its_value(seed):
    run, steps = q_learning(WORLD, 2000, initial=1, random_state=seed), steps_to_goal(BUILDING)
    assert run.routes[-1] == steps[WORLD.start] == len(play(WORLD, greedy(run.Q)).actions)
    assert run.Q[WORLD.start].max() == pytest.approx(0.95 ** (steps[WORLD.start] - 1))


@pytest.mark.parametrize(("slip", "rate", "error"), [(0, 1, 1e-12), (0.3, 0.002, 0.06)])
def test_random_actions_teach_the_whole_optimal_table(slip, rate, error):
    world = grid_world("S..\n.XG", slip)
    run = q_learning(world, 100_000, rate=rate, epsilon=1, random_state=0)
    np.testing.assert_allclose(run.Q, value_iteration(world), atol=error)


def test_a_cut_off_episode_still_looks_ahead():
    run = q_learning(grid_world("S.G"), 1, 0.5, rate=0.5, initial=1, max_steps=1, random_state=0)
    assert sorted(run.Q[0]) == [0.75, 1, 1, 1]


def test_a_goal_out_of_reach_is_never_learned():
    run = q_learning(grid_world("XS#G"), 50, random_state=0)
    assert run.episodes_needed == np.inf
    assert set(run.rewards) == {0, -1}


@pytest.mark.parametrize(("routes", "needed"), [([3, 3], 1), ([0, 3], 2), ([0, 3, 0, 5, 3], 4)])
def test_episodes_needed_runs_past_the_last_failure(routes, needed):
    assert Run(None, None, np.array(routes)).episodes_needed == needed


def test_a_seed_repeats_and_arguments_are_left_alone():
    advice, world = np.ones(WORLD.moves.shape), grid_world(BUILDING, 0.1)
    a, b, c = (q_learning(world, 30, initial=1, advice=advice, random_state=s) for s in (0, 0, 1))
    np.testing.assert_array_equal(a.Q, b.Q)
    assert np.any(a.Q != c.Q)
    assert np.all(advice == 1)
    np.testing.assert_equal(world, grid_world(BUILDING, 0.1))


def test_the_clone_is_scikit_learns_logistic_regression():
    expert = greedy(value_iteration(WORLD))
    states, actions = demonstrations(WORLD, expert, 10, random_state=0)
    np.testing.assert_array_equal(actions, expert[states])
    X = nearness(WORLD)
    peer = LogisticRegression(C=1000 / len(states), tol=1e-10, max_iter=5000)
    expected = 100 * peer.fit(X[states], actions).predict_proba(X)
    found = clone(WORLD, states, actions)[:, peer.classes_]
    np.testing.assert_allclose(found, np.maximum(expected, 1), atol=0.55)


def test_a_clone_of_one_action_rules_out_no_other():
    assert clone(grid_world("S.G"), [0, 1], [1, 1]).tolist() == [[1, 100, 1, 1]] * 3


def test_demonstrations_save_episodes_and_the_saving_comes_from_their_labels():
    expert, needed = greedy(value_iteration(WORLD)), []
    for seed in range(500, 507):
        states, actions = demonstrations(WORLD, expert, 20, random_state=seed)
        shuffled = np.random.default_rng(seed).permutation(actions)
        advice = None, clone(WORLD, states, actions), clone(WORLD, states, shuffled)
        runs = [q_learning(WORLD, 1500, advice=a, random_state=seed) for a in advice]
        needed.append([run.episodes_needed for run in runs])
    alone, advised, misled = np.median(needed, axis=0)
    assert 10 * (advised + 20) < min(alone, misled)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: grid_world(""), "one start"),
        (lambda: grid_world("SSG"), "one start"),
        (lambda: grid_world("S.\nG"), "differ in length"),
        (lambda: grid_world("S?G"), r"not '\?'"),
        (lambda: grid_world(["SG"]), "one string"),
        (lambda: grid_world("SG", slip=1.5), "slip"),
        (lambda: value_iteration(WORLD, discount=1), "discount"),
        (lambda: value_iteration(WORLD, n_sweeps=-1), "n_sweeps"),
        (lambda: greedy([[np.nan, 1]]), "NaN"),
        (lambda: play(WORLD, [0, 1]), "policy needs shape"),
        (lambda: play(grid_world("SG"), [4, 0]), "only the actions"),
        (lambda: play(grid_world("SG"), np.zeros((2, 4))), "one above 0"),
        (lambda: play(grid_world("SG"), [1, 1], start=1), "start"),
        (lambda: play(grid_world("SG"), [1, 1], start=2), "start"),
        (lambda: q_learning(WORLD, 0), "n_episodes"),
        (lambda: q_learning(WORLD, 1, rate=0), "rate"),
        (lambda: q_learning(WORLD, 1, rate=2), "rate"),
        (lambda: q_learning(WORLD, 1, epsilon=np.nan), "epsilon"),
        (lambda: q_learning(WORLD, 1, initial=np.inf), "initial"),
        (lambda: q_learning(grid_world("SG"), 1, advice=[1, 1]), "weight above 0"),
        (lambda: clone(WORLD, [], []), "not empty"),
        (lambda: clone(WORLD, [0, 1], [0]), "equally long"),
        (lambda: clone(WORLD, [-1], [0]), "states must be whole"),
        (lambda: clone(WORLD, [0], [4]), "actions must be whole"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
