import pandas as pd
import pytest

from chapter_code.recommenders import Hybrid, UserNeighbors, evaluate
from tests.claims.chapter import Chapter, each_seed

pytestmark = pytest.mark.slow


@each_seed
def test_lists_and_stars_have_different_winners_and_obscurity_is_a_clue(seed):
    page = Chapter("11")
    page["display"] = lambda table: None
    page.run(
        *("simulated = ", "def judge", "def titles", "genres = ", 'judge("neighbours", '),
        *("tried = ", 'judge("hybrid"', "left_over = ", "def sameness"),
        *('judge("factorization"', "squared = ", "obscure = "),
        change={"random_state=0": f"random_state={seed}"},
    )
    rmse, ndcg = (pd.DataFrame(page["results"]).loc[row] for row in ("RMSE", "NDCG@10"))
    tried = pd.DataFrame(page["tried"]).drop(columns="(the biases)")
    assert tried.loc["RMSE"].idxmin() == 0.3 and tried.loc["NDCG@10"].idxmax() == 30
    assert ndcg["neighbours, for lists"] > 1.2 * ndcg["popularity"] > 2 * ndcg["factorization"]
    stacked = ((page["predicted"] - page["test"]["rating"]) ** 2).mean() ** 0.5
    assert abs(stacked - rmse["factorization"]) < 0.005 and stacked < rmse["biases"] - 0.01
    assert page["alike"]["content"] > 1.5 * page["alike"]["what they liked"]
    assert page["squared"][page["groups"] == "0"].mean().idxmin() == "content"
    cold = page["test"][page["known"] == 0]
    content, obscure = (evaluate(rival, cold)["RMSE"] for rival in page["rivals"].values())
    assert obscure < content - 0.02
    tuned = Hybrid([page["models"]["content"], UserNeighbors(shrinkage=0.1)], weights=[3, 7])
    assert stacked < evaluate(tuned.fit(page["train"]), page["test"])["RMSE"] < rmse["biases"]
