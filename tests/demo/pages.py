"""The notebooks as a student meets them: what each page says, and what its cells print."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("workshop-*.ipynb"))
#: A review draws the seed of its coins anew, which would give each run of a test other figures.
FIX_THE_COINS = "import satwidget.review.log.state as _state; _state.token_hex = lambda size: 'seed'"


def solution_of(cell):
    """The code in a folded solution, or None for any other cell."""
    found = re.search(r"(?s)Solution</summary>\s*```python\n(.*?)\n```", cell.source)
    return found and found[1]


def cells_of(path):
    return nbformat.read(path, 4).cells


@dataclass(frozen=True)
class Page:
    prose: str
    #: Each cell's code, and the text that it leaves on the screen.
    outputs: dict[str, str]

    def says(self, words):
        return words in self.prose

    def output(self, code):
        """That of the only cell which has this code in it."""
        [output] = [output for source, output in self.outputs.items() if code in source]
        return output

    def numbers(self, code, pattern):
        """What the pattern's groups match in that output: a number for each match, or a list if it has several."""
        rows = [
            [float(group.replace(",", "")) for group in match.groups()]
            for match in re.finditer(pattern, self.output(code), re.MULTILINE)
        ]
        assert rows, f"{pattern} is not in:\n{self.output(code)}"
        return [row if len(row) > 1 else row[0] for row in rows]


def run_twice(path, folder):
    """Runs each cell and each solution twice in a row, and gives the page after the first runs and after the second."""
    cells = cells_of(path)
    codes = [(solution_of(cell) if cell.cell_type == "markdown" else cell.source, cell.metadata) for cell in cells]
    codes = [(code, metadata) for code, metadata in codes if code]
    runs = [nbformat.v4.new_code_cell(code, metadata=metadata) for code, metadata in codes for _ in range(2)]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(FIX_THE_COINS), *runs])
    NotebookClient(notebook, timeout=600, kernel_name="python3", resources={"metadata": {"path": folder}}).execute()
    runs = notebook.cells[1:]
    assert [output.text for cell in runs for output in cell.outputs if output.get("name") == "stderr"] == []
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return [Page(prose, {cell.source: _on_screen(cell.outputs) for cell in runs[run::2]}) for run in range(2)]


def _on_screen(outputs):
    """A line of progress is written over, and a table is read from its HTML, with a bar between its cells."""
    printed = "".join(output.get("text", "") for output in outputs)
    lines = [line.rpartition("\r")[2] for line in printed.split("\n")]
    for output in outputs:
        data = output.get("data", {})
        if output.output_type == "error":
            lines.append(f"{output.ename}: {output.evalue}")
        elif "<table" in data.get("text/html", ""):
            rows = re.findall(r"(?s)<tr.*?</tr>", data["text/html"])
            lines += [" | ".join(re.findall(r"(?s)<t[dh]\b[^>]*>(.*?)</t[dh]>", row)) for row in rows]
        elif "text/plain" in data:
            lines.append(data["text/plain"])
    return "\n".join(lines)
