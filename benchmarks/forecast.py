"""The forecast on real lists, each source held out in turn while its prior is chosen on the others."""

from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd

from benchmarks import lists, peer
from satwidget.stopping import Forecast, first_stop
from satwidget.stopping.bound import Bound
from satwidget.stopping.curves import ranks_across
from satwidget.stopping.forecasting import Prior
from satwidget.stopping.projection import POINTS, Gain, first_reaching
from satwidget.stopping.rules import first_likely

PRIORS = [Prior(floor=floor, blur=blur) for floor, blur in product([0.05, 0.1, 0.2, 0.3, 0.4], [0.4, 0.6, 0.8])]
LOOKS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7)
TARGETS = (0.8, 0.95)
#: What the chosen prior has to achieve on the lists that it is chosen on.
REACHED = 0.92
COVERED = 0.89


def measure(name, labels):
    total, rows = len(labels), []
    theirs = {f"peer {target}": peer.buscar_stop(labels, target) for target in TARGETS}
    for number, prior in enumerate(PRIORS):
        row = {"source": name.split("/")[0], "prior": number, **theirs}
        for target in TARGETS:
            stop = first_likely(labels, total, target, 0.95, prior)
            row |= {f"read {target}": stop, f"reached {target}": lists.reaches(labels, stop, target)}
        for look in LOOKS:
            read = labels[: max(1, int(look * total))]
            low, high = Forecast(read, total, prior=prior).interval
            row[f"covered at {look}"] = low <= read.sum() / labels.sum() <= high
        rows.append(row)
    return rows


def summary(rows):
    result = {f"reached {target}": rows[f"reached {target}"].mean() for target in TARGETS}
    result |= {f"x buscarpy {t}": rows[f"read {t}"].sum() / rows[f"peer {t}"].sum() for t in TARGETS}
    return pd.Series(result | {"covered": rows.filter(like="covered").to_numpy().mean()})


def choose(rows):
    """The cheapest prior that is reliable enough or, if none is, the one that comes closest."""
    table = rows.groupby("prior").apply(summary)
    reached = table.filter(like="reached").min(axis=1)
    table["short"] = (REACHED - reached).clip(lower=0) + (COVERED - table.covered).clip(lower=0)
    return table.sort_values(["short", "x buscarpy 0.8"]).index[0]


def foreseen(labels):
    """The rank foreseen for confirming 80%, halfway there, over the true one."""
    total, stop = len(labels), first_stop(labels, len(labels))
    read, ranks = labels[: stop // 2], ranks_across(total, POINTS, stop // 2)
    bound = Gain(ranks, Forecast(read, total).positives_by(ranks)).bound_by_bets(Bound(total, 0.05).update(read).wealth)
    return first_reaching(ranks, bound, 0.8) / stop


def main():
    real = lists.real(lists.parser(__doc__).parse_args().lists)
    with ProcessPoolExecutor() as pool:
        rows = pd.DataFrame([row for rows in pool.map(measure, real, real.values()) for row in rows])
        ratios = list(pool.map(foreseen, real.values()))
    held_out = {}
    for source in rows.source.unique():
        chosen = choose(rows[rows.source != source])
        held_out[source] = rows[(rows.source == source) & (rows.prior == chosen)]
        print(f"Without {source}: {PRIORS[chosen]}")
    print(f"On all: {PRIORS[choose(rows)]}. In the package: {Prior()}")
    parts = held_out | {
        "all, held out": pd.concat(held_out),
        "the package's": rows[rows.prior == PRIORS.index(Prior())],
    }
    print(pd.DataFrame({name: summary(part) for name, part in parts.items()}).T.round(3).to_string())
    print(parts["all, held out"].filter(like="covered").mean().round(2).to_string())
    print("Rank of confirmation, foreseen / true, at 10%, 50% and 90%:", np.quantile(ratios, [0.1, 0.5, 0.9]).round(2))


if __name__ == "__main__":
    main()
