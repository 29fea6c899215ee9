import shutil

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from tests.samples import read_by_truth

WORDS = [f"w{number}" for number in range(300)]
#: No two notes share a word, so only the model knows which are alike.
NOTES = pd.DataFrame({"id": WORDS, "text": WORDS, "label": np.arange(300) % 20 == 0})


@pytest.fixture
def model(embeddings_installed, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer
    from tokenizers.models import WordLevel

    vectors = np.random.default_rng(0).normal(size=(300, 8)) + 3 * NOTES.label.to_numpy()[:, None]
    words = Tokenizer(WordLevel({word: at for at, word in enumerate(WORDS)}))
    SentenceTransformer(modules=[StaticEmbedding(words, vectors.astype(np.float32))]).save(str(tmp_path / "model"))
    return tmp_path / "model"


def test_embeddings_find_notes_that_share_no_word(model):
    plain, helped = (
        sw.ranking.simulate(NOTES.text, NOTES.label, priors=[0, 1], embeddings=one) for one in (False, model)
    )
    assert len(helped) < 30 < 200 < len(plain)


def test_a_review_keeps_its_embeddings_and_loads_no_model_that_was_not_named(model, open_review, path):
    open_review(NOTES[:200], embeddings=model, examples=["w0"]).add_notes(NOTES)
    shutil.rmtree(model)
    review = open_review()
    read_by_truth(review, NOTES, 25)
    assert review.status().found >= 12
    assert str(model.parent) not in str(review.history().detail.tolist())
    next(path.parent.rglob("embeddings-*")).unlink()
    with pytest.raises(sw.SatwidgetError, match="embeddings= as before"):
        open_review().next()
    assert open_review(embeddings=False).next()


@pytest.mark.parametrize("name", ["model", "./absent/model", "a/b/c", True])
def test_a_mistyped_folder_is_not_looked_for_online(path, name):
    with pytest.raises(sw.SatwidgetError, match="folder"):
        sw.Review(path, NOTES, embeddings=name)
