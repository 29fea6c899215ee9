"""Users hold files like the synthetic ones in this folder, so never edit those."""

import shutil
from pathlib import Path

import pandas as pd

import satwidget as sw

HERE = Path(__file__).parent


def test_a_trail_in_format_1_verifies():
    verified = sw.verify(HERE / "trail-1.jsonl")
    assert (verified.decided, verified.found, verified.recall_bound) == (3, 1, 0.25)


def test_a_target_and_its_alerts_in_format_1_carry_on(tmp_path):
    rows = [(id, "diagnosis", "AB"[id > 5], None, None) for id in range(1, 10)]
    rows += [(id, "lab", "T", id, "g") for id in range(1, 10)]
    events = pd.DataFrame(rows, columns=["patient", "kind", "code", "value", "unit"])
    target = sw.matching.TargetPatient.load(HERE / "target-1.json")
    assert target.score(events).sort_index().tolist() == [1] * 5 + [0.5] * 4
    memory = shutil.copy(HERE / "alerts-1.parquet", tmp_path)
    assert sw.matching.alerts(target, events, memory).reason.to_dict() == {9: "new"}
