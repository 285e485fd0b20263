import pytest

from tests.claims.chapter import Chapter, each_seed

pytestmark = pytest.mark.slow


@each_seed
def test_stressing_rare_words_gives_most_of_what_the_encoder_and_fusion_gain(seed):
    page = Chapter("15").run(
        *("hold_out_sentences(load", "def ndcg", "lsa = ", "def stressed", "engine = ", "lead = "),
        change={"random_state=0": f"random_state={seed}"},
    )
    mean = page["results"].mean()
    assert 2 * mean["LSA"] < mean["encoder"] < mean["BM25"] - 0.03
    assert abs(mean["LSA, rare words stressed"] - mean["encoder"]) < 0.02
    assert 0 < mean["fused"] - mean["BM25"] < 0.025
    assert mean["BM25, rare words stressed"] > (mean["fused"] + mean["BM25"]) / 2
    assert abs(mean["reranked"] - mean["fused"]) < 0.01
