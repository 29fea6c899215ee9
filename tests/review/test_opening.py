import subprocess
import sys

import pandas as pd
import pytest

import satwidget as sw
from tests.samples import SECRET, encounters, ranked_notes, scored_labels


def test_running_the_cell_again_changes_nothing_not_even_a_dragged_threshold(open_review, path):
    def cell():
        arguments = {"labels": {"Y": True, "N": False}, "keywords": {"b", "a"}, "scope": {"min_score": -5}}
        review = open_review(
            encounters(), group="enc", date="written", target=0.9, reference=scored_labels(), **arguments
        )
        review.next()
        return review

    review = cell()
    review.label("a", "Y")
    review.next()
    review.target = 0.7
    before = path.read_bytes()
    assert cell().target == open_review().target == 0.7
    assert path.read_bytes() == before


def test_an_edited_cell_changes_target_criteria_and_labels_in_every_holder(open_review):
    first = open_review(ranked_notes(3))
    first.label(first.next().id, "Yes")
    open_review(target=0.95, criteria="Over 5 minutes", labels={"Maybe": False, "Yes": True})
    assert (first.target, first.settings.criteria) == (0.95, "Over 5 minutes")
    first.label(first.next().id, "Maybe")
    assert "configured" in set(first.history().event)


def test_notes_that_were_read_apart_and_joined_keep_their_groups(open_review):
    parts = [sw.read_notes(part, group="enc") for part in (encounters()[:3], encounters()[3:])]
    review = open_review(pd.concat(parts))
    assert (review.status().total, review.receipt.kept) == (5, 8)


def test_the_same_notes_may_come_shuffled_and_from_another_kind_of_file(open_review, tmp_path):
    open_review(encounters(), group="enc", date="written").label("a", "Yes")
    encounters()[::-1].to_csv(tmp_path / "notes.csv", index=False)
    assert open_review(tmp_path / "notes.csv", group="ENC", date="written").status().found == 1


@pytest.mark.parametrize(
    ("notes", "arguments", "named"),
    [
        (encounters()[1:], {"group": "enc"}, "1 missing.*leave notes= out"),
        (encounters().assign(text="other"), {"group": "enc"}, "8 with another text"),
        (encounters().assign(score=7), {"group": "enc"}, "7 with another score"),
        (encounters(), {}, "6 with another group"),
        (None, {"group": "type"}, "group="),
        (None, {"confidence": 0.9}, "another confidence"),
        (None, {"scope": {"min_score": 1}}, "another scope"),
        (None, {"labels": {"Yes": False, "No": True}, "criteria": "new"}, "'Yes' has been used"),
    ],
)
def test_what_would_falsify_an_existing_review_is_refused(open_review, path, notes, arguments, named):
    open_review(encounters(), group="enc").label("a", "Yes")
    before = path.read_bytes()
    with pytest.raises(sw.SatwidgetError, match=named):
        open_review(notes, **arguments)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("notes", "arguments", "named"),
    [
        (None, {}, "pass notes="),
        ("absent.csv", {}, "no file absent.csv"),
        ([SECRET * 100], {}, "no file"),
        (ranked_notes(2).assign(id=SECRET), {}, "same id"),
        (ranked_notes(2), {"labels": ["Yes", "No"]}, "map each name"),
        (ranked_notes(2), {"labels": {"Yes": True}}, "one negative"),
        (ranked_notes(2), {"target": 80}, "write 0.8"),
        (ranked_notes(2), {"confidence": 1}, "write 0.95"),
        (ranked_notes(2), {"keyword": "a"}, "Did you mean keywords="),
        (ranked_notes(2), {"scope": {"start": "1/2/2020"}}, "2020-03-14"),
        (ranked_notes(2), {"scope": {"start": "2020-01-02"}}, "date="),
        (ranked_notes(2), {"scope": {"min_score": 5}}, "Widen"),
        (encounters(), {"scope": {"kinds": ["ED", "Leter"]}, "kind": "type"}, "'Leter'"),
        (ranked_notes(2), {"reference": scored_labels().assign(label=0)}, "positive label"),
        (ranked_notes(2)[["id"]], {"reference": scored_labels()}, "score="),
    ],
)
def test_a_refused_review_leaves_nothing_on_disk(path, notes, arguments, named):
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        sw.Review(path, notes, **arguments)
    assert SECRET not in str(refusal.value)
    assert not list(path.parent.iterdir())


def test_a_table_or_a_missing_folder_is_no_place_for_a_review(tmp_path):
    with pytest.raises(sw.SatwidgetError, match="notes="):
        sw.Review(tmp_path / "notes.csv")
    with pytest.raises(sw.SatwidgetError, match="folder"):
        sw.Review(tmp_path / "absent" / "study.review", ranked_notes(2))


def test_importing_satwidget_loads_no_heavy_library():
    code = "import sys, satwidget; sys.exit(bool({'numpy', 'pandas', 'sqlalchemy', 'anywidget'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
