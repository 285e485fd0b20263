import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.claims.chapter import Chapter, each_seed

pytestmark = pytest.mark.slow


@each_seed
def test_on_the_stream_pola_beats_only_the_rivals_without_labels(seed):
    page = Chapter("09").run(
        "def split", "hits, totals", change={"default_rng(0)": f"default_rng({seed})"}
    )
    for added in (0.1, 1, 10, 100):
        page.run("covariance = ", change={"+ 10 * np.eye": f"+ {added} * np.eye"})
        last = page["right"][-200:].mean()
        assert last["POLA"] > last.drop(["POLA", "a weight a pixel"]).max() + 0.08
        assert last["a weight a pixel"] > last["POLA"] - 0.03


@each_seed
def test_on_the_learning_curve_pola_starts_behind_and_nobody_leaves_raw_pixels_far_behind(seed):
    page = Chapter("09").run(
        *("def split", "validation = {", "by_hand = ", "curves = {"),
        change={"seed=42": f"seed={seed}", "(30, 100, 300, 1000, 3000, 10_000)": "(30, 10_000)"},
    )
    first, last = page["curves"].values()
    start = page["accuracy"](np.eye(64), *page["digits"])
    assert first["POLA"] < start - 0.01 < min(first["OASIS"], first["LEGO"])
    assert start < max(last.values()) < page["raw_pixels"] + 0.01


@each_seed
def test_on_text_a_tuned_k_takes_much_of_the_lead_and_a_weight_a_word_is_enough(seed):
    change = {"= load_imdb()": f"= (part[{50 * seed} :] for part in load_imdb())"}
    page = Chapter("09").run("def split", "oasis = ", change=change)
    page.run("a weight a word")
    X, y, X_test, y_test = text = page["text"]

    def lead(ks):
        scores = []
        for A in (np.eye(500), page["oasis"].metric_):
            k = max(
                ks,
                key=lambda k, A=A: page["accuracy"](A, X[:2400], y[:2400], X[2400:], y[2400:], k),
            )
            scores.append(page["accuracy"](A, *text, k))
        return scores[1] - scores[0], scores[1]

    (untuned, _), (tuned, best) = lead([5]), lead([51, 151, 301])
    assert untuned > 0.03 and tuned < untuned
    by_word = page["accuracy"](*page["rivals"]["a weight a word"], 151)
    logistic = LogisticRegression().fit(X, y).score(X_test, y_test)
    assert min(logistic, by_word) > best - 0.01 and abs(logistic - by_word) < 0.02
