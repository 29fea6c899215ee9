import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from tests.samples import encounters, falling_labels, label_in_turn, ranked_notes


def more(**columns):
    return pd.DataFrame({"text": "new", **columns})


def test_added_notes_are_ranked_among_the_others_in_every_holder_and_cells_can_be_run_again(open_review, path):
    review, other = open_review(encounters(), group="enc"), open_review()
    label_in_turn(review, [1, 0])
    other.status()
    added = more(id=list("ijk"), score=[5e7, 1e3, 8], enc=["01", "new", ""])
    assert review.add_notes(pd.concat([encounters()[:2], added])).kept == 3
    assert (other.status().total, other.status().found, other.next().id) == (7, 1, "j")
    frame = other.to_frame(text=True).set_index("id")
    assert frame.loc[list("abi"), ["label", "source", "rank"]].values.tolist() == [
        ["Yes", "manual", 1],
        ["No", "manual", 3],
        ["Yes", "automatic", 1],
    ]
    assert frame.text["k"] == "new"

    before = path.read_bytes()
    assert open_review(encounters(), group="enc").add_notes(added).left_out == {"in the review already": 3}
    open_review(pd.concat([added, encounters()]), group="enc")
    assert path.read_bytes() == before


def test_a_negative_group_with_a_new_top_note_is_offered_again_and_its_label_is_kept(open_review):
    review = open_review(encounters(), group="enc")
    review.label("a", "No", "nothing here")
    review.add_notes(more(id=["i"], score=[5e7], enc=["01"]))
    assert (review.next().id, review.status().reviewed, review.undo()) == ("i", 0, None)
    assert pd.isna(review.to_frame(by="group").set_index("group").label["01"])
    review.label("i", "Yes")
    frame = open_review().to_frame().set_index("id")
    assert frame.label.dropna().to_dict() == {"a": "No", "c": "Yes", "f": "Yes", "i": "Yes"}
    assert frame.comment["a"] == "nothing here"
    assert review.to_frame(by="group").set_index("group").loc["01", ["id", "label"]].tolist() == ["i", "Yes"]


def test_a_confirmed_stop_is_withdrawn_and_proven_anew(open_review):
    labels, notes = falling_labels(2000), ranked_notes(2000)
    truth = dict(zip(notes.id, labels, strict=True))
    review = open_review(notes[::2], known=notes.id[::2][labels[::2] == 1])

    def read_to_a_stop():
        with review.transaction():
            while not review.status().stop:
                for _ in range(25):
                    review.label(id := review.next().id, "Yes" if truth[id] else "No")
        return review.status()

    first = read_to_a_stop()
    review.add_notes(notes[1::2])
    grown = review.status()
    assert grown.recall_bound == first.found / (first.found + 2000 - first.reviewed)
    assert "known cases are set aside" in str(grown)
    last = read_to_a_stop()
    assert last.found >= 0.8 * np.sum(labels)
    assert last.reviewed < 1200


@pytest.mark.parametrize(
    ("notes", "named"),
    [
        (more(id=["z", "a"], score=1, enc="x"), "1 with another text"),
        (more(id=["z"], score=1), "no column 'enc'"),
        (more(id=["z"], score="x", enc=""), "finite"),
    ],
)
def test_notes_that_cannot_be_added_change_nothing(open_review, notes, named):
    review = open_review(encounters(), group="enc")
    before = review.to_frame(text=True)
    with pytest.raises(sw.SatwidgetError, match=named):
        review.add_notes(notes)
    assert open_review().to_frame(text=True).equals(before)
    assert review.add_notes(more(id=["y"], score=1, enc="")).kept == 1
