"""The learner beside ASReview's default model, from the same priors, also with embeddings and simulated readers."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd

import satwidget as sw
from benchmarks.corpora import RECALL, figures, mean_ratios, on_each

#: The sensitivity and the specificity of each simulated reader. It answers yes or no for every record, and its
#: mistakes are random.
READERS = {"a simulated reader, 90% right": (0.9, 0.9), "a useless reader": (0.5, 0.5)}
#: Model-written, from the corpora's names and without a look at their labels.
CRITERIA = {
    "ace_inhibitors": "A trial of an ACE inhibitor in adults with hypertension, heart failure or nephropathy",
    "adhd": "A trial of a drug for attention deficit hyperactivity disorder",
    "antihistamines": "A trial of a newer antihistamine for allergic rhinitis or urticaria",
    "antipsychotics": "A trial that compares atypical antipsychotics",
    "nsaids": "A trial of NSAIDs or COX-2 inhibitors for pain or arthritis",
    "proton_pump": "A trial that compares proton pump inhibitors for reflux or ulcers",
    "nudging": "A study of nudges that change what health care professionals do",
    "software": "A systematic literature review in software engineering",
    "notes_ent": "A note on a problem of the ear, nose or throat",
    "notes_gastroenterology": "A gastroenterology note, on the stomach, bowel or liver",
    "notes_neurology": "A neurology note, on the brain or the nerves",
    "notes_oncology": "A note on cancer or a disease of the blood",
    "notes_pain": "A note on pain management",
    "notes_pediatrics": "A note on a child or a newborn",
    "notes_psychiatry": "A psychiatry or psychology note",
    "notes_urology": "A urology note, on the bladder, kidney or prostate",
}


def by_asreview(python, texts, labels, priors):
    """Its order and its CPU seconds. Importing ASReview leaves a file in the working folder."""
    job = json.dumps({"texts": texts, "labels": labels.astype(int).tolist(), "priors": priors, "until": RECALL})
    command = [python.absolute(), Path(__file__).with_name("asreview_peer.py")]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, input=job, cwd=folder, capture_output=True, text=True, check=True)
    result = json.loads(done.stdout)
    return result["order"], result["seconds"]


def rows_of(texts, python):
    rows = []
    for name, labels in texts.labels.items():
        for seed, run in enumerate(texts.runs[name].values()):
            priors, start = run["priors"], time.process_time()
            orders = {"no download": sw.ranking.simulate(texts.texts, labels, priors=priors, until=RECALL)}
            seconds = {"no download": time.process_time() - start}
            orders["ASReview"], seconds["ASReview"] = by_asreview(python, texts.texts, labels, priors)
            if texts.model:
                orders["embeddings"] = texts.play(name, priors, embeddings=True)
            for reader, (sensitivity, specificity) in READERS.items():
                chances = np.where(labels, sensitivity, 1 - specificity)
                chance = np.random.default_rng([seed, crc32(name.encode())])
                answers = (chance.random(len(labels)) < chances).astype("f4")
                for case in ["no download", "embeddings"][: 2 if texts.model else 1]:
                    orders[f"{case} + {reader}"] = texts.play(
                        name, priors, embeddings=case == "embeddings", answers=answers
                    )
            orders["no priors"] = texts.play(name, [], seed=seed)
            orders["no priors + criteria"] = texts.play(name, [], seed=seed, criteria=CRITERIA.get(name, ""))
            for case, order in orders.items():
                rows.append(
                    {"case": case, "corpus": name, "seed": seed, "CPU": seconds.get(case)} | figures(order, labels)
                )
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files (text, label), with asreview.json")
    parser.add_argument("python", type=Path, help="the Python of an environment with asreview==3.0.8")
    parser.add_argument("--embeddings", help="a model for the learner to use too")
    options = parser.parse_args()
    table = on_each(rows_of, options.corpora, options.embeddings, options.python)
    cases = {case: rows.set_index(["corpus", "seed"]).drop(columns="case") for case, rows in table.groupby("case")}
    peer, ours = cases["ASReview"], cases["no download"]
    shown = {
        case: cases[case].groupby("corpus").mean()
        for case in ("ASReview", "no download", "embeddings")
        if case in cases
    }
    print(pd.concat(shown, axis="columns").drop(columns="first", level=1).dropna(axis="columns").round(1).to_string())
    print("\nGeometric means over ASReview's:")
    for case in cases.keys() - {"ASReview", "no priors", "no priors + criteria"}:
        print(f"  {case}: {mean_ratios(cases[case] / peer)}")
    cpu = ours["CPU"] / peer["CPU"]
    print(f"  CPU: {np.exp(np.log(cpu).mean()):.3f}; of the sums {ours['CPU'].sum() / peer['CPU'].sum():.3f}; ", end="")
    print(f"on the worst corpus {cpu.groupby('corpus').mean().max():.2f}\nOver the same without:")
    for case in (case for case in cases if " + " in case):
        print(f"  {case}: {mean_ratios(cases[case] / cases[case.split(' + ')[0]])}")
    firsts = {case: cases[case]["first"].mean().round(1) for case in ("no priors", "no priors + criteria")}
    print(f"Mean records read to the first positive: {pd.Series(firsts).to_dict()}")


if __name__ == "__main__":
    main()
