import pytest

import satwidget as sw
from satwidget.app.folder import StudyFolder
from tests.samples import label_in_turn, ranked_notes

TABLE = "id,text\n1,Fit\n"
NOTES = [f"{number}.txt" for number in range(8)]


def filled(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Fainted at school." if name.endswith((".txt", ".md")) else TABLE)
    return folder


def titles(folder):
    return [entry.title for entry in StudyFolder.at(folder).entries()]


@pytest.mark.parametrize(
    "names",
    [["a.txt"], NOTES, [*NOTES, "index.csv"], ["p1/a.txt", "p2/b.txt"], ["part-0.csv", "part-1.csv"], ["a.ndjson"]],
)
def test_a_folder_of_notes_leads_to_its_form(tmp_path, names):
    assert StudyFolder.at(filled(tmp_path / "export", names)) == StudyFolder(tmp_path, "export")


@pytest.mark.parametrize(
    ("names", "listed"),
    [
        (["notes.csv"], ["notes.csv"]),
        (["notes.csv", "protocol.md", "~$notes.xlsx", ".hidden.csv", "scan.pdf"], ["notes.csv"]),
        (["b.csv", "A.csv"], ["A.csv", "b.csv", "study"]),
        ([f"letters/{name}" for name in NOTES], ["letters"]),
        ([*(f"letters/{name}" for name in NOTES), "notes.csv"], ["letters", "notes.csv", "study"]),
    ],
)
def test_any_other_folder_has_a_start_page_with_what_could_be_reviewed(tmp_path, names, listed):
    folder = filled(tmp_path / "study", names)
    assert StudyFolder.at(folder).first is None
    assert titles(folder) == listed


def test_without_an_argument_a_folder_of_notes_is_offered_as_one(tmp_path, monkeypatch, visit):
    monkeypatch.chdir(filled(tmp_path / "letters", NOTES))
    page = visit(None)
    (entry,) = page.ask("entries")
    page.name = entry["name"]
    assert "8 notes kept" in page.start()["receipt"]
    assert [(entry["title"], entry["is_review"]) for entry in page.ask("entries")] == [("letters", True)]
    assert (tmp_path / "letters.review").is_file()
    assert page.open()["reviewer"] == "AB"


def test_the_start_page_says_where_each_review_stands(form, visit, tmp_path, open_review):
    form(ranked_notes(9)).start()
    label_in_turn(open_review(reviewer="AB"), [1, 0])
    (tmp_path / "broken.review").write_text("Not a review")
    filled(tmp_path, ["more.csv", "notes.csv.review.features/words.csv"])
    page = visit(tmp_path)
    assert sorted(titles(tmp_path)) == ["broken", "more.csv", "notes.csv"]
    standing = page.ask("standing", name="notes.csv.review")
    assert standing["figures"].startswith("2 read, 1 positive")
    assert standing["reviewers"] == ["AB"]
    assert "is not a review" in page.refusal("standing", name="broken.review")


def test_a_review_that_was_made_in_python_opens_under_any_name(visit, tmp_path, open_review):
    open_review(ranked_notes(3), at=tmp_path / "study.db")
    page = visit(tmp_path / "study.db")
    assert page.ask("entry", name=page.name)["is_review"]
    page.open()
    assert page.update() is None


def test_a_pattern_stands_for_its_files(visit, tmp_path):
    for year in (0, 1):
        ranked_notes(2)[year : year + 1].to_csv(tmp_path / f"notes-{year}.csv", index=False)
    assert "2 notes kept" in visit(tmp_path / "notes-*.csv").start()["receipt"]
    page = visit(tmp_path)
    review = page.ask("entries")[0]
    assert review["title"] == "notes-*.csv"
    page.name = review["name"]
    page.open()
    ranked_notes(3)[2:].to_csv(tmp_path / "notes-2.csv", index=False)
    assert page.update()["new"] == 1


def test_a_page_can_open_nothing_outside_its_folder(visit, tmp_path):
    filled(tmp_path, ["study/notes.csv", "other.csv"])
    sw.Review(tmp_path / "other.csv.review", tmp_path / "other.csv").close()
    for name in ["other.csv", "other.csv.review"]:
        (tmp_path / "study" / name).symlink_to(tmp_path / name)
    page = visit(tmp_path / "study" / "notes.csv")
    page.start()
    page.open()
    assert page.ask("files") == ["notes.csv"]
    for name in ["../other.csv", str(tmp_path / "other.csv"), "other.csv", "other.csv.review", "..", "*.csv", ".", ""]:
        requests = {
            "preview": {"name": name, "reading": page.reading},
            "standing": {"name": name},
            "add_notes": {"file": name, "options": {}},
            "import_labels": {"file": name, "reviewer": ""},
        }
        for request, arguments in requests.items():
            assert "not in this folder" in page.refusal(request, **arguments)
