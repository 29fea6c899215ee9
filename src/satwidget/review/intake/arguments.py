"""Checking the arguments of `Review`, and putting them in the form in which they are stored."""

import getpass
import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from satwidget._checks import as_audit, as_confidence, as_depth, as_keywords, as_target
from satwidget._columns import plain
from satwidget.clinical.additions import check_phrases, check_terms
from satwidget.errors import Advice, SatwidgetError
from satwidget.review.intake.fields import check_fields
from satwidget.review.intake.scope import limits_of
from satwidget.tables.cells import id_texts

if TYPE_CHECKING:
    from satwidget.saturation import Cohort

MOST_LABELS = 30
MOST_IDS = 20_000
#: Of a reference's scores, this many are stored.
KEPT_SCORES = 2000


def check_arguments(**arguments: Any) -> dict[str, Any]:
    """The arguments that were given, in their stored form."""
    checks: dict[str, Callable[[Any], Any]] = {
        "labels": check_labels,
        "target": as_target,
        "confidence": as_confidence,
        "criteria": _criteria,
        "find": _find,
        "scope": limits_of,
        "reference": stored_reference,
        "saturation_model": _saturation_model,
        "known": partial(_ids, "known"),
        "examples": partial(_ids, "examples"),
        "learn": _learn,
        "audit": as_audit,
        "depth": as_depth,
        "double": _double,
        "fields": check_fields,
        "terms": check_terms,
        "cues": partial(check_phrases, "cues"),
        "headings": partial(check_phrases, "headings"),
        "unit": _unit,
    }
    given = {name: value for name, value in arguments.items() if value is not None}
    keywords = {}
    if "keywords" in given:
        keywords["keywords"], keywords["keywords_against"] = as_keywords(given.pop("keywords"))
    return keywords | {name: checks[name](value) for name, value in given.items()}


def check_reviewer(reviewer: object) -> str:
    if reviewer is None:
        try:
            # On many a JupyterHub, everybody's account has the same name.
            return os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
        except (OSError, KeyError, ImportError):
            raise SatwidgetError(
                "This account has no user name.", Advice("reviewer", "Say who is labelling with reviewer=.")
            ) from None
    if not isinstance(reviewer, str) or not reviewer.strip():
        raise SatwidgetError("reviewer must be a name or initials, in quotes.")
    return reviewer.strip()


def unit_for(group_column: str | None, patient_column: str | None) -> str:
    """What to call the records, going by the name of the group column."""
    if group_column is not None and group_column == patient_column:
        return "patients"
    if group_column is None or plain(group_column) == "notecsnid":
        return "notes"
    if re.search("enc|csn|hadm|visit|admission", group_column, re.IGNORECASE):
        return "encounters"
    return "patients" if re.search("pat(?!h)|mrn|subject|person", group_column, re.IGNORECASE) else "groups"


def stored_reference(cohort: "Cohort") -> dict[str, Any]:
    if not cohort.labels.any() or np.ptp(cohort.scores) == 0:
        raise SatwidgetError("The reference needs a positive label, and scores that differ. Use a fuller one.")
    # Evenly spaced ones stand for a large cohort's scores. The lowest and the highest are among them.
    spaced = np.linspace(0, len(cohort.all_scores) - 1, min(len(cohort.all_scores), KEPT_SCORES)).round().astype(int)
    return {
        "scores": cohort.scores.tolist(),
        "labels": cohort.labels.astype(int).tolist(),
        "all_scores": cohort.all_scores[spaced].tolist(),
        "top": len(cohort.top()),
        "whole": cohort.whole,
    }


def _saturation_model(kind: Any) -> str:
    # scikit-learn is slow to load, and most reviews have no reference.
    from satwidget.saturation.model import check_kind

    return check_kind(kind)


def _ids(name: str, given: object) -> list[str]:
    ids = id_texts(given, name)
    if len(ids) > MOST_IDS:
        raise SatwidgetError(f"A review takes at most {MOST_IDS:,} ids as {name}. Pass a random sample of them.")
    return ids


def check_labels(labels: object) -> list[list[Any]]:
    example = 'such as {"Yes": True, "No": False}'
    if not isinstance(labels, Mapping) or not all(
        isinstance(name, str) and name.strip() and isinstance(positive, int | np.bool_) and positive in (0, 1)
        for name, positive in labels.items()
    ):
        raise SatwidgetError(f"labels must map each name to whether it is positive, {example}.")
    if all(labels.values()) or not any(labels.values()):
        raise SatwidgetError("A review needs at least one positive and one negative label.")
    if len(labels) > MOST_LABELS:
        raise SatwidgetError(f"A review takes at most {MOST_LABELS} labels. Merge some.")
    return [[name, bool(positive)] for name, positive in labels.items()]


def _criteria(criteria: object) -> str:
    if not isinstance(criteria, str):
        raise SatwidgetError("criteria must be one piece of text. It may have several lines.")
    return criteria.strip()


def _find(what: object) -> str:
    words = {"records": "records", "notes": "records", "patients": "patients"}
    if not isinstance(what, str) or (word := words.get(what.strip().casefold().removesuffix("s") + "s")) is None:
        raise SatwidgetError('find is "patients", or "records" to count each positive note or group.')
    return word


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
