"""The arguments that say how to read a source."""

import codecs
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Literal

from satwidget._columns import plain
from satwidget.errors import Advice, SatwidgetError

ROLES = ("id", "text", "score", "group", "patient", "date", "kind")
#: Of these, False says that there is none.
MAY_BE_ABSENT = ("id", "text", "score")
MOST_KEPT = 30
_LONGEST_KEPT_NAME = 100

Name = str | Literal[False] | None


@dataclass(frozen=True)
class NoteFormat:
    """The arguments of `read_notes`."""

    id: Name = None
    text: Name | Sequence[str] = None
    score: Name = None
    group: str | None = None
    patient: str | None = None
    date: str | None = None
    kind: str | None = None
    keep: str | Sequence[str] | None = None
    line: str | None = None
    scores: Any = field(default=None, repr=False)
    sheet: str | Sequence[str] | None = None
    encoding: str | None = None
    dayfirst: bool | None = None
    decimal: str | None = None
    quotes: bool | None = None
    markup: bool = True
    header: bool = True

    def __post_init__(self) -> None:
        if isinstance(self.text, list | tuple):
            # As a review's settings give it back.
            object.__setattr__(self, "text", tuple(self.text))
            names = self.headings
            if not names or not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
                raise SatwidgetError(
                    'A list for text= takes different names in quotes, such as ["findings", "impression"].'
                )
        if self.keep is not None:
            object.__setattr__(self, "keep", _kept_names(self.keep))
        for name in (*ROLES, "line", "encoding"):
            value = None if name == "text" and self.headings else getattr(self, name)
            if not isinstance(value, str | None) and not (value is False and name in MAY_BE_ABSENT):
                otherwise = ", or False if there is none" if name in MAY_BE_ABSENT else ""
                raise SatwidgetError(f"{name}= takes one name, in quotes{otherwise}.")
        if self.score is False and self.scores is not None:
            raise SatwidgetError("score=False says that there are no scores, but scores= gives some. Leave one out.")
        if self.line is not None and (self.id is False or self.headings):
            raise SatwidgetError(
                "Lines are joined by their note's id, and from one column.",
                Advice("line", "With line=, name just those."),
            )
        if not self.sheets or not all(isinstance(sheet, str | None) for sheet in self.sheets):
            raise SatwidgetError("sheet= takes a name in quotes, or a list of them.")
        if self.decimal not in (None, ".", ","):
            raise SatwidgetError('decimal= takes "." or ",".')
        for name in ("dayfirst", "quotes", "markup", "header"):
            if getattr(self, name) not in (None, True, False):
                raise SatwidgetError(f"{name}= takes True or False.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise SatwidgetError('That encoding is unknown. Pass a name such as encoding="cp1252".') from None

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any], others: Sequence[str] = ()) -> "NoteFormat":
        """The format that these arguments give. A misspelt one is refused, with advice that knows `others` too."""
        known = [field.name for field in fields(cls)]
        if unknown := arguments.keys() - set(known):
            name = unknown.pop()
            close = get_close_matches(name, [*known, *others], n=1)
            advice = f"Did you mean {close[0]}=?" if close else f"Choose from {', '.join([*others, *known])}."
            raise SatwidgetError(f"There is no argument {name}=. {advice}")
        return cls(**arguments)

    @property
    def sheets(self) -> list[str | None]:
        return list(self.sheet) if isinstance(self.sheet, list | tuple) else [self.sheet]  # type: ignore[list-item]

    @property
    def headings(self) -> tuple[str, ...]:
        """The columns that make up the text, if it was given as a list."""
        return self.text if isinstance(self.text, tuple) else ()

    @property
    def kept(self) -> dict[str, str]:
        """The name of each further column, by the role under which it is read."""
        return {f"keep {at}": name for at, name in enumerate(self.keep or (), 1)}

    @property
    def set_apart(self) -> tuple[str, ...]:
        """The columns that play no role unless they are named for one, whatever they are called."""
        return ()

    def named(self) -> dict[str, Any]:
        """What was given for each role: a name, False, or several names."""
        return {role: getattr(self, role) for role in (*ROLES, "line") if getattr(self, role) is not None}


def check_kept_count(names: Sequence[str]) -> None:
    if len(names) > MOST_KEPT:
        raise SatwidgetError(f"At most {MOST_KEPT} columns can be kept. Join the others to the export by its ids.")


def _kept_names(keep: object) -> tuple[str, ...]:
    is_list = isinstance(keep, Iterable) and not isinstance(keep, str | Mapping) and getattr(keep, "ndim", 1) == 1
    given: list[Any] = list(keep) if is_list else [keep]  # type: ignore[call-overload]
    if not all(isinstance(name, str) and 0 < len(name.strip()) <= _LONGEST_KEPT_NAME for name in given):
        raise SatwidgetError(
            f'keep= takes names of columns, in quotes and of up to {_LONGEST_KEPT_NAME} characters, such as ["age"].'
        )
    names: dict[str, str] = {}
    for name in map(str.strip, sorted(given) if isinstance(keep, set | frozenset) else given):
        if (role := plain(name)) in ROLES:
            raise SatwidgetError(
                f"A kept column cannot be called {name!r}, as the notes' {role} is.",
                Advice("keep", f"Name it with {role}=, or rename it."),
            )
        if (earlier := names.setdefault(plain(name), name)) != name:
            raise SatwidgetError(
                f"The columns {earlier!r} and {name!r} count as one name. Rename one.",
                Advice("keep", "Or leave one out of keep=."),
            )
    check_kept_count(list(names))
    return tuple(names.values())
