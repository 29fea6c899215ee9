import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

import satwidget as sw
from satwidget.matching import Cohorts, PatientRanker, TargetPatient, alerts, evaluate
from satwidget.matching.evaluation import measures


def test_the_eligible_come_first_and_the_reasons_are_the_trials_criteria(hospital):
    events, patients, eligible = hospital
    model = PatientRanker().fit(patients, eligible[:8])
    scores = model.score(patients)
    others = scores.drop(eligible[:8])
    assert average_precision_score(others.index.isin(eligible), others) > 0.6
    assert {"Metformin", "HbA1c (%)"} <= set(model.explain(patients, others.index[0]).concept[:5])
    one, other = (model.explain(patients, id).points.sum() for id in others.index[[0, 600]])
    assert one - other == pytest.approx(others.iloc[0] - others.iloc[600], abs=0.05)
    shuffled = events.sample(frac=1, random_state=0)
    assert PatientRanker().fit(shuffled, eligible[7::-1]).score(events).to_dict() == pytest.approx(scores.to_dict())
    assert "SYN-" not in repr([model, patients])


@pytest.mark.parametrize("kind", ["diagnosis", "lab"])
@pytest.mark.parametrize("model", [PatientRanker, TargetPatient])
def test_one_kind_of_event_is_enough_and_whole_numbers_stay_so_as_ids(model, kind):
    events = pd.DataFrame({"patient": range(40), "kind": kind, "code": ["a", "b"] * 20, "value": 1.0})
    scores = model().fit(events, ["0", 2, 4.0]).score(events)
    assert set(scores.index[:20]) == set(range(0, 40, 2))


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda patients, ids: PatientRanker().fit(patients, ids[:2]), "3 to 20,000"),
        (lambda patients, ids: PatientRanker().fit(patients, ["a", "b", ids[0]]), "Only 1 of the 3"),
        (lambda patients, ids: PatientRanker().score(patients), "not fitted"),
        (lambda patients, ids: PatientRanker().fit(patients, ids).explain(patients, "SYN-x"), "no events"),
        (lambda patients, ids: Cohorts().fit(patients, ids), "each cohort"),
        (
            lambda patients, ids: evaluate(
                patients, {"trial": ids}, models={"all": PatientRanker(), "early": PatientRanker(until="2020-01-01")}
            ),
            "same until=",
        ),
    ],
)
def test_a_bad_call_is_refused_without_an_id(hospital, call, named):
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        call(*hospital[1:])
    assert "SYN-" not in str(refusal.value)


def test_each_cohort_finds_its_own_patients(hospital):
    events, patients, eligible = hospital
    asthmatic = sorted(set(events.patient[events.code == "Montelukast"]) - set(events.patient[events.code == "E11"]))
    model = Cohorts().fit(patients, {"sugar": eligible[:8], "lungs": asthmatic[:8]})
    best = model.by_cohort(patients).idxmax(axis="columns")
    assert min((best[eligible] == "sugar").mean(), (best[asthmatic] == "lungs").mean()) > 0.9
    assert model.score(patients).index[:100].isin([*eligible, *asthmatic]).mean() > 0.7


@given(st.lists(st.booleans(), min_size=2).filter(lambda truth: 0 < sum(truth) < len(truth)))
def test_the_measures_match_scikit_learn(truth):
    scores = -np.arange(len(truth))
    expected = [roc_auc_score(truth, scores), sum(truth[:5]) / 5, sum(truth[:10]) / 10]
    expected += [average_precision_score(truth, scores), 1 / (truth.index(True) + 1)]
    assert measures(np.array(truth)) == pytest.approx(expected)


def test_the_evaluation_sets_each_method_between_chance_and_the_best_possible(hospital):
    events, _, eligible = hospital
    results = evaluate(events[events.kind != "note"], {"one": eligible[::2], "two": eligible[1::2]})
    means = results.groupby("method").mean()
    assert {"diagnosis alone", "medication alone", "lab alone"} < set(means.index)
    assert means.loc["best possible"].tolist() == [1] * 5
    assert means.AUC["random"] == pytest.approx(0.5, abs=0.12)
    assert means.MAP["random"] < means.MAP["TargetPatient"] < means.MAP["PatientRanker"] < 1
    assert "P@10" in str(sw.evaluation_plot(results).answer_figure())


def test_alerts_are_for_new_and_changed_patients_who_pass_and_come_once(hospital, tmp_path):
    events, patients, eligible = hospital
    events, memory = events[events.kind != "note"], tmp_path / "alerts.parquet"
    model = PatientRanker().fit(events, eligible[:8])
    best, second, third = model.score(events).drop(eligible[:8]).index[:3]
    earlier = events[(events.patient != best) & ~((events.patient == second) & (events.code == "Metformin"))]
    first = alerts(model, earlier, memory)
    assert third in first.index
    assert not first.index.isin([best, second, *eligible[:8]]).any()
    assert alerts(model, earlier[::-1], memory).empty
    assert alerts(model, events, memory).reason.to_dict() == {best: "new", second: "changed"}
    assert alerts(model, events[events.patient == best], memory).empty
    assert set(alerts(model, events, memory, threshold=-1).reason) == {"rescored"}
    events.to_parquet(memory)
    with pytest.raises(sw.SatwidgetError, match="not a memory"):
        alerts(model, patients, memory)
