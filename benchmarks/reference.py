"""The paper's rule, its error bar and the drift alarm, on pairs of a reference and a later cohort."""

import numpy as np
import pandas as pd

from benchmarks import lists
from satwidget.review.evidence.reference import Reference
from satwidget.review.intake.arguments import stored_reference
from satwidget.saturation import Cohort, SaturationModel, stopping_ranks, tolerance_stop
from tests.samples import scored_ranking

TARGET = 0.8
PAIRS = 500


def halves(scores, labels, random, shift):
    """A real list split at random, with one half's scores moved by `shift` standard deviations."""
    first = random.random(len(labels)) < 0.5
    table = pd.DataFrame({"score": scores[first], "label": labels[first].astype(float)})
    # An unread row shows that the table is the whole ranking, as a review file is.
    table.iloc[-1, 1] = np.nan
    return table, scores[~first] + shift * scores.std(), labels[~first]


def synthetic(random, shift=0.0, positives=140, separation=2.5, listed=True, read=1500):
    """A reference that read the top of 10,000 records. With `listed`, its table has the unread ones too."""
    scores, labels = scored_ranking(10_000, random.poisson(140), 2.5, random)
    table = pd.DataFrame({"score": scores, "label": np.where(np.arange(10_000) < read, labels, np.nan)})
    later = scored_ranking(10_000, random.poisson(positives), separation, random, shift)
    return table if listed else table.dropna(), *later


def measure(table, scores, labels):
    cohort = Cohort.of(table)
    reference = Reference.fit(stored_reference(cohort), scores)
    plain = stopping_ranks(SaturationModel().fit(cohort.scores, cohort.labels).predict(scores), 1 - TARGET)
    careful = tolerance_stop(cohort, scores, target=TARGET)
    return {
        "alarm at the start": bool(reference.score_drift),
        "alarm by the end": bool(reference.score_drift or reference.yield_drift(labels)),
        "rule reaches": lists.reaches(labels, plain, TARGET),
        "has an error bar": careful is not None,
        "error bar reaches": np.nan if careful is None else lists.reaches(labels, careful, TARGET),
    }


def main():
    path = lists.parser(__doc__).parse_args().lists
    labels, scores = lists.real(path), lists.real(path, "score")
    usable = [name for name in labels if np.isfinite(scores[name]).all() and labels[name].sum() >= 40]
    random = np.random.default_rng(0)

    def real(shift):
        name = random.choice(usable)
        order = np.argsort(-scores[name], kind="stable")
        return halves(scores[name][order], labels[name][order], random, shift)

    cases = {}
    for shift in (0, 0.5, -0.5):
        cases[f"real halves, shift {shift}"] = lambda shift=shift: real(shift)
        cases[f"synthetic, shift {shift}"] = lambda shift=shift: synthetic(random, shift)
        cases[f"synthetic, read rows only, shift {shift}"] = lambda shift=shift: synthetic(random, shift, listed=False)
    cases["synthetic, positives alone shifted by -0.5"] = lambda: synthetic(random, separation=2)
    cases["synthetic, half the positives"] = lambda: synthetic(random, positives=70)
    cases["synthetic, read rows only, top 3% read"] = lambda: synthetic(random, listed=False, read=300)
    print(f"{PAIRS} pairs each. The real ones are from {len(usable)} scored lists with 40 positives or more.")
    rows = {
        name: pd.DataFrame([measure(*pair()) for _ in range(PAIRS)]).astype(float).mean()
        for name, pair in cases.items()
    }
    print(pd.DataFrame(rows).T.sort_index().round(3).to_string())


if __name__ == "__main__":
    main()
