"""Starting a browser. As a script, it exits with 0 if there is one."""

import os
import shutil

from playwright.sync_api import Error, sync_playwright


def launch(playwright):
    """The one in CHROMIUM or on the PATH, or else Edge, Chrome or Playwright's own download."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    choices = [{"executable_path": path}] if path else [{"channel": "msedge"}, {"channel": "chrome"}, {}]
    for choice in choices:
        try:
            # Playwright hides scrollbars, and users' browsers do not.
            return playwright.chromium.launch(ignore_default_args=["--hide-scrollbars"], **choice)
        except Error:
            if choice is choices[-1]:
                raise
    raise AssertionError("unreachable")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        launch(playwright).close()
