"""The examples of the how-to pages need the reader's own files, so they are not run. Their calls must fit the API."""

import ast
import inspect
import re
from functools import reduce
from pathlib import Path
from textwrap import dedent

import pytest

import satwidget as sw
from tests.samples import ranked_notes

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def calls_in(page):
    for block in re.findall(r"^ *```python\n(.*?)^ *```", page, re.MULTILINE | re.DOTALL):
        for node in ast.walk(ast.parse(dedent(block))):
            if isinstance(node, ast.Call) and re.fullmatch(r"(sw|review)(\.\w+)+", ast.unparse(node.func)):
                yield node


@pytest.fixture
def check(open_review):
    owners = {"sw": sw, "review": open_review(ranked_notes(3))}

    def check(call):
        owner, *names = ast.unparse(call.func).split(".")
        function = reduce(getattr, names, owners[owner])
        inspect.signature(function).bind(*call.args, **{one.arg: None for one in call.keywords if one.arg})

    return check


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if any(calls_in(page))])
def test_every_call_on_a_page_fits_the_api(check, name):
    for call in calls_in(PAGES[name]):
        check(call)


@pytest.mark.parametrize("wrong", ["sw.read_note('a.csv')", "review.export()", "review.label('1', 'Yes', colour=1)"])
def test_a_wrong_name_or_argument_is_found(check, wrong):
    (call,) = calls_in(f"```python\n{wrong}\n```")
    with pytest.raises((AttributeError, TypeError)):
        check(call)
