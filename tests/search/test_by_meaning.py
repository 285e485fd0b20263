"""The engine with a pretrained encoder: a toy one, and then the published one."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn.base import clone

from chapter_code.data import load_imdb
from chapter_code.search import BM25, SearchEngine
from chapter_code.transformer import SentenceEncoder
from tests.book import rules
from tests.lab import BOOK
from tests.transformer.toy import write_model

PETS = ["cats purr", "the dog barking", "dogs sleep and bark", "cat " * 60 + "zebra " * 3]


@pytest.fixture
def toy(tmp_path):
    return SentenceEncoder(write_model(tmp_path / "toy"))


@pytest.fixture
def encoded(monkeypatch):
    """Every text that is encoded."""
    texts, encode = [], SentenceEncoder.encode
    monkeypatch.setattr(SentenceEncoder, "encode", lambda m, t: texts.extend(t) or encode(m, t))
    return texts


def scores_of(model, query):
    return model.search(query).set_index("document")["score"].reindex(range(4), fill_value=0)


def test_it_fuses_each_documents_best_passage_with_bm25_at_half_weight(toy):
    (query,), engine = toy.encode(["dog zebra"]), SearchEngine(encoder=toy).fit(PETS)
    cosines = [(toy.encode(toy.passages(text)) @ query).max() for text in PETS]
    expected = zscore(cosines) + zscore(scores_of(BM25().fit(PETS), "dog zebra")) / 2
    np.testing.assert_allclose(scores_of(engine, "dog zebra"), expected, atol=1e-4)
    engine.set_params(method="dense")
    np.testing.assert_allclose(scores_of(engine, "dog zebra"), cosines, atol=1e-5)


def test_a_saved_engine_has_no_weights_and_encodes_only_what_is_new(toy, encoded, monkeypatch):
    monkeypatch.chdir(toy.folder.parent)
    engine = clone(SearchEngine(encoder=SentenceEncoder("toy"))).fit(PETS[:3])
    saved = pickle.dumps(engine)
    assert len(saved) < (toy.folder / "model.safetensors").stat().st_size / 20
    monkeypatch.chdir(toy.folder)
    encoded.clear()
    found = pickle.loads(saved).add(PETS[3:]).search("zebra")
    assert encoded == [*toy.passages(PETS[3]), "zebra"]
    at_once = SearchEngine(encoder=toy).fit(PETS).search("zebra")
    pd.testing.assert_frame_equal(found, at_once, atol=1e-4)


def test_a_saved_engine_notices_that_its_model_was_replaced(toy):
    saved = pickle.dumps(SearchEngine(encoder=toy).fit(PETS))
    write_model(toy.folder, seed=1)
    with pytest.raises(ValueError, match="no longer the model"):
        pickle.loads(saved).search("cat")


def test_nothing_finds_nothing_and_an_empty_document_is_never_found(toy):
    engine = SearchEngine(encoder=toy).fit([*PETS, "", " "])
    assert engine.search("").empty and engine.search("☃").empty
    assert set(engine.search("cats")["document"]) == {0, 1, 2, 3}


def test_tokens_and_a_wrong_encoder_are_refused(toy):
    with pytest.raises(TypeError, match="documents as strings"):
        SearchEngine(encoder=toy).fit([["cats"], ["dogs"]])
    with pytest.raises(TypeError, match="SentenceEncoder, not str"):
        SearchEngine(encoder="all-MiniLM-L6-v2").fit(PETS)


def test_judgements_leave_fusion_in_place_unless_another_method_is_clearly_better(toy):
    documents = [f"{a} {b} {c}" for a in "abcd" for b in "efg" for c in "hij"]
    judgements = pd.DataFrame({"query": range(36), "document": range(36), "grade": 1})
    engine = SearchEngine(encoder=toy).fit(documents, documents, judgements)
    assert list(engine.validation_) == ["bm25", "dense", "fused", "reranked"]
    assert engine.method_ == "fused" and engine.validation_["fused"].mean() == 1


@pytest.mark.pretrained
@pytest.mark.parametrize("method", ["auto", "dense"])
def test_the_end_of_a_long_document_is_found_by_meaning_and_shown(method):
    reviews = list(load_imdb()[0][:12])
    ending = "Knead the dough well, let it rise overnight, and put the loaf in a hot oven."
    long = " ".join([*reviews[:4], ending])
    engine = SearchEngine(method, encoder=SentenceEncoder()).fit([*reviews[4:], long])
    assert engine.search("baking bread")["document"][0] == 8
    assert "dough" in "".join(piece for piece, _ in engine.passage("baking bread", long))


@pytest.mark.pretrained
def test_a_few_notes_are_found_by_meaning_though_small_words_match_others():
    notes = {
        "bike": "Patch the inner tube, pump it up, and refit the wheel.",
        "bread": "How do I get a good crust? Steam in a hot oven.",
        "tax": "My return is due in January, so I must find the receipts.",
        "garden": "Prune the roses in March, and water the tomatoes.",
        "cat": "Vaccination at the vet on Friday.",
    }
    engine = SearchEngine(encoder=SentenceEncoder()).fit(notes)
    asked = {
        "bike": "fix a flat tyre",
        "garden": "caring for my plants",
        "cat": "a pet's injection",
    }
    assert {name: engine.search(query)["document"][0] for name, query in asked.items()} == {
        name: name for name in asked
    }


def test_with_no_judgements_it_beats_bm25_on_cranfield():
    """The extra notebook runs the engine, and nbval holds it to the table that is read here."""
    *_, table = rules.outputs(rules.read(BOOK / "notebooks/extras/judged_search.ipynb"))
    ndcg = dict(re.findall(r"^(\S.*?)  +(0\.\d+)", rules.plain(table), re.MULTILINE))
    ours, bm25 = float(ndcg["fused with BM25"]), float(ndcg["BM25"])
    assert ours >= bm25 + 0.03
