"""Which notes a review is about. The scope is the denominator of everything that it claims."""

import datetime as dt
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any

import pandas as pd

from satwidget.errors import SatwidgetError


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Limits on which notes a review is about.

    Both ends of a range are included. A note that lacks the value is outside.

    Parameters
    ----------
    kinds : str or iterable of str, optional
        The note types to keep, in any letter case. The review needs `kind=`.
    start, end : str or datetime.date, optional
        The first and the last day, written like "2020-03-14". The review needs `date=`.
    min_score, max_score : float, optional
        The lowest and the highest score.

    Examples
    --------
    >>> import satwidget as sw
    >>> sw.Scope(kinds="ED note", start="2020-01-01").limits()
    {'kinds': ['ED note'], 'start': '2020-01-01'}
    """

    kinds: str | Iterable[str] | None = None
    start: str | dt.date | None = None
    end: str | dt.date | None = None
    min_score: float | None = None
    max_score: float | None = None

    def limits(self) -> dict[str, Any]:
        """Check the limits, and give those that are set.

        Returns
        -------
        dict
            The limits by name, as a review stores and compares them.
        """
        tidy = {"kinds": _kinds, "start": _day, "end": _day, "min_score": _score, "max_score": _score}
        return {name: tidy[name](value) for name, value in vars(self).items() if value is not None}


def limits_of(scope: object) -> dict[str, Any]:
    names = [field.name for field in fields(Scope)]
    if isinstance(scope, Mapping) and set(scope) <= set(names):
        scope = Scope(**scope)
    if not isinstance(scope, Scope):
        raise SatwidgetError(f"scope must be a satwidget.Scope, or a dict with some of {', '.join(names)}.")
    return scope.limits()


def in_scope(notes: pd.DataFrame, limits: Mapping[str, Any]) -> "pd.Series[bool]":
    def column(role: str) -> "pd.Series[Any]":
        if role not in notes:
            raise SatwidgetError(f"The scope limits the {role}, so name that column of the notes with {role}=.")
        return notes[role]

    inside = pd.Series(True, index=notes.index)
    if "kinds" in limits:
        kinds = column("kind").str.casefold()
        present = set(kinds.dropna().unique())
        if absent := [kind for kind in limits["kinds"] if kind.casefold() not in present]:
            raise SatwidgetError(f"No note is of the kind {absent[0]!r}. Correct it, or drop it from the scope.")
        inside &= kinds.isin([kind.casefold() for kind in limits["kinds"]])
    if "start" in limits:
        inside &= column("date") >= pd.Timestamp(limits["start"])
    if "end" in limits:
        inside &= column("date").dt.normalize() <= pd.Timestamp(limits["end"])
    if "min_score" in limits:
        inside &= column("score") >= limits["min_score"]
    if "max_score" in limits:
        inside &= column("score") <= limits["max_score"]
    if not inside.any():
        raise SatwidgetError(f"No note is within the scope ({describe(limits)}). Widen it.")
    return inside


def describe(limits: Mapping[str, Any]) -> str:
    phrases = {
        "start": "from {}",
        "end": "up to {}",
        "min_score": "scores of at least {:,.10g}",
        "max_score": "scores of at most {:,.10g}",
    }
    parts = [f"note types {', '.join(limits['kinds'])}"] if "kinds" in limits else []
    return "; ".join(parts + [phrase.format(limits[name]) for name, phrase in phrases.items() if name in limits])


def _kinds(kinds: Any) -> list[str]:
    several = isinstance(kinds, Iterable) and not isinstance(kinds, str)
    return sorted({str(kind).strip() for kind in (kinds if several else [kinds])})


def _day(day: Any) -> str:
    try:
        parsed = day if isinstance(day, dt.date) else dt.date.fromisoformat(day)
        return f"{parsed:%Y-%m-%d}"
    except (TypeError, ValueError):
        raise SatwidgetError('The start and end of a scope are days, written like "2020-03-14".') from None


def _score(score: Any) -> float:
    if not isinstance(score, Real) or not math.isfinite(score):
        raise SatwidgetError("The min_score and max_score of a scope are finite numbers.")
    return float(score)
