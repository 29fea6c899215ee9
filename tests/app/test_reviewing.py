import io
import os
from base64 import b64decode

import pandas as pd
import pytest

import satwidget as sw
from satwidget.widgets.panel_messages import TeamView
from tests.samples import SECRET, label_in_turn, ranked_notes
from tests.widgets.browser import Browser


@pytest.fixture
def page(form):
    page = form(ranked_notes(6))
    page.start(double="100")
    page.open()
    return page


def rewrite(file, content):
    """A moment after the review was created, however coarse the drive's clock is."""
    file.write_text(content if isinstance(content, str) else content.to_csv(index=False))
    os.utime(file, (later := file.stat().st_mtime + 5, later))


def files_of(download):
    return {file["name"]: b64decode(file["content"]) for file in download["files"]}


def test_leaving_hands_back_the_note_on_offer(page, open_review):
    Browser(page.app._open[1]).ask("hello", view="one")
    assert open_review().team().reading.to_dict() == {"AB": True}
    page.ask("leave")
    assert open_review(reviewer="CD").next().rank == 1
    assert "no longer open" in page.refusal("download_report", offset=0)


def test_a_name_in_other_letters_is_the_same_reviewer(page, open_review):
    label_in_turn(open_review(reviewer="AB"), [1])
    assert page.open(" ab ")["reviewer"] == "AB"


def test_an_unchanged_file_is_compared_only_once(page):
    update = page.update()
    assert (update["new"], update["missing"], update["question"], update["is_newer"]) == (0, 0, None, False)
    assert page.update(seen=update["stamp"]) is None


def test_the_new_notes_of_an_updated_file_are_offered_and_then_added(page, tmp_path, open_review):
    seen = page.update()["stamp"]
    rewrite(tmp_path / "notes.csv", ranked_notes(9)[1:])
    update = page.update(seen=seen)
    assert (update["new"], update["missing"], update["is_newer"]) == (3, 1, True)
    assert open_review().status().total == 6
    assert "3 notes kept" in page.ask("add_notes", file="notes.csv", options={})
    assert (open_review().status().total, page.update()["new"]) == (9, 0)


@pytest.mark.parametrize(
    ("notes", "why"),
    [
        (ranked_notes(9).replace(f"{SECRET} text 2", "Amended"), "1 with another text). The first is note 3 from"),
        (ranked_notes(9).assign(score=1), "with another score"),
        (ranked_notes(9).rename(columns={"text": "words"}), "no column 'text'"),
    ],
)
def test_an_updated_file_that_cannot_be_added_says_why(page, tmp_path, notes, why):
    rewrite(tmp_path / "notes.csv", notes)
    question = page.update()["question"]
    assert (question["about"], question["cure"]) == ("", "")
    assert why in question["problem"]
    assert why in page.refusal("add_notes", file="notes.csv", options={})


def test_a_review_carries_on_without_its_file_of_notes(page, tmp_path):
    (tmp_path / "notes.csv").unlink()
    page.name = "notes.csv.review"
    page.open()
    assert page.update() is None


def test_an_update_is_read_as_the_first_file_was_and_asks_what_the_review_does_not_keep(form, tmp_path):
    page = form(first := "17,Fainted at school today,04/03/2020\n")
    page.preview({"header": False, "dayfirst": True}, id="Column 1", text="Column 2", date="Column 3")
    page.start()
    page.open()
    rewrite(tmp_path / "notes.csv", f"{first}18,A rash on both arms,05/03/2020\n")
    assert page.update()["question"]["about"] == "dayfirst"
    assert page.update(dayfirst=True)["new"] == 1


def test_a_colleagues_labels_are_imported_under_their_name_and_can_be_taken_back(page, tmp_path, open_review):
    (tmp_path / "theirs.csv").write_text(f"id,label\n{SECRET}-4,Yes\n")
    assert "1 labels kept" in page.ask("import_labels", file="theirs.csv", reviewer="CD")
    assert open_review().to_frame().reviewer.dropna().tolist() == ["CD"]
    assert page.ask("undo_imports") == 1


@pytest.mark.parametrize("content", ["id,label\nSECRET-4,Perhaps\n", "id,age\nSECRET-4,3\n", "who,label\n4,Yes\n"])
def test_labels_that_cannot_be_imported_are_refused_in_plain_words(page, tmp_path, content):
    (tmp_path / "theirs.csv").write_text(content)
    assert "theirs.csv" in page.refusal("import_labels", file="theirs.csv", reviewer="")


def test_a_download_has_its_time_and_count_and_leaves_the_folder_as_it_is(page, tmp_path, open_review):
    label_in_turn(open_review(reviewer="AB"), [1, 0])
    (edited := tmp_path / "notes.csv labels.xlsx").write_text("Edited")
    before = set(tmp_path.iterdir())
    download = page.ask("download_labels", by="note", layout="excel", offset=0)
    ((name, content),) = files_of(download).items()
    time = name.removesuffix(".xlsx")[-8:].replace(".", ":")
    assert download["summary"] == f"Made at {time}, with 2 of 6 notes labelled. No label is hidden."
    assert pd.read_excel(io.BytesIO(content), engine="openpyxl").label.dropna().tolist() == ["Yes", "No"]
    assert (set(tmp_path.iterdir()), edited.read_text()) == (before, "Edited")


@pytest.mark.parametrize("layout", ["csv", "redcap"])
@pytest.mark.parametrize("by", ["note", "group", "patient"])
def test_no_download_shows_a_second_reviewer_the_first_labels(form, open_review, by, layout):
    page = form(ranked_notes(6).assign(csn=list("aabcde"), mrn=list("ppqrst")))
    page.preview(mode="groups")
    page.start(double="100")
    first = open_review(reviewer="AB")
    for _ in range(2):
        first.label(first.next().id, "Yes", "Telltale")
    page.open("CD")
    download = page.ask("download_labels", by=by, layout=layout, offset=0)
    assert " 0 of " in download["summary"]
    assert "2 labels are hidden" in download["summary"]
    records, *dictionary = files_of(download).values()
    assert len(dictionary) == (layout == "redcap")
    assert not any(word in records for word in (b"Yes", b"Telltale", b"AB"))


def test_the_report_comes_with_the_trail_whose_fingerprint_it_prints(page, tmp_path, open_review):
    label_in_turn(open_review(reviewer="AB"), [1, 0])
    download = page.ask("download_report", offset=0)
    assert download["summary"].endswith("with 2 read, 1 positive.")
    report, trail = files_of(download).values()
    (file := tmp_path / "trail.jsonl").write_bytes(trail)
    assert sw.verify(file).fingerprint in report.decode()


def test_both_reviewers_fields_are_counted_where_they_differ_and_can_be_downloaded(page, open_review):
    first, second = open_review(reviewer="AB", fields={"Size": "number"}), open_review(reviewer="CD")
    assert "No record has the answers of two" in page.refusal("download_both_labels", offset=0)
    for sizes in (4, 4), (14, 33):
        for review, size in zip((first, second), sizes, strict=True):
            review.label(review.next().id, "Yes", fields={"Size": size})
    download = page.ask("download_both_labels", offset=0)
    assert download["summary"].endswith("with two rows for each of 2 notes.")
    (content,) = files_of(download).values()
    assert pd.read_excel(io.BytesIO(content), engine="openpyxl").Size.tolist() == [4, 4, 14, 33]
    assert first.to_frame().fields_differ.tolist()[:3] == [False, True, False]
    assert "with other values in the fields: 1." in TeamView.of(first._workspace.summary()).summary


def test_the_counts_in_settings_give_no_first_label_away(page, open_review):
    label_in_turn(open_review(reviewer="AB"), [1, 0])
    for reviewer, counts, hidden in ("AB", [1, 1], 0), ("CD", [0, 0], 2):
        page.open(reviewer)
        codebook = Browser(page.app._open[1]).ask("codebook")["result"]
        assert ([count for _, count in codebook["counts"]][:2], codebook["hidden"]) == (counts, hidden)
