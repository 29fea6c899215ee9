"""What a review will cost before it starts, in notes, hours and money."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from satwidget._checks import as_confidence, as_target, as_total
from satwidget._wording import about, percent
from satwidget.errors import SatwidgetError
from satwidget.stopping.known import known_needed
from satwidget.stopping.projection import Gain

TARGETS = (0.7, 0.8, 0.9, 0.95)
USUAL_AUC = 0.95
#: Known cases that may stay unread in the sets that a plan suggests.
SPARE = 2


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What reading costs, and what may be spent. Money is in any one currency."""

    seconds_per_note: float = 60
    cost_per_note: float | None = None
    cost_per_miss: float | None = None
    hours: float | None = None
    money: float | None = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> "Budget":
        names = [field.name for field in fields(cls)]
        given = {name: value for name, value in given.items() if value is not None}
        for name, value in given.items():
            if name not in names:
                raise SatwidgetError(f"A plan takes no {name}=. Its costs and limits are {', '.join(names)}.")
            if not isinstance(value, Real) or not 0 < float(value) < math.inf:
                raise SatwidgetError(f"{name.replace('_', ' ').capitalize()} must be a number above 0.")
        if given.keys() & {"money", "cost_per_miss"} and "cost_per_note" not in given:
            raise SatwidgetError("To weigh money or missed cases, give the cost per note too.")
        return cls(**given)

    @property
    def notes(self) -> float:
        """The most notes that fit."""
        by_time = self.hours * 3600 / self.seconds_per_note if self.hours else math.inf
        return min(by_time, self.money / self.cost_per_note if self.money and self.cost_per_note else math.inf)


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """Expected costs, counted from the first note."""

    #: A row for each target and proof: notes, hours, money, known_cases, and whether it `fits` the budget.
    costs: pd.DataFrame
    #: For each proof, the highest target from 50% to 99% that fits, if there is a budget.
    affordable: dict[str, float | None]
    #: The share of positives that is not worth its reading, if there is a cost per miss.
    threshold: float | None
    #: The plan in sentences: what it assumes, and what follows.
    advice: tuple[str, ...]

    def __repr__(self) -> str:
        table = self.costs.dropna(axis="columns", how="all").astype(object).fillna("")
        return "\n".join([*self.advice, "", table.to_string()])


def plan(
    total: int,
    prevalence: float,
    *,
    auc: float = USUAL_AUC,
    target: float = 0.8,
    confidence: float = 0.95,
    known: int | None = None,
    **budget: float | None,
) -> Plan:
    """Plan a review of `total` records, a share `prevalence` of them positive, for a ranker with this `auc`.

    `known` is the number of known cases at hand; without it, the plan suggests one for each target.
    `budget` takes seconds_per_note (60), cost_per_note, cost_per_miss, and the limits hours and money.
    """
    total = as_total(total, 1)
    if not isinstance(prevalence, Real) or not 0 < prevalence < 1:
        raise SatwidgetError("The prevalence must lie between none and all of the records. For 0.5%, write 0.005.")
    if not isinstance(auc, Real) or not 0.5 <= auc < 1:
        raise SatwidgetError("The ranker's AUC must be at least 0.5, a random order, and below 1.")
    basis = f"a prevalence of {percent(prevalence)} and an AUC of {auc:g}"
    return plan_for(Gain.assumed(total, prevalence, auc), basis, target, confidence, known, budget)


def plan_for(
    gain: Gain, basis: str, target: float, confidence: float, known: int | None, given: dict[str, Any]
) -> Plan:
    target, confidence, budget = as_target(target), as_confidence(confidence), Budget.of(given)
    if known is not None and (not isinstance(known, Integral) or known < 1):
        raise SatwidgetError("In a plan, known is the number of known cases: a whole number, 1 or more.")
    shown, offered = sorted({*TARGETS, target}), (np.arange(50, 100) / 100).tolist()
    every = _notes(gain, sorted({*shown, *offered}), confidence, known)
    costs = every.loc[shown]
    cost_per_note = math.nan if budget.cost_per_note is None else budget.cost_per_note
    costs = pd.DataFrame(
        {
            "notes": costs["notes"].astype("Int64"),
            "hours": (costs["notes"] * budget.seconds_per_note / 3600).round(1),
            "money": (costs["notes"] * cost_per_note).round(2),
            "known_cases": costs["known_cases"].astype("Int64"),
            "fits": (costs["notes"] <= budget.notes).astype("boolean").where(costs["notes"].notna()),
        }
    )
    advice = [f"This expects about {about(gain.positives)} positives among {gain.total:,} records, from {basis}."]
    advice += cheaper_route(gain, target, confidence, float(every["notes"][target, "ranking"]), known)

    affordable: dict[str, float | None] = {}
    if budget.notes < math.inf:
        fitting = every.loc[offered].query("notes <= @budget.notes").reset_index().groupby("proof")["target"].max()
        affordable = {proof: fitting.get(proof) for proof in every.index.unique("proof")}
        advice.append(_what_fits(affordable, budget))
    else:
        costs["fits"] = pd.array([None] * len(costs), dtype="boolean")

    threshold = None
    if budget.cost_per_miss and budget.cost_per_note:
        best = np.argmax(gain.found * budget.cost_per_miss - gain.ranks * budget.cost_per_note)
        threshold = 1 - float(gain.found[best]) / gain.positives
        advice.append(
            f"At these costs, reading pays for the first {about(gain.ranks[best])} records. "
            f"That implies a threshold of {threshold:.0%}."
        )
    return Plan(costs, affordable, threshold, tuple(advice))


def cheaper_route(gain: Gain, target: float, confidence: float, by_bets: float, known: int | None = None) -> list[str]:
    """A warning and a way out, if confirming `target` by the ranking takes most of the cohort."""
    if by_bets <= gain.total / 2:
        return []
    warning = (
        f"Confirming {percent(target)} from the ranking alone takes about {by_bets / gain.total:.0%} of the cohort."
    )
    for cases in (known, _suggested(target, confidence)):
        if cases and (by_known := gain.cost_by_known(cases, target, confidence)) < 0.75 * by_bets:
            return [
                f"{warning} With {cases:,} known cases, set before the first label: about {about(by_known)} records."
            ]
    return [f"{warning} To read less, narrow the scope, group the notes, or settle for a likely stop."]


def _notes(gain: Gain, targets: Iterable[float], confidence: float, known: int | None) -> pd.DataFrame:
    """The records to read, and the known cases needed, with a row for each target and proof."""
    levels = np.array(targets)
    rows = []
    for target, reached, by_bets in zip(
        levels.tolist(), gain.reaching(levels), gain.cost_by_bets(levels, confidence), strict=True
    ):
        cases = known or _suggested(target, confidence)
        rows += [
            (target, "none", reached, None),
            (target, "ranking", by_bets, None),
            (target, "known cases", gain.cost_by_known(cases, target, confidence) if cases else math.nan, cases),
            (target, "audit", gain.cost_by_audit(target, confidence), None),
        ]
    return pd.DataFrame(rows, columns=["target", "proof", "notes", "known_cases"]).set_index(["target", "proof"])


def _suggested(target: float, confidence: float) -> int | None:
    return known_needed(target, confidence, spare=SPARE) if target <= 0.999 else None


def _what_fits(affordable: dict[str, float | None], budget: Budget) -> str:
    verbs = {
        "none": "reach {} unproven",
        "ranking": "confirm {} from the ranking",
        "known cases": "confirm {} with known cases",
        "audit": "confirm {} by audit",
    }
    parts = [verbs[proof].format(percent(target)) for proof, target in affordable.items() if target]
    fits = f"enough to {', or '.join(parts)}" if parts else "too few to find half of the positives"
    return f"The budget covers {int(budget.notes):,} records: {fits}."
