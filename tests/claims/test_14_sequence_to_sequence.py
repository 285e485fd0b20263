import pytest

from tests.claims.chapter import SEEDS, Chapter, each_seed

pytestmark = pytest.mark.slow
RATES = dict(zip(SEEDS, (0.0075, 0.015, 0.03), strict=True))  # the ablation tries other rates too


@each_seed
def test_attention_is_worth_much_to_the_network_which_loses_to_the_counts(seed):
    change = {
        "test, validation = ": "validation, test = ",
        "attention=False,": f"attention=False, learning_rate={RATES[seed]},",
        "random_state=0": f"random_state={seed}",
    }
    marks = "load_pronunciations()", "tables = ", "model = Seq2Seq", "averaged = ", "said = "
    page = Chapter("14").run(*marks, "def share_of_sounds", change=change)
    counts, averaged, attending = page["right"].mean()
    assert attending > 0.55 and attending > averaged + 0.08
    assert 0.02 < counts - attending < 0.1
    forced = page["share_of_sounds"](page["model"].predict_forced(*page["test"]))
    assert forced > page["share_of_sounds"](page["said"]["network, attention"]) + 0.02
