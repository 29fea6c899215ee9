"""Fitting and ranking synthetic patients from Parquet files, beside PyArrow reading and grouping the same files."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

EVENTS, CODES, TESTS, FILE_PATIENTS = 50, 3000, 40, 100_000
CASES = {
    "PyArrow": "pq.read_table(folder).group_by('patient').aggregate([('code', 'count')])",
    "PatientRanker": "sw.matching.PatientRanker().fit(folder, range(20)).score(folder)",
    "the same, read once": "read = sw.matching.read_patients(folder)\n"
    "sw.matching.PatientRanker().fit(read, range(20)).score(read)",
    "TargetPatient": "sw.matching.TargetPatient().fit(folder, range(20)).score(folder)",
}
TIMING = """
import json, re, sys, time, pyarrow.parquet as pq, pyarrow.dataset, satwidget as sw, satwidget.matching
folder, start = sys.argv[1], time.perf_counter()
{}
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(json.dumps([time.perf_counter() - start, int(peak) / 1e6]))
"""


def write(folder, patients):
    """Two events in five are results. The others are codes with a long tail. The first 20 patients share a code."""
    random, count = np.random.default_rng(0), FILE_PATIENTS * EVENTS
    names = pa.array([f"TEST{at}" for at in range(TESTS)] + [f"C{at:04}" for at in range(CODES)])
    for start in range(0, patients, FILE_PATIENTS):
        is_lab = random.random(count) < 0.4
        code = np.where(
            is_lab, random.integers(TESTS, size=count), TESTS + (CODES * random.random(count) ** 4).astype(int)
        )
        if not start:
            code[: 20 * EVENTS : EVENTS], is_lab[: 20 * EVENTS : EVENTS] = TESTS + 500, False
        table = {
            "patient": start + np.arange(count) // EVENTS,
            "kind": pa.array(["diagnosis", "medication", "lab"]).take(np.where(is_lab, 2, code % 2)),
            "code": names.take(code),
            "value": pa.array(random.lognormal(2, 0.5, count).round(1), mask=~is_lab),
            "unit": pa.array(["mg/dL"]).take(pa.array(np.zeros(count, int), mask=~is_lab)),
        }
        pq.write_table(pa.table(table), Path(folder, f"part-{start:08}.parquet"))


def main():
    for patients in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            write(folder, patients)
            for name, code in CASES.items():
                command = [sys.executable, "-c", TIMING.format(code), folder]
                seconds, peak = np.median([json.loads(subprocess.check_output(command)) for _ in range(3)], axis=0)
                print(f"{patients:,} patients, {name}: {seconds:.1f} s, {peak:.2f} GB", flush=True)


if __name__ == "__main__":
    main()
