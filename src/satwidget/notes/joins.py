"""Tables that are joined to notes by id: scores, and labels that were made elsewhere."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from satwidget._columns import plain
from satwidget.errors import SatwidgetError
from satwidget.notes.roles import expected_names, if_present, locate
from satwidget.notes.scan import Scan
from satwidget.tables.arguments import NoteFormat
from satwidget.tables.cells import among
from satwidget.tables.formats import Tables
from satwidget.tables.sources import Source, parts_of
from satwidget.tables.table import Table


def scan_of(source: Source, form: NoteFormat, named: Mapping[str, str | None], id_of_notes: str | None) -> Scan:
    """A scan of a table that refers to notes by id, such as one of scores or labels.

    `named` has the id, then the role that is required, then any others. The id may go by the notes' name for it.
    """

    def columns(table: Table) -> dict[str, int]:
        roles = {**named, "id": named["id"] or if_present(table, id_of_notes)}
        found = locate(table, {role: name for role, name in roles.items() if role != "source"}, tuple(named)[:2])
        header = list(map(plain, table.header))
        if roles["id"] is None and header[found["id"]] == "recordid" and any("asreview" in name for name in header):
            raise SatwidgetError(f"The record_id in {table.name} is ASReview's own. Name the notes' column with id=.")
        return found | ({"source": header.index("source")} if "source" in named and "source" in header else {})

    expected = expected_names({**named, "notes": id_of_notes})
    return Scan(Tables(parts_of(source), form, expected), columns, form)


def read_scores(form: NoteFormat, id_of_notes: str) -> "pd.Series[float]":
    """The scores that `form.scores` holds or names, as a Series by note id."""
    source = form.scores
    if isinstance(source, pd.Series | Mapping):
        source, form = pd.Series(source).rename_axis("id").reset_index(name="score"), replace(form, score=None)
    scan = scan_of(source, replace(form, sheet=None), {"id": None, "score": form.score}, id_of_notes)
    return scan.without_repeats(scan.frame(), ["id"], "id", "Keep one score for each note.").set_index("id")["score"]


def check_match(given: "pd.Index[str]", ids: "pd.Index[str]", what: str) -> None:
    """Refuses `given` ids that were meant for `ids`, but have been through a number."""

    def as_numbers(names: "pd.Index[str]") -> "pd.Index[str]":
        return names.str.replace(r"^0+|\.0$", "", regex=True)

    unmatched = given[~among(given, ids)]
    changed = 0
    if len(unmatched):
        changed = int(among(as_numbers(unmatched), as_numbers(ids[~among(ids, given)])).sum())
    if changed:
        raise SatwidgetError(
            f'{changed:,} ids of the {what} differ from those of the notes only by leading zeros or a ".0". '
            "One file has been through Excel or a number column. Export its ids again, as text."
        )
    if len(unmatched) == len(given):
        raise SatwidgetError(f"No id of the {what} is the id of a note. Check that both are of the same cohort.")
