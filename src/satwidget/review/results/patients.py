"""What the labels say of each patient: whether they are positive, since when, and on which note that was decided."""

from typing import Any

import pandas as pd

from satwidget.review.intake.fields.columns import Column
from satwidget.review.log.fields import NOT_DOCUMENTED
from satwidget.review.results.fields import columns_in
from satwidget.review.results.frames import NoteTable

#: In a double review, the columns that say how one record got its label.
_FLAGS = ["adjudicated", "checked_again", "fields_differ"]
_PAIR = ["first_reviewer", "first_label", "second_reviewer", "second_label"]


def periods(table: NoteTable) -> pd.DataFrame:
    """For each positive record and each patient in it: its `rank`, the `patient`, and the dates of its notes.

    These are the `first`, the `last`, and the `start`, which is the deciding note's. If that has no date, the first
    stands in for it in an encounter. In a whole chart it does not, since it may be years earlier.
    """
    notes = table.notes.reindex(columns=["positive", "rank", "group", "date"]).assign(patient=table.patients)
    found = notes[notes["positive"].fillna(False)]
    dates, records = found["date"].astype("datetime64[us]"), found["rank"]
    patient = found["patient"].fillna(found["patient"].groupby(records).transform("first"))
    rows = pd.DataFrame(
        {
            "date": dates,
            "decided": dates.where(table.is_deciding[found.index]),
            "is_chart": (found["group"].astype("string") == patient).fillna(False),
        }
    )
    spans = rows.groupby([records, patient], dropna=False).agg(
        first=("date", "min"), last=("date", "max"), start=("decided", "min"), is_chart=("is_chart", "any")
    )
    is_chart = spans.pop("is_chart").astype(bool) | table.settings.records.are_patients
    return spans.assign(start=spans["start"].fillna(spans["first"].mask(is_chart))).reset_index()


def by_patient(table: NoteTable) -> pd.DataFrame:
    """A row for each patient, the read ones first and then by rank. Notes without a patient are left out."""
    notes, owners = table.notes, table.patients
    fields, positive = columns_in(notes, table.settings.definitions), periods(table)
    patients = _counts(notes, owners)
    if "date" in notes:
        patients["first_positive"] = positive.groupby("patient")["start"].min()

    decided = _decided(table, owners, positive)
    chosen = decided[decided["is_deciding"]].drop_duplicates("patient")
    answers = notes.loc[chosen["row"]].set_axis(pd.Index(chosen["patient"])).reindex(patients.index)
    answers["label"] = answers["label"].where(patients["positive"].notna())
    is_hidden = notes["source"].isin(["hidden"]).groupby(owners).any().reindex(patients.index)
    answers["source"] = answers["source"].mask(is_hidden & answers["label"].isna(), "hidden")
    flags = notes.filter(["deferred", "disputed"]).groupby(owners).any()
    patients = patients.join([answers[["label", "id", "source", "reviewer", "time", "comment"]], flags])
    if "disputed" in notes:
        patients = patients.join([answers.filter(_FLAGS).isin([True]), answers[_PAIR]])
    patients["rank"] = notes["rank"].groupby(owners).min()
    patients = patients.join(answers[[column.name for column in fields]])
    patients["other_answers"] = _in_words(notes, decided.drop(index=chosen.index), fields)
    patients = patients.join(_kept(table, owners, chosen["row"]))

    order = pd.DataFrame({"unread": patients["read"] == 0, "rank": patients["rank"]})
    return patients.loc[order.sort_values(["unread", "rank"]).index].reset_index()


def _counts(notes: pd.DataFrame, owners: "pd.Series[str]") -> pd.DataFrame:
    """A patient is negative only once all their records in scope are read."""
    parts = {
        "records": notes["rank"],
        "unread": notes["rank"].where(notes["label"].isna()),
        "found": notes["rank"].where(notes["positive"].fillna(False)),
    }
    counts = pd.DataFrame(parts).groupby(owners, sort=False).nunique()
    settled = (counts["found"] > 0) | ((counts["unread"] == 0) & (counts["records"] > 0))
    given = pd.concat([owners, notes["label"]], axis="columns").dropna().drop_duplicates().sort_values("label")
    return pd.DataFrame(
        {
            "positive": (counts["found"] > 0).astype("boolean").where(settled),
            "labels": given.groupby("patient")["label"].agg("; ".join).reindex(counts.index).astype("string"),
            "records": counts["records"],
            "read": counts["records"] - counts["unread"],
            "found": counts["found"],
        }
    )


def _decided(table: NoteTable, owners: "pd.Series[str]", positive: pd.DataFrame) -> pd.DataFrame:
    """The `row` of each note with a decision of its own, once for each `patient` of its record.

    They come in the order in which they speak for a patient: positives from the earliest on, then the other labels by
    rank, then the records that are put off or in dispute.
    """
    notes = table.notes
    # A note that a later one has outranked keeps its label and comment, though it no longer decides its group.
    own = notes[table.is_deciding | notes["source"].ne("automatic").fillna(False)]
    rows = pd.DataFrame(
        {
            "rank": own["rank"],
            "is_deciding": table.is_deciding[own.index],
            "is_not_positive": ~own["positive"].fillna(False),
            "has_no_label": own["label"].isna(),
        }
    )
    records = pd.concat([owners, notes["rank"]], axis="columns")[notes["rank"].isin(own["rank"])]
    rows = rows.reset_index(names="row").merge(records.dropna().drop_duplicates(), on="rank")
    rows = rows.merge(positive[["rank", "patient", "start"]], how="left", on=["rank", "patient"])
    return rows.sort_values(["is_not_positive", "start", "has_no_label", "rank"])


def _in_words(notes: pd.DataFrame, others: pd.DataFrame, fields: list[Column]) -> "pd.Series[str]":
    """By patient, a line for each of the `others` that has a comment or a field, as in "n7 (No, AB): why; Dose: 2"."""
    rows = notes.loc[others["row"], ["id", "label", "reviewer", "comment", *(column.name for column in fields)]]
    lines: dict[str, list[str]] = {}
    for patient, (id, label, reviewer, comment, *values) in zip(others["patient"], rows.to_numpy(object), strict=True):
        parts = [comment] if pd.notna(comment) and comment else []
        for column, value in zip(fields, values, strict=True):
            if pd.notna(value) and (value or not column.is_flag):
                name = Column(column.field, column.repeat).name
                parts.append(f"{name}: {NOT_DOCUMENTED if column.is_flag else _spelt(value)}")
        if parts:
            line = f"{id} ({'deferred' if pd.isna(label) else label}, {reviewer}): {'; '.join(parts)}"
            lines.setdefault(patient, []).append(line)
    return pd.Series({patient: "\n".join(own) for patient, own in lines.items()}, dtype="string")


def _spelt(value: Any) -> str:
    if isinstance(value, pd.Timestamp):
        return value.date().isoformat()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _kept(table: NoteTable, owners: "pd.Series[str]", chosen: "pd.Series[int]") -> pd.DataFrame:
    """By patient, the further columns of their own note among the `chosen`, or else of their best ranked."""
    notes = table.notes
    order = pd.DataFrame({"other": ~notes.index.isin(chosen), "rank": notes["rank"], "lower": ~table.is_top})
    best = owners[order.sort_values(list(order.columns)).index].dropna().drop_duplicates()
    return notes.loc[best.index, list(table.settings.kept)].set_axis(pd.Index(best))
