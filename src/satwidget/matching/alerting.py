"""Who has become a candidate since the last look."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._files import PathName, as_path, draft_of
from satwidget._progress import progress
from satwidget.errors import SatwidgetError
from satwidget.matching.matcher import Matcher, is_spark
from satwidget.matching.patients import Cells, Indices, Patients
from satwidget.tables.sources import refusing

_MARK = {"satwidget_alerts": 1}


@progress("Scoring patients")
def alerts(model: Matcher, events: Any, memory: PathName, *, threshold: float | None = None) -> pd.DataFrame:
    """List the patients who have become candidates, or whose record has changed, since the last call.

    Parameters
    ----------
    model : PatientRanker, TargetPatient or Cohorts
        A fitted model. Its enrolled patients are never listed.
    events : Patients, or a source for `read_patients`
        The events of everybody, or of some patients. Give each patient's events whole, not just the latest.
    memory : str or Path
        A Parquet file in which each patient's id, score and a digest of their events are kept between calls. The
        first call creates it.
    threshold : float, optional
        The lowest score to list. The default is the model's `threshold`.

    Returns
    -------
    pandas.DataFrame
        A row for each patient, highest first, with their `score`, the `score_before`, and the `reason`:

        - "new": no earlier call has seen them.
        - "changed": their events differ from last time.
        - "rescored": their events are the same, and they pass only now, under another model or threshold.

    Examples
    --------
    >>> import satwidget as sw
    >>> events, eligible = sw.demo.hospital(400)
    >>> patients = sw.matching.read_patients(events[events["kind"] != "note"])
    >>> model = sw.matching.PatientRanker().fit(patients, eligible[:5])
    >>> set(sw.matching.alerts(model, patients, "alerts.parquet", threshold=0)["reason"])
    {'new'}
    >>> len(sw.matching.alerts(model, patients, "alerts.parquet", threshold=0))
    0
    """
    model.check_fitted()
    file, limit = as_path(memory, "memory"), model.threshold if threshold is None else threshold
    if not isinstance(limit, Real) or is_spark(events):
        raise SatwidgetError("Alerts take a number as the threshold, and events that are on this machine.")
    patients = model.patients_of(events)
    scores = model.scores_of(patients)
    now = pd.DataFrame(
        {"digest": _digests(patients), "score": scores, "passed": scores >= float(limit)}, patients.texts_of_ids
    )
    stored = now[:0]
    if file.exists():
        with refusing(file.name, "a memory of alerts", pa.ArrowException):
            stored = pd.read_parquet(file)
        if stored.attrs != _MARK:
            raise SatwidgetError(f"{file.name} is not a memory of alerts. Name a new file for that.")
    at = stored.index.get_indexer(now.index)
    before = pd.concat([stored, now[:1]]).iloc[at].set_axis(now.index)
    causes = [at < 0, before["digest"] != now["digest"], ~before["passed"]]
    reason = np.select(causes, ["new", "changed", "rescored"], "")
    found = pd.DataFrame(
        {"score": scores, "reason": reason, "score_before": before["score"].where(at >= 0).to_numpy()}, patients.ids
    )
    kept = pd.concat([stored[~stored.index.isin(now.index)], now])
    kept.attrs = dict(_MARK.items())
    with draft_of(file, replace=True) as draft:
        kept.to_parquet(draft)
    wanted = now["passed"].to_numpy() & (reason != "") & ~now.index.isin(model.enrolled_)
    return found[wanted].sort_values("score", ascending=False)


def _digests(patients: Patients) -> Indices:
    """For each patient a number that changes with their events, but not with the order of those."""
    concepts = pd.util.hash_array(np.array(["\t".join(concept) for concept in patients.concepts], dtype=object))

    def digests(cells: Cells, rows: slice) -> Indices:
        results = pd.util.hash_array(cells.mean.astype(np.float32)) + cells.count.astype(np.uint64)
        sums = np.zeros(rows.stop - rows.start, dtype=np.uint64)
        np.add.at(sums, cells.patient, pd.util.hash_array(concepts[cells.column] ^ results))
        return sums

    return np.concatenate(list(patients.map_cells(np.arange(len(concepts)), digests)))
