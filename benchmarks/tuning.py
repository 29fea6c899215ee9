"""How much of the learner's lead is tuning: each corpus is read with the settings that were best on the others."""

import argparse
from itertools import product
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

from benchmarks.corpora import figures, mean_ratios, on_each, waste
from satwidget.ranking import learner

GRIDS = {
    "no download": {"RIDGE": [1, 2, 4], "POSITIVE_WEIGHT": [15, 45, 135], "MEANING_WEIGHT": [0, 0.4, 0.8]},
    "embeddings": {"EMBEDDING_WEIGHT": [0.2, 0.4, 0.8], "LIKENESS_WEIGHT": [0, 10, 30]},
}


def rows_of(texts):
    """Over ASReview's figures in asreview.json, from its first priors."""
    rows = []
    for case, grid in list(GRIDS.items())[: 2 if texts.model else 1]:
        for values, (name, labels) in product(product(*grid.values()), texts.labels.items()):
            run = next(iter(texts.runs[name].values()))
            with mock.patch.multiple(learner, **dict(zip(grid, values, strict=True))):
                ours = figures(texts.play(name, run["priors"], embeddings=case == "embeddings"), labels)
            ratios = {"read": ours["read"] / run["read95"], "waste": ours["waste"] / waste(run["effort"], labels)}
            rows.append({"case": case, "corpus": name, "settings": str(values), **ratios})
    return rows


def chosen_without(table, is_left_out):
    """Each corpus's row for the settings with the best mean on the corpora that are not left out with it."""
    rows = []
    for name in table.corpus.unique():
        others = table[[not is_left_out(name, other) for other in table.corpus]]
        best = np.log(others.read * others.waste).groupby(others.settings).mean().idxmin()
        rows.append(table[(table.corpus == name) & (table.settings == best)])
    return pd.concat(rows).set_index("corpus")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files (text, label), with asreview.json")
    parser.add_argument("--embeddings", help="a model for the learner to use too")
    options = parser.parse_args()
    ways = {
        "on all": lambda name, other: False,
        "without that corpus": str.__eq__,
        "without its kind": lambda name, other: name.startswith("notes") == other.startswith("notes"),
    }
    for case, table in on_each(rows_of, options.corpora, options.embeddings).groupby("case", sort=False):
        print(f"{case}, among values of {', '.join(GRIDS[case])}:")
        for way, is_left_out in ways.items():
            chosen = chosen_without(table, is_left_out)
            print(f"  chosen {way}: {mean_ratios(chosen)} {chosen.settings.value_counts().to_dict()}")


if __name__ == "__main__":
    main()
