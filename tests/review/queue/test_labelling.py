import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import satwidget as sw
from tests.samples import SECRET, ranked_notes

IDS = ranked_notes(5).id.tolist()
steps = st.lists(
    st.tuples(st.sampled_from(["Yes", "No", "defer", "undo", "reopen"]), st.sampled_from([None, None, *IDS])),
    max_size=25,
)


@settings(max_examples=40)
@given(steps)
def test_any_run_of_actions_leaves_the_labels_of_those_not_undone(tmp_path_factory, steps):
    path = tmp_path_factory.mktemp("run") / "study.review"
    review, done = sw.Review(path, ranked_notes(5)), []
    for action, chosen in steps:
        latest = dict(done)
        waiting = [id for at, (id, what) in enumerate(done) if what == "defer" and id not in dict(done[at + 1 :])]
        due = next(iter([id for id in IDS if id not in latest] + waiting), None)
        assert getattr(review.next(), "id", None) == due
        if action == "reopen":
            review.close()
            review = sw.Review(path)
        elif action == "undo":
            assert getattr(review.undo(), "id", None) == (done.pop()[0] if done else None)
        elif id := chosen or due:
            review.defer(id) if action == "defer" else review.label(id, action)
            done.append((id, action))
    expected = {id: what for id, what in dict(done).items() if what != "defer"}
    assert review.to_frame().set_index("id").label.dropna().to_dict() == expected
    assert review.status().found == list(expected.values()).count("Yes")
    review.close()


def test_history_keeps_every_event_with_its_reviewer_and_utc_time(open_review):
    review = open_review(ranked_notes(3), reviewer="AB")
    review.next()
    review.label(review.next().id, "Yes", "first look")
    review.label(IDS[0], "No")
    review.undo()
    review.defer(IDS[2])
    review.target = 0.9
    history = review.history()
    events = ["created", "offered", "labelled", "labelled", "undone", "deferred", "threshold moved"]
    assert history.event.tolist() == events
    assert history.in_turn.dropna().tolist() == [True, False, False]
    assert history.undoes[4] == history.number[3]
    assert set(history.reviewer) == {"AB"}
    assert str(history.time.dt.tz) == "UTC"
    assert review.note(IDS[0]).comment == "first look"


def test_own_labels_decide_what_is_positive(open_review):
    review = open_review(ranked_notes(3), labels={"ESE": True, "RSE": True, "NO": False})
    for label in ("ESE", "NO", "RSE"):
        review.label(review.next().id, label)
    assert review.status().found == 2
    assert [note.rank for note in review.recent(label="NO")] == [2]


def test_two_holders_of_one_file_see_each_others_labels_and_undo_only_their_own(open_review):
    one, other = open_review(ranked_notes(3), reviewer="AB"), open_review(reviewer="CD")
    seen = other.next()
    one.label(seen.id, "Yes")
    assert other.next().rank == 2
    with pytest.raises(sw.SatwidgetError, match="changed elsewhere"):
        other.label(seen.id, "No", revision=seen.revision)
    assert other.undo() is None
    assert other.status().found == 1


def test_an_interrupted_transaction_leaves_no_label_in_memory_or_on_disk(open_review):
    review = open_review(ranked_notes(3))

    def interrupted():
        with review.transaction():
            review.label(IDS[0], "Yes")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert review.next().id == open_review().next().id == IDS[0]


@pytest.mark.parametrize(
    ("act", "named"),
    [
        (lambda review: review.label(IDS[0], SECRET), "'Yes' or 'No'"),
        (lambda review: review.label(SECRET, "Yes"), "No note"),
        (lambda review: review.label(IDS[0], "Yes", SECRET * 2000), "10,000 characters"),
        (lambda review: review.label(IDS[0], "Yes", SECRET + "\ud800"), "Unicode"),
        (lambda review: setattr(review, "target", 80), "0.8"),
        (lambda review: review.group(4), "1 to 3"),
    ],
)
def test_a_bad_call_is_refused_and_changes_nothing(open_review, path, act, named):
    review = open_review(ranked_notes(3))
    before = path.read_bytes()
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        act(review)
    assert SECRET not in str(refusal.value)
    assert path.read_bytes() == before


def test_nothing_that_a_cell_would_print_holds_text_or_identifiers(open_review):
    review = open_review(ranked_notes(3))
    review.label(IDS[0], "Yes", SECRET)
    shown = [review, review.next(), review.recent(), review.status(), review.outlook(), review.settings, review.undo()]
    assert SECRET not in repr(shown)


def test_a_closed_review_says_so(path):
    with sw.Review(path, ranked_notes(3)) as review:
        pass
    with pytest.raises(sw.SatwidgetError, match="closed"):
        review.next()
