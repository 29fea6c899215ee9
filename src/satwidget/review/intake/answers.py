"""A model's answers on their way in, from a reader or from a table. Of each, only what the note bears out is kept."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import TRUTH, plain
from satwidget.errors import SatwidgetError
from satwidget.notes import NoteFormat, Receipt, Source
from satwidget.notes.joins import check_match
from satwidget.notes.roles import expected_names, if_present, locate
from satwidget.notes.scan import Scan
from satwidget.prereading.answers import Answer, span_of
from satwidget.review.intake.fields import check_values
from satwidget.review.intake.fields.columns import Column
from satwidget.review.intake.labels.fields import values_in
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.store.answers import StoredAnswer
from satwidget.tables import cells
from satwidget.tables.formats import Tables
from satwidget.tables.sources import parts_of
from satwidget.tables.table import Table

NO_SUCH_QUOTE = "quote(s) are not in their note, and were dropped"
UNFIT_VALUE = "value(s) do not fit their field, and were dropped"


def checked(position: int, text: str, answer: Answer, settings: Settings, dropped: Counter[str]) -> StoredAnswer:
    """`dropped` counts what is not kept."""
    span, given = span_of(answer.quote, text), dict(answer.fields or {})
    fields = fitting(given, settings, text)
    dropped[NO_SUCH_QUOTE] += bool((answer.quote or "").strip()) and span is None
    dropped[UNFIT_VALUE] += sum(_is_given(value) and name not in fields for name, value in given.items())
    return StoredAnswer(position, answer.probability, span, fields)


def fitting(given: Mapping[str, Any], settings: Settings, text: str | None) -> dict[str, Any]:
    """The values that their fields would take from a person now. Fields that repeat together fit or fail together."""
    groups: dict[tuple[str | None, str], dict[str, Any]] = {}
    for field in (one for one in settings.definitions if not one.retired and one.name in given):
        groups.setdefault((field.repeats, "" if field.repeats else field.name), {})[field.name] = given[field.name]
    values: dict[str, Any] = {}
    for group in groups.values():
        with suppress(SatwidgetError, TypeError):
            values |= check_values(group, settings.definitions, lambda: [text])
    return values


def _is_given(value: object) -> bool:
    return bool(value) if isinstance(value, str | list | tuple) else value is not None


class AnswerTable:
    """A table with a row for each note: its id, a probability or a yes or no, and perhaps a quote and fields."""

    def __init__(
        self, source: Source, named: Mapping[str, Any], options: Mapping[str, Any], settings: Settings
    ) -> None:
        form = NoteFormat.from_arguments(options, list(named))
        if form.named() or form.keep or not all(isinstance(name, str | None) for name in named.values()):
            raise SatwidgetError("Name the columns of the answers with id=, probability= and quote=, each in quotes.")
        if isinstance(source, pd.Series | Mapping):
            source = pd.Series(source).rename_axis("id").reset_index(name="probability")
        self._settings, self._named, self._form = settings, named, form
        self._fields = [field for field in settings.definitions if not (field.retired or field.repeats)]
        self._roles = ["quote", *(f"field {at}" for at in range(len(self._fields)))]
        self._scan = Scan(Tables(parts_of(source), form, expected_names(named)), self._columns, form, self._roles)

    def answers(self, paged: PagedNotes) -> tuple[list[StoredAnswer], Receipt]:
        scan, notes = self._scan, paged.frame(["id", "record"])
        rows = scan.without_repeats(scan.frame(), ["id"], "id", "Keep one answer for each note.")
        check_match(pd.Index(rows["id"]), pd.Index(notes["id"]), "answers")
        rows = rows.assign(probability=self._probabilities(rows["probability"]))
        notes = notes.dropna(subset="record")
        at = pd.Index(notes["id"]).get_indexer(pd.Index(rows["id"]))
        is_blank = rows["probability"].isna().to_numpy()
        scan.counts.left_out["without a probability"] += int(is_blank.sum())
        scan.counts.left_out["not a note in this review's scope"] += int((~is_blank & (at < 0)).sum())
        rows = rows.assign(position=notes.index[at])[~is_blank & (at >= 0)]
        has_more = rows.filter(self._roles).notna().any(axis="columns")
        bare = zip(rows["position"][~has_more].tolist(), rows["probability"][~has_more].tolist(), strict=True)
        answers = [StoredAnswer(position, probability, None, {}) for position, probability in bare]
        answers += self._with_words(rows[has_more], paged)
        return answers, scan.counts.receipt("answers", len(answers))

    def _columns(self, table: Table) -> dict[str, int]:
        named = {**self._named, "id": self._named["id"] or if_present(table, self._settings.id_column)}
        columns, header = locate(table, named, ("id", "probability")), list(map(plain, table.header))
        places = {f"field {at}": plain(field.name) for at, field in enumerate(self._fields)}
        found = {role: header.index(name) for role, name in places.items() if name in header}
        return columns | {role: place for role, place in found.items() if place not in columns.values()}

    def _probabilities(self, written: "pd.Series[str]") -> "pd.Series[float]":
        truths = written.str.casefold().map(TRUTH).to_numpy(np.float64, na_value=np.nan)
        others = pa.array(written.where(np.isnan(truths)), pa.large_string())
        try:
            values = np.fmax(cells.scores(others, self._form.decimal, role="probability"), truths)
            cells.refuse_any((values < 0) | (values > 1), "is not from 0 to 1. For 90%, write 0.9 or 90%.")
        except cells.CellError as error:
            raise self._scan.refusal(written.index[error.position], "probability", error.cause, error.advice) from None
        return pd.Series(values, written.index)

    def _with_words(self, rows: pd.DataFrame, paged: PagedNotes) -> Iterator[StoredAnswer]:
        fields = {
            field.name: self._values(Column(field), rows[role])
            for field, role in zip(self._fields, self._roles[1:], strict=True)
            if role in rows
        }
        quotes = rows["quote"].fillna("").tolist() if "quote" in rows else [""] * len(rows)
        positions, probabilities = rows["position"].tolist(), rows["probability"].tolist()
        for at, text in enumerate(paged.texts(positions)):
            answer = Answer(probabilities[at], quotes[at], {name: values[at] for name, values in fields.items()})
            yield checked(positions[at], text or "", answer, self._settings, self._scan.counts.remarks)

    def _values(self, column: Column, written: "pd.Series[str]") -> list[Any]:
        """A model may write anything. So if a column cannot be read as a whole, each cell is read for itself."""
        words: list[Any] = written.fillna("").tolist()
        if column.field.kind in ("text", "quote"):
            return words
        with suppress(cells.CellError):
            return values_in(column, pa.array(words, pa.large_string()), self._form)
        values = {word: word for word in words}
        for word in values:
            with suppress(cells.CellError):
                (values[word],) = values_in(column, pa.array([word], pa.large_string()), self._form)
        return [values[word] for word in words]
