"""Scoring notes in a Spark DataFrame, and opening a review on the result. For events, see `matching`."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import find_column
from satwidget.errors import SatwidgetError
from satwidget.matching.matcher import is_spark
from satwidget.ranking import estimators
from satwidget.tables import cells
from satwidget.tables.markup import all_as_seen


def score_notes(ranker: Any, notes: Any, *, text: str | None = None) -> Any:
    """`notes` with a `score` from a trained `ranker`, as `Review(ranker=...)` would give. Nothing is collected."""
    column = _column(notes, "text", text)
    if not estimators.is_trained(estimators.check_estimator(ranker)):
        raise SatwidgetError("Spark scores with a ranker that is trained on texts already. Fit it first.")
    notes = notes.drop("score")

    def score(batches: Iterator[Any]) -> Iterator[Any]:
        for batch in filter(len, batches):
            texts = all_as_seen(cells.written(batch[column]))[0].to_pylist()
            scores = estimators.text_scores(ranker, texts)
            yield batch.append_column("score", pa.array(scores, mask=np.array([not text for text in texts])))

    from pyspark.sql.types import StructType

    return notes.mapInArrow(score, StructType(list(notes.schema)).add("score", "double"))


def shortlist(scored: Any, top: int = 50_000, *, text: str | None = None) -> pd.DataFrame:
    """For `Review`: every note's other columns, so that the denominator is true, but the text of the `top` alone."""
    from pyspark.sql import functions

    column, score = _column(scored, "text", text), _column(scored, "score", None)
    if not isinstance(top, Integral) or top < 1:
        raise SatwidgetError("top is the number of notes whose text to fetch.")
    scored = scored.persist()
    try:
        edge = scored.orderBy(scored[score].desc_nulls_last()).select(score).limit(top).agg(functions.min(score))
        texts = functions.when(scored[score] >= edge.first()[0], scored[column])
        notes: pd.DataFrame = scored.withColumn(column, texts).toArrow().to_pandas(integer_object_nulls=True)
    finally:
        scored.unpersist()
    return notes


def _column(notes: Any, role: str, name: str | None) -> str:
    at = find_column(notes.columns, role, name, "the Spark DataFrame") if is_spark(notes) else None
    if at is None:
        raise SatwidgetError(f"Give a Spark DataFrame with a {role} column. Name it with {role}= if need be.")
    return str(notes.columns[at])
