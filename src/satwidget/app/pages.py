"""The server of `satwidget open`. Voilà shows one cell's widgets, and runs no code that a page sends it."""

import html
import logging
import tempfile
import webbrowser
from pathlib import Path
from threading import Thread

import nbformat
from tornado.web import RequestHandler
from traitlets import Bool
from traitlets.config import Config
from voila.app import Voila

from satwidget.app.folder import StudyFolder
from satwidget.app.kernels import private_kernels

# Voilà's page would otherwise fetch its icons from a CDN.
_NOTHING_FROM_OUTSIDE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'none'"
#: A kernel whose browser has crashed is ended after so long. One with a page still open never is.
_ABANDONED_SECONDS = 600
_CELL = """
from pathlib import Path
from satwidget.app.folder import StudyFolder
from satwidget.app.widget import App
App(StudyFolder(Path({path!r}), {first!r}), fills_window=True)
"""


class PageServer(Voila):  # type: ignore[misc]
    wants_browser = Bool(True)

    def launch_browser(self) -> None:
        """Voilà calls this once it has a port. Its own version would leave the token out."""
        address = f"{self.connection_url}?token={self.identity_provider.token}"
        print(f"satwidget is at\n\n    {address}\n")
        print("Keep this window open while you review. Ctrl+C ends it; every label is saved already.", flush=True)
        if not self.wants_browser:
            return
        # The token goes through a file, since any account can read a command line.
        # Only its owner can enter this folder, and Voilà removes it at the end.
        link = Path(self.connection_dir, "open.html")
        address = html.escape(address)
        page = f'<meta http-equiv="refresh" content="0;url={address}"><a href="{address}">satwidget</a>'
        link.write_text(page, encoding="utf-8")
        Thread(target=webbrowser.open, args=[link.as_uri()], daemon=True).start()


def _set_xsrf_cookie(request: RequestHandler, **_: object) -> None:
    """A page needs it to end its kernel as it closes. That kernel would otherwise go on holding the reviewer's note."""
    request.xsrf_token  # noqa: B018


def serve(study: StudyFolder, port: int, *, browser: bool) -> None:
    code = _CELL.format(path=str(study.path), first=study.first)
    cell = nbformat.v4.new_code_cell(code)  # type: ignore[no-untyped-call]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    # It serves files from the notebook's folder, so that is not the one with the notes.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page = Path(folder, "satwidget.ipynb")
        nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), page)  # type: ignore[no-untyped-call]
        options = ["--Voila.ip=127.0.0.1", f"--port={port}", "--Voila.auto_token=True", private_kernels()]
        settings = {"headers": {"Content-Security-Policy": _NOTHING_FROM_OUTSIDE}}
        # The servers' running commentary would bury the address.
        logging.getLogger("tornado").setLevel(logging.ERROR)
        config = Config(
            Application={"log_level": logging.ERROR},
            VoilaConfiguration={"prelaunch_hook": _set_xsrf_cookie},
            MappingKernelManager={"cull_idle_timeout": _ABANDONED_SECONDS, "cull_interval": 60},
        )
        PageServer.launch_instance(
            [str(page), *options], config=config, open_browser=True, wants_browser=browser, tornado_settings=settings
        )
