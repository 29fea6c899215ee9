"""Reading events, a batch at a time."""

import datetime as dt
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import plain
from satwidget._cores import on_all_cores
from satwidget._progress import progress, tell
from satwidget.errors import SatwidgetError
from satwidget.matching.bags import bag_of
from satwidget.matching.coding import Coded, Refusing, combinations, days_of, minutes_of, values_of, whole_numbers
from satwidget.matching.concepts import names_in
from satwidget.matching.layouts import DIAGNOSIS, LAB, MEDICATION, NOTE, PERSON, ROLES, Layout, files_of, tables_of
from satwidget.matching.patients import Concept, Events, Indices, Numbers, Patients, in_blocks
from satwidget.notes import NoteFormat, Source
from satwidget.tables import cells
from satwidget.tables.markup import all_as_seen
from satwidget.tables.receipt import Counts
from satwidget.tables.table import Batch, Table

MOST_PATIENTS = 50_000_000
MOST_CONCEPTS = 2_000_000

_KINDS = {
    spelling: kind
    for kind, spellings in {
        DIAGNOSIS: "diagnosis diagnoses dx condition conditions problem",
        MEDICATION: "medication medications med meds drug drugs rx",
        LAB: "lab labs laboratory measurement test",
        NOTE: "note notes",
    }.items()
    for spelling in spellings.split()
}


class NoEventsError(SatwidgetError):
    """A fault in a whole source, but not in one executor's part of it."""


@progress("Reading events")
def read_patients(
    source: Source, *, until: str | dt.date | None = None, texts: bool = True, result_dates: bool = True, **columns: Any
) -> Patients:
    """Read patients' diagnoses, medications, test results and notes, ready for ranking.

    Reading is most of the work, so read once and pass the result to `fit`, `score` and `explain`. A note becomes the
    conditions that it names and does not deny.

    Parameters
    ----------
    source : DataFrame, str, Path, or a list of them
        Files, a folder or DataFrames, in one of these layouts:

        - An events table, with `patient`, `kind` (diagnosis, medication, lab or note) and `code`. It may also have
          `value`, `unit`, `date`, `text` and the code's `description`.
        - A table of notes, with `patient` and `text` and no `code`.
        - OMOP's tables, whose concepts get their names from a CONCEPT table among them.
        - Synthea's files, under their own names.
    until : str or datetime.date, optional
        The last day whose events count, such as "2024-06-30". Events without a date are then left out too. By default
        all events count.
    texts : bool, default True
        Whether to keep the notes' text, to show in a review. Ranking needs only their concepts.
    result_dates : bool, default True
        Whether to keep the dates of numeric results, so that a card can show the latest. Ranking needs only their mean.
    **columns
        Your names for the columns of an events table, as in `patient="MRN"`, and the options of `read_notes` for an
        ambiguous file, such as `encoding` or `dayfirst`.

    Returns
    -------
    Patients
        The events in a compact form. Its `ids` are the patients, and `len` counts them.

    Examples
    --------
    >>> import pandas as pd
    >>> import satwidget as sw
    >>> events = pd.DataFrame(
    ...     {"MRN": ["A", "A", "B"], "kind": ["diagnosis", "medication", "diagnosis"], "code": ["E11", "6809", "I10"]}
    ... )
    >>> sw.matching.read_patients(events, patient="MRN")
    <2 patients with 3 events and 0 notes>
    """
    named = {role: columns.pop(role) for role in ROLES if columns.get(role) is not None}
    if not all(isinstance(name, str) for name in named.values()):
        raise SatwidgetError("A column is named by one name, in quotes.")
    form = NoteFormat.from_arguments(columns, [*ROLES, "until", "result_dates"])
    reader = _Reader(form, last_day(until), keeps_texts=texts, keeps_dates=result_dates)
    events, concepts = files_of(source)
    with progress("Reading events") as advance:
        for table, layout in tables_of(events, named, reader.form):
            for done in reader.read(table, layout):
                advance(done)
        for part in concepts:
            reader.name_concepts(part)
    return reader.patients()


def last_day(until: object) -> np.datetime64 | None:
    try:
        day = until if isinstance(until, dt.date | None) else dt.date.fromisoformat(until)  # type: ignore[arg-type]
        return None if day is None else np.datetime64(f"{day:%Y-%m-%d}")
    except (TypeError, ValueError):
        raise SatwidgetError('until is a day, written like "2020-03-14".') from None


class _Words(NamedTuple):
    kind: str
    code: str
    unit: str
    description: str
    unit_name: str


_WORDS: tuple[str, ...] = _Words._fields


class _Parsed(NamedTuple):
    batch: Batch
    columns: dict[str, Any]
    patient: Coded
    #: For each row the number of its combination of kind, code, unit and so on, and for each of those its words.
    combination: Indices
    words: list[_Words]
    value: Numbers


class _Reader:
    def __init__(self, form: NoteFormat, until: np.datetime64 | None, *, keeps_texts: bool, keeps_dates: bool) -> None:
        self.form, self._until, self._keeps_texts, self._keeps_dates = form, until, keeps_texts, keeps_dates
        self._concepts: dict[Concept, int] = {}
        self._names: list[tuple[str, str]] = []
        #: By their numbers, the OMOP ids of concepts, and of units that have no better name.
        self._omop_ids: dict[int, str] = {}
        self._omop_units: dict[int, str] = {}
        #: For each batch its patients' ids, and its events and notes by their places among those.
        self._ids: list[Any] = []
        self._events: list[Events] = []
        self._notes: list[tuple[int, int, Any, tuple[int, ...], str | None]] = []
        self._undated = 0
        #: The first reason why the dates of some results could not be read.
        self._date_fault: str | None = None
        #: Within the table that is being read.
        self._meanings: dict[_Words, tuple[str | None, int, bool]] = {}

    def read(self, table: Table, layout: Layout) -> Iterator[float]:
        if self._until is not None and "date" not in layout.columns and layout.kind != PERSON:
            raise SatwidgetError(f"A cut-off needs dates, and {table.name} has none. Name their column with date=.")
        reads_dates = self._needs_dates(layout) or (self._keeps_dates and "value" in layout.columns)
        wanted = {role: at for role, at in layout.columns.items() if role != "date" or reads_dates}
        self._meanings.clear()
        batches = (table.typed_batches or table.batches)(list(wanted.values()), Counts())
        for parsed in on_all_cores(lambda batch: self._parse(table, wanted, batch, layout), batches):
            self._take(parsed, layout, Refusing(table, wanted, parsed.batch))
            yield parsed.batch.done

    def name_concepts(self, part: Path | pd.DataFrame) -> None:
        """Take the names in a CONCEPT table, in place of source values and bare ids."""
        if wanted := {*self._omop_ids.values(), *self._omop_units.values()}:
            found = dict(names_in(part, wanted, self.form))
            for number, (name, unit) in enumerate(self._names):
                id, unit_id = self._omop_ids.get(number, ""), self._omop_units.get(number, "")
                self._names[number] = found.get(id, name), found.get(unit_id, unit)

    def patients(self) -> Patients:
        if len({ids.type for ids in self._ids}) > 1:
            self._ids = list(map(cells.written, self._ids))
        if not sum(map(len, self._ids)):
            raise NoEventsError("There are no events" + (" up to that day." if self._until else " below the header."))
        everyone = pa.concat_arrays(self._ids).dictionary_encode()
        if len(everyone.dictionary) > MOST_PATIENTS:
            raise SatwidgetError(f"There are over {MOST_PATIENTS:,} patients, the limit. Use Spark.")
        numbers = np.split(np.asarray(everyone.indices), np.cumsum(list(map(len, self._ids)))[:-1])
        rows = [(numbers[batch][at], *rest) for batch, at, *rest in self._notes]
        notes = pd.DataFrame(rows, columns=["patient", "date", "concepts", "text"], dtype=object)
        notes = _without_repeats(notes.astype({"patient": np.int32, "date": "datetime64[us]"}))

        def parts() -> Iterator[Events]:
            for patient_numbers in numbers:
                events = self._events.pop(0)
                yield events._replace(patient=patient_numbers.take(events.patient))
            owners = notes["patient"].to_numpy().repeat(notes["concepts"].map(len).to_numpy(np.int64))
            concepts = np.fromiter((one for bag in notes["concepts"] for one in bag), np.int32, len(owners))
            yield Events(owners, concepts, np.full(len(owners), np.nan))

        if self._undated:
            tell(f"{self._undated:,} events have no date, and are left out by the cut-off.")
        if self._date_fault:
            tell(f"Cards will show some results without dates, though the ranking is unaffected. {self._date_fault}")
        ids = everyone.dictionary
        index = pd.Index(np.asarray(ids) if pa.types.is_integer(ids.type) else cells.as_series(ids), name="patient")
        return Patients(index, list(self._concepts), self._names, in_blocks(parts(), len(index)), notes, self._until)

    def _needs_dates(self, layout: Layout) -> bool:
        return self._until is not None or "text" in layout.columns

    def _parse(self, table: Table, wanted: dict[str, int], batch: Batch, layout: Layout) -> _Parsed:
        """A batch's columns, decoded. It needs nothing of earlier batches, so batches are parsed side by side."""
        columns = dict(zip(wanted, batch.columns, strict=True))
        coded = {role: Coded.of(columns[role]) for role in (*_WORDS, "patient") if role in columns}
        for role in coded.keys() & ({"patient", "code", "unit"} if layout.is_omop else set()):
            if not pa.types.is_integer((values := coded[role].values).type):
                coded[role] = coded[role]._replace(values=whole_numbers(cells.written(values)))
        patient = coded.pop("patient")
        combination, examples = combinations(list(coded.values()), len(batch.numbers))
        words = {role: np.array(column.words(), dtype=object)[column.rows[examples]] for role, column in coded.items()}
        listed = list(map(_Words._make, zip(*(words.get(role, [""] * len(examples)) for role in _WORDS), strict=True)))
        value = values_of(
            columns.get("value", pa.nulls(len(combination), pa.float64())),
            self.form.decimal,
            Refusing(table, wanted, batch),
        )
        return _Parsed(batch, columns, patient, combination, listed, value)

    def _take(self, parsed: _Parsed, layout: Layout, refusing: Refusing) -> None:
        meanings = [self._meanings.get(words) or self._meaning(words, layout, refusing) for words in parsed.words]
        kinds, concepts, is_data = ([meaning[part] for meaning in meanings] for part in range(3))
        unknown = np.array([kind is None for kind in kinds], dtype=np.bool_) & np.array(is_data, dtype=np.bool_)
        if unknown.any():
            refusing.any("kind", unknown[parsed.combination], "is none of diagnosis, medication, lab and note.")
        keep = np.ones(len(parsed.value), dtype=np.bool_) if all(is_data) else np.array(is_data)[parsed.combination]
        ids, patient = parsed.patient.values, parsed.patient.rows
        if not pa.types.is_integer(ids.type):
            ids = refusing.coded("patient", patient, lambda: cells.identifiers(cells.written(ids), "patient"))
        concept = np.array(concepts, dtype=np.int32).take(parsed.combination)
        if ids.null_count:
            blank = np.asarray(ids.is_null())[patient]
            refusing.any("patient", blank & keep & (concept >= 0), "is empty. Give every event its patient.")
            keep &= ~blank
        days = None
        if self._needs_dates(layout):
            days = days_of(parsed.columns.get("date"), keep, self.form.dayfirst, refusing)
        if self._until is not None and days is not None:
            self._undated += int((keep & np.isnat(days)).sum())
            keep &= days < self._until + 1
        used = np.zeros(len(ids), dtype=np.bool_)
        used[patient if keep.all() else patient[keep]] = True
        patient = patient if used.all() else (np.cumsum(used, dtype=np.int32) - 1)[patient]
        if NOTE in kinds:
            is_note = np.array([kind == NOTE for kind in kinds])[parsed.combination]
            self._take_notes(parsed, np.flatnonzero(is_note & keep), patient, concept, days)
            keep &= ~is_note
        keep &= concept >= 0
        events = Events(patient, concept, parsed.value, self._minutes(parsed, keep, days, refusing))
        self._ids.append(ids.filter(used))
        self._events.append(events if keep.all() else events.take(keep))

    def _minutes(self, parsed: _Parsed, keep: Indices, days: Any, refusing: Refusing) -> Indices | None:
        """The dates of the batch's results. One that only a card would show is no reason to refuse a ranking."""
        if not self._keeps_dates or not {"date", "value"} <= parsed.columns.keys():
            return None
        column = parsed.columns["date"] if days is None else pa.array(days)
        try:
            return minutes_of(column, keep & ~np.isnan(parsed.value), self.form.dayfirst, refusing)
        except SatwidgetError as error:
            self._date_fault = self._date_fault or str(error)
            return None

    def _take_notes(self, parsed: _Parsed, rows: Indices, patient: Indices, concept: Indices, days: Any) -> None:
        """Keep these rows as notes, each with its concepts. A row without text is one concept, found elsewhere."""
        texts = all_as_seen(cells.written(parsed.columns["text"]).take(rows)) if "text" in parsed.columns else None
        for at, row in enumerate(rows.tolist()):
            text = None if texts is None else texts[at].as_py()
            bag = (
                [self._number(Concept(NOTE, code), name, "") for code, name in bag_of(text)] if text else [concept[row]]
            )
            day, kept = None if days is None else days[row], text if self._keeps_texts else None
            self._notes.append((len(self._ids), patient[row], day, tuple(sorted(one for one in bag if one >= 0)), kept))

    def _meaning(self, words: _Words, layout: Layout, refusing: Refusing) -> tuple[str | None, int, bool]:
        """The kind, the concept's number or -1, and whether the row is data: not empty, a footer or a header."""
        kind, (_, code, unit, name, unit_name) = layout.kind or _KINDS.get(plain(words.kind)), words
        if layout.is_omop:
            code, unit = name if code in ("", "0") else code, unit_name if unit in ("", "0") else unit
        is_data, number = bool(kind or code) and not refusing.is_header(code), -1
        if kind and code and is_data:
            if kind != LAB:
                unit = unit_name = ""
            number = self._number(Concept(kind, code.upper(), unit.upper()), name or code, unit_name or unit)
            # A source value that stands in for a concept may be a number too, and is not looked up.
            if layout.is_omop and words.code not in ("", "0"):
                self._omop_ids[number] = code
            if layout.is_omop and unit and self._names[number][1] == words.unit != "0":
                self._omop_units[number] = unit
        self._meanings[words] = kind, number, is_data
        return self._meanings[words]

    def _number(self, concept: Concept, name: str, unit: str) -> int:
        if concept not in self._concepts:
            if len(self._concepts) == MOST_CONCEPTS:
                raise SatwidgetError(f"There are over {MOST_CONCEPTS:,} different codes. Check the code column.")
            self._concepts[concept] = len(self._names)
            self._names.append((name, unit))
        return self._concepts[concept]


def _without_repeats(notes: pd.DataFrame) -> pd.DataFrame:
    """The notes by patient and date, with no concepts for one that has exactly those of the note before it.

    Such a note was copied forward, and stays only to be read.
    """
    notes = notes.sort_values(["patient", "date"], kind="stable", ignore_index=True)
    repeats = (notes["patient"] == notes["patient"].shift()) & (notes["concepts"] == notes["concepts"].shift())
    return notes.assign(concepts=notes["concepts"].mask(repeats, pd.Series([()] * len(notes), dtype=object)))
