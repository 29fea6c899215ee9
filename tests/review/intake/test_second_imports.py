"""Labels that several reviewers made elsewhere."""

import pandas as pd
import pytest

import satwidget as sw
from tests.samples import encounters, falling_labels, ranked_notes


def sheet(reviewer, **labels):
    return pd.DataFrame({"id": list(labels), "label": list(labels.values()), "reviewer": reviewer})


def votes(review, id):
    return [(vote.reviewer, vote.label) for vote in review.note(id).votes]


FIRST, SECOND = sheet("A", a="Yes", b="Yes", c="No"), sheet("B", a="No", b="Yes", c="No", d="Yes")


@pytest.fixture
def review(open_review):
    review = open_review(encounters(), reviewer="lead")
    review.import_labels(FIRST)
    review.import_labels(SECOND)
    return review


@pytest.mark.parametrize(
    "imports",
    [[FIRST, SECOND], [[FIRST, SECOND]], [pd.concat([FIRST, SECOND]).rename(columns={"reviewer": "Reviewed by"})]],
)
def test_a_second_reviewers_labels_stand_beside_the_firsts(open_review, imports):
    review = open_review(encounters())
    receipts = [review.import_labels(source) for source in imports]
    assert "1  of their records are in dispute" in str(receipts[-1])
    assert [review.import_labels(source).kept for source in imports] == [0] * len(imports)
    for opened in review, open_review():
        status, agreement = opened.status(), opened.agreement()
        assert (status.disputed, status.found, status.imported, status.reviewed, status.deferred) == (1, 2, 4, 0, 0)
        assert (agreement.records, agreement.same) == (3, pytest.approx(2 / 3))
        assert ([note.id for note in opened.disputes()], votes(opened, "a")) == (["a"], [("A", "Yes"), ("B", "No")])
        assert opened.to_frame()["label"].fillna("").tolist()[:4] == ["", "Yes", "No", "Yes"]


def test_a_corrected_file_replaces_only_its_reviewers_own(review):
    review.import_labels(sheet("b ", a="Yes", b="No", d="No"))
    assert [votes(review, id) for id in "abd"] == [[("A", "Yes"), ("B", "Yes")], [("A", "Yes"), ("B", "No")], []]
    assert [review.note(id).label for id in "abd"] == ["Yes", None, "No"]
    assert review.agreement().same == pytest.approx(2 / 3)


def test_a_third_reviewer_is_heard_too(review):
    review.import_labels(sheet("C", b="No", c="No"))
    assert [note.id for note in review.disputes()] == ["a", "b"]
    assert (votes(review, "b"), review.agreement().records) == ([("A", "Yes"), ("B", "Yes"), ("C", "No")], 3)


def test_reviewers_side_by_side_are_named_one_at_a_time(open_review):
    review, wide = open_review(encounters()), pd.DataFrame({"id": ["a"], "AB": "Yes", "CD": "No"})
    for name in "AB", "CD":
        review.import_labels(wide, label=name, reviewer=name)
    assert votes(review, "a") == [("AB", "Yes"), ("CD", "No")]


@pytest.mark.parametrize("judge", ["lead", "A"])
def test_a_ruling_outlasts_later_files_and_the_undoing_of_imports(review, open_review, judge):
    ruler = open_review(reviewer=judge)
    ruler.adjudicate("a", "No")
    assert review.import_labels(sheet("B", a="Yes")).kept == 0
    assert (review.note("a").label, review.status().disputed, review.status().reviewed) == ("No", 0, 1)
    ruler.undo()
    assert review.note("a").disputed
    ruler.label("a", "Yes")
    assert review.undo_imports() == 7
    assert review.to_frame()["label"].dropna().tolist() == ["Yes"]
    assert (review.agreement().records, review.status().imported, review.next().id) == (0, 0, "b")


def test_a_dispute_counts_against_the_stop_even_if_the_negative_is_trusted(open_review):
    review = open_review(encounters())
    review.import_labels(sheet("A", a="Yes", **dict.fromkeys("bcdefgh", "No")), trusted=True)
    review.import_labels(sheet("B", c="No"))
    assert review.status().recall_bound == 1
    review.import_labels(sheet("B", b="Yes"))
    assert (review.status().recall_bound, review.status().stop) == (0.5, False)
    review.adjudicate("b", "No")
    assert review.status().stop


@pytest.mark.usefixtures("fixed_seed")
def test_the_audit_checks_two_reviewers_negatives_blind_and_the_trail_verifies(open_review, tmp_path):
    notes, truth = ranked_notes(300), falling_labels(300, scale=30)
    review = open_review(notes, reviewer="lead", labels={"Yes": True, "No": False, "Other": False})
    review.import_labels(notes.assign(label=["Yes" if one else "No" for one in truth], reviewer="A"))
    second = ["Yes" if one and at else "Other" if at % 2 else "No" for at, one in enumerate(truth)]
    review.import_labels(notes.assign(label=second, reviewer="B"))
    review.adjudicate(notes.id[0], "Yes" if truth[0] else "No")
    review.defer(review.next().id)
    review.undo()
    while not review.status().stop:
        note = review.next()
        assert (note.label, note.votes, note.id in [one.id for one in review.disputes()]) == (None, (), False)
        review.label(note.id, "No")
        assert review.note(note.id).label == "No"
    status = review.status()
    assert (status.proof, review.agreement().records, review.team().adjudicated["lead"]) == ("audit", 300, 1)
    checked = sw.verify(review.export_trail(tmp_path / "trail.jsonl")[0])
    assert (checked.confirmed, checked.found, checked.read) == (True, truth.sum(), status.reviewed)


def test_the_trail_and_the_report_know_of_an_open_dispute(review, tmp_path):
    checked = sw.verify(review.export_trail(tmp_path / "trail.jsonl")[0])
    assert (checked.found, checked.recall_bound) == (2, 2 / 8)
    page = review.report(tmp_path / "report.html")[0].read_text(encoding="utf-8")
    assert "For 3 of the notes, the labels of two reviewers were imported." in page
    assert "1 negative and open to the audit, 1 in dispute" in page
    assert "blind to the first label" not in page


def test_in_a_group_a_negative_answers_a_positive_on_the_same_note(open_review):
    review = open_review(encounters(), group="enc")
    review.import_labels(sheet("A", f="Yes"))
    assert review.import_labels(sheet("B", c="No")).kept == 0
    review.import_labels(sheet("B", c="No", f="No"))
    assert votes(review, "a") == [("A", "Yes"), ("B", "No")]
    review.import_labels(sheet("A", f="No"))
    assert (review.status().imported, review.next().id) == (0, "a")


def test_a_second_label_made_here_is_not_replaced_when_only_an_import_is_left_before_it(open_review):
    first = open_review(encounters(), reviewer="A", double=1.0)
    first.import_labels(sheet("C", a="No"))
    first.label("a", "No")
    open_review(reviewer="B").label("a", "Yes")
    first.undo()
    assert first.import_labels(sheet("B", a="No")).kept == 0
    assert (votes(first, "a"), first.status().disputed) == ([("C", "No"), ("B", "Yes")], 1)


def test_a_second_file_without_names_replaces_no_label_until_it_is_said_whose_it_is(open_review, tmp_path):
    review, (first, second) = open_review(encounters()), (tmp_path / "first.csv", tmp_path / "second.csv")
    sheet(None, a="Yes", b="Yes").drop(columns="reviewer").to_csv(first, index=False)
    sheet(None, c="Yes", a="No").drop(columns="reviewer").to_csv(second, index=False)
    review.import_labels(first)
    with pytest.raises(sw.SatwidgetError, match="names no reviewer"):
        review.import_labels(second)
    assert (review.note("a").label, review.note("c").label) == ("Yes", None)
    review.import_labels(second, reviewer=review.reviewer)
    assert (review.note("a").label, review.status().disputed) == ("No", 0)
    # A file that was imported before is the same person's.
    sheet(None, b="No").drop(columns="reviewer").to_csv(first, index=False)
    review.import_labels(first)
    assert review.note("b").label == "No"
