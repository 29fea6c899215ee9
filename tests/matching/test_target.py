import json
from math import sqrt

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.matching import TargetPatient, read_patients


def events_of(**patients):
    kinds = {"d": "diagnosis", "m": "medication", "l": "lab"}
    rows = [
        (id, kinds[word[0]], *[*word.split(":"), None, None][:3])
        for id, words in patients.items()
        for word in words.split()
    ]
    return pd.DataFrame(rows, columns=["patient", "kind", "code", "value", "unit"])


def test_the_scores_are_those_of_an_example_worked_out_apart():
    events = events_of(
        a="d1 d1 d2 m1 l1:4:g l1:8:g l2:3:g",
        b="d1 m1 l1:3:g l2:6:g",
        c="d2 d2 l1:high:g l1:9:g l1:9:g",
        x="d1 d9 m9 l1:1:g l1:500:mg l2:2:g",
        y="d9 l2:3000:mg",
    )
    model = TargetPatient().fit(events, ["a", "b", "c", "nobody"])
    # Under ten concepts of each kind, so all stay. The target is (1, 1) for diagnoses, (2/3) for drugs and (4, 3) for
    # tests: c's results are not all numbers, so they count as 3. x's are in two units, so they count as 2.
    diagnosis = (3 / sqrt(10) + 1 / sqrt(2) + 1 / sqrt(2)) / 3
    lab = (33 / (5 * sqrt(45)) + 30 / (5 * sqrt(45)) + 4 / 5) / 3
    weights = np.array([diagnosis, 2 / 3, lab]) / (diagnosis + 2 / 3 + lab)
    assert list(model.weights_.values()) == pytest.approx([*weights, 0])
    scores = model.score(events)
    assert scores[["x", "y"]].tolist() == pytest.approx([weights @ [1 / sqrt(2), 0, 14 / (5 * sqrt(8))], 0])
    assert model.explain(events, "x").points.sum() == pytest.approx(scores["x"])


def test_the_share_is_lowered_only_until_ten_concepts_stay():
    def kept(*holders):
        words = {f"p{at}": " ".join(f"d{code}" for code, count in enumerate(holders) if at < count) for at in range(5)}
        return len(TargetPatient().fit(events_of(**words), list(words)).traits_)

    assert kept(*[5] * 10, 4, 3) == 11
    assert kept(*[5] * 8, 3, 2, 2, 1) == 11
    assert kept(5, 1, 1) == 3


def test_results_in_different_units_are_never_averaged_together():
    model = TargetPatient().fit(events_of(a="l1:5:mmol", b="l1:90:mg", c="l1:120:mg"), ["a", "b", "c"])
    assert {trait.unit: trait.mean * 3 for trait in model.traits_} == pytest.approx({"MMOL": 5, "MG": 210})


def test_the_number_of_topics_is_found_and_notes_alone_rank_the_right_patients():
    topics = ["cough wheezing asthma", "seizure headache ataxia", "nausea vomiting diarrhea"]
    topics += ["anemia fatigue pallor", "rash pruritus eczema"]
    random = np.random.default_rng(0)
    texts = [", ".join(random.choice(topics[at % 5].split(), 12)) for at in range(150)]
    notes = pd.DataFrame({"patient": range(150), "text": texts})
    model = TargetPatient().fit(notes, range(0, 40, 5))
    assert len(model.topics_.weights) in (5, 10)
    assert model.topics_.perplexities[2] > 1.5 * min(model.topics_.perplexities.values())
    assert set(model.score(notes).index[:30] % 5) == {0}


def test_a_saved_target_scores_alike_elsewhere_and_names_nobody(hospital, tmp_path):
    events, _, eligible = hospital
    events = events[events.patient.isin([*eligible, *events.patient.unique()[:100]])]
    patients, file = read_patients(events), tmp_path / "target.json"
    model = TargetPatient().fit(patients, eligible[:12])
    model.save(file, fewest_holders=1)
    assert "SYN-" not in file.read_text()
    assert TargetPatient.load(file).score(events[::-1]).to_dict() == pytest.approx(model.score(patients).to_dict())
    model.save(file)
    shares = [concept["share"] for concept in json.loads(file.read_text())["concepts"]]
    assert min(shares) >= 3 / 12 > min(trait.share for trait in model.traits_)
    assert sw.review_patients(tmp_path / "r.review", patients, TargetPatient.load(file)).card(eligible[0]).shared

    with pytest.raises(sw.SatwidgetError, match="could describe a person"):
        TargetPatient(kinds=["lab"]).fit(patients, eligible[:10]).save(tmp_path / "few.json")
    file.write_text('{"satwidget_target": 1, "weights": []}')
    with pytest.raises(sw.SatwidgetError, match="a target patient"):
        TargetPatient.load(file)
    assert not (tmp_path / "few.json").exists()
