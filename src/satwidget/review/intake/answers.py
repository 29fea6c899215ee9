"""A model's answers on their way in, from a reader or from a table. Of each, only what the note bears out is kept."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import TRUTH, plain
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes import NoteFormat, Receipt, Source
from satwidget.notes.joins import check_match
from satwidget.notes.roles import expected_names, if_present, locate
from satwidget.notes.scan import Scan
from satwidget.prereading.answers import Answer, span_of
from satwidget.review.intake.fields import check_values
from satwidget.review.intake.fields.columns import Column
from satwidget.review.intake.labels.columns import folded, spellings
from satwidget.review.intake.labels.fields import values_in
from satwidget.review.log.paging import PagedNotes
from satwidget.review.log.settings import Settings
from satwidget.store.answers import StoredAnswer
from satwidget.tables import cells
from satwidget.tables.formats import Tables
from satwidget.tables.sources import parts_of
from satwidget.tables.table import Table


def checked(position: int, text: str, answer: Answer, settings: Settings, dropped: Counter[str]) -> StoredAnswer:
    """`dropped` counts what is not kept."""
    span, given = span_of(answer.quote, text), dict(answer.fields or {})
    fields, names = fitting(given, settings, text), [field.name for field in settings.definitions]
    if span is None and (answer.quote or "").strip():
        dropped["quote(s) are not in their note, and were dropped"] += 1
    for name in (name for name, value in given.items() if _is_given(value) and name not in fields):
        # A name that the review lacks is the model's own, and may be a word of the note.
        what = f"do not fit the field {name!r}" if name in names else "are for no field of this review"
        dropped[f"value(s) {what}, and were dropped"] += 1
    return StoredAnswer(position, answer.probability, span, fields)


def fitting(given: Mapping[str, Any], settings: Settings, text: str | None) -> dict[str, Any]:
    """The values that their fields would take from a person now. Fields that repeat together fit or fail together."""
    groups: dict[tuple[str | None, str], dict[str, Any]] = {}
    for field in (one for one in settings.definitions if not one.retired and one.name in given):
        value = _as_spelt(given[field.name], spellings(field.choices)) if field.choices else given[field.name]
        groups.setdefault((field.repeats, "" if field.repeats else field.name), {})[field.name] = value
    values: dict[str, Any] = {}
    for group in groups.values():
        with suppress(SatwidgetError, TypeError):
            values |= check_values(group, settings.definitions, lambda: [text])
    return values


def _as_spelt(value: object, choices: Mapping[str, str]) -> object:
    if isinstance(value, list | tuple):
        return [_as_spelt(part, choices) for part in value]
    return choices.get(folded(value), value) if isinstance(value, str) and value not in choices.values() else value


def _is_given(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_is_given, value))
    return bool(value.strip()) if isinstance(value, str) else pd.isna(value) is not True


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
        self._scan = Scan(
            Tables(parts_of(source), form, expected_names(named)), self._columns, form, [*self._roles, "verdict"]
        )

    def answers(self, paged: PagedNotes) -> tuple[list[StoredAnswer], Receipt]:
        scan, notes = self._scan, paged.frame(["id", "record"])
        rows = scan.without_repeats(scan.frame(), ["id"], "id", "Keep one answer for each note.")
        check_match(pd.Index(rows["id"]), pd.Index(notes["id"]), "answers")
        rows = rows.assign(probability=self._probabilities(rows["probability"]))
        self._check_verdicts(rows)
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
        if not self._named["probability"] and (verdicts := {"answer", "verdict"}.intersection(header)):
            found["verdict"] = header.index(min(verdicts))
        return columns | {role: place for role, place in found.items() if place not in columns.values()}

    def _probabilities(self, written: "pd.Series[str]") -> "pd.Series[float]":
        truths = written.str.casefold().str.rstrip(".").map(TRUTH).to_numpy(np.float64, na_value=np.nan)
        others = pa.array(written.where(np.isnan(truths)), pa.large_string())
        try:
            is_word = cells.matches(cells.without_blanks(others), r"^\D*$")
            cells.refuse_any(is_word, "is not yes, no or a number from 0 to 1. Correct or empty the cell.")
            values = np.fmax(cells.scores(others, self._form.decimal, role="probability"), truths)
            cells.refuse_any((values < 0) | (values > 1), "is not from 0 to 1. For 90%, write 0.9 or 90%.")
        except cells.CellError as error:
            raise self._scan.refusal(written.index[error.position], "probability", error.cause, error.advice) from None
        return pd.Series(values, written.index)

    def _check_verdicts(self, rows: pd.DataFrame) -> None:
        """Beside a yes or a no, a model's number is often how sure it is of that."""
        is_no = rows.get("verdict", pd.Series(index=rows.index, dtype="string")).str.casefold().map(TRUTH).eq(False)
        if (at_odds := is_no & (rows["probability"] > 0.5)).any():
            problem = "is high although the answer is no, so it may be the model's confidence in its answer."
            advice = Advice("probability", "Name the column to go by with probability=.")
            raise self._scan.refusal(rows.index[at_odds][0], "probability", problem, advice)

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
