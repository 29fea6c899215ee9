"""One model's embeddings of a review's notes on disk. They take hours, so each batch is added as a file of its own."""

import re
from collections.abc import Iterator
from secrets import token_hex

import numpy as np
import pandas as pd

from satwidget.ranking.packing import Floats, Rows
from satwidget.review.queue.array_files import read_arrays, write_arrays
from satwidget.review.queue.purging import purge_cache
from satwidget.store import Store
from satwidget.store.index.folders import CacheFolders
from satwidget.store.index.keys import key_for, note_keys


class EmbeddingFiles:
    """For `notes`, which have their positions as the index, and a checksum."""

    def __init__(self, store: Store, notes: pd.DataFrame, model: str) -> None:
        self.store, self._folders, self._keys = store, CacheFolders(store), pd.Index(note_keys(notes))
        self._name = f"embeddings-{key_for(model.encode())}"
        self._seen: set[str] = set()

    def unseen(self) -> Iterator[tuple[Rows, Floats]]:
        """What has not been read or written through this object: earlier work, and what colleagues add."""
        for file in self._folders.entries(re.compile(rf"{self._name}(-[0-9a-f]{{8}})?\.npz")):
            if file.stem not in self._seen and (stored := read_arrays(file, ["keys", "vectors"])):
                rows = self._keys.get_indexer(pd.Index(stored["keys"]))
                yield rows[rows >= 0], stored["vectors"][rows >= 0].astype(np.float32)
            self._seen.add(file.stem)

    def add(self, rows: Rows, vectors: Floats) -> None:
        name = f"{self._name}-{token_hex(4)}"
        self._seen.add(name)
        arrays = {"keys": self._keys[rows].to_numpy(), "vectors": vectors.astype(np.float16)}
        self._folders.in_first_writable(lambda home: write_arrays(home / f"{name}.npz", arrays, self._folders))
        # One of these notes may have been withdrawn meanwhile, by somebody who has cleared the folder already.
        purge_cache(self.store)
