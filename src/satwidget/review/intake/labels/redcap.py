"""The records that we export for REDCap, whose codes and variables mean what their data dictionary says."""

import html
import re
from pathlib import Path

import pandas as pd

from satwidget._spreadsheets import unguarded
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes.roles import if_present, locate
from satwidget.review.intake.labels.columns import Layout, Request, field_columns
from satwidget.review.log.settings import Settings
from satwidget.tables import cells
from satwidget.tables.arguments import NoteFormat
from satwidget.tables.formats import Tables
from satwidget.tables.receipt import Counts
from satwidget.tables.table import Table

LABEL = "review_label"

_FIELD = re.compile(r"field\d+(_.*)?")
#: The dictionary's columns with a variable, its caption and its choices.
_DESCRIBING = ("Variable / Field Name", "Field Label", "Choices, Calculations, OR Slider Labels")


def dictionary_beside(records: Path) -> Path:
    return records.with_name(f"{records.stem}_dictionary.csv")


def checkbox(variable: str, code: object) -> str:
    """The column that says whether one of several choices is ticked."""
    return f"{variable}___{code}"


def is_export(table: Table) -> bool:
    return {LABEL, "record_id", "note_id"} <= {name.lower() for name in table.header}


def layout_of(table: Table, part: Path | pd.DataFrame, request: Request, settings: Settings) -> Layout:
    if not isinstance(part, Path) or not dictionary_beside(part).is_file():
        name = dictionary_beside(part).name if isinstance(part, Path) else "its name with _dictionary added"
        raise SatwidgetError(
            f"The labels in {table.name} are REDCap's codes. Put the data dictionary beside the file, under {name}.",
            Advice("label", f'Or pass label="{LABEL}" with the meanings= of the codes.'),
        )
    described = _dictionary(dictionary_beside(part))
    named = {"id": request.form.id or "note_id", "label": LABEL, "group": request.form.group}
    named |= {
        "reviewer": if_present(table, request.reviewer or "reviewer"),
        "source": if_present(table, "label_source"),
        "records": if_present(table, "record_count"),
        "read": if_present(table, "read_count"),
    }
    named["comment"] = request.comment or if_present(table, "review_comment")
    roles = locate(table, {role: name for role, name in named.items() if name})
    comments = [roles.pop("comment")] if "comment" in roles else []

    columns = {at: described[variable] for at, variable in enumerate(table.header) if variable in described}
    captions = {at: caption for at, (caption, _) in columns.items() if _FIELD.fullmatch(table.header[at])}
    checkboxes = {}
    for variable, (caption, choices) in described.items():
        boxes = {checkbox(variable, code): word for code, word in choices.items()}
        ticked = {at: boxes[name] for at, name in enumerate(table.header) if name in boxes}
        if ticked and _FIELD.fullmatch(variable):
            captions[min(ticked)], checkboxes[min(ticked)] = caption, ticked
    fields = field_columns([captions.get(at, "") for at in range(len(table.header))], settings)
    codes = {at: choices for at, (_, choices) in columns.items() if choices}
    if roles["label"] not in codes:
        raise SatwidgetError(f"{dictionary_beside(part).name} has no choices for {LABEL}. Use that of {table.name}.")
    return Layout(
        table,
        roles,
        comments,
        fields=fields,
        other_fields=len(captions) - len(fields),
        codes=codes,
        checkboxes={at: boxes for at, boxes in checkboxes.items() if at in fields.values()},
        is_exact=True,
        is_guarded=True,
        labels_groups="note_count" in table.header or "records" in roles,
    )


def _dictionary(path: Path) -> dict[str, tuple[str, dict[str, str]]]:
    """For each variable its caption, and the word behind each of its codes."""
    described = {}
    for _, table in Tables([path], NoteFormat(), {"variablefieldname", "fieldlabel"}):
        if not set(_DESCRIBING) <= set(table.header):
            raise SatwidgetError(f"{path.name} lacks the columns of a REDCap data dictionary. Download it again.")
        for batch in table.batches(list(map(table.header.index, _DESCRIBING)), Counts()):
            columns = (unguarded(cells.as_series(cells.written(column))).fillna("") for column in batch.columns)
            for variable, caption, listed in zip(*columns, strict=True):
                pairs = (choice.partition(",") for choice in listed.split("|") if choice)
                choices = {code.strip(): html.unescape(word.strip()) for code, _, word in pairs}
                described[variable] = html.unescape(caption), choices
    return described
