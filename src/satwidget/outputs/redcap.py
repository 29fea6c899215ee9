"""The files for a new REDCap project: a data dictionary, and records for its Data Import Tool."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from satwidget.review.intake.fields.columns import Column, has_flag, split_choices
from satwidget.review.intake.labels.redcap import LABEL, checkbox
from satwidget.review.log.fields import MOST_REPEATS, NOT_DOCUMENTED, Field
from satwidget.review.log.settings import Settings
from satwidget.review.results.fields import columns_in

FORM = "chart_review"

#: REDCap takes 100 characters, but warns past these, since statistics programs cut longer names.
_LONGEST_NAME = 26
#: The code of "not documented" among a field's choices, which stays the same when choices are added.
_UNDOCUMENTED = 999
#: The status of a form.
_UNVERIFIED, _COMPLETE = 1, 2

_DICTIONARY = [
    "Variable / Field Name",
    "Form Name",
    "Section Header",
    "Field Type",
    "Field Label",
    "Choices, Calculations, OR Slider Labels",
    "Field Note",
    "Text Validation Type OR Show Slider Number",
    "Text Validation Min",
    "Text Validation Max",
    "Identifier?",
    "Branching Logic (Show field only if...)",
    "Required Field?",
    "Custom Alignment",
    "Question Number (surveys only)",
    "Matrix Group Name",
    "Matrix Ranking?",
    "Field Annotation",
]
#: For each column: its variable, type, caption and validation, and whether it may identify a patient.
_FIELDS = {
    "record_id": ("record_id", "text", "Record ID", "", True),
    "id": ("note_id", "text", "Note", "", True),
    "group": ("group_id", "text", "Group", "", True),
    "patient": ("patient_id", "text", "Patient", "", True),
    "date": ("note_date", "text", "Date of the note", "datetime_seconds_ymd", True),
    "kind": ("note_kind", "text", "Type of the note", "", False),
    "notes": ("note_count", "text", "Notes in the group", "integer", False),
    "rank": ("note_rank", "text", "Rank", "integer", False),
    "label": (LABEL, "radio", "Label", "", False),
    "labels": ("review_labels", "text", "Labels", "", False),
    "positive": ("positive", "yesno", "Positive", "", False),
    "source": ("label_source", "text", "Source of the label", "", False),
    "reviewer": ("reviewer", "text", "Reviewer", "", False),
    "time": ("label_time", "text", "Time of the label (UTC)", "datetime_seconds_ymd", False),
    "comment": ("review_comment", "notes", "Comment", "", True),
    "disputed": ("disputed", "yesno", "In dispute", "", False),
    "adjudicated": ("adjudicated", "yesno", "Adjudicated", "", False),
    "checked_again": ("checked_again", "yesno", "Checked again", "", False),
    "fields_differ": ("fields_differ", "yesno", "The two reviewers' fields differ", "", False),
    "first_reviewer": ("first_reviewer", "text", "First reviewer", "", False),
    "first_label": ("first_label", "radio", "First label", "", False),
    "second_reviewer": ("second_reviewer", "text", "Second reviewer", "", False),
    "second_label": ("second_label", "radio", "Second label", "", False),
    "records": ("record_count", "text", "Records in scope", "integer", False),
    "read": ("read_count", "text", "Records read", "integer", False),
    "found": ("found_count", "text", "Positive records", "integer", False),
    "first_positive": ("first_positive", "text", "Date of the first positive", "datetime_seconds_ymd", True),
    "other_answers": ("other_answers", "notes", "Comments and fields of other records", "", True),
    "text": ("note_text", "notes", "Text of the note", "", True),
}
#: The type and the validation for each kind of a review's own fields.
_KINDS = {"number": ("text", "number"), "date": ("text", "date_ymd"), "text": ("notes", ""), "quote": ("notes", "")}


@dataclass(frozen=True)
class _Variable:
    """A row of the dictionary."""

    name: str
    type: str
    caption: str
    validation: str
    identifies: bool
    #: The code of each choice.
    codes: Mapping[str, int] = field(default_factory=dict)
    note: str = ""
    min: str = ""
    max: str = ""
    shown_if: str = ""
    required: bool = False
    annotation: str = ""

    def row(self) -> list[str]:
        choices = " | ".join(f"{code}, {_shown(choice)}" for choice, code in self.codes.items())
        identifies, required = ("y" if flag else "" for flag in (self.identifies, self.required))
        rules = self.validation, self.min, self.max, identifies, self.shown_if, required
        return [self.name, FORM, "", self.type, self.caption, choices, self.note, *rules, *[""] * 4, self.annotation]

    def cells(self, column: "pd.Series[Any]") -> dict[str, "pd.Series[Any]"]:
        """Its columns among the records."""
        if self.type == "checkbox":
            chosen = [split_choices(cell) for cell in column.fillna("")]
            return {
                checkbox(self.name, code): pd.Series([choice in row for row in chosen], column.index, "int8")
                for choice, code in self.codes.items()
            }
        if self.codes or self.type == "yesno":
            column = (column.map(self.codes) if self.codes else column).astype("Int64")
        elif column.dtype.kind == "M":
            column = column.dt.strftime("%Y-%m-%d" if self.validation == "date_ymd" else "%Y-%m-%d %H:%M:%S")
        return {self.name: column}


def tables(frame: pd.DataFrame, by: str, settings: Settings) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of `frame` that have a label or are in dispute, and their dictionary."""
    is_disputed = frame["disputed"] if "disputed" in frame else pd.Series(False, frame.index)
    frame = frame[frame["labels" if by == "patient" else "label"].notna() | is_disputed]
    names = frame["id" if by == "note" else by].map(_record_name, na_action="ignore").astype("string")
    if by == "group":
        names = names.fillna("note__" + frame["id"].map(_record_name).astype("string"))
    frame = frame.assign(record_id=names)
    variables = dict(_variables(frame, settings))
    records = {name: cells for source, one in variables.items() for name, cells in one.cells(frame[source]).items()}
    records[f"{FORM}_complete"] = is_disputed[frame.index].map({True: _UNVERIFIED, False: _COMPLETE})
    dictionary = pd.DataFrame([one.row() for one in variables.values()], columns=_DICTIONARY, dtype="string")
    # These hold numbers and dates. As text, a negative one would get the apostrophe that guards a formula.
    return pd.DataFrame(records), dictionary.astype({"Text Validation Min": object, "Text Validation Max": object})


def _variables(frame: pd.DataFrame, settings: Settings) -> Iterator[tuple[str, _Variable]]:
    """Each with the column of the frame that fills it."""
    for name, described in _FIELDS.items():
        if name in frame:
            variable = _Variable(*described)
            yield name, replace(variable, codes=_codes(settings.is_positive)) if variable.type == "radio" else variable
    numbers = {one.name: number for number, one in enumerate(settings.definitions, 1)}
    for column in columns_in(frame, settings.definitions):
        yield column.name, _of_field(column, numbers[column.field.name])
    for number, name in enumerate(settings.kept, 1):
        # A colleague may have added the column since the frame was made.
        if name in frame:
            validation = {"i": "integer", "f": "number"}.get(frame[name].dtype.kind, "")
            # Nothing is known of what it holds, so it counts as identifying.
            yield name, _Variable(_variable(f"kept{number}", name), "text", _shown(name), validation, identifies=True)


def _of_field(column: Column, number: int) -> _Variable:
    """A repeat gets variables of its own, since a dictionary cannot make an instrument repeat."""
    own, name, caption = column.field, _field_variable(column, number), _shown(column.name)
    if column.is_flag:
        return _Variable(name, "yesno", caption, "", identifies=False)
    type, validation = _KINDS.get(own.kind, ("checkbox" if own.several else "dropdown", ""))
    codes = _codes(own.choices)
    if codes and own.not_documented:
        codes.setdefault(NOT_DOCUMENTED, max(_UNDOCUMENTED, len(codes) + 1))
    # REDCap cannot validate a partial date, so the note has its form and its range.
    low, high = ("", "") if own.partial else own.ends_as_text()
    is_day = own.kind == "date" and not own.partial
    return _Variable(
        name,
        type,
        caption,
        "" if own.partial else validation,
        identifies=own.kind in ("date", "text", "quote"),
        codes=codes,
        note=" ".join(_remarks(own)),
        min=low,
        max=high or ("today" if is_day else ""),
        # A field that is hidden is not required, so "not documented" is enough there too.
        shown_if=f"[{_field_variable(replace(column, is_flag=True), number)}] <> '1'" if has_flag(own) else "",
        required=own.required and not own.retired and column.repeat == 0,
        annotation=" ".join(_action_tags(own, codes)),
    )


def _remarks(own: Field) -> Iterator[str]:
    if own.retired:
        yield "No longer asked."
    elif own.required:
        yield "Required for a positive label."
    if own.partial:
        yield "YYYY-MM-DD, YYYY-MM or YYYY."
    if own.partial and own.range_in_words():
        yield f"Range: {own.range_in_words()}."
    if own.not_documented and own.kind in ("text", "quote"):
        yield f"May be: {NOT_DOCUMENTED}."


def _action_tags(own: Field, codes: Mapping[str, int]) -> Iterator[str]:
    """Words come before each, or the cell would start like a formula and be guarded."""
    if own.retired_choices:
        yield f"Retired: @HIDECHOICE='{','.join(str(codes[choice]) for choice in own.retired_choices)}'"
    if own.several and own.not_documented:
        yield f"Stands alone: @NONEOFTHEABOVE='{codes[NOT_DOCUMENTED]}'"


def _codes(choices: Iterable[str]) -> dict[str, int]:
    return {choice: code for code, choice in enumerate(choices, 1)}


def _field_variable(column: Column, number: int) -> str:
    """As in field1_size_2_nd. All of a field's variables share their stem, however many repeats it comes to have."""

    def ending(one: Column) -> str:
        return (f"_{one.repeat + 1}" if one.field.repeats else "") + ("_nd" if one.is_flag else "")

    longest = ending(Column(column.field, MOST_REPEATS - 1, has_flag(column.field)))
    return _variable(f"field{number}", column.field.name, _LONGEST_NAME - len(longest)) + ending(column)


def _variable(prefix: str, name: str, length: int = _LONGEST_NAME) -> str:
    """Lower-case ASCII words with one underscore between them. The prefix keeps it apart from every other variable."""
    letters = unicodedata.normalize("NFKD", name).casefold().encode("ascii", "ignore").decode()
    return "_".join([prefix, *re.findall("[a-z0-9]+", letters)])[:length].rstrip("_")


def _shown(words: str) -> str:
    """REDCap shows these as HTML, fills in [variables], and splits choices at each bar."""
    return re.sub(r"[|\[\]]", lambda sign: f"&#{ord(sign[0])};", html.escape(" ".join(words.split()), quote=False))


def _record_name(id: str) -> str:
    """REDCap refuses some signs in a record's name. Each becomes its code, so that different ids stay different."""
    return re.sub(r"^-|[^A-Za-z0-9.-]", lambda sign: f"_{ord(sign[0]):X}_", id)
