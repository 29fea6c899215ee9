"""Reading tables of labels, and matching their rows to the notes. That needs no transaction."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from satwidget.errors import Advice, SatwidgetError
from satwidget.notes import Source
from satwidget.notes.joins import check_match
from satwidget.review.intake.labels.columns import Request, folded
from satwidget.review.intake.labels.layouts import layouts_of
from satwidget.review.intake.labels.sheet import Sheet
from satwidget.review.log.paging import Texts
from satwidget.review.log.settings import Settings
from satwidget.store.withdrawn import is_withdrawn
from satwidget.tables.cells import among
from satwidget.tables.receipt import Counts
from satwidget.tables.sources import parts_of

_NO_NOTE = "positive row(s) name no note, so their group's top note counts as the deciding one"


class Given(NamedTuple):
    """One reviewer's label on one note."""

    note: int
    record: int
    label: str
    #: Whether it speaks for the whole record. A negative on a note that would not be offered does not.
    covers: bool
    reviewer: str
    #: Whether it is the importer's only because neither the row nor the call names anybody.
    is_nameless: bool
    #: The note's date, or the end of time if it has none, and whether the row named that note or only its group.
    date: datetime
    names_note: bool
    #: None if the table has no comments.
    comment: str | None
    #: The fields that the table has, with None for an empty cell.
    fields: Mapping[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class LabelTable:
    by_record: Mapping[int, Sequence[Given]]
    counts: Counts
    paths: list[str]
    #: The settings that it was read under.
    settings: Settings


def read_labels(
    source: Source, request: Request, importer: str, settings: Settings, notes: pd.DataFrame, texts: Texts
) -> LabelTable:
    """`notes` has the `id`, `group`, `date`, `record`, `top` and `checksum` of each, by position."""
    names, meanings = list(settings.is_positive), request.meanings
    if not isinstance(meanings, Mapping) or not all(name is None or name in names for name in meanings.values()):
        raise SatwidgetError(f"meanings must map words to None or to labels of this review: {', '.join(names)}.")
    if request.form.group and notes["group"].isna().all():
        raise SatwidgetError("This review has no groups. Name the column with the notes' ids with id=.")
    parts, counts = parts_of(source), Counts()
    sheets = [Sheet(one, request, settings, counts) for part in parts for one in layouts_of(part, request, settings)]
    if not any(len(sheet.rows) for sheet in sheets):
        raise SatwidgetError("There are no labels below the header. Check the export.")
    lacking = max(sheet.layout.other_fields for sheet in sheets)
    counts.remarks["column(s) not read; if they are fields, open the review with fields= and import again"] = lacking

    matcher = _Matcher(notes, texts, settings, counts, are_groups=request.form.group is not None)
    matched = [matcher.with_notes(sheet) for sheet in sheets]
    everything = pd.concat(matched)
    matcher.check_ids(everything)
    tops = everything[everything["top"].fillna(False)].drop_duplicates("record").set_index("record")
    labels = _Labels(counts)
    for sheet, rows in zip(sheets, matched, strict=True):
        named = None if "reviewer" in sheet.layout.roles else request.reviewer
        if named:
            counts.remarks["row(s) credited to the person in reviewer=, since no column has that name"] += len(rows)
        for row, given in matcher.given(sheet, rows, tops, named, importer):
            labels.add(given, sheet, row)
    paths = [str(part.resolve()) for part in parts if isinstance(part, Path)]
    return LabelTable(labels.by_record(), counts, paths, settings)


class _Matcher:
    def __init__(
        self, notes: pd.DataFrame, texts: Texts, settings: Settings, counts: Counts, *, are_groups: bool
    ) -> None:
        self._notes, self._texts, self._settings, self._counts = notes.reset_index(), texts, settings, counts
        self._are_groups, self._withdrawn = are_groups, notes.index[is_withdrawn(notes)]

    def with_notes(self, sheet: Sheet) -> pd.DataFrame:
        """The rows, each with the `position`, `record` and `top` of its note. A group stands for its top note."""
        rows = sheet.rows.assign(automatic=sheet.rows["source"].isin(["automatic"]).astype(bool))
        if "group" not in sheet.layout.roles:
            return _joined(rows, "id", self._groups if self._are_groups else self._ids)
        by_id, by_group = _joined(rows, "id", self._ids), _joined(rows, "group", self._groups)
        has_note = by_group["position"].isna() | (by_id["record"] == by_group["record"]).fillna(False)
        return by_id.where(has_note | by_id["position"].isin(self._withdrawn), by_group)

    def check_ids(self, rows: pd.DataFrame) -> None:
        labelled = rows[rows["label"].notna() & ~rows["automatic"]]
        if labelled["position"].isna().any():
            known = self._groups if self._are_groups else self._ids
            check_match(pd.Index(labelled["key"].dropna()), known.index, "labels")

    def given(
        self, sheet: Sheet, rows: pd.DataFrame, tops: pd.DataFrame, named: str | None, importer: str
    ) -> Iterator[tuple[int, Given]]:
        """Each label with its row. It is by whom the row names, or else by the one `named`, or else the importer's.

        `tops` has by record the rows of top notes, from all the sheets.
        """
        rows = self._without(rows, rows["automatic"], "an automatic label")
        rows = self._without(rows, rows["label"].isna(), "no label")
        rows = self._without(rows, rows["position"].isna(), "not among the notes")
        rows = rows.assign(word=rows["label"], label=sheet.labels(rows.index))
        rows = self._without(rows, rows["label"].isna(), "no label")
        rows = self._without(rows, rows["position"].isin(self._withdrawn), "withdrawn")
        rows = self._without(rows, rows["record"].isna(), "outside the scope")

        # An export shows that a negative on a lower note was its group's: the top note has it too, automatically.
        passed_on = tops.loc[tops["automatic"], "label"]
        covers = rows["top"].astype(bool) | rows["label"].map(self._settings.is_positive).astype(bool)
        covers |= (rows["record"].map(passed_on).astype("string") == rows["word"]).fillna(False)
        if sheet.layout.labels_groups:
            covers |= ~rows["record"].isin(tops.index[~tops["automatic"]])
        rows = rows.assign(
            date=rows["date"].fillna(datetime.max), named=not self._are_groups or "group" in sheet.layout.roles
        )
        if not rows["named"].all():
            self._counts.remarks[_NO_NOTE] += int(rows["label"].map(self._settings.is_positive).sum())
        columns = (
            rows["position"],
            rows["record"],
            rows["label"],
            covers,
            rows["reviewer"].fillna(named or importer),
            rows["reviewer"].isna() & (not named),
            rows["date"],
            rows["named"],
        )
        details = sheet.comments(rows.index), sheet.fields(rows["position"], self._record_texts)
        return zip(rows.index, map(Given, *(column.tolist() for column in columns), *details), strict=True)

    @cached_property
    def _ids(self) -> pd.DataFrame:
        return self._notes.set_index("id")

    @cached_property
    def _groups(self) -> pd.DataFrame:
        grouped = self._notes.dropna(subset="group").sort_values("top")
        return grouped.drop_duplicates("group", keep="last").set_index("group")

    @cached_property
    def _records(self) -> tuple["pd.Series[int]", "pd.Series[int]"]:
        """The record of each position, and the positions of each record."""
        notes = self._notes.dropna(subset="record")
        return notes.set_index("position")["record"], notes.set_index("record")["position"].sort_index()

    def _record_texts(self, note: int) -> Iterator[str | None]:
        """A quote is nearly always from the labelled note, so the others are fetched only if it is not."""
        yield from self._texts([int(note)])
        records, positions = self._records
        yield from self._texts(positions.loc[records[note] : records[note]].tolist())

    def _without(self, rows: pd.DataFrame, unwanted: "pd.Series[bool]", reason: str) -> pd.DataFrame:
        self._counts.left_out[reason] += int(unwanted.sum())
        return rows[~unwanted]


def _joined(rows: pd.DataFrame, column: str, notes: pd.DataFrame) -> pd.DataFrame:
    # People put an apostrophe before an id to keep its zeros, and some programs write it out.
    keys = rows[column].where(among(rows[column], notes.index), rows[column].str.removeprefix("'"))
    places = notes[["position", "record", "top", "date"]].astype({"position": "Int64", "top": "boolean"})
    return rows.assign(key=keys).join(places, on="key")


class _Labels:
    """One label for each note and reviewer. A name in another letter case is the same reviewer's."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self._names: dict[str, str] = {}
        self._labels: dict[tuple[int, str], tuple[Given, Sheet, int]] = {}

    def add(self, given: Given, sheet: Sheet, row: int) -> None:
        given = given._replace(reviewer=self._names.setdefault(folded(given.reviewer), given.reviewer))
        key = given.note, given.reviewer
        earlier, earlier_sheet, earlier_row = self._labels.setdefault(key, (given, sheet, row))
        if earlier is given:
            return
        if (earlier.label, earlier.fields) != (given.label, given.fields):
            raise SatwidgetError(
                f"The same id has different {'fields' if earlier.label == given.label else 'labels'} in "
                f"{earlier_sheet.place(earlier_row)} and {sheet.place(row)}. Keep one label for each.",
                Advice("reviewer", "Or, if they are by different people, name the column that says so with reviewer=."),
            )
        self._counts.left_out["a repeat of an earlier row"] += 1
        if given.comment and given.comment not in (earlier.comment or ""):
            comment = "\n".join(filter(None, [earlier.comment, given.comment]))
            self._labels[key] = earlier._replace(comment=comment), earlier_sheet, earlier_row

    def by_record(self) -> dict[int, list[Given]]:
        records = defaultdict(list)
        for given, _, _ in self._labels.values():
            records[given.record].append(given)
        return dict(sorted(records.items()))
