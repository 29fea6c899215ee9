"""What each stopping rule costs and how often it reaches its target, on real and on synthetic rankings."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from buscarpy import calculate_h0
from threadpoolctl import threadpool_limits

import satwidget as sw
from benchmarks import lists, peer
from benchmarks.busy_team import review_by_team
from satwidget.stopping.curves import Ranking
from satwidget.stopping.design import Design
from satwidget.stopping.known import KnownCases
from satwidget.stopping.rules import first_dry_spell
from satwidget.stopping.simulation import play

TARGETS = (0.8, 0.95)
PEER = "buscarpy"
KNOWN = 30
DEPTHS = (7636, 20_000, 100_000, 400_000)
#: Of each synthetic family, this many lists have the peer's stop confirmed by buscarpy. All real ones do.
VERIFIED = 10
#: And so many records' worth, but at least two lists, are read through `Review`.
THROUGH_REVIEW = 20_000


def row(rule, labels, target, read):
    """`read` is a number of records from the top, or their positions."""
    count, reached = len(read) if np.ndim(read) else read, lists.reaches(labels, read, target)
    return {"rule": rule, "target": target, "read": count, "reached": reached, "total": len(labels)}


def by_rank(labels, target, *, verified):
    """The rules that read from the top."""
    stop = peer.buscar_stop(labels, target)
    if verified:
        peer.verify(labels, target, stop)
    bets = sw.stopping.first_stop(labels, len(labels), target=target)
    return [row("falling yield", labels, target, bets), row(PEER, labels, target, stop)]


def on_a_real_list(labels, number, *, seeds):
    total, positives, rows = len(labels), np.flatnonzero(labels), []
    known = np.random.default_rng(number).choice(positives, min(KNOWN, len(positives)), replace=False)
    for target in TARGETS:
        for seed in range(seeds):
            read = sw.stopping.simulate(labels, target=target, seed=1000 * number + seed)
            rows.append(row("confirmed", labels, target, read) | {"seed": seed})
        design = Design(Ranking(total), target, 0.95, known=KnownCases(known, target, 0.95))
        stops = {
            f"confirmed, up to {KNOWN} known cases": play(labels, design, str(number)),
            "likely": sw.stopping.first_stop(labels, total, target=target, rule="forecast"),
            "50 negatives in a row": first_dry_spell(labels, 50) or total,
            "hindsight": np.argmax(labels.cumsum() / labels.sum() >= target) + 1,
        }
        rows += [row(rule, labels, target, read) for rule, read in stops.items()] + by_rank(
            labels, target, verified=True
        )
    return rows


def on_a_synthetic_list(name, number, *, corpora):
    random, texts = np.random.default_rng(number), None
    if name in lists.FAMILIES:
        labels = ranked = lists.FAMILIES[name](random)
    else:
        corpus = lists.LEARNT_FAMILIES[name](corpora, random)
        texts, labels = corpus.text, corpus.label.to_numpy(bool)
        order = sw.ranking.simulate(texts, labels, seed=number)
        ranked = np.pad(labels[order], (0, len(labels) - len(order)))
    rows = []
    for target in TARGETS:
        if number < max(2, THROUGH_REVIEW // len(labels)):
            read, reached = review_by_team(labels, target, number, texts)
            rows.append(row("confirmed", labels, target, read) | {"reached": reached, "by a team": True})
        else:
            rows.append(row("confirmed", ranked, target, sw.stopping.simulate(ranked, target=target, seed=number)))
        rows += by_rank(ranked, target, verified=number < VERIFIED)
    return rows


def on_a_list_like_the_papers(number):
    labels, rows = lists.like_the_paper(np.random.default_rng(number)), []
    for depth in DEPTHS:
        top = labels[:depth]
        read = sw.stopping.simulate(labels, depth=depth, seed=number)
        rules = {"confirmed": read, PEER: peer.buscar_stop(top, 0.8)}
        rows += [row(rule, top, 0.8, stop) for rule, stop in rules.items()]
    return [*rows, row("likely", labels, 0.8, sw.stopping.first_stop(labels, len(labels), rule="forecast"))]


def gathered(results):
    return pd.DataFrame([row for rows in results for row in rows])


def report(name, rows):
    means = rows.groupby(["rule", "target"], sort=False)[["reached", "read", "total"]].mean()
    read = means.read.unstack(sort=False)
    columns = {"reached": means.reached.unstack(sort=False), "share read": read / means.total.unstack(sort=False)}
    print(
        f"\n{name}\n{pd.concat(columns | {f'x {PEER}': read / read.loc[PEER]}, axis=1).round(3).to_string()}",
        flush=True,
    )


def time_update(total=400_000, read=10_000, further=500):
    ranks = np.arange(read + further)
    labels = (np.random.default_rng(0).random(len(ranks)) < 0.5 * (1 + ranks / 300) ** -1.3).astype(int)
    print(f"One more label, with {read:,} of {total:,} read: the mean of {further}")
    for name, rule in {
        PEER: partial(calculate_h0, recall_target=0.8),
        "recall_bound": sw.stopping.recall_bound,
    }.items():
        rule(labels[:read], total)
        start = time.perf_counter()
        for count in range(read + 1, read + further + 1):
            rule(labels[:count], total)
        print(f"  {name:14}{(time.perf_counter() - start) / further * 1e3:8.3f} ms", flush=True)


def main():
    parser = lists.parser(__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files with the columns text and label")
    parser.add_argument("--synthetic", type=int, default=500, help="lists in each family")
    parser.add_argument("--seeds", type=int, default=20, help="audits of each real list")
    options = parser.parse_args()
    time_update()
    real = list(lists.real(options.lists).values())
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=[1]) as pool:
        rows = gathered(pool.map(partial(on_a_real_list, seeds=options.seeds), real, range(len(real))))
        report(f"Real: {len(real)} lists, {sum(map(len, real)):,} records", rows)
        at_80 = rows[rows.target == 0.8]
        ratios = at_80.groupby("seed").read.sum() / at_80.read[at_80.rule == PEER].sum()
        print(f"Confirmed at 80%, x {PEER}, by seed: {ratios.min():.3f} to {ratios.max():.3f}")

        rows = gathered(pool.map(on_a_list_like_the_papers, range(100)))
        table = rows.groupby(["total", "rule"]).agg(median=("read", "median"), reached=("reached", "mean"))
        print(f"\nLike the paper's: 100 lists, target 80%, by depth\n{table.unstack().to_string()}", flush=True)

        for name in [*lists.FAMILIES, *lists.LEARNT_FAMILIES]:
            one = partial(on_a_synthetic_list, name, corpora=options.corpora)
            rows = gathered(pool.map(one, range(options.synthetic)))
            report(f"{name.capitalize()}: {options.synthetic} lists", rows)
            team = rows[rows["by a team"].notna()]
            print(f"Through Review, by a team: {team.reached.sum()} of {len(team)} reached their target", flush=True)


if __name__ == "__main__":
    main()
