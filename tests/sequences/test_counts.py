from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chapter_code.sequences import JointCounts
from chapter_code.sequences._kneser_ney import DISCOUNT, KneserNey

ROWS = st.lists(st.lists(st.integers(1, 3), min_size=4, max_size=4), min_size=1, max_size=6)


def test_a_bigram_has_the_probability_that_the_formula_gives():
    model = KneserNey(np.array([[2, 3, 1], [2, 3, 1], [3, 1, 0]]), 2)
    # There are four kinds of bigram, and two end in 3. After 2 came 3, both times.
    alone = (2 - DISCOUNT) / 4 + DISCOUNT * 3 / 4 / 3
    expected = (2 - DISCOUNT) / 2 + DISCOUNT / 2 * alone
    assert model.probability(np.array([3]), [np.array([2])]) == pytest.approx([expected])


@given(ROWS, st.integers(1, 4))
def test_after_any_context_the_probabilities_add_up_to_one(rows, n):
    model = KneserNey(np.array(rows), n)
    for before in product(range(4), repeat=n - 1):
        p = model.probability(np.unique(rows), [np.array([token]) for token in before])
        assert p.sum() == pytest.approx(1)


@given(st.lists(st.text("ace", max_size=6), min_size=1, max_size=5))
def test_a_prediction_does_not_depend_on_its_batch(sources):
    model = JointCounts(3).fit(["ace", "ca", "cec", "ea"], ["ASE", "KA", "SEK", "E"])
    assert model.predict(sources) == [model.predict([source])[0] for source in sources]


def test_counts_learn_silent_letters_double_sounds_and_context():
    def spoken(word):
        return (
            word.replace("ce", "Se").replace("c", "K").replace("x", "KS").replace("h", "").upper()
        )

    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcehxot"), 5)) for _ in range(1200)]
    sounds = list(map(spoken, words))
    assert JointCounts(2).fit(words[200:], sounds[200:]).score(words[:200], sounds[:200]) > 0.9
    assert JointCounts(1).fit(words[200:], sounds[200:]).predict(["ce"]) == [["K", "E"]]
