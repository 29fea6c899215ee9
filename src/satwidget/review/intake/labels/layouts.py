"""Telling which program wrote a table of labels, and so what its columns hold."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pandas as pd

from satwidget._columns import find_column, plain
from satwidget._spreadsheets import SHEET, WORKBOOK_TIME, continuations, unguarded
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes.roles import expected_names, if_present, locate
from satwidget.review.intake.fields import is_export_column
from satwidget.review.intake.keeping import lacking
from satwidget.review.intake.labels import labelstudio, redcap
from satwidget.review.intake.labels.columns import Layout, Request, field_columns
from satwidget.review.log.settings import Settings
from satwidget.tables.formats import Tables
from satwidget.tables.table import Table

#: Two of these columns mark a table as an export of ours, from which people may have deleted the others.
_OURS = {"positive", "source", "deferred", "in_scope", "rank"}
#: Tried in this order where no column has a usual name for the reviewer, lest two people be taken for one.
_REVIEWERS = """asreviewuseremail reviewername reviewerid reviewerinitials reviewedby annotatorname annotatorid
annotatedby rater ratername raterid abstractor abstractedby labeller labeler labelledby labeledby coder screener"""
#: ASReview 1 adds a column of notes for each round of screening.
_ASREVIEW_NOTES = re.compile(r"exportednotes\d*")


def layouts_of(part: Path | pd.DataFrame, request: Request, settings: Settings) -> Iterator[Layout]:
    """One for each table of a file, a folder or a frame."""
    form = replace(request.form, sheet=request.form.sheet or _own_sheets(part))
    if isinstance(part, Path) and (tasks := labelstudio.open_tasks(part, form.encoding)):
        yield _layout(tasks, request, settings, is_typed=True)
        return
    named = {"id": form.id or form.group, "label": request.label, "comment": request.comment, "reviewer": None}
    expected = expected_names({**named, "notes": settings.id_column}) | {plain(redcap.LABEL)}
    for _, opened in Tables([part], form, expected):
        table = _as_exported(opened)
        if redcap.is_export(table) and not (request.label and request.meanings):
            yield redcap.layout_of(table, part, request, settings)
        elif isinstance(part, pd.DataFrame):
            # Our CSV file is still guarded when pandas has read it, and shows by its times, which are then text.
            yield _layout(table, request, settings, is_typed=part.filter(["time"]).select_dtypes("datetimetz").size > 0)
        else:
            yield _layout(table, request, settings, is_typed=table.typed_batches is not None)


def _as_exported(table: Table) -> Table:
    """An export of ours with its own names for its columns, if somebody has changed their case. Any other as it is."""
    if redcap.is_export(table):
        return replace(table, header=[name.lower() for name in table.header])
    names = {plain(name): name for name in (*_OURS, "id", "label", "comment", "group", "notes", WORKBOOK_TIME)}
    header = [names.get(plain(name), name) for name in table.header]
    return replace(table, header=header) if _is_ours(header) else table


def _is_ours(header: list[str]) -> bool:
    return "id" in header and len(_OURS.intersection(header)) > 1


def _layout(table: Table, request: Request, settings: Settings, *, is_typed: bool) -> Layout:
    from_label_studio = labelstudio.is_export(table)
    is_ours = _is_ours(table.header)
    is_guarded = is_ours and not (is_typed or from_label_studio or WORKBOOK_TIME in table.header)
    header = unguarded(pd.Series(table.header, dtype="string")).tolist() if is_guarded else table.header
    named = {request.form.id, request.form.group, request.label, request.comment, request.reviewer}
    fields = {one: at for one, at in field_columns(header, settings).items() if header[at] not in named}
    # A field may well be called "Category" or "Comments", and is then no rival to the label or the comment.
    rest = replace(table, header=["" if at in fields.values() else name for at, name in enumerate(header)])

    roles = _roles(rest, request, settings, is_ours=is_ours)
    comments, joint = _comments(rest, request, settings, is_ours=is_ours)
    if from_label_studio:
        roles |= {"annotator": header.index("annotator"), "annotation": header.index("annotation_id")}
    is_by_patient = is_ours and {"patient", "records", "read"} <= set(header)
    if is_by_patient:
        roles |= {role: header.index(role) for role in ("records", "read")}
    used = {*roles.values(), *comments}
    others = [name for at, name in enumerate(rest.header) if name and at not in used and not is_export_column(name)]
    others = lacking(others, settings.kept)
    return Layout(
        table,
        roles,
        comments,
        joint,
        fields,
        other_fields=len(set(others) - labelstudio.COLUMNS) if is_ours else 0,
        is_exact=is_ours,
        is_guarded=is_guarded,
        labels_groups=is_by_patient or (is_ours and "group" in header and ("notes" in header or from_label_studio)),
    )


def _roles(table: Table, request: Request, settings: Settings, *, is_ours: bool) -> dict[str, int]:
    form, header = request.form, table.header
    id = form.id or form.group or if_present(table, labelstudio.ID)
    id = id or (None if is_ours or plain(settings.id_column) == "id" else if_present(table, settings.id_column))
    if id is None and labelstudio.has_own_ids(table):
        raise SatwidgetError(
            f"The id in {table.name} may be Label Studio's own. Export as JSON.",
            Advice("id", "Or name the notes' column with id=."),
        )
    id = id or if_present(table, "id" if is_ours else settings.id_column)
    label = request.label or ("label" if is_ours and "label" in header else None)
    roles = locate(table, {"id": id, "label": label}, ("id", "label"))
    if id is None and plain(header[roles["id"]]) == "recordid" and any("asreview" in plain(name) for name in header):
        raise SatwidgetError(
            f"The record_id in {table.name} is ASReview's own.", Advice("id", "Name the notes' column with id=.")
        )
    if is_ours and form.group:
        # Our exports also name the note that was read, and have rows for notes without a group.
        roles |= {"group": roles["id"], "id": header.index(labelstudio.ID if labelstudio.ID in header else "id")}

    names: list[str | None] = [None, *_REVIEWERS.split()]
    if request.reviewer or is_ours or labelstudio.is_export(table):
        names = [request.reviewer or "reviewer"]
    found = (find_column(header, "reviewer", name, table.name) for name in names)
    optional = {"reviewer": next((at for at in found if at is not None and at not in roles.values()), None)}
    optional["source"] = next((at for at, name in enumerate(header) if plain(name) == "source"), None)
    return roles | {role: at for role, at in optional.items() if at is not None}


def _comments(table: Table, request: Request, settings: Settings, *, is_ours: bool) -> tuple[list[int], str]:
    """The columns of the comment, and what goes between their cells."""
    header = table.header
    if request.comment is None and is_ours and "comment" in header:
        further = takewhile(header.__contains__, continuations("comment", dict(settings.fields)))
        return [header.index(name) for name in ["comment", *(further if WORKBOOK_TIME in header else [])]], ""
    rounds = [at for at, name in enumerate(header) if _ASREVIEW_NOTES.fullmatch(plain(name))]
    if request.comment is None and rounds:
        return [*rounds, *(at for at, name in enumerate(header) if plain(name) == "asreviewnote")], "\n"
    return list(locate(table, {"comment": request.comment}, ()).values()), ""


def _own_sheets(part: Path | pd.DataFrame) -> list[str] | None:
    """The sheets of an export that was too long for one. If the file is no workbook, its reader will say so."""
    if isinstance(part, Path) and part.suffix.lower() == ".xlsx":
        faults = OSError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error
        with suppress(*faults), zipfile.ZipFile(part) as archive, archive.open("xl/workbook.xml") as contents:
            titles = re.findall(r'<sheet name="([^"]*)"', contents.read(2**20).decode(errors="replace"))
            if SHEET in titles and (further := list(takewhile(titles.__contains__, continuations(SHEET)))):
                return [SHEET, *further]
    return None
