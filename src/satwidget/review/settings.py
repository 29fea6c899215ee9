"""A review's settings: checking the arguments, and what may change when a cell is run again."""

import getpass
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from satwidget._checks import as_audit, as_confidence, as_keywords, as_target
from satwidget._columns import plain
from satwidget.clinical.vocabulary import check_terms
from satwidget.errors import SatwidgetError
from satwidget.review.fields import check_fields, check_kept
from satwidget.review.known import check_ids
from satwidget.review.reference import check_model, read_reference
from satwidget.review.scope import limits_of
from satwidget.review.state import State

MOST_LABELS = 30
#: What may not change once the review is created, and why.
_FIXED = {
    "confidence": "a confidence chosen after a look at the labels no longer holds",
    "scope": "the scope decides the queue and the denominator",
    "ranker": "its scores decide the queue",
    "cards": "they come from the model that ranked the patients",
}


@dataclass(frozen=True)
class Settings:
    """The defaults are those of a new review."""

    #: Pairs of a name and whether it is positive, in the order of their keys.
    labels: list[list[Any]] = field(default_factory=lambda: [["Yes", True], ["No", False]])
    #: The last target passed as an argument. The one in force is in the log.
    target: float = 0.8
    confidence: float = 0.95
    criteria: str = ""
    keywords: list[str] = field(default_factory=list)
    scope: dict[str, Any] = field(default_factory=dict)
    #: The scores and labels of the reference review, so that it need not be at hand again.
    reference: dict[str, Any] | None = field(default=None, repr=False)
    saturation_model: str = "polynomial"
    #: The ids of the known cases.
    known: list[str] = field(default_factory=list, repr=False)
    #: The last share passed as an argument. The one in force is in the log.
    audit: float = 0.0
    #: The share of the labelled records that a second reviewer reads blind.
    double: float = 0.0
    #: What is asked beside the label: pairs of a name and either a kind or a list of choices.
    fields: list[list[Any]] = field(default_factory=list)
    #: The user's own words for conditions, each with the condition that it stands for.
    terms: list[list[Any]] = field(default_factory=list)
    #: Whether a learner orders the queue, and the ids of the notes that it takes as positive from the start.
    learn: bool = False
    examples: list[str] = field(default_factory=list, repr=False)
    #: The name or the folder of the learner's model of sentence embeddings, if any.
    embeddings: str = ""
    #: The trained ranker that gave the scores: ours in full, or another's name.
    ranker: dict[str, Any] | None = field(default=None, repr=False)
    #: For a review of patients: the model's name, how many have cards, and each cohort's traits and enrolled cards.
    cards: dict[str, Any] | None = field(default=None, repr=False)
    unit: str = "notes"
    columns: dict[str, str] = field(default_factory=dict)
    #: The header's name for the ids, by which other tables may be joined.
    id_column: str | None = None
    #: Every file and folder that notes, scores or labels came from.
    sources: list[str] = field(default_factory=list)
    #: The receipt of the first import, and the position at which each later one starts.
    receipt: dict[str, Any] | None = None
    additions: list[int] = field(default_factory=list)
    #: Records in scope, and those of them that have a score.
    total: int = 0
    scored: int = 0
    records_left_out: int = 0
    notes_left_out: int = 0

    @property
    def ranked(self) -> int:
        """The records whose order says something. Those without a score wait at the end, yet are as likely to be
        positive as any. A learner ranks them all, and with neither the order is random."""
        return self.total if self.learn else self.scored or self.total

    @property
    def has_svm(self) -> bool:
        """Whether the scores are from our own `SvmRanker`, which `ranker` then holds in full."""
        return "terms" in (self.ranker or {})

    @property
    def at_random(self) -> bool:
        return not self.scored and not self.learn

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Settings":
        """What an older format lacked takes its default. Format 1 kept only the scores that its reference had read."""
        stored = {**vars(cls()), **stored}
        if reference := stored["reference"]:
            read = reference["scores"]
            stored["reference"] = {"all_scores": read, "top": len(read), "whole": False, **reference}
        return cls(**{field.name: stored[field.name] for field in fields(cls)})


def check_arguments(**arguments: Any) -> dict[str, Any]:
    """The arguments that were given, in their stored form."""
    checks: dict[str, Callable[[Any], Any]] = {
        "labels": _labels,
        "target": as_target,
        "confidence": as_confidence,
        "criteria": _criteria,
        "keywords": as_keywords,
        "scope": limits_of,
        "reference": read_reference,
        "saturation_model": check_model,
        "known": partial(check_ids, "known"),
        "examples": partial(check_ids, "examples"),
        "learn": _learn,
        "audit": as_audit,
        "double": _double,
        "fields": check_fields,
        "terms": check_terms,
        "cards": dict,
        "unit": _unit,
    }
    return {name: checks[name](value) for name, value in arguments.items() if value is not None}


def changes_to(settings: Settings, given: Mapping[str, Any], state: State) -> dict[str, Any]:
    """The given settings that differ from the stored ones. Refuses those that would falsify the review."""
    changes = {name: value for name, value in given.items() if getattr(settings, name) != value}
    begun = state.first_target is not None
    check_kept(settings.fields, changes.get("fields", settings.fields), state.used_fields)
    for name in changes.keys() & _FIXED.keys():
        raise SatwidgetError(
            f"This review was created with another {name}, which cannot change: {_FIXED[name]}. "
            f"Leave {name}= out, or start a new review under another name."
        )
    if begun and "known" in changes:
        raise SatwidgetError(
            "Known cases cannot change once labelling has begun: a proof chosen after a look at the labels no "
            "longer holds. Leave known= out, or start a new review under another name."
        )
    if begun and settings.known and "learn" in changes:
        raise SatwidgetError(
            "learn= cannot change once labelling has begun, since the known cases prove one order of reading. "
            "Leave learn= and ranker= out, or start a new review under another name."
        )
    for name, positive in settings.labels:
        if name in state.used_labels and [name, positive] not in changes.get("labels", settings.labels):
            raise SatwidgetError(
                f"The label {name!r} has been used in this review, so labels= must keep it as {positive}. "
                "You can add labels, and change their order."
            )
    return changes


def check_reviewer(reviewer: object) -> str:
    if reviewer is None:
        try:
            # On many a JupyterHub, everybody's account has the same name.
            return os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
        except (OSError, KeyError, ImportError):
            raise SatwidgetError("This account has no user name. Say who is labelling with reviewer=.") from None
    if not isinstance(reviewer, str) or not reviewer.strip():
        raise SatwidgetError("reviewer must be a name or initials, in quotes.")
    return reviewer.strip()


def unit_for(group_column: str | None) -> str:
    """What to call the records, going by the name of the group column."""
    if group_column is None or plain(group_column) == "notecsnid":
        return "notes"
    if re.search("enc|csn|hadm|visit|admission", group_column, re.IGNORECASE):
        return "encounters"
    return "patients" if re.search("pat(?!h)|mrn|subject|person", group_column, re.IGNORECASE) else "groups"


def _labels(labels: object) -> list[list[Any]]:
    example = 'such as {"Yes": True, "No": False}'
    if not isinstance(labels, Mapping) or not all(
        isinstance(name, str) and name.strip() and isinstance(positive, int | np.bool_) and positive in (0, 1)
        for name, positive in labels.items()
    ):
        raise SatwidgetError(f"labels must map each name to whether it is positive, {example}.")
    if all(labels.values()) or not any(labels.values()):
        raise SatwidgetError(f"labels needs at least one positive and one negative, {example}.")
    if len(labels) > MOST_LABELS:
        raise SatwidgetError(f"A review takes at most {MOST_LABELS} labels. Merge some.")
    return [[name, bool(positive)] for name, positive in labels.items()]


def _criteria(criteria: object) -> str:
    if not isinstance(criteria, str):
        raise SatwidgetError("criteria must be one piece of text. It may have several lines.")
    return criteria.strip()


def _double(share: object) -> float:
    if not isinstance(share, Real) or not 0 <= float(share) <= 1:
        raise SatwidgetError("double is the share of records to label twice, from 0 to 1. For one in five, write 0.2.")
    return float(share)


def _learn(learn: object) -> bool:
    if not isinstance(learn, bool):
        raise SatwidgetError("learn must be True or False.")
    return learn


def _unit(unit: object) -> str:
    if not isinstance(unit, str) or not unit.strip():
        raise SatwidgetError('unit must be a plural word for the records, such as "admissions".')
    return unit.strip()
