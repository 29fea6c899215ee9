"""The pages that `satwidget open` serves, and what a clinician does on them."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import expect

from tests.browser.lab import Notebook, kill
from tests.postgres import free_port

#: A tab waits for a kernel to start, and for it to load the libraries.
LOADING_MS = 120_000
HAS_GONE = """shown => {
    const text = document.querySelector(".sw-pane .sw-text");
    return !text?.offsetParent || text.textContent !== shown;
}"""
COMMAND = "from satwidget.cli import main; main()"


class Server:
    """`satwidget open`, run in `folder` with these `arguments`. Its log and its downloads go to `home`."""

    def __init__(self, browser, folder, *arguments, home, python=sys.executable, environment=None):
        self.browser, self.folder, self.home, self.tabs = browser, folder, Path(home), []
        self.log = self.home / "server.log"
        command = [python, "-c", COMMAND, "open", *arguments, "--no-browser", f"--port={free_port()}"]
        with self.log.open("w") as log:
            self.process = psutil.Popen(command, env=environment, cwd=folder, stdout=log, stderr=subprocess.STDOUT)

    def __enter__(self):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and self.process.poll() is None:
            if found := re.search(r"(http://127\.0\.0\.1:\d+)/\?token=\w+(?=\s)", self.log.read_text()):
                self.address, self.url = found[0], found[1]
                return self
            time.sleep(0.2)
        kill(self.process)
        raise RuntimeError(f"satwidget open did not start:\n{self.log.read_text()}")

    def __exit__(self, *_):
        try:
            for tab in self.tabs:
                tab.page.context.close()
            # Unlike a kill, this lets it remove its temporary folders.
            self.process.terminate()
            psutil.wait_procs([self.process], timeout=15)
        finally:
            kill(self.process)

    def tab(self, beside=None, **options):
        """A tab in a new browser, or in that of the tab `beside`."""
        self.tabs.append(tab := Tab(self, context=beside and beside.page.context, **options))
        tab.page.goto(self.address, timeout=LOADING_MS)
        tab.wait()
        return tab


class Tab(Notebook):
    def __init__(self, server, **options):
        super().__init__(server.browser, server.url, server.folder, **options)
        self._downloads = server.home / "downloads"
        self.app = self.page.locator(".sw-app")
        self.preview = self.page.get_by_role("region", name="Preview")
        self.refusal = self.app.locator(".sw-work .sw-trouble:not(:empty)")
        self.notices = self.app.locator(".sw-notices")
        #: What a download or an import has to say.
        self.result = self.app.locator(".sw-app-result")

    def wait(self):
        expect(self.app.locator("h2").first).to_be_visible(timeout=LOADING_MS)

    def reload(self):
        self.page.reload(timeout=LOADING_MS)
        self.wait()

    def click(self, name):
        self.app.get_by_role("button", name=name, exact=True).click()

    def box(self, name):
        return self.app.get_by_label(name, exact=True).and_(self.app.locator("input, select, textarea"))

    def fill(self, answers):
        """By the name of each box, list or tick: its text, its option, or whether it is ticked."""
        for name, answer in answers.items():
            box = self.box(name)
            if isinstance(answer, bool):
                box.set_checked(answer)
            elif box.evaluate("box => box.tagName") == "SELECT":
                box.select_option(label=answer)
            else:
                box.fill(answer)

    def choose(self, title):
        """A review or a file of the start page."""
        self.app.get_by_role("listitem", name=title, exact=True).get_by_role("button").click()

    def start_review(self, name, answers=None):
        self.fill({"Your name": name, **(answers or {})})
        self.click("Start")
        self._wait_for_workbench()

    def carry_on(self, name, *, is_new=False):
        """From the page that asks who you are."""
        self.fill({"Somebody new to this review": True, "Your name": name} if is_new else {name: True})
        self.click("Carry on")
        self._wait_for_workbench()

    def change_reviewer(self, name, *, is_new=False):
        self.click("Change reviewer")
        self.carry_on(name, is_new=is_new)

    def label(self, keys):
        """Presses each key on a note of its own. The notes have to differ in their text."""
        for key in keys:
            self.text.click()
            shown = self.text.text_content()
            self.press(key)
            self.page.wait_for_function(HAS_GONE, arg=shown)

    def download(self, what, answers=None):
        """The files of "the labels" or of "the report and its trail", and what the page says of them."""
        arrived = []

        def arrive(download):
            arrived.append(download)

        self.page.on("download", arrive)
        self.click("Download")
        self.fill(answers or {})
        self.click(f"Download {what}")
        links = self.result.get_by_role("link")
        expect(links.first).to_be_visible(timeout=LOADING_MS)
        # Counted first, since a download may arrive during any call to the browser.
        expected = links.count()
        while len(arrived) < expected:
            self.page.wait_for_event("download")
        self.page.remove_listener("download", arrive)
        files = []
        for download in arrived:
            download.save_as(file := self._downloads / download.suggested_filename)
            files.append(file)
        said = self.result.locator("strong").text_content()
        self.click("Close")
        return sorted(files), said

    def _wait_for_workbench(self):
        expect(self.status.or_(self.refusal)).to_be_visible(timeout=LOADING_MS)
        assert self.refusal.all_text_contents() == []
        expect(self.status).to_contain_text(" read,")


@contextmanager
def opened(browser, file, home, python=sys.executable, environment=None, **options):
    """One tab on one file."""
    with Server(browser, file.parent, file.name, home=home, python=python, environment=environment) as server:
        yield server.tab(**options)
