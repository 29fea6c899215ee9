"""How our exports fit text into a spreadsheet, and how an import gets the same text back."""

from collections.abc import Container, Iterator
from itertools import count

import pandas as pd

#: The first sheet of a workbook. The others are its `continuations`.
SHEET = "Labels"
#: What a workbook calls the column "time", since its cells have no time zone.
WORKBOOK_TIME = "time (UTC)"

# The spaces are spelt out, since pandas' two engines for patterns differ on \s.
_FORMULA = "'*(?:[ \t\r\n\f\v\xa0]*[=+@-]|[\t\r])"


def guarded(texts: "pd.Series[str]") -> "pd.Series[str]":
    """With an apostrophe before text that a spreadsheet would run as a formula.

    Text that only looks guarded gets one too, so that `unguarded` can tell the two apart.
    """
    texts, is_formula = texts.copy(), texts.str.contains(f"^{_FORMULA}", na=False).to_numpy(bool)
    if is_formula.any():
        texts[is_formula] = ("'" + texts[is_formula]).array
    return texts


def unguarded(texts: "pd.Series[str]") -> "pd.Series[str]":
    return texts.str.replace(f"^'({_FORMULA})", r"\1", regex=True)


def continuations(name: str, taken: Container[str] = ()) -> Iterator[str]:
    """The names of the columns or sheets in which one that is full goes on: "text 2", "text 3", and so on."""
    return (further for number in count(2) if (further := f"{name} {number}") not in taken)
