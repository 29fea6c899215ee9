"""What can be said about a note, after Mowery et al., "Semantic Annotation of Clinical Events for Generating a
Problem List" (AMIA 2013)."""

from collections.abc import Mapping
from typing import Any, NamedTuple

CONDITION, EVENT, TIME, DURATION, PHASE, ORDER = KINDS = (
    "condition",
    "reference event",
    "time point",
    "duration",
    "aspectual phase",
    "ordering word",
)
STATUSES = ("active", "inactive", "proposed", "resolved", "negated", "other")
#: After the name of a condition that is not the patient's.
SOMEBODY_ELSE = " (somebody else)"
DATE, RELATIVE, FUZZY, PERSPECTIVE, PRONOUN = TIME_TYPES = (
    "date and time",
    "relative date and time",
    "fuzzy time",
    "point of perspective",
    "time pronoun",
)
_CHANGES = ("changing", "unchanging", "decreasing", "increasing", "worsening", "improving", "recurrence")
_NO_NUMBER = ("not applicable", "not clear", "date given")

#: For each kind of entity its attributes, each with its values, the default first. A magnitude may also be a number.
ATTRIBUTES: dict[str, dict[str, tuple[str, ...]]] = {
    CONDITION: {
        "experiencer": ("patient", "other"),
        "existence": ("yes", "no"),
        "certainty": ("unmarked", "high", "moderate", "low"),
        "change": ("unmarked", *_CHANGES),
        "intermittency": ("unmarked", "yes", "no"),
        "mental_state": ("no", "yes"),
        "conditional": ("no", "yes"),
        "relation_to_visit": ("overlaps", "before", "after"),
        "magnitude_before": _NO_NUMBER,
        "units_before": (*_NO_NUMBER, "hours", "days", "weeks", "months", "years"),
    },
    EVENT: {},
    TIME: {"distance_expressed": ("no", "yes"), "type": TIME_TYPES},
    DURATION: {"length_expressed": ("no", "yes"), "beginning_type": TIME_TYPES, "ending_type": TIME_TYPES},
    PHASE: {"phase": ("initiation", "continuation", "culmination")},
    ORDER: {"order": ("precedes", "during", "follows")},
}
DEFAULTS = {kind: {name: values[0] for name, values in listed.items()} for kind, listed in ATTRIBUTES.items()}

#: The four relations: for each kind of source, the kinds that it may point to. An ordering word takes of the time
#: points only a point of perspective.
TARGETS = {
    EVENT: (CONDITION,),
    TIME: (CONDITION, EVENT),
    DURATION: (CONDITION, EVENT),
    PHASE: (CONDITION, EVENT),
    ORDER: (CONDITION, EVENT, TIME),
}


class Mention(NamedTuple):
    """A condition at `text[start:end]` of its note, with the paper's ten attributes."""

    start: int
    end: int
    status: str
    #: The vocabulary's identifier and name. A condition that it lacks has no identifier, and its own words as name.
    concept: str | None
    name: str
    experiencer: str
    existence: str
    certainty: str
    change: str
    intermittency: str
    mental_state: str
    conditional: str
    relation_to_visit: str
    magnitude_before: float | str
    units_before: str
    #: That of the aspectual phase which modifies it, or "unmarked".
    phase: str
    #: The start and end of the time that modifies it, if one does, and of its sentence.
    time: tuple[int, int] | None
    sentence: tuple[int, int]
    section: str | None

    def __repr__(self) -> str:
        # A cell's result is saved with the notebook.
        return f"<Mention {self.start}:{self.end}, {self.status}>"


def status_of(attributes: Mapping[str, Any], phase: str) -> str:
    """One of `STATUSES`, from a condition's attributes and the phase that modifies it."""
    if attributes["experiencer"] == "other" or attributes["relation_to_visit"] == "after":
        return "other"
    if attributes["existence"] == "no":
        return "negated"
    if attributes["certainty"] in ("moderate", "low"):
        return "proposed"
    if attributes["relation_to_visit"] == "before":
        return "inactive"
    return "resolved" if phase == "culmination" else "active"
