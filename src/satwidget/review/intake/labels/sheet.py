"""The cells of one table of labels, and what they mean in this review."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from satwidget._columns import BLANKS, TRUTH, plain
from satwidget._spreadsheets import unguarded
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes.scan import MOST_ROWS, cell_refusal
from satwidget.review.intake.fields.columns import Column, joined_choices
from satwidget.review.intake.fields.values import check_entry
from satwidget.review.intake.labels import labelstudio
from satwidget.review.intake.labels.columns import OWN_SOURCES, Layout, Request, folded, spellings
from satwidget.review.intake.labels.fields import values_in, without_later_rules
from satwidget.review.log.fields import NOT_DOCUMENTED, Field
from satwidget.review.log.settings import Settings
from satwidget.tables import cells
from satwidget.tables.cells import MISSING
from satwidget.tables.receipt import Counts
from satwidget.tables.table import EMPTY, NO_DATA

#: Takes a note's position, and gives the texts of its record.
RecordTexts = Callable[[int], Iterable[str | None]]

#: ASReview's label columns, where -1 means "not seen".
_ASREVIEW = {"asreviewlabel", "included", "finalincluded", "labelincluded"}
_ROLES = ["id", "label", "group", "reviewer", "source", "annotator", "annotation", "records", "read"]
_OUTDATED = "exported value(s) are retired or out of range, and were read as they stand"


class Sheet:
    def __init__(self, layout: Layout, request: Request, settings: Settings, counts: Counts) -> None:
        self.layout, self._request, self._settings = layout, request, settings
        self._counts = counts
        self._numbers, self._cells = self._read(counts)
        #: A column of text for each role, less the rows that hold no data. The index leads back to the cells.
        self.rows = self._data_rows(counts)
        #: The rows that a review of ours has held, perhaps under earlier rules. People may have filled in the others.
        self._was_held = self.rows["source"].isin(OWN_SOURCES) & layout.is_exact
        #: The rows whose fields are their reviewer's own.
        self._with_fields = pd.Series(True, self.rows.index)
        if "annotator" in layout.roles:
            self.rows, is_exported = labelstudio.attributed(self.rows)
            self._with_fields = is_exported | (not layout.is_exact)
            self.rows = self._latest_annotations(counts)

    def place(self, row: int) -> str:
        table = self.layout.table
        return f"{table.row_word} {self._numbers[row]} of {table.name}"

    def labels(self, rows: "pd.Index[int]") -> "pd.Series[str]":
        """A word is one of `meanings`, a label's name, a blank, or a yes or no where one label alone has that sense."""
        labels, meanings, at = self._settings.is_positive, self._request.meanings, self.layout.roles["label"]
        senses = {sense: [name for name in labels if labels[name] == sense] for sense in (True, False)}
        loose: dict[str, str | None] = {word: senses[yes][0] for word, yes in TRUTH.items() if len(senses[yes]) == 1}
        loose |= dict.fromkeys(BLANKS | ({"-1"} if plain(self.layout.table.header[at]) in _ASREVIEW else set()))
        loose |= spellings(labels)
        given = {folded(word): name for word, name in meanings.items()}
        loose |= given | {f"{word}.0": name for word, name in given.items() if word.isdigit()}

        words, names = self.rows.loc[rows, "label"].fillna(""), {}
        for row, word in words.drop_duplicates().items():
            exact = word in labels and folded(word) not in given
            if not exact and folded(word) not in loose:
                example = {"1": senses[True][0], "0": senses[False][0], "unsure": None}
                advice = Advice("meanings", f"Say what each word means, as in meanings={example}.")
                raise self._refusal(row, at, "is none of this review's labels.", advice)
            names[word] = word if exact else loose[folded(word)]
        return words.map(names).astype("string")

    def comments(self, rows: "pd.Index[int]") -> list[str | None]:
        """None if the table has no column for them."""
        if not self.layout.comments:
            return [None] * len(rows)
        parts = (self._text(at)[rows].fillna("").tolist() for at in self.layout.comments)
        return [self.layout.joint.join(filter(None, pieces)) for pieces in zip(*parts, strict=True)]

    def fields(self, notes: "pd.Series[int]", texts: RecordTexts) -> list[dict[str, Any]]:
        """For the rows in the index of `notes`, the value of each field that has a column. An empty cell gives None."""
        filled: list[dict[str, Any]] = [{} for _ in notes]
        for field in dict.fromkeys(column.field for column in self.layout.fields):
            rows = zip(self._entries(field, notes, texts), self._with_fields[notes.index], filled, strict=True)
            for entries, is_own, values in rows:
                if is_own:
                    values[field.name] = field.value_of(entries)
        return filled

    def _entries(self, field: Field, notes: "pd.Series[int]", texts: RecordTexts) -> list[list[Any]]:
        """For each row, what the field has in each repeat."""
        columns = {column: at for column, at in self.layout.fields.items() if column.field == field}
        repeats = 1 + max(column.repeat for column in columns)
        entries: list[list[Any]] = [[None] * repeats for _ in notes]
        for column, at in columns.items():
            values = self._values(column, at, notes.index)
            for row, note, value, own in zip(notes.index, notes, values, entries, strict=True):
                if (entry := self._checked(column, row, value, partial(texts, note))) is None:
                    continue
                if own[column.repeat] not in (None, entry):
                    raise self._refusal(row, at, f"says “{NOT_DOCUMENTED}” beside a value. Empty one of the two cells.")
                own[column.repeat] = entry
        return entries

    def _checked(self, column: Column, row: int, value: object, texts: Callable[[], Iterable[str | None]]) -> Any:
        try:
            return check_entry(column.field, column.repeat, value, texts)
        except SatwidgetError as error:
            refusal = self._refusal(row, self.layout.fields[column], f"does not fit. {error}")
        if self._was_held[row]:
            with suppress(SatwidgetError):
                entry = check_entry(without_later_rules(column.field), column.repeat, value, texts)
                self._counts.remarks[_OUTDATED] += 1
                return entry
        raise refusal

    def _read(self, counts: Counts) -> tuple[Any, dict[int, "pd.Series[str]"]]:
        """The number of each row, and by position each column that is needed."""
        layout = self.layout
        boxes = (at for choices in layout.checkboxes.values() for at in choices)
        positions = sorted({*layout.roles.values(), *layout.comments, *layout.fields.values(), *boxes})
        numeric = {at for column, at in layout.fields.items() if column.field.kind == "number" and not column.is_flag}
        numbers, parts = [np.zeros(0, dtype=np.int64)], {at: list[Any]() for at in positions}
        for batch in layout.table.batches(positions, counts):
            numbers.append(batch.numbers)
            for at, column in zip(positions, batch.columns, strict=True):
                parts[at].append(cells.written(column, numbers=at in numeric))
            if sum(map(len, numbers)) > MOST_ROWS:
                raise SatwidgetError(f"{layout.table.name} has over {MOST_ROWS:,} rows, the limit. Keep the labelled.")
        columns = {at: cells.as_series(pa.chunked_array(part, pa.large_string())) for at, part in parts.items()}
        for at, column in columns.items():
            columns[at] = unguarded(column) if layout.is_guarded else column
            if codes := layout.codes.get(at):
                columns[at] = column.str.strip().map(codes).astype(column.dtype).fillna(column)
        for at, choices in layout.checkboxes.items():
            ticks = zip(*(columns[box].str.strip().isin(["1", "1.0"]) for box in choices), strict=True)
            chosen = [joined_choices(compress(choices.values(), row)) for row in ticks]
            columns[at] = pd.Series(chosen, dtype=columns[at].dtype)
        return np.concatenate(numbers), columns

    def _data_rows(self, counts: Counts) -> pd.DataFrame:
        roles, header = self.layout.roles, self.layout.table.header
        rows = pd.DataFrame({role: self._cells[at].str.strip() for role, at in roles.items()})
        rows = rows.reindex(columns=_ROLES).astype("string").replace("", pd.NA)
        ids, labels = rows["id"].fillna("").str.lstrip("\ufeff"), rows["label"].fillna("")
        records, read = (pd.to_numeric(rows[role], errors="coerce") for role in ("records", "read"))
        if ((records > 1) & (read > 0)).any():
            raise SatwidgetError(
                f"{self.layout.table.name} has one row for patients with several records, so it lacks some of their "
                "labels. Import an export by note or by group."
            )
        is_empty = (ids == "") & labels.str.lower().isin(BLANKS)
        is_heading = (ids == header[roles["id"]]) & (labels == header[roles["label"]])
        counts.left_out[EMPTY] += int(is_empty.sum())
        counts.left_out[NO_DATA] += int(is_heading.sum())
        rows = rows[~is_empty & ~is_heading]
        for role in roles.keys() & {"id", "group"}:
            names = self._converted(rows[role], roles[role], partial(cells.identifiers, role=role))
            rows = rows.assign(**{role: cells.as_series(names).set_axis(rows.index)})
        reviewer = rows["reviewer"] if self.layout.is_exact else rows["reviewer"].mask(rows["reviewer"].isin(MISSING))
        return rows.assign(reviewer=reviewer, source=rows["source"].str.lower())

    def _latest_annotations(self, counts: Counts) -> pd.DataFrame:
        """Label Studio keeps each annotation that somebody makes of a task."""
        labelled = self.rows.dropna(subset="label")
        earlier = labelled.index[labelled.duplicated(["id", "reviewer"], keep="last")]
        counts.left_out["an earlier annotation by the same reviewer"] += len(earlier)
        return self.rows.drop(index=earlier)

    def _text(self, at: int) -> "pd.Series[str]":
        if self.layout.is_exact:
            return self._cells[at]
        texts = self._cells[at].str.strip()
        return texts.mask(texts.isin([*MISSING, "NA"]))

    def _values(self, column: Column, at: int, rows: "pd.Index[int]") -> list[Any]:
        """The cells of a field's column as the values that `Review.label` takes."""
        if column.field.kind in ("text", "quote"):
            return self._text(at)[rows].tolist()
        return list(self._converted(self._cells[at][rows], at, partial(values_in, column, form=self._request.form)))

    def _converted(self, column: "pd.Series[str]", at: int, convert: Callable[[cells.Texts], Any]) -> Any:
        try:
            return convert(pa.array(column.astype(object), pa.large_string(), from_pandas=True))
        except cells.CellError as error:
            raise self._refusal(column.index[error.position], at, error.problem) from None

    def _refusal(self, row: Any, at: int, problem: str, advice: Advice | None = None) -> SatwidgetError:
        return cell_refusal(self.place(row), self.layout.table.header[at], problem, advice)
