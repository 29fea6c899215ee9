"""Seconds of waiting for each feature at a usual size and at ten times that, beside a yardstick."""

import argparse
import re
import shutil
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.waiting import cases, inputs
from benchmarks.waiting.browser import time_pages
from benchmarks.waiting.stopwatch import timed


@cache
def measure(folder, prelude, code, runs):
    """The run with the median time."""
    timings = []
    for _ in range(runs):
        shutil.rmtree(folder / "out", ignore_errors=True)
        (folder / "out").mkdir()
        timings.append(timed(folder, prelude + code.before, code.timed))
    return sorted(timings)[runs // 2]


def in_processes(folders, wanted, runs):
    print("| feature | seconds | CPU seconds | longest silence | yardstick | its seconds |\n|---|---|---|---|---|---|")
    for prelude, pairs in [(cases.KERNEL, cases.PYTHON), ("", cases.COMMANDS)]:
        for ours, yardstick in pairs:
            if wanted.search(ours.name):
                timings = [measure(folder, prelude, ours, runs) for folder in folders]
                plain = [measure(folder, prelude, yardstick, runs).seconds for folder in folders]
                seconds, cpu, silence = zip(*timings, strict=True)
                cells = [ours.name, both(seconds), both(cpu), both([max(silence)]), yardstick.name, both(plain)]
                print(f"| {' | '.join(cells)} |", flush=True)


def in_browser(folders):
    timings = [time_pages(folder.resolve()) for folder in folders]
    print("\n| feature | seconds | yardstick | its seconds |\n|---|---|---|---|")
    for name, yardstick in timings[0].yardsticks.items():
        ours, plain = (both(timing.seconds[one] for timing in timings) for one in (name, yardstick))
        print(f"| {name} | {ours} | {yardstick} | {plain} |")


def both(seconds):
    return " / ".join(f"{one:.{2 if one < 1 else 1}f}" for one in seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder of Parquet files with a column `text`")
    parser.add_argument("--notes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--only", type=re.compile, default="", help="a pattern for the names of the rows, or 'browser'")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder in which the inputs stay for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folders = [(options.keep or Path(temporary)) / str(count) for count in options.notes]
        for folder, count in zip(folders, options.notes, strict=True):
            if not folder.exists():
                folder.mkdir(parents=True)
                inputs.write_all(folder, options.corpora, count)
        in_processes(folders, options.only, options.runs)
        if options.only.search("browser"):
            in_browser(folders)


if __name__ == "__main__":
    main()
