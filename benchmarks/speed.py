"""Import and reopening, and the time from a key press to the next note on screen, on synthetic 3 KB notes."""

import argparse
import csv
import random
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import expect, sync_playwright

import satwidget as sw
from tests.browser.chromium import launch
from tests.browser.lab import Lab

NOTE_BYTES = 3000
ROUNDS = 6

ECHO = '''import anywidget
class Echo(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
        el.innerHTML = '<div id="echo" tabindex="0" data-lm-suppress-shortcuts="true">Ready</div>';
        el.firstChild.onkeydown = (event) => { event.stopPropagation(); model.send(event.key); };
        model.on("msg:custom", (key) => el.firstChild.replaceChildren(key));
    } }"""
echo = Echo()
echo.on_msg(lambda widget, key, buffers: widget.send(key))
echo'''

# From the key's own time stamp until the frame with the new content has been rendered.
STOPWATCH = """element => {
    window.timed = new Promise(resolve => document.addEventListener("keydown", event => {
        new MutationObserver((_, observer) => {
            observer.disconnect();
            requestAnimationFrame(() => scheduler.postTask(
                () => resolve(performance.now() - event.timeStamp), {priority: "user-blocking"}));
        }).observe(element, {childList: true});
    }, {capture: true, once: true}));
}"""


def write_notes(path, count):
    chance = random.Random(0)
    pool = sw.demo.cohort(encounters=1000).text.tolist()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["note_id", "text", "score"])
        for number in range(count):
            writer.writerow([f"N{number:07}", "\n\n".join(chance.sample(pool, 12))[:NOTE_BYTES], chance.gauss(0, 1e7)])


def seconds(act):
    start = time.perf_counter()
    act()
    return time.perf_counter() - start


def reopen(path):
    with sw.Review(path) as review:
        review.next()
        review.status()


def measure_import(folder, notes, labelled):
    source, path = folder / "large.csv", folder / "large.review"
    write_notes(source, notes)
    peer = seconds(lambda: pd.read_csv(source))
    imported = seconds(lambda: sw.Review(path, source, keywords=sw.demo.KEYWORDS).close())
    positive = np.random.default_rng(0).random(labelled) < 0.5 * (1 + np.arange(labelled) / 300) ** -1.3
    with sw.Review(path) as review, review.transaction():
        for is_positive in positive:
            review.label(review.next().id, "Yes" if is_positive else "No")
    reopened = np.median([seconds(lambda: reopen(path)) for _ in range(5)])
    print(f"{notes:,} notes, {source.stat().st_size / 1e9:.2f} GB of CSV")
    print(f"  pandas.read_csv alone            {peer:6.2f} s")
    print(f"  import into a review             {imported:6.2f} s")
    print(f"  the same cell again              {seconds(lambda: sw.Review(path, source).close()):6.2f} s")
    print(
        f"  reopen by path, note and status  {reopened:6.2f} s = {reopened / imported:.3f} of the import (target 0.25)"
    )


def measure_keys(lab, browser, presses):
    write_notes(lab.root / "small.csv", 4000)
    sw.Review(lab.root / "small.review", lab.root / "small.csv", keywords=sw.demo.KEYWORDS).close()
    cells = [ECHO, "import satwidget as sw\nsw.Review('small.review')", "sw.Review('large.review')"]
    chance = random.Random(0)
    with lab.notebook(browser, "speed.ipynb", cells) as notebook:
        page = notebook.page
        notebook.run_all()
        expect(page.locator(".sw-picture svg")).to_have_count(4, timeout=90_000)
        pages = page.locator(".sw-page")
        targets = {"bare anywidget echo": page.locator("#echo"), "small": pages.nth(0), "large": pages.nth(1)}
        times = {name: [] for name in targets}
        # In turns, so that a slow spell of the machine falls on all three alike.
        for _ in range(ROUNDS):
            for name, target in targets.items():
                notebook.show(target)
                target.click()
                page.wait_for_timeout(1000)
                for _ in range(presses // ROUNDS):
                    target.evaluate(STOPWATCH)
                    # At random, so that presses fall anywhere in a frame, and in the redrawing of the plots.
                    page.wait_for_timeout(chance.uniform(0, 400))
                    notebook.press("1" if chance.random() < 0.1 else "2")
                    times[name].append(page.evaluate("window.timed"))
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=400_000)
    parser.add_argument("--labelled", type=int, default=10_000)
    parser.add_argument("--presses", type=int, default=120)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, Lab(Path(folder)) as lab:
        measure_import(lab.root, options.notes, options.labelled)
        echo, small, large = measure_keys(lab, launch(playwright), options.presses).values()
    print(f"Key press to drawn, {len(large)} presses each: median, 95th percentile")
    large_name = f"{options.notes:,} with {options.labelled:,} labelled"
    for name, times in {"bare anywidget echo": echo, "4,000 fresh notes": small, large_name: large}.items():
        print(f"  {name:32} {np.median(times):6.1f} ms {np.quantile(times, 0.95):6.1f} ms")
    print(f"  large / small {np.median(large) / np.median(small):.2f} (target 1.5)")
    print(f"  large / echo  {np.median(large) / np.median(echo):.2f} (target 3)")


if __name__ == "__main__":
    main()
