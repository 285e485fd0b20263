import numpy as np
import pytest

from tests.claims.chapter import Chapter, each_seed

pytestmark = pytest.mark.slow


@each_seed
def test_optimism_and_demonstrations_save_episodes_and_only_the_clone_gets_lost(seed):
    page = Chapter("05").run(
        "building = ",
        "Q_best = ",
        "def summary",
        change={"range(20), 2500": f"range({20 * seed}, {20 * seed + 20}), 2500"},
    )
    page.run(
        'train("mild', "is_best = ", "clones, scores", "def advised", "advised(1)", "def looked_up"
    )
    median = page["needed"].median()
    assert median["no help"] > 15 * median["20 demonstrations"]
    assert 0.7 < median["20 demonstrations"] / median["mild optimism"] < 0.95
    assert np.isinf(page["needed"]["1 demonstration"]).sum() >= 3
    assert np.isfinite(page["mended"]).all(axis=None)
    assert page["mended"]["20 shown"].median() < 1.1 * median["20 demonstrations"]
    full = page["summary"](page["runs"]["ε-greedy optimist"])
    assert full["agents on a shortest route"] == 20 and full["% of squares valued rightly"] >= 97


@each_seed
def test_random_actions_mend_only_some_routes_and_save_no_episodes(seed):
    page = Chapter("05").run(
        "building = ",
        "Q_best = ",
        "def summary",
        change={"range(20), 2500": f"range({200 * seed}, {200 * seed + 200}), 2500"},
    )
    table = page["train"]("ε-greedy", epsilon=0.1)
    greedy, exploring = 200 - table["agents on a shortest route"]
    assert 0.25 < exploring / greedy < 0.75
    greedy, exploring = table["median episodes needed"]
    assert exploring > 0.9 * greedy
