"""Validation on synthetic cohorts: do the intervals cover, and how wide are they beside a simple random sample's?"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import norm
from statsmodels.stats.proportion import proportion_confint

from satwidget.validation import simulate
from satwidget.validation.estimates import MEASURES, Tally
from satwidget.validation.sizing import Goal, allocated_for
from satwidget.validation.strata import stratify

RECORDS = 20_000
PREVALENCES = (0.005, 0.05, 0.2)
#: The sensitivity and the PPV of each.
ALGORITHMS = {"good": (0.9, 0.8), "fair": (0.85, 0.6), "poor": (0.6, 0.4), "very poor": (0.45, 0.3)}
#: Of the cases that an algorithm misses, this share has a score like any other record's.
UNHINTED = 1 / 3
#: For each prevalence, a width that every interval reaches after 500 to 2,500 records.
WIDTHS = {0.005: 0.45, 0.05: 0.2, 0.2: 0.12}
COMPARED = ["prevalence", "ppv", "sensitivity"]
LEAST_COVERAGE = 0.93


def scores_for(labels, sensitivity, ppv, random):
    """Normal scores, which are flagged from 0 up."""
    prevalence = labels.mean()
    false_rate = prevalence * sensitivity * (1 - ppv) / ppv / (1 - prevalence)
    unhinted = UNHINTED * (1 - sensitivity) / (1 - false_rate)
    lift = norm.isf(false_rate) + norm.ppf((sensitivity - unhinted * false_rate) / (1 - unhinted))
    is_hinted = labels & (random.random(len(labels)) >= unhinted)
    return random.normal(size=len(labels)) + lift * is_hinted - norm.isf(false_rate)


def cohort(prevalence, algorithm, random):
    labels = random.random(RECORDS) < prevalence
    return labels, scores_for(labels, *ALGORITHMS[algorithm], random)


def truth_of(flags, labels):
    found = (flags & labels).sum()
    shares = labels.mean(), labels[flags].mean(), 1 - labels[~flags].mean(), flags[labels].mean()
    return np.array([*shares, 1 - flags[~labels].mean(), 2 * found / (flags.sum() + labels.sum())])


def covers(estimates, truth):
    estimates = np.asarray(estimates)
    return (estimates[:, 1] - 1e-12 <= truth) & (truth <= estimates[:, 2] + 1e-12)


def wilson_widths(flags, labels, size):
    """Of a simple random sample. The records are in random order already."""
    flags, labels = flags[:size], labels[:size]
    parts = labels, labels[flags], flags[labels]
    return [np.ptp(proportion_confint(part.sum(), len(part), method="wilson")) if len(part) else 1 for part in parts]


@cache
def goal_of(prevalence, algorithm, design):
    """For a width, the flagged get the share that one such cohort would give them. That spares planning each."""
    if isinstance(design[0], int):
        return {"size": design[0]}
    width = {"ppv": 0.12} if design[0] == "ppv" else WIDTHS[prevalence]
    _, scores = cohort(prevalence, algorithm, np.random.default_rng(0))
    strata = allocated_for(stratify(scores[:, None] >= 0, None)[0], Goal.of(None, width), None, 0.95)
    return {"width": width, "flagged_share": float(strata.shares[0])}


def row_of(case):
    prevalence, algorithm, design, cohorts, seed = case
    covered, widths, read, simple = [], [], [], []
    for number in range(cohorts):
        random = np.random.default_rng([seed, number, round(1000 * prevalence), list(ALGORITHMS).index(algorithm)])
        labels, scores = cohort(prevalence, algorithm, random)
        flags, hints = scores >= 0, scores if design[1] == "scores" else None
        goal = goal_of(prevalence, algorithm, design)
        found = simulate(flags, labels, scores=hints, seed=int(random.integers(2**32)), **goal)
        covered.append(covers(found, truth_of(flags, labels)))
        widths.append((found["high"] - found["low"])[COMPARED])
        read.append(found.attrs["read"])
        if "size" in goal:
            simple.append([wilson_widths(flags, labels, times * read[-1]) for times in (1, 2, 3)])
    row = {"prevalence of": prevalence, "algorithm": algorithm, "goal": design[0], "given": design[1]}
    row |= {"read": round(np.mean(read))} | dict(zip(MEASURES, np.mean(covered, axis=0), strict=True))
    if simple:
        (_, _, same), (_, _, twice), (prevalence, ppv, _) = np.mean(widths, axis=0) / np.mean(simple, axis=0)
        row |= {"prevalence/3n": prevalence, "ppv/3n": ppv, "sensitivity/n": same, "sensitivity/2n": twice}
    return row


def paired_row(case):
    """A good and a fair algorithm on one sample, and the first at a cut-off that flags twice as many."""
    prevalence, cohorts, seed = case
    covered = []
    for number in range(cohorts):
        random = np.random.default_rng([seed, number, round(1000 * prevalence)])
        labels, scores = cohort(prevalence, "good", random)
        flags = np.column_stack([scores, scores_for(labels, *ALGORITHMS["fair"], random)]) >= 0
        strata, stratum_of = stratify(flags, scores)
        strata = allocated_for(strata, Goal(600), None, 0.95)
        counts = np.bincount(strata.turns(str(number))[:600], minlength=len(strata.sizes))
        drawn = np.concatenate([np.flatnonzero(stratum_of == at)[:count] for at, count in enumerate(counts)])
        tally = Tally.of(strata, stratum_of[drawn], labels[drawn].astype(int))
        looser = scores >= np.quantile(scores, 1 - 2 * flags[:, 0].mean())
        above = drawn[looser[drawn]]
        at_cutoff = tally.accuracy_of_part(looser.sum(), Tally.of(strata, stratum_of[above], labels[above] * 1).counts)
        truths = [truth_of(own, labels) for own in (*flags.T, looser)]
        estimates = tally.accuracy(0), tally.accuracy(1), at_cutoff, tally.difference(0, 1)
        covered.append(list(map(covers, estimates, [*truths, truths[0] - truths[1]])))
    names = pd.MultiIndex.from_product([[prevalence], ["first", "second", "other cut-off", "difference"]])
    return pd.DataFrame(np.mean(covered, axis=0), names, MEASURES)


def least_coverage(row):
    return min(map(row.get, MEASURES))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cohorts", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    designs = [*product((600, 1500), ("flags", "scores")), ("ppv", "flags"), ("all", "flags"), ("all", "scores")]
    run = options.cohorts, options.seed
    with ProcessPoolExecutor() as pool:
        paired = pool.map(paired_row, [(prevalence, *run) for prevalence in PREVALENCES])
        cases = [(*case[1:], case[0], *run) for case in product(designs, PREVALENCES, ("good", "fair", "poor"))]
        # Stopping on a width is hardest on the intervals where many cases are missed.
        cases += [(prevalence, "very poor", ("all", "flags"), *run) for prevalence in PREVALENCES]
        rows = []
        for row in pool.map(row_of, cases):
            rows.append(row)
            print(f"{len(rows)} of {len(cases)}: least coverage {least_coverage(row):.3f}", file=sys.stderr)
        # Of some 400 figures, one may well fall short by chance. A larger run tells that from a real shortfall.
        short = [case for case, row in zip(cases, rows, strict=True) if least_coverage(row) < LEAST_COVERAGE]
        again = list(pool.map(row_of, [(*case[:3], 10 * options.cohorts, options.seed + 1) for case in short]))
    print("Coverage of the 95% intervals, and their mean width over that of a simple random sample's Wilson interval")
    print(pd.DataFrame(rows).round(3).to_string(index=False, na_rep=""))
    if again:
        print(f"\nThe rows with a coverage under {LEAST_COVERAGE:.0%}, on ten times as many new cohorts")
        print(pd.DataFrame(again).round(3).to_string(index=False, na_rep=""))
    print("\nCoverage with two algorithms")
    print(pd.concat(paired).round(3).to_string())


if __name__ == "__main__":
    main()
