import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import satwidget as sw

LESSONS = sorted((Path(__file__).parents[2] / "notebooks").glob("workshop-*.ipynb"))


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workshop")
    (folder / "workshop-seed.txt").write_text("class")
    return folder


# One worker takes the lessons in order, as a learner does, since each finds the files of those before.
@pytest.mark.xdist_group("workshop")
@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_each_lesson_runs_with_its_solutions(lesson, classroom):
    notebook = nbformat.read(lesson, 4)
    solutions = 0
    for at, cell in enumerate(notebook.cells):
        if solution := re.search(r"(?s)Solution</summary>\s*```python\n(.*?)```", cell.source):
            notebook.cells[at], solutions = nbformat.v4.new_code_cell(solution[1]), solutions + 1
        for linked in re.findall(r"\]\((.*?\.ipynb)\)", cell.source):
            assert lesson.with_name(linked).exists()
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": classroom}}).execute()
    assert solutions == sum("**Exercise.**" in cell.source for cell in notebook.cells) > 0
    assert [out for cell in notebook.cells for out in cell.get("outputs", []) if out.get("name") == "stderr"] == []


def test_the_course_takes_ninety_minutes():
    titles = (nbformat.read(lesson, 4).cells[0].source for lesson in LESSONS)
    assert sum(int(re.search(r"\((\d+) minutes\)", title)[1]) for title in titles) == 90


def test_each_learner_keeps_their_own_notes_and_learns_what_they_missed(tmp_path, monkeypatch, open_review, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "workshop-seed.txt").write_text("one")
    me = sw.demo.Workshop()
    assert "truth" not in me.notes
    assert me.notes.equals(sw.demo.Workshop().notes)
    (tmp_path / "workshop-seed.txt").unlink()
    assert not me.notes.text.equals(sw.demo.Workshop().notes.text)

    review = open_review(me.notes, **me.set_up)
    everything = len(me.reveal(review))
    me.read_on(review, 25)
    me.read_on(review, 25)
    assert (review.status().reviewed, len(me.reveal(review))) == (25, everything - review.status().found)
    review.label(review.recent(25, label="Status epilepticus")[0].id, "No seizure")
    assert me.reveal(review).why.value_counts()["labelled No seizure"] == 1
    assert f"There are {everything} positive" in capsys.readouterr().out
