import pandas as pd
import pytest

from satwidget.review import opening
from tests.samples import SECRET, ranked_notes

CHARTS = "id,mrn,csn,text,age\n1,p1,e1,Cough,4\n2,p1,e1,Fever,4\n3,p1,e2,Fit,5\n4,p2,e3,Rash,9\n"


def test_none_for_the_score_keeps_a_pain_score_from_ranking_the_notes(form, open_review):
    page = form("id,text,score\n1,Fainted,2\n2,Rash,9\n")
    assert ["Score", "2"] in page.preview()["note"]["details"]
    assert page.preview(score=False)["note"]["details"] == [["Id", "1"]]
    page.start()
    settings = open_review().settings
    assert (settings.scored, settings.learn) == (0, True)


def test_a_file_without_ids_or_a_known_text_column_is_asked_about_in_turn(form, open_review):
    page = form("mrn,summary\n5,Fainted\n5,Rash\n")
    assert "“(row numbers)”" in page.start()["question"]["cure"]
    assert page.preview(id=False)["question"]["about"] == "text"
    assert page.preview(text="summary")["note"]["text"] == "Fainted"
    assert "2 notes kept" in page.start()["receipt"]
    assert open_review().to_frame(text=True).text.tolist() == ["Fainted", "Rash"]


def test_a_pretrained_model_may_lie_in_the_studys_folder(form, open_review, path, monkeypatch):
    monkeypatch.setattr("satwidget.ranking.encoder._check_installed", list)
    page = form("id,text,score\n1,Fainted,2\n2,Rash,9\n")
    (folder := path.parent / "MiniLM").mkdir()
    for wrong in "MiniLm2", "MiniLM":
        assert (page.start(model=wrong)["question"]["about"], path.exists()) == ("model", False)
    for name in "tokenizer.json", "model.safetensors", "vocab.txt":
        (folder / name).write_text("{}")
    assert page.start(model=' "MiniLM" ')["receipt"]
    assert (open_review().settings.embeddings, open_review().settings.learn) == (str(folder.resolve()), True)
    assert "MiniLM" not in str(page.ask("entries"))


def test_notes_without_any_text_can_be_reviewed(form, open_review):
    page = form("id,age\n1,4\n2,9\n")
    assert page.preview(text=False, keep=["age"])["note"]["details"] == [["Id", "1"], ["age", "4"]]
    page.start(keywords="seiz")
    assert page.open()["reviewer"] == "AB"
    assert open_review().status().total == 2


@pytest.mark.parametrize(
    ("content", "about", "answer", "shown"),
    [
        ("id,text,date\n1,Fit,04/03/2020\n", "dayfirst", True, "4 March 2020"),
        ("id,text,date\n1,Fit,04/03/2020\n", "dayfirst", False, "3 April 2020"),
        ('id,text,score\n1,Fit,"1,234"\n', "decimal", ",", "1.234"),
        ('id,text\n1,"Well, today"\n2,"It spins\n3,Now 64"\n4,Rash\n', "quotes", True, "3 notes kept"),
        ("id,text\n1,Fièvre\n".encode("utf-16-le"), "encoding", "utf-16-le", "Fièvre"),
    ],
)
def test_what_the_reader_finds_ambiguous_is_asked_and_the_answer_shows(form, content, about, answer, shown):
    page = form(content)
    assert page.preview()["question"]["about"] == about
    assert shown in str(page.preview({about: answer})["note"])
    assert page.start()["receipt"]


@pytest.mark.parametrize(
    ("content", "about", "answer"),
    [
        ("id,text,score\n1,Fit,high\n", "score", False),
        ("id,text,date\n1,Fit,soon\n", "date", False),
        ("id,text\n1,Fit\n,Rash\n2,Cough\n", "id", False),
        ("id,text\n1.23457E+15,Fit\n", "id", False),
        ("id,part,text\n1,2,at home\n1,1,Fit\n", "line", "part"),
        ("id,text,note_text\n1,Fit,Rash\n", "text", "note_text"),
    ],
)
def test_a_column_that_cannot_serve_is_asked_about(form, content, about, answer):
    page = form(content)
    assert page.preview()["question"]["about"] == about
    assert page.preview(**{about: answer})["question"] is None


@pytest.mark.parametrize("content", ["", "id,text\n", 'id,text\n1,"Cut off, and\nthen', "id,text\n1,a,b,c\n"])
def test_a_broken_file_is_explained_and_makes_no_review(form, path, content):
    page = form(content)
    assert page.preview()["question"]["problem"]
    assert page.start()["question"]
    assert not path.exists()


def test_a_workbook_with_two_sheets_is_asked_which(visit, tmp_path):
    with pd.ExcelWriter(file := tmp_path / "notes.xlsx") as book:
        ranked_notes(5)[:3].to_excel(book, sheet_name="2019", index=False)
        ranked_notes(5)[3:].to_excel(book, sheet_name="2020", index=False)
    page = visit(file)
    first = page.preview()
    assert (first["question"]["about"], first["sheets"]) == ("sheet", ["2019", "2020"])
    assert page.preview({"sheet": ["2020"]})["note"]["text"] == f"{SECRET} text 3"
    page.preview({"sheet": first["sheets"]})
    assert "5 notes kept" in page.start()["receipt"]


def test_a_first_row_that_is_a_note_is_neither_lost_nor_offered_as_names(form, open_review):
    page = form(f"17,{SECRET} fainted at school\n18,A rash on both arms\n")
    first = page.preview()
    assert (first["question"]["about"], first["columns"]) == ("header", [])
    assert page.preview({"header": False})["columns"] == ["Column 1", "Column 2"]
    page.preview(id="Column 1", text="Column 2")
    page.start()
    review = open_review()
    assert review.to_frame().id.tolist() == ["17", "18"]
    assert SECRET not in str(review.settings.stored())


def test_a_title_is_not_offered_as_the_only_column(form):
    assert form("Seizure notes 2020\n\nmrn,finding\n5,Fainted\n6,Rash\n").preview()["columns"] == ["mrn", "finding"]


def test_the_preview_has_the_text_as_a_reviewer_will_read_it(form):
    page = form("id,findings,impression\n1,<p>No bleed.</p>,Normal\n")
    text = page.preview(text="findings", more_text=["impression"])["note"]["text"]
    assert text == "findings:\nNo bleed.\n\nimpression:\nNormal"


def test_a_large_file_is_previewed_from_its_top_and_start_asks_about_the_rest(form):
    notes = ranked_notes(3000).assign(text="word " * 400).astype({"score": str})
    notes.loc[2999, "score"] = "high"
    page = form(notes)
    assert page.preview()["note"]["is_cut"]
    assert page.start()["question"]["about"] == "score"


@pytest.mark.parametrize(
    ("mode", "total", "sought", "rows"),
    [
        ("notes", 4, "notes", ["notes", "patients"]),
        ("groups", 3, "encounters", ["notes", "encounters", "patients"]),
        ("charts", 2, "patients", ["notes", "patients"]),
        ("patients", 4, "patients", ["notes", "patients"]),
    ],
)
def test_each_mode_makes_its_records(form, open_review, mode, total, sought, rows):
    page = form(CHARTS)
    page.preview(mode=mode, keep=["age"])
    page.start(double="20", target="90%", criteria="A fit")
    settings = open_review().settings
    assert (settings.total, settings.sought, settings.kept) == (total, sought, ("age",))
    assert (settings.double, settings.target, settings.criteria) == (0.2, 0.9, "A fit")
    assert [called for _, called in page.open()["rows"]] == rows


@pytest.mark.parametrize(("mode", "about"), [("groups", "group"), ("charts", "patient"), ("patients", "patient")])
def test_a_mode_asks_for_the_column_that_it_needs(form, mode, about):
    assert form(ranked_notes(3)).preview(mode=mode)["question"]["about"] == about


def test_finding_patients_explains_a_blank_patient(form):
    page = form("id,mrn,text\n1,p1,Fit\n2,,Rash\n")
    page.preview(mode="patients")
    assert "1 have a blank patient" in page.start()["question"]["problem"]


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ({"target": "0.8"}, "Type 80 for 80%"),
        ({"target": "0"}, "above 0"),
        ({"target": "180"}, "from 0 to 100"),
        ({"target": "most"}, "takes a number"),
        ({"double": "0.2"}, "Type 20 for 20%"),
        ({"labels": [["Yes", True], ["yes", False]]}, "Two labels"),
        ({"labels": [["Yes", True]]}, "one negative"),
        ({"labels": []}, "one negative"),
        ({"reviewer": " "}, "Your name"),
    ],
)
def test_a_slip_in_the_form_is_refused_by_name(form, path, typed, named):
    assert named in form(ranked_notes(3)).start(**typed)["question"]["problem"]
    assert not path.exists()


def test_a_leftover_form_leaves_the_review_as_it_is(form, open_review):
    leftover = form(ranked_notes(3))
    form(ranked_notes(3)).start(criteria="A fit", keywords="seiz", target="90")
    before = open_review().settings, open_review().revision
    assert leftover.start("CD") == {"question": None, "receipt": None}
    assert (open_review().settings, open_review().revision) == before


def test_a_form_that_loses_the_race_to_start_leaves_the_review_as_it_is(form, open_review, monkeypatch):
    def overtaken(*arguments):
        monkeypatch.setattr(opening, "create_review", create_review)
        open_review(ranked_notes(3), criteria="A fit")
        create_review(*arguments)

    create_review = opening.create_review
    monkeypatch.setattr(opening, "create_review", overtaken)
    assert form(ranked_notes(3)).start(criteria="Another")["receipt"] is None
    assert open_review().settings.criteria == "A fit"


def test_nothing_about_the_notes_is_in_a_synced_trait(form):
    page = form(ranked_notes(3), f"{SECRET}.csv")
    page.start()
    page.open()
    assert SECRET not in str(page.app.get_state())
