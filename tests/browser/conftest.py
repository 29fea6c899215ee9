from contextlib import ExitStack
from uuid import uuid4

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.chromium import launch
from tests.browser.lab import Lab


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab")) as lab:
        yield lab


@pytest.fixture
def run(lab, browser):
    """Opens a notebook and runs it: one of the demo's by name, or a new one on `notes` in a folder of its own."""
    opened = []
    with ExitStack() as stack:

        def run(cells, notes=None, **options):
            if isinstance(cells, str):
                notebook = stack.enter_context(lab.notebook(browser, cells, **options))
            else:
                notebook = stack.enter_context(lab.notebook(browser, f"{uuid4().hex}/test.ipynb", cells, **options))
                notes.to_csv(notebook.path.with_name("notes.csv"), index=False)
            opened.append(notebook)
            notebook.run_all()
            return notebook

        yield run
    for notebook in opened:
        assert notebook.outside == []
        # The widgets' code is loaded from blob: URLs. Errors from elsewhere are JupyterLab's own.
        assert [error for error in notebook.errors if "blob:" in error] == []
