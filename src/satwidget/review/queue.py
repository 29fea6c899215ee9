"""The order in which records are offered."""

from hashlib import sha256

import numpy as np
import pandas as pd


def queue_of(notes: pd.DataFrame) -> pd.DataFrame:
    """For each note its `record`, the place in the queue from 0, and whether it is the `top` note offered.

    Higher scores come first and missing ones last. Ties go by a hash of the id: the file's own order, or the
    ids', may follow the date or the diagnosis, and would break the bound's assumption.
    """
    digests = b"".join(sha256(id.encode(errors="replace")).digest()[:8] for id in notes["id"].tolist())
    scores = notes["score"].to_numpy() if "score" in notes else np.zeros(len(notes))
    ranked = notes.drop(columns="id").iloc[np.lexsort((np.frombuffer(digests, dtype=">u8"), -scores))]

    # Each note without a group is one of its own.
    groups = -1 - np.arange(len(ranked))
    if "group" in ranked:
        shared = pd.factorize(ranked["group"])[0]
        groups = np.where(shared >= 0, shared, groups)
    record = pd.Series(pd.factorize(groups)[0], index=ranked.index, dtype="Int64")
    return pd.DataFrame({"record": record, "top": ~record.duplicated()})


def count_records(notes: pd.DataFrame) -> int:
    return int(notes["group"].nunique() + notes["group"].isna().sum()) if "group" in notes else len(notes)
