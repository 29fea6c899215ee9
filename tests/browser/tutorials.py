"""Following a tutorial of the manual in JupyterLab, from its Markdown. The tests and the screenshots share this.

The numbered sections of a page are read in order:

| the page has | the reader |
|---|---|
| a block of Python | pastes it into a new cell, and runs it |
| `<kbd>N</kbd>` | presses that key |
| `<kbd>N</kbd> until ... "words"` | presses it until those words show |
| type `Leg` | types that |
| click **Errors**, or click the note | clicks it |
| scroll back up to the workbench | looks there, and no longer at the last cell's output |
| "words in quotes", a block quote, or a table | sees them. An ellipsis stands for whatever varies |
| a picture | sees what it shows, so this is where it is taken |
"""

import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

TUTORIALS = Path(__file__).parents[2] / "docs" / "tutorials"
VIEWPORT = {"width": 1500, "height": 900}
_STEP = re.compile(
    r"""
    ^```python\n(?P<run>(?s:.*?))\n```
    | ^!\[.*\]\(.*/(?P<picture>[\w-]+)\.png\)
    | ^>\ (?P<see_line>.+)
    | (?P<see_table>(?:^\|.*\n)+)
    | "(?P<see>[^"]+)"
    | (?P<press_until><kbd>\w</kbd>\s+until\s[^"]*"[^"]+")
    | <kbd>(?P<press>.+?)</kbd>
    | \btype\s+`(?P<type>.+?)`
    | \bclick\s+\*\*(?P<click>[^*]+)\*\*
    | \bclick\s+the\s+(?P<click_note>note)
    | \bscroll\s+back\s+up\s+to\s+the\s+(?P<scroll>workbench)
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_KEYS = {"→": "ArrowRight", "←": "ArrowLeft"}
# A simulated reviewer may have hundreds of labels to give, on a busy machine.
_PATIENCE_MS = 120_000


def steps_of(name):
    """Each step of a tutorial, as its kind and its words."""
    sections = (TUTORIALS / f"{name}.md").read_text(encoding="utf-8").split("\n## ")
    numbered = "\n".join(section for section in sections if section[0].isdigit())
    return [(step.lastgroup, step[step.lastgroup]) for step in _STEP.finditer(numbered)]


def pattern_of(words):
    parts = (r"\s+".join(map(re.escape, part.split())) for part in words.split("…"))
    return re.compile(".*".join(parts))


@contextmanager
def new_notebook(lab, browser, folder, **options):
    with lab.notebook(browser, f"{folder}/tutorial.ipynb", [""], viewport=VIEWPORT, **options) as notebook:
        yield notebook


def follow(notebook, name):
    """Does every step. Yields the name of each picture and the workbench, at the moment that it should show."""
    page = notebook.page
    workbench = page.locator(".sw:has(.sw-status)")
    in_view = None
    for kind, words in steps_of(name):
        match kind:
            case "run":
                in_view = _run(notebook, words)
            case "scroll":
                in_view = workbench
                notebook.show(workbench)
            case "click_note":
                in_view = workbench
                notebook.show(workbench)
                notebook.text.click()
            case "click":
                button, tab = (in_view.get_by_role(role, name=words) for role in ("button", "tab"))
                button.or_(tab).first.click()
            case "press":
                _press(notebook, words)
            case "press_until":
                _press_until(notebook, in_view, *re.fullmatch(r'<kbd>(.).*"(.+)"', words, re.DOTALL).groups())
            case "type":
                notebook.type(words)
            case "see" | "see_line":
                expect(in_view).to_contain_text(pattern_of(words), use_inner_text=True, timeout=_PATIENCE_MS)
            case "see_table":
                _expect_table(in_view, words)
            case "picture":
                notebook.show(workbench)
                yield words, workbench
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']", has_text="Traceback")).to_have_count(0)


def _run(notebook, code):
    """In the empty cell at the end. Gives that cell's output."""
    cells = notebook.page.locator(".jp-CodeCell")
    cell = cells.nth(cells.count() - 1)
    cell.locator(".cm-content").click()
    notebook.page.keyboard.insert_text(code)
    notebook.page.keyboard.press("Shift+Enter")
    expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"), timeout=_PATIENCE_MS)
    return cell.locator(".jp-OutputArea")


def _press(notebook, key):
    """A page names a letter by its capital, as the keyboard does."""
    notebook.press(_KEYS.get(key, key.lower() if len(key) == 1 else key))


def _press_until(notebook, in_view, key, words):
    for _ in range(30):
        _press(notebook, key)
        notebook.look()
        if pattern_of(words).search(in_view.inner_text()):
            return
    raise AssertionError(f"Pressing {key} never shows {words!r}.")


def _expect_table(output, table):
    _, _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
    shown = output.locator("tbody tr")
    expect(shown).to_have_count(len(rows))
    for number, cells in enumerate(rows):
        expect(shown.nth(number)).to_contain_text(pattern_of(" ".join(cells)), use_inner_text=True)
