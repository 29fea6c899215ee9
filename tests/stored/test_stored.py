"""Users hold files like the synthetic ones in this folder, so never edit those."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import satwidget as sw
from satwidget.outputs.trail import link

HERE = Path(__file__).parent


def test_a_trail_in_format_1_verifies():
    verified = sw.verify(HERE / "trail-1.jsonl")
    assert (verified.decided, verified.found, verified.recall_bound) == (3, 1, 0.25)


@pytest.mark.parametrize(
    ("name", "proof", "bound", "assumed"),
    [
        ("ranking", "ranking", 18 / 22, "at least as likely to be positive"),
        ("drawn", "ranking", 16 / 19, "at least as likely to be positive"),
        ("known", "known cases", 18 / 22, "random sample of all positives"),
    ],
)
def test_a_stop_in_format_1_verifies_as_what_it_was(name, proof, bound, assumed):
    verified = sw.verify(HERE / f"trail-1-{name}.jsonl")
    assert (verified.confirmed, verified.proof, verified.recall_bound) == (True, proof, bound)
    assert "By the rules of satwidget 0.3.0" in str(verified)
    assert assumed in str(verified)


def test_a_trail_in_format_1_cannot_claim_more_than_its_rules_gave(tmp_path):
    *lines, result = map(json.loads, (HERE / "trail-1-ranking.jsonl").read_text(encoding="utf-8").splitlines())
    result["result"]["recall_bound"] = 0.9
    result["hash"] = link(lines[-1]["hash"], result)
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, [*lines, result])))
    with pytest.raises(sw.SatwidgetError, match="does not follow"):
        sw.verify(tmp_path / "t.jsonl")


def test_a_target_and_its_alerts_in_format_1_carry_on(tmp_path):
    rows = [(id, "diagnosis", "AB"[id > 5], None, None) for id in range(1, 10)]
    rows += [(id, "lab", "T", id, "g") for id in range(1, 10)]
    events = pd.DataFrame(rows, columns=["patient", "kind", "code", "value", "unit"])
    target = sw.matching.TargetPatient.load(HERE / "target-1.json")
    assert target.score(events).sort_index().tolist() == [1] * 5 + [0.5] * 4
    memory = shutil.copy(HERE / "alerts-1.parquet", tmp_path)
    assert sw.matching.alerts(target, events, memory).reason.to_dict() == {9: "new"}
