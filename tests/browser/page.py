"""The page that `satwidget open` serves."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from tests.browser.lab import Notebook, kill
from tests.postgres import free_port


@contextmanager
def opened(browser, file, python=sys.executable, environment=None, **options):
    """Yields the page, which has the `server` process and its `address` with the token."""
    log, command = file.with_name("server.log"), [python, "-c", "from satwidget.cli import main; main()", "open", file]
    with log.open("w") as output:
        arguments = ["--no-browser", f"--port={free_port()}"]
        server = psutil.Popen(
            [*command, *arguments], env=environment, cwd=file.parent, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + 60
        while not (found := re.search(r"(http://127\.0\.0\.1:\d+)/\?token=\w+\s", log.read_text())):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        page = Notebook(browser, found[1], file, **options)
        page.server, page.address = server, found[0].strip()
        try:
            page.page.goto(page.address, timeout=120_000)
            yield page
        finally:
            page.page.context.close()
    finally:
        kill(server)
