"""Which values a field takes. No refusal repeats a value, which may be a passage of a note."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from satwidget._wording import listed
from satwidget.errors import SatwidgetError, Subject
from satwidget.review.intake.fields.days import WHOLE, DateError, first_day, iso_date, last_day, latest_today
from satwidget.review.log.fields import MOST_REPEATS, NOT_DOCUMENTED, Field, Values, parts_of

LONGEST_TEXT = 10_000

#: Gives the texts of the record, in one of which a quote has to be.
Texts = Callable[[], Iterable[str | None]]

#: Short for "not documented" where a number or a date is due. Elsewhere they may be meant as they stand.
_SHORT = {"nd", "n/d", "n.d."}
_LISTS = list, tuple, np.ndarray, pd.Series


class _UnfitError(Exception):
    """Its message goes on from the name of the field."""


def check_required(values: Values, definitions: Sequence[Field]) -> None:
    """For a positive label. A required field that repeats is needed in every repeat, and there has to be one."""
    asked, missing = [field for field in definitions if not field.retired], []
    for field in (one for one in asked if one.required):
        entries = field.entries(values.get(field.name))
        together = (one for one in asked if one is field or (field.repeats and one.repeats == field.repeats))
        count = max(1, *(len(one.entries(values.get(one.name))) for one in together))
        lacking = [at for at in range(count) if at >= len(entries) or entries[at] is None]
        missing += [(field, at) for at in lacking[:1]]
    if missing:
        names = listed([_called(field, at) for field, at in missing])
        problem = f"A positive label needs the field{'s' if missing[1:] else ''} {names}."
        raise SatwidgetError(problem, subjects=[Subject(field.name, at) for field, at in missing])


def check_none_retired(values: Values, definitions: Sequence[Field]) -> None:
    """For a re-check, which is where a choice that was split gets one of its new names."""
    for field in (one for one in definitions if not one.retired):
        for at, entry in enumerate(field.entries(values.get(field.name))):
            if retired := [part for part in parts_of(entry) if part in field.retired_choices]:
                raise _refusal(field, at, f"takes a new choice in place of {retired[0]!r}.")


def check_values(
    given: object, definitions: Sequence[Field], texts: Texts, earlier: Values | None = None
) -> dict[str, Any]:
    """The values as the log stores them, less the empty ones.

    `earlier` has the values that the record has now. They pass whatever the rules have become, and those of retired
    fields stay unless they are named.
    """
    earlier, names = earlier or {}, [repr(field.name) for field in definitions if not field.retired]
    if not isinstance(given, Mapping) or given.keys() - {field.name for field in definitions}:
        known = f"Its fields are {', '.join(names)}." if names else "Open it with fields= to add some."
        raise SatwidgetError(f"fields must map the names of this review's fields to their values. {known}")
    entries = {}
    for field in definitions:
        before = earlier.get(field.name)
        value, held = given.get(field.name, before if field.retired else None), list(parts_of(before))
        repeats = enumerate(_repeats(field, value))
        entries[field.name] = [check_entry(field, at, entry, texts, held) for at, entry in repeats]
    for word in {field.repeats for field in definitions if field.repeats}:
        entries |= _without_gaps({field.name: entries[field.name] for field in definitions if field.repeats == word})
    values = {field.name: field.value_of(entries[field.name]) for field in definitions}
    return {name: value for name, value in values.items() if value is not None}


def check_entry(field: Field, repeat: int, entry: object, texts: Texts, held: Sequence[Any] = ()) -> Any:
    """A field's value in one repeat, or None if that is empty. The parts that the record has `held` break no rule."""
    try:
        if not field.several:
            return None if _is_empty(entry) else _part(field, entry, texts, held)
        given = entry if isinstance(entry, (*_LISTS, set, frozenset)) else [entry]
        chosen = {_part(field, part, texts, held) for part in given if not _is_empty(part)}
        if not (field.not_documented and NOT_DOCUMENTED in chosen):
            return [choice for choice in field.choices if choice in chosen] or None
        if len(chosen) > 1:
            raise _UnfitError(f"takes either choices or “{NOT_DOCUMENTED}”, but not both.")
        return NOT_DOCUMENTED
    except (_UnfitError, DateError) as error:
        raise _refusal(field, repeat, str(error)) from None


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and abs(value) < 1e300  # type: ignore[operator]


def says_not_documented(value: object, *, or_short: bool = False) -> bool:
    if not isinstance(value, str):
        return False
    words = " ".join(value.casefold().split())
    return words == NOT_DOCUMENTED or (or_short and words in _SHORT)


def _refusal(field: Field, repeat: int, why: str) -> SatwidgetError:
    return SatwidgetError(f"The field {_called(field, repeat)} {why}", subjects=[Subject(field.name, repeat)])


def _called(field: Field, repeat: int) -> str:
    return f"{field.name!r} of {field.repeats} {repeat + 1}" if field.repeats else repr(field.name)


def _repeats(field: Field, value: Any) -> list[Any]:
    repeats = field.entries(list(value) if isinstance(value, _LISTS) else value)
    if len(repeats) > MOST_REPEATS:
        raise SatwidgetError(f"The field {field.name!r} repeats at most {MOST_REPEATS} times.")
    return repeats


def _without_gaps(entries: Mapping[str, list[Any]]) -> dict[str, list[Any]]:
    """The entries of fields that repeat together, less the repeats in which all are empty."""
    rows = [row for row in zip_longest(*entries.values()) if any(entry is not None for entry in row)]
    return {name: [row[at] for row in rows] for at, name in enumerate(entries)}


def _part(field: Field, given: Any, texts: Texts, held: Sequence[Any]) -> Any:
    if isinstance(given, _LISTS):
        raise _UnfitError("takes a single value.")
    if field.not_documented and says_not_documented(given, or_short=field.kind in ("number", "date")):
        part = NOT_DOCUMENTED
    else:
        part = _of_its_kind(field, given)
        if part not in held:
            _check_rules(field, part, texts)
    if field.retired and part not in held:
        raise _UnfitError("is retired, so it takes no new value.")
    return part


def _of_its_kind(field: Field, given: Any) -> Any:
    if field.kind == "choice":
        if isinstance(given, str) and given in field.choices:
            return str(given)
        offered = [*field.offered().choices, *([NOT_DOCUMENTED] if field.not_documented else [])]
        raise _UnfitError(f"takes {'any' if field.several else 'one'} of {', '.join(map(repr, offered))}.")
    if field.kind in ("number", "date") and says_not_documented(given, or_short=True):
        raise _UnfitError(f"takes a {field.kind}, and does not allow “{NOT_DOCUMENTED}”.")
    if field.kind == "number":
        if is_number(given):
            return float(given)
        raise _UnfitError("takes a number.")
    if field.kind == "date":
        return iso_date(given)
    if not isinstance(given, str) or len(given) > LONGEST_TEXT or given != given.encode(errors="replace").decode():
        raise _UnfitError(f"takes text of at most {LONGEST_TEXT:,} characters.")
    return given.strip()


def _check_rules(field: Field, part: Any, texts: Texts) -> None:
    if part in field.retired_choices:
        raise _UnfitError(f"no longer offers the choice {part!r}.")
    if field.kind == "quote" and not any(" ".join(part.split()) in " ".join((text or "").split()) for text in texts()):
        raise _UnfitError("takes a passage of this note or of its group, word for word.")
    # A year or a month is in the range if any of its days is.
    first, last = (first_day(part), last_day(part)) if field.kind == "date" else (part, part)
    if field.kind == "date" and len(part) < WHOLE and not field.partial:
        raise _UnfitError("takes a whole date with its day, like 2020-03-14.")
    if (field.min is not None and last < field.min) or (field.max is not None and first > field.max):  # type: ignore[operator]
        raise _UnfitError(f"is outside its range, which is {field.range_in_words()}.")
    if field.kind == "date" and field.max is None and first > latest_today():
        raise _UnfitError("takes no date in the future.")


def _is_empty(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else pd.isna(value) is True
