"""The fast forward pass against a plain one, on a toy model. None of this needs a download."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from chapter_code._core.threads import allowed_threads, one_thread
from chapter_code.transformer import CrossEncoder, SentenceEncoder, _encoders, _linear, _steps
from tests.transformer.toy import WINDOW, PlainModel, write_json, write_model

quick = settings(max_examples=25, deadline=None, derandomize=True)
words = st.sampled_from(["cat", "Dogs", "barking,", "猫", "zebra", "☃"])
texts = st.lists(words, max_size=40).map(" ".join)


@pytest.fixture(scope="module", params=[64, 24], ids=["tiled", "by BLAS"])
def folders(request, tmp_path_factory):
    return [write_model(tmp_path_factory.mktemp("m"), request.param, kind) for kind in (0, 1)]


@quick
@given(st.lists(texts, max_size=8))
def test_a_vector_is_the_scaled_mean_of_the_rows_within_the_window(folders, batch):
    encoder, plain = SentenceEncoder(folders[0]), PlainModel(folders[0])
    vectors = encoder.encode(iter(batch))
    assert vectors.shape[0] == len(batch) and vectors.ndim == 2
    for text, vector in zip(batch, vectors, strict=True):
        mean = plain.rows([*encoder.word_pieces(text)[:-1][: WINDOW - 1], "[SEP]"]).mean(axis=0)
        np.testing.assert_allclose(vector, mean / np.linalg.norm(mean), atol=1e-5)


@quick
@given(st.lists(st.lists(st.lists(words, max_size=2).map(" ".join), max_size=6), max_size=6))
def test_what_an_encoder_remembers_changes_no_vector_and_has_a_limit(folders, calls):
    encoder = SentenceEncoder(folders[0])
    with patch.object(_encoders, "REMEMBERED", 3):
        for batch in calls:
            vectors = encoder.encode(batch)
            np.testing.assert_allclose(
                vectors, SentenceEncoder(folders[0]).encode(batch), atol=1e-5
            )
            vectors[:] = 0
            assert len(encoder._recent) <= 3


def test_a_recent_text_does_not_go_through_the_model_again(folders):
    encoder = SentenceEncoder(folders[0])
    encoder.encode(["cat", "dogs"])
    with patch.object(encoder._model, "vectors", wraps=encoder._model.vectors) as model:
        encoder.encode(["Dogs", "cat cat", "cat", "cat cat"])
    assert [len(call.args[0]) for call in model.call_args_list] == [1]


def test_a_text_that_is_used_again_counts_as_recent(folders):
    encoder = SentenceEncoder(folders[0])
    with patch.object(_encoders, "REMEMBERED", 2):
        for text in ("cat", "dogs", "cat", "cat cat"):
            encoder.encode([text])
        with patch.object(encoder._model, "vectors", wraps=encoder._model.vectors) as model:
            encoder.encode(["cat"])
            assert model.call_count == 0
            encoder.encode(["dogs"])
            assert model.call_count == 1


def test_a_recent_text_may_be_forgotten_while_the_model_runs(folders):
    """As happens when two threads share an encoder."""
    encoder = SentenceEncoder(folders[0])
    expected, vectors = encoder.encode(["cat"])[0], encoder._model.vectors

    def forgetting(*arguments, **options):
        encoder._recent.clear()
        return vectors(*arguments, **options)

    with patch.object(encoder._model, "vectors", forgetting):
        np.testing.assert_allclose(encoder.encode(["cat", "dogs"])[0], expected, atol=1e-6)


def test_a_pair_is_scored_from_its_first_row_and_the_longer_text_loses_its_end(folders):
    reranker, plain = CrossEncoder(folders[1]), PlainModel(folders[1])
    for (n_query, n_text), kept in {(2, 0): (2, 0), (3, 99): (3, 26), (99, 4): (25, 4)}.items():
        expected = plain.score(
            ["[CLS]", *["cat"] * kept[0], "[SEP]"], [*["dog"] * kept[1], "[SEP]"]
        )
        scores = reranker.score("cat " * n_query, ["purr", "dog " * n_text])
        assert scores[1] == pytest.approx(expected, abs=1e-4)
    assert reranker.score("cat", []).shape == (0,)


def test_a_models_own_pooling_scaling_and_window_are_followed(tmp_path):
    write_model(tmp_path)
    write_json(tmp_path / "modules.json", [{"type": "st.Transformer"}, {"type": "st.Pooling"}])
    write_json(tmp_path / "1_Pooling/config.json", {"pooling_mode_cls_token": True})
    write_json(tmp_path / "sentence_bert_config.json", {"max_seq_length": 4})
    expected = PlainModel(tmp_path).rows(["[CLS]", "cat", "dog", "[SEP]"])[:1]
    np.testing.assert_allclose(
        SentenceEncoder(tmp_path).encode(["cat dog purr"]), expected, atol=1e-4
    )


def test_the_number_of_threads_changes_no_bit_and_is_left_as_it_was(folders):
    batch, results = [f"cat {'dog ' * (n % 30)}" for n in range(300)], []
    for threads in (1, 2):
        with threadpool_limits(threads):
            results.append(SentenceEncoder(folders[0]).encode(batch))
            with one_thread():
                assert allowed_threads() == threads
            assert allowed_threads() == threads
    np.testing.assert_array_equal(*results)


@quick
@given(st.integers(0, 20), st.integers(1, 70), st.sampled_from([1, 63, 64, 192]))
def test_a_linear_layer_is_a_matrix_product_and_writes_nowhere_else(n_rows, n_inputs, n_outputs):
    rng = np.random.default_rng(n_rows)
    shapes = (n_rows, n_inputs), (n_outputs, n_inputs), n_outputs
    x, weight, bias = (rng.normal(size=shape).astype(np.float32) for shape in shapes)
    out = np.zeros((n_rows + 8, n_outputs), np.float32)
    _linear.Linear(weight, bias)(x, out[1 : n_rows + 1])
    np.testing.assert_allclose(out[1 : n_rows + 1], x @ weight.T + bias, atol=1e-4)
    assert not out[0].any() and not out[n_rows + 1 :].any()


def test_gelu_is_right_for_small_and_huge_numbers():
    x = np.append(np.linspace(-12, 12, 5001), [-1e6, 1e6]).astype(np.float32)[None]
    expected = x * ndtr(x.astype(float))
    _steps.gelu(x)
    np.testing.assert_allclose(x, expected, rtol=1e-6, atol=2e-6)


@quick
@given(st.lists(st.sampled_from(["cat ", "dog\n", "猫", "zebra", ".", "  "]), max_size=200))
def test_passages_fit_the_window_and_leave_nothing_out(folders, parts):
    encoder = SentenceEncoder(folders[0])
    # A mark of its own after each part makes every passage's place in the text certain.
    text = "".join(part + chr(0x4E00 + n) for n, part in enumerate(parts))
    passages, is_covered = encoder.passages(text), np.array([c.isspace() for c in text], bool)
    assert (passages == [text]) == (len(encoder.word_pieces(text)) <= WINDOW)
    for passage in passages:
        assert len(encoder.word_pieces(passage)) <= WINDOW
        is_covered[text.index(passage) : text.index(passage) + len(passage)] = True
    assert is_covered.all()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [("cat", "texts is a single string"), ([None], r"texts\[0\] must be a string"), (3, "a list")],
)
def test_what_is_not_a_list_of_texts_is_refused(folders, wrong, message):
    with pytest.raises(TypeError, match=message):
        SentenceEncoder(folders[0]).encode(wrong)
    with pytest.raises(TypeError, match=message):
        CrossEncoder(folders[1]).score("cat", wrong)
    with pytest.raises(TypeError, match="query must be a string, not list"):
        CrossEncoder(folders[1]).score(["cat"], ["dog"])
