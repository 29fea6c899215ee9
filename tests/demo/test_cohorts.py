import pandas as pd
from sklearn.metrics import average_precision_score

import satwidget as sw


def test_the_cohort_is_plainly_synthetic_repeatable_and_hard_to_separate():
    notes = sw.demo.cohort(encounters=2000)
    pd.testing.assert_frame_equal(notes, sw.demo.cohort(encounters=2000))
    assert notes.text.str.startswith("[Synthetic").all()
    assert 0.4 < average_precision_score(notes.truth.map(sw.demo.LABELS), notes.score) < 0.92


def test_the_simulated_reviewer_labels_truly_under_its_own_name_until_the_stop(open_review):
    notes = sw.demo.cohort(encounters=400)
    review = open_review(notes, group="encounter_id", labels=sw.demo.LABELS)
    sw.demo.SimulatedReviewer(review, notes, per_second=10_000).play()
    assert review.status().stop
    assert review.status().reviewed < 400
    labelled = review.to_frame().dropna(subset="label")
    assert labelled.label.tolist() == notes.truth[labelled.index].tolist()
    assert set(labelled.reviewer) == {"simulated reviewer"}


def test_the_simulated_reviewer_reads_a_sample_to_its_end(tmp_path, capsys):
    notes = sw.demo.cohort(encounters=50)
    arguments = {"predicted": "score", "cutoff": 0, "size": 20, "labels": sw.demo.LABELS}
    with sw.validate(tmp_path / "sample.review", notes, **arguments) as study:
        sw.demo.SimulatedReviewer(study, notes, per_second=10_000).play()
        assert study.status().stop
    assert "after 20 label(s): the sample is read" in capsys.readouterr().err


def test_the_simulated_reviewer_finds_a_case_that_only_a_lower_note_of_its_chart_proves(open_review):
    notes = sw.demo.charts(patients=30)
    is_case = notes.truth.eq("Yes").groupby(notes.mrn).any()
    top_says_so = notes.loc[notes.groupby("mrn").score.idxmax()].set_index("mrn").truth.eq("Yes")
    assert (is_case & ~top_says_so).any()
    review = open_review(notes, group="mrn", target=1)
    assert "to find all of the positive patients" in review.status().message
    sw.demo.SimulatedReviewer(review, notes, per_second=10_000).play()
    assert review.to_frame(by="patient").set_index("patient").positive.to_dict() == is_case.to_dict()
    assert review.status().message.startswith("Confirmed: all of the positive patients among these 30 are found")
