import pandas as pd
import pytest

import satwidget as sw
from tests.samples import SECRET, encounters, falling_labels, label_in_turn, ranked_notes


def standing(review):
    return {row.id: (row.label, row.source) for row in review.to_frame().dropna(subset="label").itertuples()}


def test_a_spreadsheet_is_imported_once_marked_and_never_over_a_label_made_here(open_review, tmp_path):
    review = open_review(encounters(), labels={"NO": False, "NA": False, "Yes": True})
    review.label("a", "Yes")
    (tmp_path / "labels.csv").write_text(
        "Labels\nNote ID;Label;Comment;Reviewer\na;NO;;\nb;no;=why;CD\nc;NA;;\nd;;;\ne;1;;\nz;NO;;\n"
    )
    receipt = review.import_labels(tmp_path / "labels.csv")
    expected = {"a": ("Yes", "manual"), "b": ("NO", "imported"), "c": ("NA", "imported"), "e": ("Yes", "imported")}
    assert standing(open_review()) == expected
    assert review.to_frame().loc[1, ["comment", "reviewer"]].tolist() == ["=why", "CD"]
    assert (receipt.rows, receipt.kept, len(receipt.left_out), review.status().imported) == (6, 3, 3, 3)
    assert (review.import_labels(tmp_path / "labels.csv").kept, review.next().id) == (0, "d")
    with pytest.raises(sw.SatwidgetError, match="imported into it"):
        review.export(tmp_path / "labels.csv")

    review.label("b", "Yes")
    assert review.undo_imports() == 3
    assert standing(open_review()) == {"a": ("Yes", "manual"), "b": ("Yes", "manual")}
    assert [review.undo().id, review.undo().id, review.undo()] == ["b", "a", None]


def test_imported_labels_leave_the_ranked_queue_but_only_trusted_ones_count_against_the_unread(open_review):
    labels, notes = falling_labels(3000), ranked_notes(3000)
    review, found = open_review(notes), labels[:100].sum()
    receipt = review.import_labels(notes.assign(label=labels)[:100])
    assert (review.next().rank, review.status().recall_bound) == (101, found / 3000)
    assert "stay open to the audit" in str(receipt)
    review.import_labels(notes.assign(label=labels)[:100], trusted=True)
    assert (review.status().reviewed, review.status().recall_bound) == (0, found / (found + 2900))


def test_a_positive_decides_a_group_but_a_negative_only_on_its_top_note(open_review):
    review = open_review(encounters(), group="enc")
    review.import_labels(pd.DataFrame({"id": list("afg"), "label": [False, True, False]}))
    assert standing(review) == {"a": ("Yes", "automatic"), "c": ("Yes", "automatic"), "f": ("Yes", "imported")}
    review.import_labels(pd.DataFrame({"visit": ["1"], "label": ["n"]}), group="visit")
    assert standing(review)["e"] == ("No", "imported")


def test_an_asreview_export_and_our_own_are_understood(open_review, tmp_path):
    review = open_review(
        encounters().rename(columns={"id": "key"}), id="key", group="enc", labels={"+": True, "-": False}
    )
    export = pd.DataFrame(
        {
            "record_id": [0, 1, 2],
            "key": list("abd"),
            "included": 1,
            "asreview_label": [1, 0, None],
            "asreview_note": "n",
        }
    )
    review.import_labels(export)
    assert (review.status().imported, review.status().found, review.note("a").comment) == (2, 1, "n")
    for name in ("labels.csv", "labels.xlsx"):
        review.export(tmp_path / name)
        other = open_review(encounters(), at=tmp_path / f"{name}.review", group="enc", labels={"+": True, "-": False})
        other.import_labels(tmp_path / name)
        assert standing(other) == standing(review)


@pytest.mark.parametrize(
    ("table", "arguments", "named"),
    [
        ({"id": list("ab"), "label": ["No", SECRET]}, {}, "Row 1 .* meanings="),
        ({"id": ["a"], "label": [1]}, {}, "meanings="),
        ({"id": ["a"], "label": [1]}, {"meanings": {1: "Maybe"}}, "ESE, RSE, No"),
        ({"id": list("aa"), "label": ["No", "ESE"]}, {}, "one label"),
        ({"id": [SECRET], "label": ["No"]}, {}, "No id"),
        ({"id": ["a"]}, {}, "label="),
        ({"record_id": [0], "asreview_label": [0]}, {}, "ASReview's own"),
    ],
)
def test_labels_that_are_unclear_are_refused_whole(open_review, path, table, arguments, named):
    review = open_review(encounters(), labels={"ESE": True, "RSE": True, "No": False})
    before = path.read_bytes()
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        review.import_labels(pd.DataFrame(table), **arguments)
    assert SECRET not in str(refusal.value)
    assert path.read_bytes() == before


def test_meanings_settle_a_tables_own_words(open_review):
    review = open_review(encounters(), labels={"ESE": True, "RSE": True, "No": False})
    review.import_labels(
        pd.DataFrame({"id": list("abc"), "x": ["1.0", "0", "?"]}), label="x", meanings={1: "RSE", "?": None}
    )
    assert standing(review) == {"a": ("RSE", "imported"), "b": ("No", "imported")}


def test_a_wrong_import_does_not_touch_the_readers_undo(open_review):
    review = open_review(encounters())
    label_in_turn(review, [1])
    review.import_labels(pd.DataFrame({"id": ["b"], "label": ["No"]}))
    assert review.undo().id == "a"
