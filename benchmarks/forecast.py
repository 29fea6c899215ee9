"""The forecast on real lists, each source held out in turn while its prior is chosen on the others."""

from concurrent.futures import ProcessPoolExecutor
from itertools import chain, product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

import satwidget as sw
from benchmarks import lists, peer
from satwidget.stopping import Forecast, simulate
from satwidget.stopping.curves import Ranking
from satwidget.stopping.design import Design
from satwidget.stopping.pricing import Prices
from satwidget.stopping.proof import Proof
from satwidget.stopping.rules import first_likely
from satwidget.stopping.yields import Prior

PRIORS = [Prior(floor=floor, blur=blur) for floor, blur in product([0.05, 0.1, 0.25, 0.4], [0.25, 0.4, 0.55])]
LOOKS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7)
TARGETS = (0.8, 0.95)
#: What the chosen prior has to achieve on the lists that it is chosen on.
REACHED = 0.93
COVERED = 0.9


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
            low, high = Forecast.from_the_top(read, total, prior).interval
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
    """The reading foreseen for confirming 80%, over the true one, halfway through the ranked part and at its end."""
    reads = [simulate(labels, seed=seed) for seed in range(5)]
    ranked, ratios = np.argmax(np.append(reads[0] != np.arange(len(reads[0])), True)), []
    for read in ranked // 2, ranked:
        gain = Forecast.from_the_top(labels[:read], len(labels)).gain
        proof = Proof(Design(Ranking(len(labels)), 0.8, 0.95), gain.reading, None)
        ratios.append((read + Prices(proof, gain).to_confirm(0.8, len(labels))) / np.mean(list(map(len, reads))))
    return ratios


def learnt_lists(file):
    """A corpus in the learner's order, and in that of a classifier that was fitted to 15% of it, twice each."""
    corpus, rankings = pd.read_parquet(file), []
    labels, terms = corpus.label.to_numpy(bool), TfidfVectorizer(sublinear_tf=True).fit_transform(corpus.text)
    for seed in range(2):
        order = sw.ranking.simulate(corpus.text, labels, seed=seed)
        fitted, rest = train_test_split(np.arange(len(labels)), train_size=0.15, stratify=labels, random_state=seed)
        scores = (
            LogisticRegression(class_weight="balanced")
            .fit(terms[fitted], labels[fitted])
            .decision_function(terms[rest])
        )
        rankings += [np.pad(labels[order], (0, len(labels) - len(order))), labels[rest][np.argsort(-scores)]]
    return rankings


def main():
    parser = lists.parser(__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files with the columns text and label")
    options = parser.parse_args()
    real = lists.real(options.lists)
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=[1]) as pool:
        learnt = chain.from_iterable(pool.map(learnt_lists, sorted(options.corpora.glob("*.parquet"))))
        real |= {f"corpora/{number}": labels for number, labels in enumerate(learnt)}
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
    for when, spread in zip(
        ["halfway", "at the first draw"], np.quantile(ratios, [0.1, 0.5, 0.9], axis=0).T, strict=True
    ):
        print(f"Reading to confirm, foreseen {when} / true, at 10%, 50% and 90%:", spread.round(2))


if __name__ == "__main__":
    main()
