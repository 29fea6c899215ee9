"""The records that the ids of the known cases stand for."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import SatwidgetError
from satwidget.store import Transaction


def known_records(tables: Transaction, ids: Sequence[str]) -> NDArray[np.int64]:
    """The records in scope, in ascending order. The ids are all of notes or, failing that, all of groups."""
    if not ids:
        return np.zeros(0, dtype=np.int64)
    matches = tables.records_of("id", ids)
    if len(matches) < len(ids):
        matches = max(matches, tables.records_of("group", ids), key=lambda rows: len(dict(rows)))
    if missing := len(ids) - len(dict(matches)):
        raise SatwidgetError(
            f"These notes lack {missing:,} of the {len(ids):,} ids of known cases. Give the ids of notes or, in "
            "a review of groups, those of groups. Check for lost leading zeros, and leave out any heading, and cases "
            "from outside this cohort."
        )
    records = sorted({record for _, record in matches if record is not None})
    if not records:
        raise SatwidgetError("All the known cases are outside this review's scope. Give others, or widen it.")
    return np.array(records, dtype=np.int64)
