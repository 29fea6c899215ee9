"""Whatever a review exports, another review of the same notes takes back."""

import datetime as dt
import json
from itertools import count

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import satwidget as sw
from tests.samples import SECRET, encounters

AWKWARD = ["=1+1", "'=x", "''-", "'tis", " @a", "\tb", "+", "007", "1e5", "N/A", "NULL", "a, b; c", '"q" 7"', "é😀"]
AWKWARD += ["<r>x</r>", "_x000D_", "a|b [c] &amp;", "Total", "Doe J 2020", "id"]
TEXT = st.lists(st.sampled_from([*AWKWARD, " ", "\n", "\r\n", "\r", "\x0c", "\xa0"]), max_size=3).map("".join)
CHOICES = ["-ve", "'+ve", "None", "1", "a,  b|c"]
FIELDS = {"# of fits": "number", "% of fits": "number", "Category": CHOICES, "Comments": "text"}
FIELDS |= {"Evidence": "quote", "-Onset": {"kind": "date", "max": 2200}}
LABELS = {"+": True, "'-": False, "NA": False, "0": True}
VALUES = {
    # Excel keeps 15 digits.
    "# of fits": st.floats(-1e20, 1e20, allow_subnormal=False).map(lambda number: float(f"{number:.15g}")),
    "% of fits": st.sampled_from([0, -1.234, 1250]),
    "-Onset": st.dates(dt.date(1801, 1, 1), dt.date(2200, 1, 1)),
    "Category": st.sampled_from(CHOICES),
    "Comments": TEXT,
    "Evidence": st.sampled_from(["- fit", "seen\n- fit"]),
}
ANSWER = st.tuples(
    st.sampled_from(["=AB", "NA", "Zoë"]),
    st.sampled_from(list(LABELS)),
    TEXT,
    st.fixed_dictionaries({}, optional=VALUES),
)
EXPORTS = [(f"x{suffix}", None) for suffix in (".csv", ".xlsx", ".parquet", ".json")] + [("x.csv", "redcap")]


def decided(review):
    frame = review.to_frame().drop(columns=["time", "rank"])
    return frame.assign(source=frame["source"].replace("imported", "manual"))


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    ids=st.permutations([id.strip() for id in AWKWARD]),
    answers=st.dictionaries(st.integers(0, 4), st.tuples(st.integers(0, 1), ANSWER), min_size=2),
)
def test_every_export_comes_back_whole(tmp_path_factory, ids, answers):
    folder, numbers = tmp_path_factory.mktemp("trip"), count()
    groups = ["-1", "-1", "02", "02", "2", "2", None, None, None, None]
    notes = pd.DataFrame({"id": ids[:10], "text": "seen\n- fit", "score": range(10), "enc": groups})
    arguments = {"group": "enc", "labels": LABELS, "fields": FIELDS}
    with sw.Review(folder / "first.review", notes, **arguments) as first:
        for pair, (within, (reviewer, label, comment, fields)) in answers.items():
            with sw.Review(folder / "first.review", reviewer=reviewer) as own:
                own.label(ids[2 * pair + within], label, comment, fields=fields)
        expected = decided(first)
        reordered = {"labels": dict(reversed(LABELS.items())), "fields": dict(reversed(FIELDS.items()))}
        with sw.Review(folder / "second.review", notes, **arguments | reordered) as second:
            for by, (name, format) in ((by, export) for by in ("note", "group") for export in EXPORTS):
                file = first.export(folder / f"{next(numbers)}{name}", by=by, format=format)[0]
                second.import_labels(file)
                pd.testing.assert_frame_equal(decided(second), expected, check_like=True, check_exact=True, obj=name)
                assert second.import_labels(file).kept == first.import_labels(file).kept == 0
                second.undo_imports()


@pytest.fixture
def pair(open_review, tmp_path):
    """A review with labels, and an empty one of the same notes."""
    arguments = {"group": "enc", "fields": {"comment 2": "text", "Onset": "date"}}
    first = open_review(encounters(), reviewer="AB", **arguments)
    first.label("f", "No", "=why", fields={"comment 2": "own", "Onset": "2020-03-04"})
    first.label("b", "Yes")
    return first, open_review(encounters(), at=tmp_path / "second.review", **arguments)


@pytest.mark.parametrize("name", ["x.csv", "x.xlsx", "x.parquet", "x.json"])
def test_an_export_by_group_is_matched_by_its_groups_too(pair, tmp_path, name):
    first, second = pair
    second.import_labels(first.export(tmp_path / name, by="group")[0], group="group")
    pd.testing.assert_frame_equal(decided(second), decided(first))


def test_a_frame_comes_back_whether_it_is_ours_or_was_read_from_our_csv(pair, tmp_path):
    first, second = pair
    first.label("d", "No", "'=as typed")
    read = pd.read_csv(first.export(tmp_path / "x.csv")[0], dtype=str)
    for frame in first.to_frame(), read, read.rename(columns=str.upper):
        second.import_labels(frame)
        pd.testing.assert_frame_equal(decided(second), decided(first))
        second.undo_imports()


def test_a_workbook_comes_back_from_further_columns_and_sheets(pair, tmp_path, monkeypatch):
    monkeypatch.setattr("satwidget.outputs.workbooks._SHEET_ROWS", 4)
    first, second = pair
    first.label("d", "No", "<r>ight side\r\nonly")
    first.import_labels(pd.DataFrame({"id": ["h"], "label": "Yes", "comment": "long " * 14_000 + "end"}))
    second.import_labels(first.export(tmp_path / "x.xlsx", text=True)[0])
    pd.testing.assert_frame_equal(decided(second), decided(first))


def test_a_negative_that_a_new_top_note_outranked_does_not_settle_its_group(pair, open_review, tmp_path):
    first, _ = pair
    first.label("e", "No")
    new = pd.DataFrame({"id": ["i"], "text": "new", "score": 5.0, "enc": "1"})
    first.add_notes(new)
    for name in "x.csv", "x.json":
        second = open_review(pd.concat([encounters(), new]), at=tmp_path / f"{name}.review", group="enc")
        receipt = second.import_labels(first.export(tmp_path / name)[0])
        assert (second.note("i").label, second.note("a").label) == (None, "No")
        assert "2  column(s) not read" in str(receipt)


def test_redcaps_codes_are_never_guessed(pair, tmp_path):
    first, second = pair
    records, dictionary = first.export(tmp_path / "study.csv", format="redcap")
    dictionary.unlink()
    with pytest.raises(sw.SatwidgetError, match=r"study_dictionary\.csv"):
        second.import_labels(records)
    second.import_labels(records, id="note_id", label="review_label", meanings={1: "Yes", 2: "No"})
    assert second.note("b").label == "Yes"


def annotation(number, user, label, **more):
    result = {"from_name": "label", "to_name": "note", "type": "choices", "value": {"choices": [label]}}
    return {"id": number, "completed_by": user, "result": [result], "was_cancelled": False, **more}


def worked_on(tasks):
    """As Label Studio holds our tasks after user 1 has uploaded them, and user 2 has labelled three."""
    for number, task in enumerate(tasks, 1):
        own = [one | {"id": number, "completed_by": 1} for one in task.get("annotations", [])]
        task |= {"id": number, "annotations": own}
    tasks[1]["annotations"].insert(0, annotation(20, 2, "No"))
    tasks[3]["annotations"] += [annotation(21, 2, "No"), annotation(22, 2, "Yes")]
    tasks[7]["annotations"] += [annotation(23, 2, "Yes", was_cancelled=True)]
    return tasks


def flattened(tasks):
    """Its JSON-MIN and CSV have a row for each annotation, and the task's number in place of our id."""
    return [
        task["data"]
        | {result["from_name"]: next(iter(result["value"].values()))[0] for result in one["result"]}
        | {"id": task["id"], "annotator": one["completed_by"], "annotation_id": one["id"], "lead_time": 1.5}
        for task in tasks
        for one in task["annotations"]
        if not one.get("was_cancelled")
    ]


@pytest.mark.parametrize("kind", ["JSON", "JSON-MIN", "CSV"])
def test_label_studios_own_exports_keep_our_reviewers_and_add_theirs(pair, tmp_path, kind):
    first, second = pair
    tasks = worked_on(json.loads(first.export(tmp_path / "tasks.json")[0].read_bytes()))
    file = tmp_path / ("project.csv" if kind == "CSV" else "project.json")
    if kind == "CSV":
        pd.DataFrame(flattened(tasks)).sort_index(axis="columns").to_csv(file, index=False)
    else:
        file.write_text(json.dumps(tasks if kind == "JSON" else flattened(tasks)))
    second.import_labels(file)
    kept, added = second.note("f"), second.note("d")
    assert (kept.label, kept.reviewer, kept.comment, kept.fields) == ("No", "AB", "=why", first.note("f").fields)
    assert (added.label, added.reviewer, second.note("h").label) == ("Yes", "Label Studio user 2", None)
    assert [(vote.reviewer, vote.label) for vote in second.disputes()[0].votes] == [
        ("AB", "Yes"),
        ("Label Studio user 2", "No"),
    ]


def test_label_studios_numbers_for_tasks_are_not_taken_for_ids(open_review):
    review = open_review(encounters().assign(id=range(1, 9)))
    flat = pd.DataFrame({"id": [1], "text": SECRET, "label": "Yes", "annotator": 1, "annotation_id": 1, "lead_time": 2})
    with pytest.raises(sw.SatwidgetError, match="Label Studio's own"):
        review.import_labels(flat)


def test_tasks_made_elsewhere_give_their_annotators_and_no_prediction(open_review, tmp_path):
    review = open_review(encounters())
    tasks = [
        {"id": 1, "data": {"id": "a"}, "annotations": [annotation(1, {"id": 4, "email": "cd@example.org"}, "Yes")]},
        {"id": 2, "data": {"id": "b"}, "annotations": [], "predictions": [annotation(2, None, "Yes")]},
    ]
    (tmp_path / "project.json").write_text(json.dumps(tasks))
    assert (review.import_labels(tmp_path / "project.json").kept, review.note("a").reviewer) == (1, "cd@example.org")
    (tmp_path / "broken.json").write_text(json.dumps([*tasks, {"data": {"id": "c"}, "annotations": [SECRET]}]))
    with pytest.raises(sw.SatwidgetError, match=r"^Task 3 of broken\.json is not"):
        review.import_labels(tmp_path / "broken.json")


@pytest.mark.parametrize("comment", ['"a\nc,Yes,True,manual,AB,,,False,True,3,80.0,01,,\nd 70"', '\\"x\\",\n"', '"'])
def test_a_comment_that_looks_like_further_rows_is_still_a_comment(pair, tmp_path, comment):
    first, second = pair
    first.label("b", "Yes", comment)
    second.import_labels(first.export(tmp_path / "x.csv")[0])
    pd.testing.assert_frame_equal(decided(second), decided(first))
