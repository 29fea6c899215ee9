"""What a review will cost before it starts, in notes, hours and money."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from satwidget._checks import as_confidence, as_depth, as_target, as_total
from satwidget._wording import about, percent
from satwidget.errors import SatwidgetError
from satwidget.stopping.curves import Ranking
from satwidget.stopping.design import Design
from satwidget.stopping.gain import Gain
from satwidget.stopping.pricing import Prices, suggested_cases
from satwidget.stopping.proof import Proof
from satwidget.stopping.reading import Reading

TARGETS = (0.7, 0.8, 0.9, 0.95)
USUAL_AUC = 0.95
USUAL_SECONDS = 60


@dataclass(frozen=True, kw_only=True)
class Budget:
    """What reading costs, and what may be spent. Money is in any one currency."""

    seconds_per_note: float = USUAL_SECONDS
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
    """What a review is expected to cost, counted from its first note. `plan` and `Review.plan` give one.

    Attributes
    ----------
    costs : pandas.DataFrame
        A row for each target and proof. The proof is "audit", "known cases", or "none" for reaching the
        target unproven. The columns are `notes`, `hours`, `money`, `known_cases`, and whether it `fits` the budget.
    affordable : dict of str to float or None
        For each proof, the highest target from 50% to 99% that fits the budget. It is empty without a budget.
    threshold : float or None
        The share of positives that costs more to find than to miss. None unless a cost per miss was given.
    advice : tuple of str
        The plan in sentences: what it assumes, and what follows.

    Examples
    --------
    >>> import satwidget as sw
    >>> plan = sw.stopping.plan(5000, prevalence=0.02, hours=20)
    >>> plan.costs.loc[0.8, ["notes", "hours", "fits"]]
                 notes  hours   fits
    proof
    none           419    7.0   True
    audit         2000   33.3  False
    known cases    900   15.0   True
    """

    costs: pd.DataFrame
    affordable: dict[str, float | None]
    threshold: float | None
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
    depth: int | None = None,
    known: int | None = None,
    **budget: float | None,
) -> Plan:
    """Estimate what a review will cost before it starts, in notes, hours and money.

    The figures are those of a typical review, not limits. They assume that the ranker's scores are normal, with the
    same variance among positives and negatives.

    Parameters
    ----------
    total : int
        The number of records.
    prevalence : float
        The share of them that you expect to be positive. For 0.5%, write 0.005.
    auc : float, default 0.95
        The area under the ranker's ROC curve: at least 0.5, which is a random order, and below 1.
    target : float, default 0.8
        The recall that you want. The plan also covers 70%, 80%, 90% and 95%.
    confidence : float, default 0.95
        How sure a proof has to be.
    depth : int, optional
        How many records from the top the claim is about. The default is all.
    known : int, optional
        The number of known cases at hand. By default the plan suggests a number for each target.
    **budget : float
        Costs and limits, each above 0. Money is in any one currency.

        - `seconds_per_note`: the time to read a record. The default is 60.
        - `cost_per_note`: the cost of reading a record.
        - `cost_per_miss`: the cost of missing a positive. It needs `cost_per_note`.
        - `hours`: the most time to spend.
        - `money`: the most money to spend. It needs `cost_per_note`.

    Returns
    -------
    Plan
        The `costs` of each target by each proof, what is `affordable`, and `advice` in sentences.

    Examples
    --------
    >>> import satwidget as sw
    >>> plan = sw.stopping.plan(5000, prevalence=0.02)
    >>> print(plan.advice[0])
    This expects about 100 positives among 5,000 records, from a prevalence of 2% and an AUC of 0.95.
    >>> plan.costs.loc[0.8, ["notes", "hours"]]
                 notes  hours
    proof
    none           419    7.0
    audit         2000   33.3
    known cases    900   15.0
    """
    total = as_total(total, 1)
    design = Design(Ranking(total), as_target(target), as_confidence(confidence), as_depth(depth))
    proof = Proof(design, Reading.from_the_top(np.zeros(0, dtype=np.bool_), total), None)
    return assumed_plan(proof, prevalence, auc, known, budget)


def assumed_plan(proof: Proof, prevalence: float, auc: float, known: int | None, given: dict[str, Any]) -> Plan:
    """With the yield that a prevalence and an AUC imply for the unread records."""
    if not isinstance(prevalence, Real) or not 0 < prevalence < 1:
        raise SatwidgetError("The prevalence must lie between none and all of the records. For 0.5%, write 0.005.")
    if not isinstance(auc, Real) or not 0.5 <= auc < 1:
        raise SatwidgetError("The ranker's AUC must be at least 0.5, a random order, and below 1.")
    gain, basis = Gain.assumed(proof.reading, prevalence, auc), f"a prevalence of {percent(prevalence)}"
    expected = gain.down_to(proof.design.claimed)
    return plan_for(Prices(proof, gain), expected, f"{basis} and an AUC of {auc:g}", known, given)


def plan_for(prices: Prices, gain: Gain, basis: str, known: int | None, given: dict[str, Any]) -> Plan:
    """`gain` says where the positives of the claimed records are expected."""
    design, budget = prices.proof.design, Budget.of(given)
    if known is not None and (not isinstance(known, Integral) or known < 1):
        raise SatwidgetError("The number of known cases must be a whole number, 1 or more.")
    shown, offered = sorted({*TARGETS, design.target}), (np.arange(50, 100) / 100).tolist()
    every = _notes(prices, gain, sorted({*shown, *(offered if budget.notes < math.inf else [])}), known)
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
    among = f"{design.claimed:,}" if design.claimed == design.ranking.total else f"the top {design.claimed:,}"
    advice = [f"This expects about {about(gain.positives)} positives among {among} records, from {basis}."]
    if not prices.proof.is_confirmed:
        advice += _cheaper_route(every.loc[design.target], design)

    affordable: dict[str, float | None] = {}
    if budget.notes < math.inf:
        fitting = every.loc[offered].query("notes <= @budget.notes").reset_index().groupby("proof")["target"].max()
        affordable = {proof: fitting.get(proof) for proof in every.index.unique("proof")}
        advice.append(_what_fits(affordable, budget))
    else:
        costs["fits"] = pd.array([None] * len(costs), dtype="boolean")

    threshold = None
    if budget.cost_per_miss and budget.cost_per_note:
        found = gain.positives_by(gain.edges)
        best = np.argmax(found * budget.cost_per_miss - gain.edges * budget.cost_per_note)
        threshold = 1 - float(found[best]) / gain.positives
        advice.append(
            f"At these costs, reading pays for the first {about(gain.edges[best])} records. "
            f"That implies a threshold of {threshold:.0%}."
        )
    return Plan(costs, affordable, threshold, tuple(advice))


def _notes(prices: Prices, gain: Gain, targets: list[float], known: int | None) -> pd.DataFrame:
    """The records to read in all, and the known cases needed, with a row for each target and proof."""
    design, reading = prices.proof.design, prices.proof.reading
    read, rows = reading.read, []
    for target, reached in zip(targets, np.minimum(gain.reaching(targets), read + gain.to_reach(targets)), strict=True):
        by_audit = read + prices.by_audit(target, design.claimed)
        if design.known and design.known.risk and known is None:
            cases, by_cases = len(design.known.records), prices.by_own_cases(target)
        else:
            cases = known or suggested_cases(target, design.confidence)  # type: ignore[assignment]
            # Once the audit has drawn, a review takes no known cases.
            by_cases = prices.by_cases(cases, target) if cases and not prices.proof.audit else None
        rows += [
            (target, "none", min(reached, by_audit), None),
            (target, "audit", by_audit, None),
            (target, "known cases", math.nan if by_cases is None else read + by_cases, cases),
        ]
    return pd.DataFrame(rows, columns=["target", "proof", "notes", "known_cases"]).set_index(["target", "proof"])


def _cheaper_route(costs: Any, design: Design) -> list[str]:
    """A warning and a way out, if the audit takes most of the records. `costs` are those of the design's target."""
    by_audit, (by_cases, cases) = costs["notes"]["audit"], costs.loc["known cases"]
    if by_audit <= design.claimed / 2:
        return []
    warning = f"Confirming {percent(design.target)} by the audit takes about {by_audit / design.claimed:.0%} of them."
    if by_cases < 0.75 * by_audit:
        return [f"{warning} With {cases:,.0f} known cases: about {about(by_cases)} records."]
    return [f"{warning} To read less, choose a depth, group the notes, or settle for a likely stop."]


def _what_fits(affordable: dict[str, float | None], budget: Budget) -> str:
    verbs = {"none": "reach {} unproven", "audit": "confirm {} by audit", "known cases": "confirm {} with known cases"}
    parts = [verbs[proof].format(percent(target)) for proof, target in affordable.items() if target]
    fits = f"enough to {', or '.join(parts)}" if parts else "too few to find half of the positives"
    return f"The budget covers {int(budget.notes):,} records: {fits}."
