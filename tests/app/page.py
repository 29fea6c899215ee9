import re

import satwidget as sw
from tests.widgets.browser import Browser

#: An argument, a value of Python's or a word of the notebook.
PYTHON = re.compile(r"\w=|\b(True|False|None|DataFrame|dict|kernel|[Pp]ass)\b")


class Page:
    """Stands in for the pages of one tab. Nothing that it is told has Python's words."""

    def __init__(self, source):
        self.app = sw.review_form(source)
        self._browser = Browser(self.app)
        self.site = self.ask("site")
        self.name = self.site["first"]
        self.reading = {"options": {}, "mode": "notes", "columns": {}, "more_text": [], "keep": []}

    def ask(self, type, **arguments):
        reply = self._browser.ask(type, **arguments)
        assert "error" not in reply, reply["error"]
        result = reply["result"]
        if isinstance(result, dict):
            question = result.get("question") or {}
            receipt = result.get("receipt") or (result.get("note") or {}).get("receipt", [])
            assert not PYTHON.search(" ".join([*question.values(), *receipt]))
        return result

    def refusal(self, type, **arguments):
        error = self._browser.ask(type, **arguments)["error"]
        assert not PYTHON.search(error)
        return error

    def preview(self, options=None, **changes):
        """`changes` are columns by their roles, or other parts of the reading."""
        self.reading["options"] |= options or {}
        for name, value in changes.items():
            (self.reading if name in self.reading else self.reading["columns"])[name] = value
        preview = self.ask("preview", name=self.name, reading=self.reading)
        self.reading = preview["reading"]
        return preview

    def start(self, reviewer="AB", target="80", model="", **codebook):
        self.preview()
        form = {"reading": self.reading, "codebook": self.site["codebook"] | codebook, "target": target}
        return self.ask("start", name=self.name, reviewer=reviewer, model=model, **form)

    def open(self, reviewer="AB"):
        return self.ask("open", name=self.name, reviewer=reviewer)

    def update(self, seen=None, **options):
        return self.ask("update", name=self.name, options=options, seen=seen)
