"""Run by the Python of an environment with ASReview, which needs an older pandas. Takes a job as JSON on its input."""

import json
import math
import sys
import time

import asreview
import pandas as pd
from asreview.models.models import get_ai_config


class Found:
    def __init__(self, wanted):
        self.wanted = wanted

    def stop(self, results, labels):
        return results["label"].sum() >= self.wanted


def main():
    job = json.load(sys.stdin)
    labels, texts = pd.Series(job["labels"]), pd.DataFrame({"title": "", "abstract": job["texts"]})
    start = time.process_time()
    cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
    stopper = Found(math.ceil(job["until"] * labels.sum() - 1e-9))
    simulation = asreview.Simulate(texts, labels, cycle, stopper=stopper, print_progress=False)
    simulation.label(job["priors"])
    simulation.review()
    print(json.dumps({"order": simulation._results["record_id"].tolist(), "seconds": time.process_time() - start}))


if __name__ == "__main__":
    main()
