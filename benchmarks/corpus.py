"""A real corpus, scored by a classifier and reviewed by key in JupyterLab until the stop is confirmed."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect, sync_playwright
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline

import satwidget as sw
from tests.browser.chromium import launch
from tests.browser.lab import Lab

CELL = 'import satwidget as sw\nsw.Review("corpus.review", notes="corpus.csv")'


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a Parquet file with the columns id, text and label")
    parser.add_argument("--screenshot", type=Path, help="where to save a picture of the last screen")
    options = parser.parse_args()
    corpus = pd.read_parquet(options.corpus).astype({"id": str})
    fitted, rest = train_test_split(corpus, train_size=0.3, stratify=corpus.label, random_state=0)
    ranker = make_pipeline(TfidfVectorizer(sublinear_tf=True), LogisticRegression(class_weight="balanced"))
    scores = ranker.fit(fitted.text, fitted.label).decision_function(rest.text)
    truth = rest.set_index("id").label

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, Lab(folder) as lab:
        rest.drop(columns="label").assign(score=scores).to_csv(lab.root / "corpus.csv", index=False)
        with lab.notebook(launch(playwright), "corpus.ipynb", [CELL]) as notebook:
            notebook.run_all()
            notebook.text.click()
            notebook.show(notebook.page.locator(".sw-workbench"))
            read = 0
            while "Confirmed" not in notebook.status.inner_text():
                id = notebook.pane.locator(".sw-details").inner_text().split(maxsplit=1)[1].strip()
                notebook.press("1" if truth[id] else "2")
                read += 1
                expect(notebook.status).to_contain_text(f"{read:,} read")
            print(notebook.status.get_by_role("status").inner_text())
            if options.screenshot:
                notebook.page.screenshot(path=options.screenshot)
        with sw.Review(lab.root / "corpus.review") as review:
            status = review.status()
    print(f"{options.corpus.stem}: read {status.reviewed:,} of {status.total:,}")
    print(f"found {status.found} of {truth.sum()} positives: a true recall of {status.found / truth.sum():.3f}")


if __name__ == "__main__":
    main()
