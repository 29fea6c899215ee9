"""What each stopping rule costs and how often it reaches its target, on real and on simulated rankings."""

import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from buscarpy import calculate_h0

import satwidget as sw
from benchmarks import lists, peer
from satwidget.stopping import audit
from satwidget.stopping.proof import Proof, Reading
from satwidget.stopping.rules import first_dry_spell

TARGETS = (0.8, 0.95)
PEER = "buscarpy"
KNOWN = 30
AUDIT = 0.1
PADDED = 100_000
#: Of each simulated family, this many lists have the peer's stop confirmed by buscarpy. All real ones do.
VERIFIED = 10


def stops_on(labels, seed, verified):
    """Rows of rule, target, records read, and whether the target was reached."""
    total, positives, rows = len(labels), np.flatnonzero(labels), []
    known = np.random.default_rng(seed).choice(positives, min(KNOWN, len(positives)), replace=False)
    for target in TARGETS:
        stops = {
            "bound": sw.stopping.first_stop(labels, total, target=target),
            f"bound, up to {KNOWN} known cases": sw.stopping.first_stop(labels, total, target=target, known=known),
            "forecast": sw.stopping.first_stop(labels, total, target=target, rule="forecast"),
            PEER: peer.buscar_stop(labels, target),
            "50 negatives in a row": first_dry_spell(labels, 50) or total,
            "hindsight": np.argmax(labels.cumsum() / labels.sum() >= target) + 1,
        }
        if verified:
            peer.verify(labels, target, stops[PEER])
        rows += [(rule, target, stop, lists.reaches(labels, stop, target)) for rule, stop in stops.items()]
        audits = {f"bound, audit of {AUDIT:.0%}": (0, AUDIT), "bound, at random once likely": (stops["forecast"], 1)}
        rows += [(rule, target, *audited(labels, target, str(seed), *how)) for rule, how in audits.items()]
    return rows


def audited(labels, target, seed, start, share):
    """With a `share` drawn at random from turn `start` on, and a look after every 0.3% of the list."""
    total, order, head = len(labels), set(), 0
    proof = Proof(total, total, 0.95)
    records, drawn = np.zeros(total, dtype=int), np.zeros(total, dtype=bool)
    for turn in range(total):
        drawn[turn] = turn >= start and audit.is_drawn(seed, turn, share)
        records[turn] = record = audit.draw(seed, turn, total, order) if drawn[turn] else head
        order.add(record)
        while head in order:
            head += 1
        if turn % (1 + total // 300) == 0:
            read, every = labels[records[: turn + 1]], np.ones(turn + 1, dtype=bool)
            if (
                proof.update(Reading(records[: turn + 1], read, ~every, every, drawn[: turn + 1], head)).recall
                >= target
            ):
                return turn + 1, read.sum() / labels.sum() >= target
    return total, True


def report(pool, name, rankings, verified):
    flags = [number < verified for number in range(len(rankings))]
    rows = [row for rows in pool.map(stops_on, rankings, range(len(rankings)), flags, chunksize=5) for row in rows]
    grouped = pd.DataFrame(rows, columns=["rule", "target", "read", "reached"]).groupby(["rule", "target"], sort=False)
    read, records = grouped.read.sum().unstack(sort=False), sum(map(len, rankings))
    reached = grouped.reached.mean().unstack(sort=False)
    table = pd.concat({"reached": reached, "share read": read / records, f"x {PEER}": read / read.loc[PEER]}, axis=1)
    print(f"\n{name}: {len(rankings)} lists, {records:,} records\n{table.round(3).to_string()}", flush=True)


def padded(rankings):
    """The lists with 100 positives or more, with negatives added. Each is repeated for new draws of known cases."""
    large = [np.pad(labels, (0, PADDED - len(labels))) for labels in rankings if labels.sum() >= 100]
    return large * 10


def replay(labels):
    """Through a real review, to show that it stops where `first_stop` says."""
    notes = pd.DataFrame({"id": range(len(labels)), "score": -np.arange(len(labels))})
    with tempfile.TemporaryDirectory() as folder, sw.Review(Path(folder, "list.review"), notes) as review:
        with review.transaction():
            while not (status := review.status()).stop:
                note = review.next()
                review.label(note.id, "Yes" if labels[int(note.id)] else "No")
        return status.reviewed == sw.stopping.first_stop(labels, len(labels))


def time_update(total=400_000, read=10_000, further=500):
    ranks = np.arange(read + further)
    labels = np.random.default_rng(0).random(len(ranks)) < 0.5 * (1 + ranks / 300) ** -1.3
    numbers = labels.astype(int)

    def mean_seconds(call):
        start = time.perf_counter()
        for count in range(read + 1, read + further + 1):
            call(count)
        return (time.perf_counter() - start) / further

    start = time.perf_counter()
    bound = sw.stopping.Bound(total, 0.05).update(labels[:read])
    afresh = time.perf_counter() - start
    sw.stopping.recall_bound(numbers[:read], total)
    theirs = mean_seconds(lambda count: calculate_h0(numbers[:count], total, 0.8))
    ours = {
        "Bound.update": mean_seconds(lambda count: bound.update(labels[:count]).recall),
        "recall_bound": mean_seconds(lambda count: sw.stopping.recall_bound(numbers[:count], total)),
    }
    print(f"One more label, with {read:,} of {total:,} read: the mean of {further}\n  {PEER:14}{theirs * 1e3:8.3f} ms")
    for name, seconds in ours.items():
        print(f"  {name:14}{seconds * 1e3:8.3f} ms, {theirs / seconds:.0f} times faster")
    print(f"  The bound from the first label on, as after an undo: {afresh * 1e3:.0f} ms", flush=True)


def main():
    parser = lists.parser(__doc__)
    parser.add_argument("--simulated", type=int, default=500, help="lists in each family")
    options = parser.parse_args()
    time_update()
    real = list(lists.real(options.lists).values())
    with ProcessPoolExecutor() as pool:
        report(pool, "Real", real, len(real))
        short = [labels for labels in real if len(labels) <= 1000]
        print(f"A review stops where first_stop does on {sum(pool.map(replay, short))} of the {len(short)} shortest.")
        report(pool, f"Real, padded to {PADDED:,}", padded(real), 0)
        for name, family in lists.FAMILIES.items():
            random = np.random.default_rng(0)
            report(pool, name.capitalize(), [family(random) for _ in range(options.simulated)], VERIFIED)


if __name__ == "__main__":
    main()
