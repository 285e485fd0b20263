import pytest

from tests.claims.chapter import Chapter, each_seed

pytestmark = pytest.mark.slow


@each_seed
def test_the_cross_beats_main_effects_and_plain_numbers_beat_both(seed):
    page = Chapter("06").run('cars["fuel"] = ', "def rmse", "sizes, eras = ", '"no bins"')
    main, crossed, plain, product, binned_year = (
        min(page["rmse"](X, page["fuel"], page["Ridge"](alpha), seed) for alpha in (0.01, 1, 10))
        for X in page["designs"].values()
    )
    assert 0 < main - crossed < (crossed - plain) / 3
    assert abs(plain - product) < 0.05
    assert plain - 0.05 < binned_year < plain


@each_seed
def test_regression_mends_mar_but_not_nmar_and_the_mask_helps_only_there(seed):
    page = Chapter("06").run('cars["fuel"] = ', "def rmse")
    page.run(
        "def three_kinds",
        "def impute",
        "def flipper_rmse",
        change={"in range(50)": f"in range({50 * seed}, {50 * seed + 50})"},
    )
    bias = {kind: runs.mean().abs() for kind, runs in page["errors"].items()}
    assert bias["MCAR"].max() < 20
    assert bias["MAR"]["impute by regression"] < bias["MAR"]["drop the rows"] / 5
    assert bias["NMAR"]["impute by regression"] > 100
    gain = {
        kind: page["flipper_rmse"](holes[0], False) - page["flipper_rmse"](holes[0], True)
        for kind, holes in page["trials"].items()
    }
    assert gain["MCAR"] < 0.1 < 1 < gain["NMAR"]
