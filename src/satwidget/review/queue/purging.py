"""Taking withdrawn notes out of the folders that `cache.py` and the search index write to.

Every opening of a review with a withdrawal passes here, so this loads none of the learner's slow libraries.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from satwidget._files import remove_leftovers
from satwidget.review.queue.array_files import peek_array, read_arrays, write_arrays
from satwidget.store import Store
from satwidget.store.index.file import shard_files
from satwidget.store.index.folders import CacheFolders, remove_entry
from satwidget.store.index.keys import is_outdated, positions_in
from satwidget.store.withdrawn import withdrawn_positions

#: The features and the hints, whose names begin with their key.
KEYED = re.compile(r"[0-9a-f]{16}(-.+)?")
#: 0.3.0 built in such a folder, which does not say whether its process still runs.
OLD_BUILD = re.compile(r"tmp[a-z0-9_]{8}")
_EMBEDDINGS = re.compile(r"embeddings-[0-9a-f]{16}(-[0-9a-f]{8})?\.npz")


def purge_cache(store: Store) -> str | None:
    """Takes the withdrawn notes out of this computer's folders. Returns what to tell the user, if something stays.

    All features and shards from before the last withdrawal go. Embeddings take hours, so they only lose those notes.
    """
    with store.transaction() as tables:
        withdrawals, positions = tables.setting("withdrawals") or 0, withdrawn_positions(tables)
    if not withdrawals:
        return None
    folders = CacheFolders(store)
    keyed = {entry: entry.name for entry in folders.entries(KEYED)} | shard_files(folders)
    outdated = [entry for entry, key in keyed.items() if is_outdated(key, withdrawals)] + folders.entries(OLD_BUILD)
    outdated += [file for file in folders.entries(_EMBEDDINGS) if not _purged_embeddings(file, positions, folders)]
    for entry in outdated:
        remove_entry(entry)
    for home in store.feature_folders:
        remove_leftovers(home)
    closed = [home for home in store.feature_folders if home.is_dir() and not os.access(home, os.R_OK | os.X_OK)]
    if homes := {*closed, *(entry.parent for entry in outdated if os.path.lexists(entry))}:
        return (
            f"Words of withdrawn notes may still be in {' and '.join(map(str, sorted(homes)))}, which could not be "
            "cleared. Have its owner open this review, or delete it once nobody has the review open."
        )
    return None


def _purged_embeddings(file: Path, positions: Sequence[int], folders: CacheFolders) -> bool:
    """Whether the file is now sure to have no vector of these notes."""
    keys = peek_array(file, "keys")
    if keys is not None and not np.isin(positions_in(keys), positions).any():
        return True
    if (stored := read_arrays(file, ["keys", "vectors"])) is None:
        return False
    staying = ~np.isin(positions_in(stored["keys"]), positions)
    try:
        write_arrays(file, {name: array[staying] for name, array in stored.items()}, folders)
    except OSError:
        return False
    return True
