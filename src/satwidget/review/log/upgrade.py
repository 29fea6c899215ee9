"""Formats 1 to 3, as today's. No other code knows of them.

They are upgraded as they are read: the log stays append-only, a read-only copy opens, and a colleague who may not
alter tables can carry on. So one log may hold rows of several formats, and each is told by its shape.

| format | added |
|---|---|
| 2 | known cases, the audit, imports, added notes and the learner |
| 3 | leases, second labels, fields, annotations, and patients' cards as tab-separated texts |
| 4 | a lease's monotonic time, profiles, markups, kept columns, passes, the depth, more kinds of import, owners |
| | in a profile, each result with its date, and each concept's points; a model's answers, replaced scores |
| | a validation's sample |
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any

from satwidget.notes.markups import were_rendered
from satwidget.review.log.settings import Settings
from satwidget.review.parts.records import NO_PROFILE
from satwidget.store import EventRow, Transaction

#: Reads the profiles that are stored at some positions.
ProfileReader = Callable[[Transaction, Sequence[int]], list[str | None]]


def row(stored: EventRow) -> EventRow:
    """An offer from before format 3 has no holder, and so stays an offer without a lease."""
    match stored.kind, stored.detail:
        case "offered" | "undone", dict({"holder": [machine, process]}) as detail:
            return stored._replace(detail={**detail, "lease": {"machine": machine, "process": process, "uptime": None}})
        case "created", dict(detail) if "double" not in detail:
            return stored._replace(detail={**detail, "double": 0.0})
    return stored


def settings(stored: Mapping[str, Any]) -> Settings:
    """A setting that a format lacked takes its default."""
    values = Settings().stored() | dict(stored)
    if stored["format"] < 4:
        # No share was the default then, and the ranking could confirm without one.
        values["audit"] = values["audit"] or "auto"
    if "has_all_markups" not in stored:
        # None were kept, and only the receipt of the first import is at hand to say whether there were any.
        remarks = (values["receipt"] or {}).get("remarks", {})
        values["has_all_markups"] = not (were_rendered(remarks) or values["additions"])
    if reference := values["reference"]:
        # Format 1 kept only the scores that its reference had read.
        read = reference["scores"]
        values["reference"] = {"all_scores": read, "top": len(read), "whole": False, **reference}
    if cards := stored.get("cards"):
        cohorts = {
            name: {**cohort, "enrolled": {id: _profile(text) for id, text in cohort["enrolled"].items()}}
            for name, cohort in cards["cohorts"].items()
        }
        values["patients"] = {**cards, "cohorts": cohorts}
    if patients := values["patients"]:
        cohorts = {name: _with_whole_traits(cohort) for name, cohort in patients["cohorts"].items()}
        values["patients"] = {**patients, "cohorts": cohorts}
    return Settings.from_stored(values)


def rewritten(upgraded: Settings) -> dict[str, Any]:
    """The settings that have to be stored with today's format, since `settings` reads them by the format's number."""
    return {"audit": upgraded.audit}


def without_enrolled(stored: Mapping[str, Any], ids: Collection[str]) -> dict[str, Any]:
    """The stored settings that change if these patients' profiles among the enrolled are emptied. Their ids stay."""
    changes = {}
    for name, empty in ("patients", NO_PROFILE), ("cards", ""):
        if patients := deepcopy(stored.get(name)):
            for enrolled in (cohort["enrolled"] for cohort in patients["cohorts"].values()):
                enrolled.update(dict.fromkeys(enrolled.keys() & ids, empty))
            if patients != stored[name]:
                changes[name] = patients
    return changes


def profile_reader(stored_settings: Mapping[str, Any]) -> ProfileReader:
    return _profiles_in_texts if stored_settings.get("cards") else Transaction.profiles_at


def _with_whole_traits(cohort: Mapping[str, Any]) -> dict[str, Any]:
    """Traits had no points."""
    from satwidget.matching.matcher import Trait

    return {**cohort, "traits": [list(Trait(*trait)) for trait in cohort["traits"]]}


def _profiles_in_texts(tables: Transaction, positions: Sequence[int]) -> list[str | None]:
    own = tables.named_after_group(positions)
    texts = zip(positions, tables.texts_at(positions), strict=True)
    return [_profile(text) if text and position in own else None for position, text in texts]


def _profile(text: str) -> str:
    """Each line had a kind, a code, a name, a number of events, the mean of their results and a unit."""
    lines = (line.split("\t") for line in text.split("\n") if line)
    entries = (
        f'{_entry_start(kind, code, name, unit)}{events}, "value": {value or "null"}}}'
        for kind, code, name, events, value, unit in lines
    )
    return f"[{', '.join(entries)}]"


@lru_cache(maxsize=2**16)
def _entry_start(kind: str, code: str, name: str, unit: str) -> str:
    from satwidget.matching.profiles import entry_start

    return entry_start(kind, code, name, unit)
