import pytest

import satwidget as sw
from satwidget.matching import Cohorts, PatientRanker
from satwidget.matching.cards import patients_with, profiles_of


@pytest.fixture(autouse=True)
def patient_learner(monkeypatch):
    monkeypatch.setattr("satwidget.review.queue.training.PATIENCE_SECONDS", 60)


def test_cards_hold_all_that_the_ranker_needs(hospital):
    _, patients, eligible = hospital
    again = patients_with(patients.texts_of_ids.tolist(), profiles_of(patients))
    one, other = (PatientRanker().fit(read, eligible[:6]).score(read).to_dict() for read in (patients, again))
    assert one == pytest.approx(other)


def test_a_review_has_everyone_but_the_enrolled_with_cards_and_notes(hospital, place, tmp_path):
    _, patients, eligible = hospital
    model = PatientRanker().fit(patients, eligible[:5])
    with sw.review_patients(place, patients, model, learn=False) as review:
        first = review.next()
        card = review.card(first.id)
        assert first.id == model.score(patients).round(6).drop(eligible[:5]).idxmax()
        assert "Metformin" in [trait.name for trait in card.shared]
        assert card.results[0].trait.name == "HbA1c"
        assert card.results[0].value > 7
        assert review.group(1)[1].text.startswith("[Synthetic note]")
        review.label(first.id, "Eligible")
    with sw.review_patients(place, patients, model) as review:
        assert (review.status().total, review.status().found, review.settings.learn) == (1195, 1, False)
        assert review.to_frame(by="patient").positive.sum() == 1
        files = review.report(tmp_path / "report.html", trail=tmp_path / "trail.jsonl")
        assert "1,195 patients by their likeness to 5 enrolled" in files[0].read_text(encoding="utf-8")
        assert "SYN-" not in repr(
            [review.settings, review.history().detail.tolist(), [file.read_bytes() for file in files]]
        )


@pytest.mark.parametrize("as_cohorts", [False, True])
def test_confirmed_patients_refine_the_ranking(hospital, path, as_cohorts):
    _, patients, eligible = hospital
    model = (
        Cohorts().fit(patients, {"arm: 1": eligible[:3]}) if as_cohorts else PatientRanker().fit(patients, eligible[:3])
    )
    with sw.review_patients(path, patients, model) as review:
        for id in eligible[3:12]:
            review.label(id, "Eligible")
        refined = PatientRanker().fit(patients, eligible[:12]).score(patients).drop(eligible[:12])
        assert review.next().id == refined.index[0] != model.score(patients).drop(eligible[:12]).index[0]
        assert review.card(review.next().id).shared


def test_patients_below_the_top_have_no_card_but_count(hospital, path, monkeypatch):
    monkeypatch.setattr("satwidget.studies.patients.BACKGROUND", 100)
    _, patients, eligible = hospital
    with sw.review_patients(path, patients, PatientRanker().fit(patients, eligible[:5]), top=20) as review:
        frame = review.to_frame(text=True).dropna(subset="score").sort_values("rank")
        assert (review.status().total, frame.text[:20].notna().all()) == (1195, True)
        assert frame.text.notna().sum() <= 120
        assert review.card(frame.id[frame.text.isna()].iloc[0]) is None
