"""The positives as the COHORT table of the OMOP Common Data Model, version 5."""

from numbers import Integral
from pathlib import Path

import pandas as pd

from satwidget.errors import SatwidgetError


def cohort(notes: pd.DataFrame, cohort_id: int) -> pd.DataFrame:
    """A positive record lasts from its first note to its last. A person's periods may not overlap, so those merge."""
    if not isinstance(cohort_id, Integral):
        raise SatwidgetError("cohort_id must be a whole number.")
    found = notes[notes["positive"].fillna(False)].reindex(columns=["rank", "patient", "date"])
    days, records = pd.to_datetime(found["date"]).dt.normalize(), found["rank"]
    person = found["patient"].astype("string")
    person = person.fillna(person.groupby(records).transform("first"))
    periods = days.groupby([records, person], dropna=False).agg(["min", "max"]).reset_index("patient")
    if lacking := int(periods.isna().any(axis="columns").sum()):
        raise SatwidgetError(
            f"An OMOP cohort needs a patient and a date, which {lacking:,} positive records lack. Name those columns "
            "with patient= and date= when you create the review."
        )
    if not periods["patient"].str.fullmatch(r"-?\d{1,19}").all():
        raise SatwidgetError("An OMOP cohort needs whole numbers as its patients. Name person_id with patient=.")

    periods = periods.assign(patient=periods["patient"].map(int)).sort_values(["patient", "min"], ignore_index=True)
    covered = periods.groupby("patient")["max"].cummax().groupby(periods["patient"]).shift()
    merged = periods.groupby((~(periods["min"] <= covered)).cumsum())
    table = {
        "cohort_definition_id": int(cohort_id),
        "subject_id": merged["patient"].first(),
        "cohort_start_date": merged["min"].min().dt.date,
        "cohort_end_date": merged["max"].max().dt.date,
    }
    return pd.DataFrame(table)


def write_table(table: pd.DataFrame, suffix: str, path: Path) -> None:
    # For a database's loader, which would take a byte-order mark for part of the first name.
    if suffix == ".csv":
        table.to_csv(path, index=False)
    else:
        table.to_parquet(path, index=False)
