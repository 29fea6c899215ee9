"""A real JupyterLab on loopback, and a notebook in it. The tests and the benchmarks share this."""

import json
import os
import re
import secrets
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import expect

from tests.postgres import free_port

LAPTOP = {"width": 1366, "height": 768}
# The pane ignores a label within 200 ms of drawing a note.
GLANCE_MS = 260
# And within a second of one that came unasked, which a kernel may take another to notice.
SURPRISE_MS = 2500
# A frame that comes within 40 ms adds nothing, or the benchmark's presses would fall in step with the frames.
LOOK = """async milliseconds => {
    const began = performance.now();
    await new Promise(requestAnimationFrame);
    await new Promise(done => setTimeout(done, milliseconds - Math.min(performance.now() - began, 40)));
}"""
IS_READY = """(kernel => kernel?.status === "idle" && kernel.connectionStatus === "connected")(
    window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel
)"""
SETTINGS = {
    "@jupyter-widgets/jupyterlab-manager/plugin": {"saveState": True},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
    "@jupyterlab/apputils-extension/themes": {"adaptive-theme": True},
}

expect.set_options(timeout=30_000)


def kill(server):
    """With its kernels."""
    with suppress(psutil.NoSuchProcess):
        for process in [*server.children(recursive=True), server]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
    server.wait()


class Lab:
    """The server that `satwidget demo` starts, with a home of its own. `python` is that of the installation."""

    def __init__(self, folder, python=sys.executable, environment=os.environ, as_binder=False):
        self.root = Path(folder) / "root"
        self.log = Path(folder) / "server.log"
        self.token = secrets.token_hex()
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        names = ["JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME", "JUPYTERLAB_SETTINGS", "JUPYTERLAB_WORKSPACES"]
        homes = {f"{name}_DIR": str(Path(folder) / name) for name in names}
        for plugin, values in SETTINGS.items():
            file = Path(homes["JUPYTERLAB_SETTINGS_DIR"], f"{plugin}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        command = [
            python,
            "-c",
            "from satwidget.cli import main; main()",
            "demo",
            f"--folder={self.root}",
        ]
        if as_binder:
            # Plain JupyterLab, with the settings that Binder's steps have left in the home folder.
            command = [python, "-m", "jupyterlab", "--allow-root", f"--ServerApp.root_dir={self.root}"]
            del homes["JUPYTER_CONFIG_DIR"]
        command += [
            "--no-browser",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--expose-app-in-browser",
            "--JupyterNotebookApp.expose_app_in_browser=True",
        ]
        environment = environment | homes | {"JUPYTER_TOKEN": self.token, "IPYTHONDIR": str(Path(folder) / "ipython")}
        with self.log.open("w") as log:
            self.server = psutil.Popen(command, env=environment, cwd=folder, stdout=log, stderr=log)

    def __enter__(self):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and self.server.poll() is None:
            with suppress(OSError):
                self.api("status")
                return self
            time.sleep(0.2)
        kill(self.server)
        raise RuntimeError(f"JupyterLab did not start:\n{self.log.read_text()}")

    def __exit__(self, *_):
        try:
            self.api("shutdown", "POST")
            self.server.wait(30)
        finally:
            kill(self.server)

    def api(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"{self.url}/api/{path}", method=method, headers=headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    def write(self, name, cells):
        written = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        written.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        (self.root / name).parent.mkdir(exist_ok=True)
        nbformat.write(written, self.root / name)
        return self.root / name

    def address_of(self, name, host="lab"):
        route = f"lab/workspaces/{secrets.token_hex(4)}/tree" if host == "lab" else "notebooks"
        return f"{self.url}/{f'{route}/{name}' if name else ''}?token={self.token}"

    def end_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")

    @contextmanager
    def notebook(self, browser, name, cells=None, host="lab", **options):
        """Opens `name`, written from `cells` if given, or else the start page. The `host` is "lab" or "notebook"."""
        if cells is not None:
            self.write(name, cells)
        notebook = Notebook(browser, self.url, self.root / (name or ""), **options)
        try:
            notebook.page.goto(self.address_of(name, host))
            notebook.wait_for_kernel()
            yield notebook
        finally:
            notebook.page.context.close()
            self.end_kernels()


class Notebook:
    CURRENT = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, browser, server, path, context=None, **options):
        """Every request to another host than the `server` is blocked, and listed in `outside`."""
        page = (context or browser.new_context(**{"viewport": LAPTOP} | options)).new_page()
        self.page, self.path = page, path
        self.outside = []
        outside = re.compile(rf"^(?!{re.escape(server)}/)https?:")
        page.context.route(outside, lambda route: (self.outside.append(route.request.url), route.abort()))
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack or ""))
        self.pane = page.get_by_role("region", name="Note review")
        self.text = self.pane.locator(".sw-text").first
        self.receipt = self.pane.locator(".sw-feedback")
        self.status = page.locator(".sw-status")
        self.slider = page.get_by_role("slider", name="Stopping threshold")

    def wait_for_kernel(self):
        self.page.wait_for_function(IS_READY, timeout=90_000)

    def command(self, name):
        self.page.evaluate("name => window.jupyterapp.commands.execute(name).then(() => {})", name)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def replace_and_run(self, code):
        """The only cell, with its code hidden."""
        edit = "cell.model.sharedModel.setSource(code); cell.inputHidden = true"
        self.page.evaluate(f"code => {{ const cell = {self.CURRENT}.content.activeCell; {edit} }}", code)
        self.command("notebook:run-cell")

    def restart(self):
        self.page.evaluate(f"{self.CURRENT}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def start(self, code):
        """Runs `code` in the kernel, outside any cell, without waiting for it."""
        self.page.evaluate(f"code => {{ {self.CURRENT}.sessionContext.session.kernel.requestExecute({{code}}) }}", code)

    def saved(self):
        self.page.evaluate(f"{self.CURRENT}.context.save()")
        return self.path.read_text(encoding="utf-8")

    def show(self, locator):
        locator.evaluate("element => element.scrollIntoView({block: 'center'})")

    def notice_the_new_note(self):
        """Waits until one note has stayed on screen for long enough, however late it came."""
        noticed = None
        while noticed != (shown := self.text.text_content()):
            noticed = shown
            self.look(SURPRISE_MS)

    def look(self, milliseconds=GLANCE_MS):
        """Waits for longer if the next frame is late, as on a busy machine, since the pane counts from that frame."""
        self.page.evaluate(LOOK, milliseconds)

    def press(self, key):
        """At the pace of a person who looks at the note first."""
        self.look()
        self.page.keyboard.press(key)

    def type(self, keys):
        for key in keys:
            self.page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))

    def tab_to(self, wanted, key="Tab"):
        for _ in range(80):
            if wanted.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press(key)
        raise AssertionError("The keyboard never gets there.")
