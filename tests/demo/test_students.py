import pytest

import satwidget as sw


@pytest.fixture
def me(tmp_path, monkeypatch, fixed_seed):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "workshop-seed.txt").write_text("one")
    return sw.demo.Workshop()


@pytest.fixture
def review(me, open_review):
    return open_review(me.notes, **me.set_up)


def test_each_student_keeps_their_own_notes_without_the_truth(me, tmp_path):
    assert "truth" not in me.notes
    assert me.notes.equals(sw.demo.Workshop().notes)
    (tmp_path / "workshop-seed.txt").unlink()
    assert not me.notes.text.equals(sw.demo.Workshop().notes.text)


def test_reading_on_twice_reads_nothing_more_and_says_so(me, review, capsys):
    me.read_on(review, 25)
    assert capsys.readouterr().err == ""
    me.read_on(review, 25)
    assert review.status().reviewed == 25
    assert "has given 25 label(s) already" in capsys.readouterr().err

    me.read_on(review)
    read = review.status().reviewed
    me.read_on(review)
    assert review.status().reviewed == read
    assert "confirmed already" in capsys.readouterr().err


def test_reading_on_ends_when_the_notes_do(me, open_review, capsys):
    review = open_review(me.notes[me.notes.encounter_id <= "SYN-2020-00013"], **me.set_up)
    me.read_on(review, 50)
    assert "after 13 label(s)" in capsys.readouterr().err


def test_a_slip_is_one_step_from_the_right_label(me, review):
    me.read_on(review, 300, slips=1)
    truth = sw.demo.cohort(encounters=2500, seed="one").set_index("note_id").truth
    severity = {"No seizure": 0, "Brief seizure": 1, "Status epilepticus": 2, "Refractory": 3}
    given = review.to_frame(by="group").dropna(subset="label")
    assert set(given.label.map(severity) - given.id.map(truth).map(severity)) == {-1, 1}


def test_slips_as_a_percentage_are_refused(me, review):
    with pytest.raises(sw.SatwidgetError, match=r"write 0\.05"):
        me.read_on(review, slips=5)


def test_reveal_says_why_each_positive_was_missed_and_what_happened(me, open_review, capsys):
    review = open_review(me.notes, double=1, **me.set_up)
    positives = len(me.reveal(review))
    review.label(review.next().id, "No seizure")
    me.read_on(review, 1)
    review.label(review.next().id, "Brief seizure")
    review.defer(review.next().id)
    review.label(review.next().id, "Refractory")

    missed = me.reveal(review)
    assert missed.why.tolist() == ["disputed", "labelled Brief seizure", "deferred", *["not read"] * (positives - 4)]
    assert missed.text.str.match(r"[\w ]+ (saw|describes|reports) .*(minute|until)").all()
    assert (
        f"There are {positives} positive encounters, and the review missed {positives - 1}" in capsys.readouterr().out
    )


def test_reveal_keeps_to_the_depth_that_the_bound_is_about(me, review, capsys):
    me.read_on(review, 20)
    missed = me.reveal(review)
    review.depth = 50
    assert 0 < len(me.reveal(review)) == (missed["rank"] <= 50).sum() < len(missed)
    assert "among the top 50" in capsys.readouterr().out
