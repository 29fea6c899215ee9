"""Sentence embeddings, as further topics for the learner. Only a model that the user names is ever loaded."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np

from satwidget.errors import SatwidgetError
from satwidget.ranking.features import Features, Floats

_TEXTS_AT_ONCE = 64
#: A model reads a few hundred words. Cutting a long note first spares the tokeniser the rest.
_CHARACTERS = 20_000


def check_embeddings(model: object) -> str:
    """The `embeddings` argument as it is stored: a folder's full path, a model's name, or "" for False."""
    if model is False:
        return ""
    if not isinstance(model, str | os.PathLike) or not str(model).strip():
        raise SatwidgetError("embeddings must be the name of a sentence-transformers model, its folder, or False.")
    folder = Path(model).expanduser()
    if os.path.isdir(folder):
        return str(folder.resolve())
    if not isinstance(model, str) or len(folder.parts) != 2 or folder.is_absolute() or model.startswith("."):
        raise SatwidgetError('There is no such folder of embeddings. Check it, or give a full name: "publisher/model".')
    return model


def embed(model: str, texts: Iterable[str | None]) -> Iterator[Floats]:
    """The embeddings of `texts` as unit vectors, a batch of rows at a time."""
    if not find_spec("sentence_transformers"):
        raise SatwidgetError('Embeddings need sentence-transformers. Install the "embeddings" extra.')
    from sentence_transformers import SentenceTransformer

    try:
        encoder = SentenceTransformer(model, local_files_only=os.path.isdir(model))
    except Exception as error:  # Its loaders raise many kinds.
        raise SatwidgetError(
            f"The embedding model could not be loaded ({type(error).__name__}). Without internet, save it to a "
            "folder on another machine, copy that here, and pass its path."
        ) from None
    texts = iter(texts)
    while batch := [(text or "")[:_CHARACTERS] for text in islice(texts, _TEXTS_AT_ONCE)]:
        yield np.asarray(encoder.encode(batch, normalize_embeddings=True, show_progress_bar=False), dtype=np.float32)


def with_embeddings(features: Features, vectors: Floats) -> Features:
    """`features` with the centred embeddings as further topics, which weigh as much as the others."""
    centred = vectors - vectors.mean(axis=0)
    centred /= np.sqrt(np.einsum("ij,ij->i", centred, centred))[:, None] + np.float32(1e-6)
    return replace(features, topics=np.hstack([features.topics, centred]))
