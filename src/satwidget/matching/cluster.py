"""Events in a Spark DataFrame. Each executor scores its own patients with the code that one machine uses."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import plain
from satwidget.errors import SatwidgetError
from satwidget.matching.layouts import ROLES
from satwidget.matching.matcher import Matcher
from satwidget.matching.reading import NoEventsError

#: An executor scores about this many events at a time.
_ROWS_AT_ONCE = 200_000


def score_events(model: Matcher, events: Any) -> Any:
    """Every patient's score, as a Spark DataFrame of `patient` (text) and `score`."""

    def score(batches: Iterator[Any]) -> Iterator[Any]:
        for table in _whole_patients(batches):
            try:
                patients = model.patients_of(_as_frame(table))
            except NoEventsError:
                continue
            ids = pa.array(patients.texts_of_ids.tolist(), pa.string())
            yield pa.record_batch({"patient": ids, "score": model.scores_of(patients)})

    gathered = _tidy(events).repartition("patient").sortWithinPartitions("patient")
    return gathered.mapInArrow(score, "patient string, score double")


def fetch(events: Any, ids: list[str], sample: int) -> pd.DataFrame:
    """The events of some patients, and of the `sample` that `Patients.sample` would choose."""
    from pyspark.sql import functions

    events = _tidy(events)
    wanted = events.sparkSession.createDataFrame([(id,) for id in ids], "patient string")
    drawn = events.select("patient").distinct().orderBy(functions.crc32("patient")).limit(sample)
    return _as_frame(events.join(functions.broadcast(wanted.union(drawn)), "patient", "left_semi").toArrow())


def _tidy(events: Any) -> Any:
    from pyspark.sql import functions

    names = {plain(name): name for name in events.columns}
    if "patient" not in names:
        raise SatwidgetError(f"A Spark DataFrame of events needs its columns named as ours: {', '.join(ROLES)}.")
    others = (events[names[role]].alias(role) for role in ROLES[1:] if role in names)
    return events.select(functions.trim(events[names["patient"]].cast("string")).alias("patient"), *others)


def _as_frame(table: Any) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas(types_mapper=pd.ArrowDtype)
    return frame


def _whole_patients(batches: Iterator[Any]) -> Iterator[Any]:
    """The batches cut anew, so that no patient is split between two. The rows must come sorted by patient."""
    held: list[Any] = []
    for batch in batches:
        held.append(batch)
        if sum(map(len, held)) >= _ROWS_AT_ONCE:
            table = pa.Table.from_batches(held)
            last = int(np.argmax(table["patient"].to_numpy() == table["patient"][-1].as_py()))
            held = table[last:].to_batches()
            yield table[:last]
    if held:
        yield pa.Table.from_batches(held)
