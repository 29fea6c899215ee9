from dataclasses import asdict

import pytest

import satwidget as sw
from satwidget.widgets.panel_messages import Overview
from satwidget.widgets.sample_messages import SamplePlan
from tests.review.validation.cohort import read
from tests.widgets.browser import Browser


def on_screen(study):
    """All that is worked out from the flags."""
    summary = study._workspace.summary()
    overview = Overview.of(summary, None)
    widths = [{**row, "hours": None} for row in SamplePlan.of(summary).rows]
    return asdict(overview.sample), overview.message, summary.status.size, widths


@pytest.mark.parametrize("name", ["risk", "score"])
def test_no_flag_or_score_comes_with_a_note_even_if_it_is_to_be_kept(validate, notes, name):
    notes = notes.rename(columns={"risk": name})
    study = validate(notes, predicted={"a": name, "b": notes.flag}, keep=["flag", "mrn", *{name} - {"score"}])
    note = Browser(study.pane()).ask("hello", view="v")["result"]["queue"]["next"]
    assert (note["score"], note["rank"], [name for name, _ in note["details"]]) == (None, None, ["Note", "mrn"])
    assert study.next().score is None
    assert {"flag", name}.isdisjoint(study.to_frame())


@pytest.mark.parametrize(
    "column",
    [
        lambda notes: notes.flag.map({True: "C67.9", False: None}),
        lambda notes: notes.mrn.where(~notes.flag),
        lambda notes: notes.flag * 2 + notes.index % 2,
    ],
)
def test_a_kept_column_that_repeats_the_flag_is_refused(validate, notes, tmp_path, column):
    with pytest.raises(sw.SatwidgetError, match="'code' shows which notes are flagged"):
        validate(notes.assign(code=column(notes)), keep=["code"])
    assert list(tmp_path.iterdir()) == []
    validate(notes.assign(code=column(notes.assign(flag=notes.truth))), keep=["code"])


def test_a_chart_opens_at_its_first_note_whichever_is_flagged(validate, notes):
    dated = notes.assign(day=[f"2020-03-0{3 - at % 3}" for at in range(400)])[:399]
    study = validate(dated.assign(score=dated.risk), predicted="risk", group="mrn", date="day")
    assert {study.note(id).date.day for id in read(study, notes)} == {1}


@pytest.mark.parametrize("goal", [{"size": 200}, {"width": 0.25}])
def test_the_screen_moves_with_ten_labels_at_a_time_and_never_with_the_last_three(validate, notes, goal):
    study, screens = validate(predicted="risk", **goal), []
    for _ in range(34):
        read(study, notes, 1)
        screens.append(on_screen(study))
    assert [count for count in range(2, 35) if screens[count - 1] != screens[count - 2]] == [13, 23, 33]
    assert screens[-1][0]["read"] == 30
    assert study.sample.strata()[["positive", "negative"]].to_numpy().sum() == 34


def test_neither_a_deferral_nor_a_correction_nor_a_dispute_moves_the_screen(validate, notes):
    study = validate(size=200, double=0.5)
    first = read(study, notes, 23)[0]
    before, exact = on_screen(study), study.accuracy()
    study.defer(study.next().id)
    study.label(first, "No" if study.note(first).label == "Yes" else "Yes")
    with sw.Review(study.path, reviewer="CD") as second:
        for _ in range(3):
            second.label(second.next().id, "Yes")
    assert study.status().disputed
    assert on_screen(study) == before
    assert not study.accuracy().equals(exact)


def test_the_screen_has_every_label_once_the_sample_is_read(validate, notes):
    study = validate(size=27)
    study.defer(study.next().id)
    read(study, notes, 26)
    assert on_screen(study)[0]["read"] == 26
    read(study, notes)
    shown = on_screen(study)[0]["algorithms"][0]["measures"]
    assert [row["low"] for row in shown] == pytest.approx(study.accuracy().low.tolist())
