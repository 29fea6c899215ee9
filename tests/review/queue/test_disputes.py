import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import satwidget as sw
from satwidget.outputs import verification
from tests.samples import SECRET, label_in_turn, ranked_notes, read_on

ID = f"{SECRET}-0"


@pytest.fixture
def team(open_review):
    first = open_review(ranked_notes(60), reviewer="A", double=1, fields={"Size": "number"})
    return first, open_review(reviewer="B"), open_review(reviewer="C")


@pytest.fixture
def disputing(team):
    a, b, _ = team
    a.label(a.next().id, "Yes", fields={"Size": 4})
    b.label(b.next().id, "No")
    return team


@pytest.mark.parametrize("who", [0, 1])
def test_undo_after_seeing_the_others_label_leaves_the_blind_kappa_alone(disputing, open_review, who):
    review = disputing[who]
    review.undo()
    assert review.agreement().same == 0
    review.label(ID, ["No", "Yes"][who])
    assert (review.status().disputed, review.agreement().records, open_review().agreement().same) == (0, 1, 0)
    assert review.double_labels().label.tolist() == ["Yes", "No"]


def test_neither_of_the_two_can_rule_alone(disputing):
    a, b, _ = disputing
    for review, label in (a, "Yes"), (b, "No"):
        with pytest.raises(sw.SatwidgetError, match="cannot rule"):
            review.adjudicate(ID, label)
        review.label(ID, label)
        review.adjudication().answer_decide(ID, label, "", {}, review.note(ID).revision)
        assert review.note(ID).disputed


def test_one_of_the_two_ends_a_dispute_by_giving_way(disputing):
    _, b, _ = disputing
    b.adjudicate(ID, "Yes")
    assert (b.note(ID).label, b.note(ID).votes[1].fields, b.to_frame().adjudicated[0]) == ("Yes", {"Size": 4}, False)


def test_undoing_ones_own_label_is_no_way_to_correct_the_others(disputing):
    _, b, _ = disputing
    b.codebook.double = 0
    b.undo()
    b.label(ID, "No")
    assert b.note(ID).disputed


@pytest.mark.parametrize("who", [0, 1])
def test_neither_of_the_two_can_overwrite_a_ruling_or_erase_it_by_undo(disputing, who):
    review, third = disputing[who], disputing[2]
    third.adjudicate(ID, "Yes")
    for act in review.undo, lambda: review.label(ID, "No"), lambda: review.adjudicate(ID, "No"):
        with pytest.raises(sw.SatwidgetError, match="rul"):
            act()
    assert (review.note(ID).label, review.note(ID).reviewer) == ("Yes", "C")
    third.label(ID, "No")
    assert (review.note(ID).label, third.undo().label, third.undo().disputed) == ("No", "Yes", True)


@pytest.mark.parametrize("imported", [False, True])
def test_a_third_label_overturns_two_that_agree_only_as_a_ruling(team, imported):
    a, b, c = team
    for review in a, b:
        if imported:
            review.import_labels(pd.DataFrame({"id": [ID], "label": "Yes"}))
        else:
            review.label(ID, "Yes")
    with pytest.raises(sw.SatwidgetError, match="Two reviewers agree"):
        c.label(ID, "No")
    c.adjudicate(ID, "No")
    assert c.to_frame().loc[0, ["label", "adjudicated"]].tolist() == ["No", True]


def test_one_of_two_whose_labels_were_imported_changes_only_their_own(team):
    a, b, _ = team
    for review, label in (a, "Yes"), (b, "No"):
        review.import_labels(pd.DataFrame({"id": [ID], "label": label}))
    b.label(ID, "No")
    assert b.note(ID).disputed
    b.label(ID, "Yes")
    assert (b.note(ID).label, b.agreement().same) == ("Yes", 0)


def test_a_second_reviewers_spreadsheet_stands_beside_the_labels_made_here(team):
    a, b, c = team
    label_in_turn(a, [1, 1, 0])
    sheet = ranked_notes(3)[["id"]].assign(label=["Yes", "No", "No"])
    assert (a.import_labels(sheet).kept, b.import_labels(sheet).kept, b.import_labels(sheet).kept) == (0, 3, 0)
    status = c.status()
    assert (status.reviewed, status.disputed, status.unchecked, c.agreement().records) == (3, 1, 0, 3)
    c.adjudicate(c.disputes()[0].id, "Yes")
    assert (b.import_labels(sheet.assign(label="No")[1:]).kept, c.status().found) == (0, 2)


def test_the_second_reviewer_gets_the_records_in_another_order(team):
    a, b, _ = team
    label_in_turn(a, np.arange(60) < 20)
    order = read_on(b, np.arange(60) < 20, 60)
    assert sorted(order) == list(range(60))
    assert abs(spearmanr(order, range(60)).statistic) < 0.6


def test_the_plots_do_not_show_a_second_reviewer_the_first_labels(fixed_seed, team):
    a, b, _ = team
    label_in_turn(a, np.arange(40) % 3 == 0)
    done = read_on(b, np.arange(60) % 3 == 0, 5)
    outlook = b.outlook()
    assert sorted(outlook.gain["rank"] - 1) == sorted(done)
    top = outlook.saturation[outlook.saturation["rank"] <= 10]
    # Had B read the first rank, that step would be B's own label.
    assert 0 not in done
    steps = np.diff(top["observed"], prepend=1)
    assert steps == pytest.approx([steps[0]] * 10)
    assert np.ptp(np.diff(a.outlook().saturation["observed"][:10])) > 0.01
    assert len(a.outlook().gain) == 40


def test_no_table_shows_a_second_reviewer_at_work_the_first_labels(team, capsys):
    a, b, c = team
    for _ in range(3):
        a.label(a.next().id, "Yes", "first", fields={"Size": 77})
    b.label(b.next().id, "Yes")
    (file,) = b.export(b.path.with_name("labels.csv"))
    assert "2 label(s) are hidden" in capsys.readouterr().err
    assert pd.read_csv(file).source.value_counts().to_dict() == {"hidden": 2, "manual": 1}
    assert (b.to_frame().Size.count(), len(b.manual_labels()), (b.history().comment == "first").sum()) == (1, 1, 1)
    shown = [table.label.count() for table in (b.to_frame(blind=False), c.to_frame(), c.to_frame(blind=True))]
    assert shown == [3, 3, 1]


def test_the_export_marks_a_ruling_and_has_both_labels(disputing):
    disputing[2].adjudicate(ID, "No")
    (file,) = disputing[0].export(disputing[0].path.with_name("labels.csv"))
    row = pd.read_csv(file).iloc[0]
    assert row[["label", "reviewer", "adjudicated", "disputed"]].tolist() == ["No", "C", True, False]
    assert row[["first_reviewer", "first_label", "second_reviewer", "second_label"]].tolist() == ["A", "Yes", "B", "No"]


def test_an_adjudicator_can_skip_a_dispute(disputing):
    a, b, c = disputing
    a.label(a.next().id, "Yes")
    b.label(b.next().id, "No")
    c.defer(ID)
    assert [[note.rank for note in review.disputes()] for review in (c, a)] == [[2, 1], [1, 2]]
    assert (c.status().disputed, c.status().deferred) == (2, 0)


def test_the_confusion_table_says_whose_the_rows_are(disputing):
    table = disputing[2].agreement().confusion
    assert (table.index.name, table.columns.name, table.loc["Yes", "No"]) == ("A", "B", 1)


def test_a_name_in_other_letters_is_the_same_reviewer(open_review):
    label_in_turn(open_review(ranked_notes(2), reviewer="Ann Lee", double=1), [1])
    again = open_review(reviewer="ann  lee")
    assert (again.reviewer, again.next().rank) == ("Ann Lee", 2)


def test_a_trail_leaves_the_same_turns_open_after_undoing_twice_in_a_double_review(open_review, path):
    a, b = open_review(ranked_notes(6), reviewer="A", double=1, audit=0), open_review(reviewer="B")
    a.label(f"{SECRET}-5", "No")
    a.label(a.next().id, "No")
    b.label(ID, "Yes")
    a.next()
    a.undo()
    a.undo()
    head, *events, _ = map(json.loads, a.export_trail(path.with_suffix(".jsonl"))[0].read_text().splitlines())
    replayed = verification._replay(head, events, is_first_format=False)
    assert list(replayed.open) == list(a._workspace.summary().snapshot.open) == [1]


def test_a_recheck_is_no_way_round_a_ruling(disputing):
    a, b, c = disputing
    c.adjudicate(ID, "No")
    a.codebook.double = 0
    a.codebook.recheck()
    assert a.next().id != ID
    with pytest.raises(sw.SatwidgetError, match="not yours to change"):
        a.label(ID, "Yes")
    a.codebook.criteria = "Wide"
    a.label(ID, "Yes")
    assert (b.next().id, b.next().label) == (ID, None)


def test_exact_copies_and_a_rerun_of_the_cell_do_not_show_the_first_label(open_review):
    a, b = open_review(ranked_notes(3).assign(text="Alike"), reviewer="A", double=1), open_review(reviewer="B")
    a.label(ID, "Yes", copies=True)
    assert (b.next().id, b.note(f"{SECRET}-1").label, b.search("alike").label.count()) == (ID, None, 0)
    assert open_review(reviewer="B").to_frame().label.count() == 0
    b.label(ID, "Yes")
    assert b.to_frame().label.count() == 3
