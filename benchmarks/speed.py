"""The time from a key press to the next note on screen, and of reopening, on synthetic notes."""

import argparse
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

import satwidget as sw
from benchmarks.importing import write_notes
from tests.browser.chromium import launch
from tests.browser.lab import Lab
from tests.samples import read_on

#: Notes, their size, how many are labelled, and whether a learner is retrained after each label. The last tenth of
#: the labels are draws, and so is every note that a timed key brings up after them.
CASES = {
    "4,000 notes, none labelled": (4000, 3000, 0, False),
    "400,000, 10,000 labelled": (400_000, 3000, 10_000, False),
    "the same, with a learner": (400_000, 3000, 10_000, True),
    "4,000,000, 10,000 labelled": (4_000_000, 300, 10_000, False),
}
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


def large_review(path, notes, size, labelled, learn):
    source = path.with_suffix(".csv")
    write_notes(source, notes, size)
    positive = np.random.default_rng(0).random(notes) < 0.5 * (1 + np.arange(notes) / 500) ** -3.0
    with sw.Review(path, source, keywords=sw.demo.KEYWORDS) as review:
        read_on(review, positive, labelled - labelled // 10)
        review.audit = 1 if labelled else "auto"
        read_on(review, positive, labelled // 10)
    sw.Review(path, learn=learn).close()
    source.unlink()


def reopen(path):
    start = time.perf_counter()
    with sw.Review(path) as review:
        review.next()
        review.status()
    return time.perf_counter() - start


def measure_keys(lab, browser, presses):
    cells = [ECHO, *(f"import satwidget as sw\nsw.Review('{number}.review')" for number in range(len(CASES)))]
    chance = random.Random(0)
    with lab.notebook(browser, "speed.ipynb", cells) as notebook:
        page = notebook.page
        notebook.run_all()
        expect(page.locator(".sw-picture svg")).to_have_count(2 * len(CASES), timeout=300_000)
        pages = page.locator(".sw-page")
        targets = {"a bare anywidget echo": page.locator("#echo")} | {
            name: pages.nth(at) for at, name in enumerate(CASES)
        }
        times = {name: [] for name in targets}
        # In turns, so that a slow spell of the machine falls on all alike.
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
    parser.add_argument("--presses", type=int, default=120)
    presses = parser.parse_args().presses
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, Lab(Path(folder)) as lab:
        for number, (name, case) in enumerate(CASES.items()):
            large_review(path := lab.root / f"{number}.review", *case)
            print(
                f"Reopening, with a note and the status: {name:28} {np.median([reopen(path) for _ in range(5)]):.2f} s"
            )
        times = measure_keys(lab, launch(playwright), presses)
    print(f"Key press to drawn, {presses} presses each: median, 95th percentile")
    for name, taken in times.items():
        print(f"  {name:32} {np.median(taken):6.1f} ms {np.quantile(taken, 0.95):6.1f} ms")


if __name__ == "__main__":
    main()
