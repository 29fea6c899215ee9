"""What each stopping rule costs and how often it reaches 80% recall, on real and on simulated rankings."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from buscarpy import calculate_h0

import satwidget as sw

TARGET = 0.8
PEER_CHECKS = 100
SIMULATED = 100


def replay(labels):
    """Through a real review, asking for the status after every label."""
    notes = pd.DataFrame({"id": range(len(labels)), "score": -np.arange(len(labels))})
    likely = None
    with tempfile.TemporaryDirectory() as folder, sw.Review(Path(folder, "list.review"), notes) as review:
        with review.transaction():
            while not (status := review.status()).stop:
                if likely is None and status.state == "likely":
                    likely = status.reviewed
                note = review.next()
                review.label(note.id, "Yes" if labels[int(note.id)] else "No")
        return {"confirmed": status.reviewed, "likely": likely or status.reviewed}


def shortcut(labels):
    """The same stops as `replay` gives, without a review."""
    confirmed, likely = (sw.stopping.first_stop(labels, len(labels), rule=rule) for rule in ("bound", "forecast"))
    return {"confirmed": confirmed, "likely": min(likely, confirmed)}


def peers(labels):
    total = len(labels)
    checks = np.unique(np.linspace(1, total, PEER_CHECKS + 1).astype(int))
    tested = (read for read in checks if labels[:read].any())
    p_values = ((read, calculate_h0(labels[:read], total, TARGET)) for read in tested)
    dry = np.flatnonzero(np.convolve(labels, np.ones(50, dtype=int), "valid") == 0)
    return {
        "buscarpy, p < 0.05": next((read for read, p in p_values if p is not None and p < 0.05), total),
        "50 negatives in a row": dry[0] + 50 if len(dry) else total,
        "oracle": np.argmax(labels.cumsum() / labels.sum() >= TARGET) + 1,
    }


def report(name, lists, ours):
    stops = pd.DataFrame([ours(labels) | peers(labels) for labels in lists])
    recall = stops.apply(lambda read: [y[:k].sum() / y.sum() for y, k in zip(lists, read, strict=True)])
    records = sum(map(len, lists))
    table = {
        "reaches 80%": (recall >= TARGET).mean(),
        "records read": stops.sum(),
        "share read": stops.sum() / records,
        "mean recall": recall.mean(),
        "lowest recall": recall.min(),
    }
    print(f"\n{name}: {len(lists)} lists, {records:,} records\n{pd.DataFrame(table).round(3).to_string()}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, help="a Parquet file with the columns list, rank and label")
    rows = pd.read_parquet(parser.parse_args().lists).sort_values("rank")
    report("Real", [group.label.to_numpy(dtype=int) for _, group in rows.groupby("list")], replay)

    random = np.random.default_rng(0)
    flat_tail = 0.25 * np.exp(-np.arange(20_000) / 400) + 60 / 20_000
    report("Flat tail", [(random.random(20_000) < flat_tail).astype(int) for _ in range(SIMULATED)], shortcut)
    report("Random order", [random.permutation([1] * 100 + [0] * 4900) for _ in range(SIMULATED)], shortcut)


if __name__ == "__main__":
    main()
