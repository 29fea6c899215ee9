"""Errors and receipts in the words of a page that has no code."""

import re
from dataclasses import dataclass

from satwidget.errors import SatwidgetError
from satwidget.notes import Receipt

#: What the form asks, for each argument that a reader's advice may name.
_ASKS = {
    "id": "Choose the column under “Note id”, or “(row numbers)” there.",
    "text": "Choose the column under “Note text”, or “(none)” there.",
    "score": "Choose another column under “Score, if ranked”, or “(none)” there.",
    "group": "Choose another column under “Encounter or group”.",
    "patient": "Choose another column under “Patient”.",
    "date": "Choose another column under “Date”, or “(none)” there.",
    "kind": "Choose another column under “Note type”, or “(none)” there.",
    "keep": "You can take that column out under “Columns to keep”.",
    "line": "If each row is one line of a note, choose the column under “Line number”. If not, choose another "
    "“Note id”.",
    "sheet": "Choose under “Sheet”.",
    "header": "Choose under “The first row”.",
    "encoding": "If you know how it was saved, choose that under “Encoding”.",
    "dayfirst": "Choose under “Dates are written”.",
    "decimal": "Choose under “Decimal mark”.",
    "predicted": "Choose under “Columns with the algorithms' flags or scores”.",
    "cutoff": "Type the lowest score that counts as flagged as its cut-off.",
    "model": "Put that right under “Pretrained model”, or empty the box.",
    "quotes": "Choose under “Quotation marks” whether they enclose cells, or are ordinary text.",
}
_ARGUMENT = re.compile(r"\b[a-z_]+=")


@dataclass(frozen=True)
class Question:
    """What keeps a file from being read."""

    #: The part of the form that may settle it, or "" if only another file will.
    about: str
    problem: str
    cure: str
    #: The column that it is about, if that is known.
    column: str = ""

    @classmethod
    def on(cls, about: str, problem: str, column: str = "") -> "Question":
        return cls(about, problem, _ASKS[about], column)

    @classmethod
    def of(cls, error: SatwidgetError) -> "Question":
        if error.advice and error.advice.argument in _ASKS:
            return cls.on(error.advice.argument, error.problem, error.subjects[0].name if error.subjects else "")
        return cls("", error.problem, "")


def receipt_lines(receipt: Receipt) -> list[str]:
    """A review stores its remarks as text, with any advice after a semicolon."""
    lines = (" ".join(line.split()) for line in repr(receipt).splitlines())
    said = ("; ".join(part for part in line.split("; ") if not _ARGUMENT.search(part)) for line in lines)
    return [line for line in said if line]
