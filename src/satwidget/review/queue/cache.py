"""The features of a review's notes, in a folder of their own. They give much of the text away, so are as private."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import compress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from satwidget._files import draft_of
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.ranking import features
from satwidget.ranking.embeddings import embed
from satwidget.ranking.features import Features, Floats, Texts
from satwidget.ranking.hints import keyword_hints
from satwidget.store import Store

_UNREADABLE = OSError, ValueError, KeyError, EOFError, BadZipFile


class Cache:
    """For `notes`, which have their positions as the index, and a checksum. It may be deleted at any time."""

    def __init__(self, store: Store, notes: pd.DataFrame, texts: Texts) -> None:
        self._store, self._count, self._texts = store, len(notes), texts
        self._keys = notes.index.to_numpy(np.int64) << 32 | notes["checksum"].to_numpy(np.int64)
        key = _digest(str(features.VERSION).encode() + self._keys.tobytes())
        self._folder = store.features / key

    def features(self) -> Features:
        with suppress(*_UNREADABLE):
            return Features.load(self._folder)
        try:
            self._build()
            return Features.load(self._folder)
        except OSError as error:
            raise SatwidgetError(
                f"The learner's features could not be written to {self._store.features}: {error.strerror}. They "
                "need about twice the room of the notes. Make room, or pass learn=False."
            ) from None

    def keyword_hints(self, keywords: Sequence[str]) -> Floats:
        file = self._folder / f"keywords-{_digest(repr(list(keywords)).encode())}.npy"
        with suppress(*_UNREADABLE):
            return np.asarray(np.load(file, allow_pickle=False))
        hints = keyword_hints(self._texts(), keywords)
        with suppress(OSError):
            np.save(file, hints)
            self._protect(file)
        return hints

    def embeddings(self, model: str, *, named: bool) -> Floats:
        """They take long, so they are kept note by note: after an interrupt or more notes, only the rest is done.

        A `model` that is merely stored in the review, and not `named` by the user, is neither fetched nor loaded.
        """
        file = self._folder.with_name(f"embeddings-{_digest(model.encode())}.npz")
        keys, parts = self._keys[:0], []
        with suppress(*_UNREADABLE), np.load(file, allow_pickle=False) as stored:
            keys, parts = stored["keys"], [stored["vectors"]]
        missing = ~np.isin(self._keys, keys)
        if missing.any() and not named:
            raise SatwidgetError(
                "This review's embeddings have to be made. Open it with embeddings= as before, or False."
            )
        if missing.any():
            keys = np.append(keys, self._keys[missing])
            try:
                with progress("Embedding notes") as advance:
                    done = 0
                    for vectors in embed(model, compress(self._texts(), missing)):
                        parts.append(vectors)
                        advance((done := done + len(vectors)) / missing.sum())
            finally:
                if parts:
                    parts = [np.concatenate(parts)]
                    with draft_of(file, replace=True) as draft, draft.open("wb") as opened:
                        np.savez(opened, keys=keys[: len(parts[0])], vectors=parts[0])
                        self._protect(draft)
        return np.asarray(parts[0][pd.Index(keys).get_indexer(pd.Index(self._keys))])

    def _build(self) -> None:
        home = self._folder.parent
        if not home.exists():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._protect(home)
        # Any other folder is for other notes, or was left by a build that was killed.
        for old in filter(Path.is_dir, list(home.iterdir())):
            shutil.rmtree(old, ignore_errors=True)
        draft = Path(tempfile.mkdtemp(dir=home))
        try:
            with progress("Preparing the learner") as advance:
                Features.of(self._texts, self._count, draft, advance)
            for path in [*draft.iterdir(), draft]:
                self._protect(path)
            draft.rename(self._folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _protect(self, path: Path) -> None:
        mode = self._store.mode
        path.chmod(mode | (mode & 0o444) >> 2 if path.is_dir() else mode)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
