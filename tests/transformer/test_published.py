"""The published models, against ONNX Runtime and the tokenizers library."""

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from hypothesis import given, settings
from hypothesis import strategies as st

from chapter_code.transformer import CrossEncoder, SentenceEncoder
from tests.transformer.samples import texts
from tools.fetch_models import ONNX_COPY

pytestmark = pytest.mark.pretrained


@pytest.fixture(scope="module")
def peer():
    pytest.importorskip("onnxruntime")
    from benchmarks import _onnx_peer

    return _onnx_peer


@pytest.fixture(scope="module")
def both(peer):
    encoder = SentenceEncoder()
    return encoder, peer.published_tokenizer(encoder.folder)


@pytest.mark.parametrize("has_wide_registers", [True, False])
def test_the_vectors_are_onnx_runtimes(peer, monkeypatch, has_wide_registers):
    if not try_to_load_from_cache(*ONNX_COPY):
        pytest.skip("needs the ONNX copy, which tools/fetch_models.py downloads")
    monkeypatch.setattr("chapter_code.transformer._linear.HAS_WIDE_REGISTERS", has_wide_registers)
    encoder = SentenceEncoder()
    expected = peer.OnnxEncoder(encoder.folder).encode(texts())
    np.testing.assert_allclose(encoder.encode(texts()), expected, atol=1e-5, rtol=0)


def test_awkward_texts_get_the_published_word_pieces(both):
    encoder, tokenizer = both
    for text in texts():
        expected = [tokenizer.id_to_token(number) for number in tokenizer.encode(text).ids]
        assert encoder.word_pieces(text) == expected


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    st.text(
        st.characters(max_codepoint=0x52F) | st.sampled_from("猫が한😀…\u2019\u2028\ufeff\ufffd")
    )
)
def test_any_text_gets_the_published_word_pieces(both, text):
    encoder, tokenizer = both
    expected = [tokenizer.id_to_token(number) for number in tokenizer.encode(text).ids]
    assert encoder.word_pieces(text) == expected


def test_the_cross_encoder_gives_the_scores_on_its_model_card():
    replies = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
        "kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = CrossEncoder().score("How many people live in Berlin?", replies)
    np.testing.assert_allclose(scores, [8.607138, -4.320078], atol=1e-4, rtol=0)
