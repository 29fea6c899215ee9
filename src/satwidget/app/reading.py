"""How a page says that its notes are to be read, and the arguments that this stands for."""

import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from satwidget._columns import find_column, plain
from satwidget.errors import Advice, SatwidgetError
from satwidget.notes.roles import starts_with_flags
from satwidget.tables.table import Table

#: A column's name, False for "there is none", or None while that is open.
Column = str | Literal[False] | None
#: What one label covers: a note, a group, a patient's chart, or a note that may settle its patient.
Mode = Literal["notes", "groups", "charts", "patients"]

_ROLES = ("id", "text", "score", "group", "patient", "date", "kind", "line")
_USUAL = {
    "group": "(pat)?enc(ounter)?(csn)?(id)?|csn|hadmid|visit(occurrence)?(id)?|admission(id)?",
    "patient": "patient(id)?|patid|mrn|personid|subjectid",
    "date": "(note)?date",
    "kind": "(note)?type|category",
}


@dataclass(frozen=True)
class FileOptions:
    """What settles an ambiguous file. With None, the file has to show it."""

    sheet: list[str] | None = None
    header: bool | None = None
    encoding: str | None = None
    dayfirst: bool | None = None
    decimal: str | None = None
    quotes: bool | None = None

    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True, repr=False)
class Reading:
    options: FileOptions = FileOptions()
    mode: Mode = "notes"
    columns: dict[str, Column] = field(default_factory=dict)
    #: Columns that follow the text, each under its name.
    more_text: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)

    @classmethod
    def from_page(cls, sent: dict[str, Any]) -> "Reading":
        return replace(cls(**sent), options=FileOptions(**sent["options"]))

    def fitted_to(self, table: Table) -> "Reading":
        """With a guess for each column that is still open, or that this table lacks."""
        chosen = {role: name for role, name in self.columns.items() if name is False or name in table.header}
        columns = {role: chosen[role] if role in chosen else _guess(table, role) for role in _ROLES}
        more_text = [name for name in self.more_text if name in table.header and name != columns["text"]]
        keep = [name for name in self.keep if name in table.header]
        return replace(self, columns=columns, more_text=more_text if columns["text"] else [], keep=keep)

    def arguments(self) -> dict[str, Any]:
        """Those of `read_notes`."""
        columns = {role: self.columns.get(role) for role in _ROLES}
        needed = {"id": "tells the notes apart", "text": "has the notes"}
        for role, job in needed.items():
            if columns[role] is None:
                raise SatwidgetError(f"It is not clear which column {job}.", Advice(role, f"Name it with {role}=."))
        if self.mode != "notes" and not columns[role := "group" if self.mode == "groups" else "patient"]:
            what = "which notes belong together" if self.mode == "groups" else "whose each note is"
            raise SatwidgetError(f"A column has to say {what}.", Advice(role, f"Name it with {role}=."))
        group = {"groups": columns["group"], "charts": columns["patient"]}.get(self.mode)
        named: dict[str, Any] = {role: columns[role] or None for role in ("patient", "date", "kind", "line")}
        text = [columns["text"], *self.more_text] if self.more_text else columns["text"]
        named |= {"id": columns["id"], "text": text, "score": columns["score"] or False, "group": group}
        if columns["id"] is False or self.more_text:
            named["line"] = None
        return named | {"keep": self.keep or None} | self.options.arguments()

    def settings(self) -> dict[str, Any]:
        """The arguments of `Review` that go with the mode."""
        return {"charts": {"unit": "patients"}, "patients": {"find": "patients"}}.get(self.mode, {})


def _guess(table: Table, role: str) -> Column:
    """The id and the text stay open unless they are found, since a review is seldom meant to lack them."""
    otherwise: Column = None if role in ("id", "text") else False
    if role in table.roles:
        return table.roles[role]
    if role in _USUAL:
        return next((name for name in table.header if re.fullmatch(_USUAL[role], plain(name))), otherwise)
    try:
        at = find_column(table.header, role, None, "")
        # A "prediction" of yes and no ranks nothing, and may be there to be validated.
        if at is None or (role == "score" and starts_with_flags(table, at)):
            return otherwise
    except SatwidgetError:
        return otherwise
    return table.header[at]
