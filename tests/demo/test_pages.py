"""What can be checked by reading the notebooks, without running them."""

import ast
import builtins
import re
from collections import Counter
from itertools import pairwise

import pytest

from tests.demo.pages import LESSONS, NOTEBOOKS, cells_of, solution_of

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)

#: The paces that docs/workshop.md states.
WORDS_READ_A_MINUTE = 150
LINES_OF_CODE_READ_A_MINUTE = 15
CHARACTERS_TYPED_A_MINUTE = 150
MINUTES_FOR_AN_OUTPUT = 1 / 3
MINUTES_TO_THINK_ABOUT_AN_EXERCISE = 1
MINUTES_FOR_A_NOTE = 1 / 3
#: To open a notebook, wait for its cells, and shut it down.
MINUTES_OF_WAITING = 1
#: For each lesson, what it asks of a student in a widget or the file list.
MINUTES_IN_WIDGETS = {
    1: 2 + 15 * MINUTES_FOR_A_NOTE,
    4: 1 + 10 * MINUTES_FOR_A_NOTE,
    5: 1 + 8 * MINUTES_FOR_A_NOTE,
    6: 2,
    7: 2,
}


def minutes_of_work(lesson):
    minutes = MINUTES_OF_WAITING + MINUTES_IN_WIDGETS.get(LESSONS.index(lesson) + 1, 0)
    for cell in cells_of(lesson):
        if solution := solution_of(cell):
            minutes += MINUTES_TO_THINK_ABOUT_AN_EXERCISE + len(solution) / CHARACTERS_TYPED_A_MINUTE
        if cell.cell_type == "markdown":
            minutes += len(cell.source.replace(solution or "", "").split()) / WORDS_READ_A_MINUTE
        else:
            lines = [line for line in cell.source.splitlines() if line]
            minutes += MINUTES_FOR_AN_OUTPUT + len(lines) / LINES_OF_CODE_READ_A_MINUTE
    return minutes


def minutes_in_title(lesson):
    return int(re.search(r"\((\d+) minutes\)", cells_of(lesson)[0].source)[1])


def names_needed(code):
    """The variables, attributes, arguments and keys that the code uses, but for its own and those of Python."""
    used, made = set(), set(dir(builtins))
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                made.add(name)
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
                used.add(name)
            case ast.Subscript(slice=key):
                parts = [part.value for part in ast.walk(key) if isinstance(part, ast.Constant)]
                used.update(part for part in parts if isinstance(part, str))
    return used - made


def names_not_shown(cells):
    """Those that a solution needs, and that are in no code above it. Other solutions are folded, and do not count."""
    shown, missing = "", set()
    for cell in cells:
        if solution := solution_of(cell):
            missing |= {name for name in names_needed(solution) if not re.search(rf"\b{re.escape(name)}\b", shown)}
        elif cell.cell_type == "code":
            shown += f"\n{cell.source}"
        else:
            shown += "\n".join(["", *re.findall(r"`(.*?)`", cell.source)])
    return missing


@each_lesson
def test_each_solution_uses_only_names_that_its_page_has_shown(lesson):
    assert names_not_shown(cells_of(lesson)) == set()


def test_a_name_that_only_a_solution_shows_is_noticed():
    cells = cells_of(LESSONS[3])
    for cell in cells:
        if not solution_of(cell):
            cell.source = cell.source.replace("KEYWORDS", "")
    assert names_not_shown(cells) == {"KEYWORDS"}


@each_lesson
def test_each_exercise_has_a_cell_to_work_in_and_then_its_solution(lesson):
    cells = cells_of(lesson)
    exercises = [at for at, cell in enumerate(cells) if "**Exercise.**" in cell.source]
    assert {cells[at + 1].source for at in exercises} == {"# Your turn."}
    assert [at + 2 for at in exercises] == [at for at, cell in enumerate(cells) if solution_of(cell)]


@each_lesson
def test_each_lesson_fits_the_minutes_in_its_title(lesson):
    assert minutes_of_work(lesson) <= minutes_in_title(lesson) < minutes_of_work(lesson) + 2


def test_the_course_takes_ninety_minutes_as_the_guide_lays_them_out():
    guide = (NOTEBOOKS.parent / "docs" / "workshop.md").read_text(encoding="utf-8")
    minutes = [minutes_in_title(lesson) for lesson in LESSONS]
    assert sum(minutes) == 90
    assert re.findall(r"(?m)^\| (\d+) \| (\d)\. ", guide) == [
        (str(count), str(at)) for at, count in enumerate(minutes, 1)
    ]


def test_each_lesson_has_its_kernel_shut_down_and_leads_to_the_next():
    for lesson, following in pairwise(LESSONS):
        assert re.search(rf"Shut Down Kernel.*\({following.name}\)", cells_of(lesson)[-1].source)


def test_every_link_leads_to_a_notebook():
    pages = [cell.source for notebook in NOTEBOOKS.glob("*.ipynb") for cell in cells_of(notebook)]
    linked = set(re.findall(r"\]\((.*?\.ipynb)\)", "\n".join(pages)))
    assert linked == {notebook.name for notebook in NOTEBOOKS.glob("*.ipynb")} - {"demo.ipynb"}


def test_notebooks_share_no_review_but_the_workshops_first():
    """They all lie in one folder, and a review refuses other notes than its own."""
    files = Counter()
    for notebook in NOTEBOOKS.glob("*.ipynb"):
        files.update({name for cell in cells_of(notebook) for name in re.findall(r'"([\w-]+\.review)"', cell.source)})
    assert [name for name, notebooks in files.items() if notebooks > 1] == ["first.review"]
