import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.samples import ranked_notes

RECORDS, PROCESSES, KILLS = 10_000, 8, 5


@pytest.mark.slow
def test_eight_processes_of_which_some_are_killed_label_each_record_once(open_review, place, tmp_path):
    review, outputs = open_review(ranked_notes(RECORDS), at=place), []

    def start():
        outputs.append(tmp_path / f"{len(outputs)}.txt")
        command = [sys.executable, Path(__file__).with_name("labeller.py"), str(place), outputs[-1].stem]
        with outputs[-1].open("w") as output:
            return subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT), outputs[-1]

    running, moments = [start() for _ in range(PROCESSES)], random.Random(0)
    try:
        for _ in range(KILLS):
            victim, output = running.pop(0)
            while output.stat().st_size < 500 and victim.poll() is None:
                time.sleep(moments.uniform(0.01, 0.1))
            victim.kill()
            assert victim.wait() != 0
            running.append(start())
        assert [child.wait(600) for child, _ in running] == [0] * PROCESSES
    finally:
        for child, _ in running:
            child.kill()

    # Any error would have been printed among these.
    acknowledged = [tuple(line.split()) for output in outputs for line in output.read_text().splitlines()]
    log = review.history()
    labelled = log[log.label.notna()]
    assert set(acknowledged) <= set(zip(labelled.id, labelled.label, strict=True))
    assert RECORDS - KILLS <= len(set(acknowledged)) == len(acknowledged)
    assert len(labelled) == labelled.id.nunique() == RECORDS
    assert labelled.in_turn.all()
    assert (log.event == "offered").sum() <= RECORDS + KILLS
    assert labelled.reviewer.nunique() >= PROCESSES
    assert log.number.tolist() == list(range(1, len(log) + 1))
