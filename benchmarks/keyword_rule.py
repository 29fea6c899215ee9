"""A keyword rule on a real corpus, validated by key in JupyterLab, beside its figures on the whole corpus."""

import argparse
import tempfile
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect, sync_playwright

import satwidget as sw
from benchmarks.validation import truth_of
from tests.browser.chromium import launch
from tests.browser.lab import Lab


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a Parquet file with the columns id, text and label")
    parser.add_argument("--rule", default="prostat|ureter|urethra|cystoscop", help="a regular expression")
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--screenshot", type=Path, help="where to save a picture of the last screen")
    options = parser.parse_args()
    corpus = pd.read_parquet(options.corpus).astype({"id": str}).set_index("id")
    flags, truth = corpus.text.str.contains(options.rule, case=False), corpus.label.astype(bool)
    arguments = f'predicted="rule", size={options.size}, seed={options.seed}'
    cell = f'import satwidget as sw\nsw.validate("rule.review", "corpus.csv", {arguments})'

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, Lab(folder) as lab:
        corpus[["text"]].assign(rule=flags).to_csv(lab.root / "corpus.csv")
        with lab.notebook(launch(playwright), "rule.ipynb", [cell]) as notebook:
            notebook.run_all()
            notebook.text.click()
            notebook.show(notebook.page.locator(".sw-workbench"))
            for read in range(1, options.size + 1):
                id = notebook.pane.locator(".sw-details").inner_text().split(maxsplit=1)[1].strip()
                notebook.press("1" if truth[id] else "2")
                expect(notebook.status).to_contain_text(f"{read:,} of {options.size:,} read")
            print(notebook.status.get_by_role("status").inner_text())
            if options.screenshot:
                notebook.page.wait_for_timeout(2000)
                notebook.page.screenshot(path=options.screenshot)
        with sw.Review(lab.root / "rule.review") as study:
            table, sample = study.accuracy(), study.sample.to_frame()
    table["plain count"] = truth_of(sample["flagged"].to_numpy(), sample["positive"].to_numpy())
    table["whole corpus"] = truth_of(flags.to_numpy(), truth.to_numpy())
    print(f"{options.corpus.stem}: the rule flags {flags.sum():,} of {len(corpus):,}, and {truth.sum():,} are positive")
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
