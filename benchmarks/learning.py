"""The learner beside ASReview's default model, from the same priors."""

import argparse
import json
import math
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import satwidget as sw

TARGETS = (0.8, 0.95)


def play(file, priors, python, embeddings):
    corpus = pd.read_parquet(file)
    labels, simulate = corpus.label.to_numpy(), sw.ranking.simulate
    job = {"texts": corpus.text.tolist(), "labels": labels.tolist(), "priors": priors, "until": max(TARGETS)}
    with threadpool_limits(1):
        start = time.process_time()
        ours = {"order": simulate(job["texts"], labels, priors=priors, until=job["until"], embeddings=embeddings)}
        ours["seconds"] = time.process_time() - start
    peer = [python, Path(__file__).with_name("asreview_peer.py")]
    theirs = json.loads(subprocess.run(peer, input=json.dumps(job), capture_output=True, text=True, check=True).stdout)
    row = {}
    for name, result in {"ours": ours, "ASReview": theirs}.items():
        read = np.flatnonzero(labels[result["order"]]) + 1
        row |= {(name, target): read[math.ceil(target * labels.sum() - 1e-9) - 1] for target in TARGETS}
        row[name, "CPU s"] = result["seconds"]
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora", type=Path, help="a folder of Parquet files (text, label), and asreview.json's priors"
    )
    parser.add_argument("python", help="the Python of an environment with asreview==3.0.8")
    parser.add_argument("--embeddings", default=False, help="a model for the learner to use too")
    options = parser.parse_args()
    given = json.loads((options.corpora / "asreview.json").read_text())
    files = {name: options.corpora / f"{name}.parquet" for name in given}
    with ProcessPoolExecutor() as pool:
        runs = {
            (name, seed): pool.submit(play, files[name], run["priors"], options.python, options.embeddings)
            for name in given
            for seed, run in given[name].items()
        }
        table = pd.DataFrame({key: run.result() for key, run in runs.items()}).T
        ratios = (table["ours"] / table["ASReview"]).apply(np.log).groupby(level=0).mean()
        print(
            pd.concat(
                [table.groupby(level=0).mean().round(1), pd.concat({"ratio": np.exp(ratios).round(2)}, axis=1)], axis=1
            ).to_string()
        )
        print("Geometric mean of the ratios:", np.exp(ratios.mean()).round(3).to_dict(), flush=True)


if __name__ == "__main__":
    main()
