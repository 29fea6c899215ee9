"""The cache's files of a few arrays each: hints, added notes, embeddings. A damaged one counts as missing."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from satwidget._files import draft_folder, new_draft, sync
from satwidget.store.index.folders import CacheFolders

Arrays = Mapping[str, NDArray[Any]]


def write_arrays(file: Path, arrays: Mapping[str, Any], folders: CacheFolders) -> None:
    """Puts a whole zip archive in the place of `file`. It has a CRC-32 for each array, and its own name as a key."""
    with draft_folder(file.parent) as drafts:
        draft = new_draft(drafts)
        with draft.open("wb") as opened:
            np.savez(opened, key=file.stem, **arrays)
        sync(draft)
        folders.share(draft)
        draft.replace(file)


def read_arrays(file: Path, names: list[str] | None = None) -> Arrays | None:
    """None if the file is missing, is damaged, or was written under another name. By default it gives all."""
    try:
        with file.open("rb") as opened:
            # NumPy stops where an array's header says that it ends, which may be short of where the CRC is compared.
            if ZipFile(opened).testzip() is not None:
                return None
            opened.seek(0)
            with np.load(opened, allow_pickle=False) as stored:
                # The embeddings of 0.3.0 have no key, and took hours.
                if "key" in stored and stored["key"] != file.stem:
                    return None
                return {name: stored[name] for name in names or stored.keys() - {"key"}}
    except MemoryError:
        raise
    except Exception:  # A damaged archive raises many kinds, down to NotImplementedError.
        return None


def peek_array(file: Path, name: str) -> NDArray[Any] | None:
    """One array, without the time that it takes to check the others. None if it cannot be read."""
    try:
        with file.open("rb") as opened, np.load(opened, allow_pickle=False) as stored:
            return np.asarray(stored[name])
    except Exception:  # As in `read_arrays`.
        return None
