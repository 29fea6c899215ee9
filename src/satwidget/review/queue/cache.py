"""The features of a review's notes, in a folder of their own. They give much of the text away, so are as private.

| in `NAME.review.features` | holds |
|---|---|
| `KEY-COUNT-RANDOM/` | the features of the first so many notes, which have this key |
| `KEY-COUNT-RANDOM-added.npz` | those of the notes that were added since |
| `KEY-keywords.npz` | the hints for one list of keywords |
| `embeddings-DIGEST-RANDOM.npz` | a batch of one model's vectors: see `embedding_files.py` |

Kernels share it without a lock. Nothing is changed in place, and each build of the features gets a new name, so a
kernel that has them mapped keeps what it has.
"""

import errno
import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

import numpy as np
import pandas as pd

from satwidget._files import (
    advice_for,
    draft_folder,
    is_forbidden,
    make_folder,
    seconds_unchanged,
)
from satwidget._progress import progress, tell
from satwidget.errors import Advice, SatwidgetError
from satwidget.ranking import features
from satwidget.ranking.features import Features
from satwidget.ranking.hints import keyword_hints
from satwidget.ranking.packing import Floats
from satwidget.review.queue.array_files import Arrays, read_arrays, write_arrays
from satwidget.review.queue.cache_files import read_features, seal_features
from satwidget.review.queue.purging import KEYED, OLD_BUILD
from satwidget.store import Store
from satwidget.store.index.folders import CacheFolders, remove_entry
from satwidget.store.index.keys import key_for, note_keys

#: A build is repeated if the folder is deleted under it.
_BUILDS = 3
_DAY = 24 * 3600
#: Added notes are put in the terms, topics and words of the others, while they are at most this share of them.
MOST_ADDED = 0.1
#: So few notes are quick to build anew, and then their new words count at once.
FEW_NOTES = 2000
_BUILD = re.compile(r"([0-9a-f]{16})-([0-9]+)-[0-9a-f]{8}")

#: Takes a row, and gives the texts from there on.
TextsFrom = Callable[[int], Iterable[str | None]]


class Cache:
    """For `notes`, which have their positions as the index, and a checksum. It may be deleted at any time."""

    def __init__(self, store: Store, notes: pd.DataFrame, texts: TextsFrom, withdrawals: int = 0) -> None:
        self._store, self._count, self._texts, self._withdrawals = store, len(notes), texts, withdrawals
        self._folders = CacheFolders(store)
        self._note_keys = note_keys(notes)

    def features(self) -> Features:
        """The stored features if they are intact, or else new ones."""
        for folder in self._folders.entries(OLD_BUILD):
            with suppress(OSError):
                if seconds_unchanged(folder) > _DAY:
                    remove_entry(folder)
        try:
            return self._stored_or_built_features()
        except OSError as error:
            if not is_forbidden(error):
                raise SatwidgetError(
                    f"The learner's features could not be written to {self._store.features}, as {advice_for(error)}. "
                    "They are about the size of the notes.",
                    Advice("learn", "learn=False does without them."),
                ) from None
        tell(
            f"You may not write to {self._store.features}, so the learner is prepared in memory each time that you "
            "open this review. To spare that, ask for the right to write there."
        )
        with progress("Preparing the learner") as advance:
            return Features.of(lambda: self._texts(0), self._count, None, advance)

    def keyword_hints(self, keywords: Sequence[str]) -> Floats:
        """For each note, how strongly it matches the keywords."""
        name = f"{key_for(repr((features.VERSION, list(keywords))).encode(), self._withdrawals)}-keywords"
        stored = self._read(name)
        hints = stored["hints"] if stored else np.zeros(0, dtype=np.float32)
        if len(hints) < self._count:
            hints = np.append(hints, keyword_hints(self._texts(len(hints)), keywords))
            self._write(name, {"hints": hints})
        return hints

    def _stored_or_built_features(self) -> Features:
        for _ in range(_BUILDS):
            # Listed first, so that what another kernel finishes from now on is not taken for outdated.
            entries = self._folders.entries(KEYED)
            if (stored := self._stored_features()) is not None:
                return stored
            for entry in entries:
                remove_entry(entry)
            with suppress(FileNotFoundError):
                self._folders.in_first_writable(self._build_features)
            if (built := self._stored_features()) is not None:
                return built
        # The drive does not give back what was written to it.
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    def _stored_features(self) -> Features | None:
        fewest = self._count if self._count <= FEW_NOTES else self._count / (1 + MOST_ADDED)
        for folder in self._folders.entries(_BUILD):
            key, count, _ = folder.name.split("-")
            is_of_ours = fewest <= int(count) <= self._count and key == self._key_of(int(count))
            if is_of_ours and (stored := read_features(folder, key)) is not None:
                return stored if len(stored) == self._count else stored.followed_by(self._added(stored, folder.name))
        return None

    def _added(self, first: Features, build: str) -> Features:
        """The features of the notes after the `first`, of which only the latest may have to be made."""
        stored = self._read(name := f"{build}-added")
        parts = [Features.from_arrays(first.basis, stored)] if stored else []
        if (done := len(first) + sum(map(len, parts))) < self._count:
            parts = [Features.stacked([*parts, *first.basis.features(self._texts(done))])]
            self._write(name, parts[0].arrays())
        return parts[0]

    def _build_features(self, home: Path) -> None:
        key = self._key_of(self._count)
        with draft_folder(home) as drafts:
            folder = drafts / "features"
            make_folder(folder)
            self._folders.share(folder)
            with progress("Preparing the learner") as advance:
                Features.of(lambda: self._texts(0), self._count, folder, advance)
            # Another kernel may have been quicker.
            if self._stored_features() is None:
                seal_features(folder, key)
                for file in folder.iterdir():
                    self._folders.share(file)
                folder.rename(home / f"{key}-{self._count}-{token_hex(4)}")

    def _key_of(self, count: int) -> str:
        """Notes are only ever added at the end, so the first so many are those that the review once had."""
        return key_for(str(features.VERSION).encode() + self._note_keys[:count].tobytes(), self._withdrawals)

    def _read(self, name: str) -> Arrays | None:
        """What an intact file of this name has, if it was written when the review had some or all of these notes."""
        files = (read_arrays(home / f"{name}.npz") for home in self._store.feature_folders)
        ours = (
            one for one in files if one and one["notes"] <= self._count and one["of"] == self._key_of(int(one["notes"]))
        )
        return max(ours, key=lambda one: int(one["notes"]), default=None)

    def _write(self, name: str, arrays: Arrays) -> None:
        """Such a file is quick to make again, so a failure is no matter."""
        whole = {**arrays, "notes": self._count, "of": self._key_of(self._count)}
        with suppress(OSError):
            self._folders.in_first_writable(lambda home: write_arrays(home / f"{name}.npz", whole, self._folders))
