"""Real models, beside sentence-transformers. tests/review/queue/test_embedder.py has the work in the background."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.ranking.encoder import Encoder
from tests.models import MINILM, MINILM_AS_ONNX

TEXTS = ["Seized for ten minutes, and got lorazepam.", "Ear pain since Monday.", "Krampfanfall, 5 Min. 😀"]
FILLER = "The weather was mild and the parking was easy to find. " * 30


@pytest.mark.parametrize("name", [MINILM, MINILM_AS_ONNX])
def test_the_vectors_are_those_of_sentence_transformers(models, name):
    from sentence_transformers import SentenceTransformer

    ours, theirs = map(Encoder(name, may_download=True), TEXTS), SentenceTransformer(MINILM).encode(TEXTS)
    assert np.vecdot(np.array(list(ours)), theirs).min() > 0.98


def test_a_folder_that_sentence_transformers_saved_runs_without_torch(models, tmp_path):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(MINILM).save(str(tmp_path))
    code = (
        "import os, sys, satwidget as sw\n"
        "texts = ['epilepsy', 'ear', 'seizure', 'toe']\n"
        "order = sw.ranking.simulate(texts, [1, 0, 1, 0], priors=[0], embeddings=sys.argv[1])\n"
        "print(order.tolist(), 'torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == "[0, 2] False 1"


def test_the_end_of_a_long_note_counts_and_an_empty_one_has_no_direction(models):
    encoder = Encoder(MINILM, may_download=True)
    query, ending = encoder("epileptic seizure"), "He had a seizure with convulsions. " * 40
    assert encoder(FILLER + ending) @ query > encoder(FILLER * 2) @ query + 0.1
    assert encoder(FILLER * 2000 + ending * 2) @ query > encoder(FILLER * 2000) @ query
    assert not encoder(None).any()


def test_a_table_of_token_vectors_finds_notes_that_share_no_word(models, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer
    from tokenizers.models import WordLevel

    random, labels = np.random.default_rng(0), np.arange(300) % 20 == 0
    words = ["".join(letters) for letters in random.choice(list("bcdfgaeiou"), (300, 9))]
    vectors = (random.normal(size=(300, 8)) + 3 * labels[:, None]).astype(np.float32)
    tokenizer = Tokenizer(WordLevel({word: at for at, word in enumerate(words)}))
    SentenceTransformer(modules=[StaticEmbedding(tokenizer, vectors)]).save(str(tmp_path))
    plain, helped = (sw.ranking.simulate(words, labels, priors=[0, 1], embeddings=one) for one in (False, tmp_path))
    assert len(helped) < 30 < 200 < len(plain)


def test_a_name_that_is_only_stored_is_never_fetched(models, monkeypatch):
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda *_: pytest.fail("It went online"))
    with pytest.raises(sw.SatwidgetError, match="name it with embeddings="):
        Encoder("publisher/absent", may_download=False)


def test_a_name_that_cannot_be_fetched_does_not_take_the_place_of_the_model(models, open_review, monkeypatch):
    open_review(pd.DataFrame({"id": [1, 2, 3], "text": TEXTS}), embeddings=MINILM).wait_for_embeddings()
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda name: {}[name])
    with pytest.raises(sw.SatwidgetError, match="Check its name"):
        open_review(embeddings="publisher/mistyped")
    assert open_review().settings.embeddings == MINILM


def test_a_damaged_model_is_refused_with_what_is_needed(models, tmp_path):
    for name in "tokenizer.json", "model.safetensors":
        (tmp_path / name).write_text("{}")
    with pytest.raises(sw.SatwidgetError, match="could not be loaded"):
        Encoder(str(tmp_path), may_download=False)


@pytest.mark.parametrize("name", ["model", "./absent/model", "a/b/c", True, "."])
def test_a_mistyped_folder_is_not_looked_for_online(path, name):
    with pytest.raises(sw.SatwidgetError, match="folder"):
        sw.Review(path, pd.DataFrame({"id": [1], "text": ["A fit"]}), embeddings=name)
