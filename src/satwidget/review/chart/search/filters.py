"""Which notes a search may give: by label, type, date and kept columns."""

import operator
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satwidget._checks import typed_number
from satwidget.errors import SatwidgetError
from satwidget.review.chart.search.catalogue import Catalogue
from satwidget.review.intake.scope import Scope
from satwidget.review.log.settings import Settings
from satwidget.review.log.state import State
from satwidget.store.index import Mask

#: A kept column with more values than this is typed into, and not chosen from.
FEW_VALUES = 30

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}


@dataclass(frozen=True)
class KeptColumn:
    """Its distinct values, and for each position the place of that note's among them, or -1."""

    values: "pd.Index[Any]"
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, column: "pd.Series[Any]") -> "KeptColumn":
        places, values = pd.factorize(column)
        codes = np.full(column.index.to_numpy().max(initial=0) + 1, -1, np.int32)
        codes[column.index] = places
        return cls(pd.Index(values), codes)

    def few_values(self, positions: NDArray[np.int64]) -> list[str]:
        """Those of the notes at these positions, or none if they are many."""
        codes = np.unique(self.codes[positions])
        values = self.values[codes[codes >= 0]]
        if len(values) > FEW_VALUES:
            return []
        if pd.api.types.is_numeric_dtype(values):
            return [str(number).removesuffix(".0") for number in sorted(values.tolist())]
        return _spellings(values)


@dataclass(frozen=True, repr=False)
class Choices:
    """What the notes in scope can be filtered by."""

    kinds: list[str]
    kept: list[tuple[str, list[str]]]
    has_dates: bool

    @classmethod
    def of(cls, catalogue: Catalogue, kept: Mapping[str, KeptColumn]) -> "Choices":
        values = [(name, column.few_values(catalogue.positions)) for name, column in kept.items()]
        return cls(_spellings(catalogue.kinds.categories), values, not np.isnat(catalogue.dates).all())


@dataclass(frozen=True, repr=False)
class Filters:
    """A note has to pass all that are set."""

    label: str | None
    unlabelled: bool
    kinds: list[str] | None
    start: np.datetime64 | None
    end: np.datetime64 | None
    kept: Mapping[str, str]

    @classmethod
    def of(
        cls,
        label: str | None = None,
        unlabelled: bool = False,
        kind: str | Iterable[str] | None = None,
        start: str | date | None = None,
        end: str | date | None = None,
        kept: Mapping[str, Any] | None = None,
    ) -> "Filters":
        """From what a user gave. A blank is no filter."""
        if label is not None and unlabelled:
            raise SatwidgetError("A note cannot both have a label and be unlabelled. Filter by one of the two.")
        if not isinstance(kept, Mapping | None):
            raise SatwidgetError('kept takes a value for each column, such as {"age": ">65", "department": "ED"}.')
        try:
            limits = Scope(kinds=kind, start=start or None, end=end or None).limits()
        except SatwidgetError:
            raise SatwidgetError('The first and the last day of a search are written like "2020-03-14".') from None
        first, last = (np.datetime64(limits[name], "D") if name in limits else None for name in ("start", "end"))
        typed = {name: str(value).strip() for name, value in (kept or {}).items() if value is not None}
        kinds = None if limits.get("kinds") == [""] else limits.get("kinds")
        return cls(label, bool(unlabelled), kinds, first, last, {name: value for name, value in typed.items() if value})

    def __bool__(self) -> bool:
        return (
            self.needs_labels or bool(self.kept) or any(one is not None for one in (self.kinds, self.start, self.end))
        )

    @property
    def needs_labels(self) -> bool:
        return self.label is not None or self.unlabelled

    def check(self, settings: Settings) -> None:
        if self.label is not None:
            settings.check_label(self.label)
        if not set(self.kept) <= set(settings.kept):
            names = " or ".join(map(repr, settings.kept))
            advice = f"Use {names}" if names else "Name it with keep= where the review is opened"
            raise SatwidgetError(f"This review keeps no such column. {advice}.")

    def passing_records(self, state: State, reviewer: str, total: int) -> Mask:
        """By record, whether its label passes."""
        passes = np.full(total, self.unlabelled)
        records = list(state.decisions.verdicts)
        passes[records] = [label_seen(state, reviewer, record) == self.label for record in records]
        return passes

    def allowed(self, catalogue: Catalogue, records: Mask | None, kept: Mapping[str, KeptColumn]) -> Mask:
        """By row of the catalogue. `records` are the `passing_records`, if it `needs_labels`."""
        allowed = np.ones(len(catalogue), np.bool_) if records is None else records.take(catalogue.records)
        if self.kinds is not None:
            allowed &= _spread(_equal(catalogue.kinds.categories, self.kinds), catalogue.kinds.codes)
        if self.start is not None:
            allowed &= catalogue.dates >= self.start
        if self.end is not None:
            allowed &= catalogue.dates < self.end + np.timedelta64(1, "D")
        for name, typed in self.kept.items():
            allowed &= _spread(_passing(kept[name].values, typed, name), kept[name].codes).take(catalogue.positions)
        return allowed


def label_seen(state: State, reviewer: str, record: int) -> str | None:
    verdict = state.seen_by(reviewer, record)
    return verdict.standing.label if verdict else None


def _passing(values: "pd.Index[Any]", typed: str, name: str) -> Mask:
    """Which of a kept column's distinct values pass."""
    tests = _number_tests(typed)
    if pd.api.types.is_numeric_dtype(values):
        if not tests:
            raise SatwidgetError(f"{name!r} holds numbers, so filter it like 65, >65, <=2.5 or 18..65.")
    # Text may be "<5" itself, and 345.1 is another code than 345.10. But ages beside a "90+" can still be compared.
    elif (equal := _equal(values, [typed])).any() or not tests or tests[0][0] is operator.eq:
        return equal
    numbers = pd.to_numeric(values.to_series(), errors="coerce").to_numpy(np.float64, na_value=np.nan)
    return np.asarray(np.all([compare(numbers, limit) for compare, limit in tests], axis=0))


def _number_tests(typed: str) -> list[tuple[Callable[[Any, Any], Any], float]]:
    """Empty if it is no number, comparison or range."""
    low, dots, high = typed.partition("..")
    sign = next((sign for sign in _COMPARISONS if typed.startswith(sign)), "=")
    limits = {">=": low, "<=": high} if dots else {sign: typed.removeprefix(sign)}
    try:
        return [(_COMPARISONS[sign], typed_number(limit, "filter")) for sign, limit in limits.items()]
    except SatwidgetError:
        return []


def _equal(values: "pd.Index[Any]", wanted: Iterable[str]) -> Mask:
    folded = {one.casefold() for one in wanted}
    return np.array([value.casefold() in folded for value in values.tolist()], np.bool_)


def _spellings(values: "pd.Index[str]") -> list[str]:
    """One for each value that differs in more than its letter case, in order."""
    by_folded = {value.casefold(): value for value in sorted(values.tolist(), reverse=True)}
    return [by_folded[folded] for folded in sorted(by_folded)]


def _spread(passing: Mask, codes: NDArray[np.integer[Any]]) -> Mask:
    """From distinct values to notes. The code -1 is that of a blank, which passes no filter."""
    return np.append(passing, False).take(codes)
