import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from tests.samples import encounters, ranked_notes

COLUMNS = {"group": "enc", "kind": "type", "date": "written"}


def offered(review):
    ids = []
    with review.transaction():
        while note := review.next():
            ids.append(note.id)
            review.label(note.id, "No")
    return ids


def test_notes_come_by_score_on_any_scale_and_unscored_ones_last(open_review):
    assert offered(open_review(encounters()[::-1])) == list("abcdefgh")


def test_ties_keep_one_order_that_is_neither_the_files_nor_the_ids(open_review, tmp_path):
    tied = ranked_notes(200).assign(score=1.0)
    order = offered(open_review(audit=0, notes=tied))
    assert (
        offered(open_review(audit=0, notes=tied.sample(frac=1, random_state=0), at=tmp_path / "other.review")) == order
    )
    assert abs(np.corrcoef(np.arange(200), [int(id.split("-")[1]) for id in order])[0, 1]) < 0.2


def test_only_a_groups_top_note_is_offered_and_blank_groups_stay_apart(open_review):
    review = open_review(encounters(), group="enc")
    assert offered(review) == list("abdeh")
    assert review.status().total == 5
    assert [note.id for note in review.group(1)] == list("acf")


def test_a_result_of_read_notes_keeps_its_groups(open_review):
    review = open_review(sw.read_notes(encounters(), group="enc"))
    assert "encounters among these 5" in review.status().message


def test_a_label_passes_to_the_group_as_automatic_and_an_undo_takes_it_back(open_review):
    review = open_review(encounters(), group="enc", reviewer="AB")
    review.label("a", "Yes", "plain to see")
    frame = review.to_frame().set_index("id")
    assert frame.source.dropna().to_dict() == {"a": "manual", "c": "automatic", "f": "automatic"}
    assert frame.loc["c", ["label", "positive", "reviewer"]].tolist() == ["Yes", True, "AB"]
    assert frame.comment.dropna().to_dict() == {"a": "plain to see"}
    assert (review.status().reviewed, review.status().found) == (1, 1)
    review.undo()
    assert review.to_frame().label.isna().all()


def test_a_lower_note_labels_its_group_but_cannot_overrule_it(open_review):
    review = open_review(encounters(), group="enc")
    review.label("c", "Yes")
    assert review.next().id == "b"
    with pytest.raises(sw.SatwidgetError, match="another of its notes"):
        review.label("f", "No")
    assert review.note("a").label == "Yes"


@pytest.mark.parametrize(
    ("scope", "expected", "left_out"),
    [
        (sw.Scope(kinds=["consult", "Letter"]), "cde", "2 encounters (4 notes)"),
        (sw.Scope(start="2020-03-02", end=pd.Timestamp("2020-03-04")), "bcd", "2 encounters (5 notes)"),
        ({"min_score": 0.5, "max_score": 80}, "cde", "2 encounters (5 notes)"),
    ],
)
def test_scope_is_the_denominator_and_the_status_says_what_it_leaves_out(open_review, scope, expected, left_out):
    review = open_review(encounters(), scope=scope, **COLUMNS)
    assert offered(review) == list(expected)
    assert f"leaves out {left_out}" in review.status().message
    frame = review.to_frame()
    assert (frame.label.notna() == frame.in_scope).all()
    with pytest.raises(sw.SatwidgetError, match="outside"):
        review.label("a", "Yes")
