"""Each way to install, into a new environment outside the checkout, with an empty home and no Node on the PATH."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.app import opened
from tests.browser.lab import Lab
from tests.browser.steps import begin, curve, expect_note
from tests.conftest import THREAD_LIMITS
from tests.samples import ranked_notes

pytestmark = pytest.mark.installs

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
BINDER_BYTES = 2e9
#: joblib takes this as it does a container's limit.
ONE_CPU = {"LOKY_MAX_CPU_COUNT": "1"}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-3000:]
    return done.stdout


def peak_bytes(process):
    """A pod is ended at its peak, which psutil does not give on Linux."""
    status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])


class Machine:
    def __init__(self, folder):
        self.folder = folder
        venv.create(folder / "env", with_pip=True, symlinks=os.name != "nt")
        scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        self.python = str(scripts / "python")
        others = [place for place in os.get_exec_path() if not shutil.which("node", path=place)]
        # Where Node lies beside the system's own tools, those that installing needs are brought along.
        for tool in filter(None, map(shutil.which, ["git", "bash", "cat", "mkdir", "uname"])):
            if not shutil.which(Path(tool).name, path=os.pathsep.join(others)):
                (scripts / Path(tool).name).symlink_to(tool)
        home = dict.fromkeys(["HOME", "USERPROFILE"], str(folder))
        ours = ["PYTHONDONTWRITEBYTECODE", "PYTHONPATH", "VIRTUAL_ENV", *THREAD_LIMITS]
        self.environment = {name: value for name, value in os.environ.items() if name not in ours}
        # pip reads this 0 as "do not compile", which leaves Python to compile only what is imported.
        self.environment |= home | {"PATH": os.pathsep.join([str(scripts), *others]), "PIP_NO_COMPILE": "0"}
        assert not shutil.which("node", path=self.environment["PATH"])

    def pip(self, *arguments):
        return run(self.python, "-m", "pip", *arguments, env=self.environment, cwd=self.folder)

    def reviews_a_file(self, browser):
        ranked_notes(20).to_csv(self.folder / "notes.csv", index=False)
        with opened(browser, self.folder / "notes.csv", self.folder, self.python, self.environment) as form:
            form.page.get_by_role("button", name="Start", exact=True).click(timeout=180_000)
            begin(form)
            form.press("1")
            expect_note(form, 1)
            expect(curve(form, "Cumulative gain plot")).to_be_attached()
            assert form.outside == []
        status = run(
            Path(self.python).with_name("satwidget"), "status", self.folder / "notes.csv.review", env=self.environment
        )
        return "1 read, 1 positive" in status


@pytest.fixture
def machine(tmp_path):
    yield Machine(tmp_path)
    shutil.rmtree(tmp_path / "env", ignore_errors=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("satwidget-*.whl"))


def test_offline_from_a_folder_of_the_newest_wheels(machine, browser):
    wheels = machine.folder / "wheels"
    machine.pip("wheel", "--only-binary=:all:", "--wheel-dir", wheels, ROOT)
    machine.pip("install", "--no-index", "--find-links", wheels, "satwidget")
    shutil.rmtree(wheels)
    assert machine.reviews_a_file(browser)


def test_from_a_git_url(machine, browser):
    machine.pip("install", f"git+{ROOT.as_uri()}")
    assert machine.reviews_a_file(browser)


def test_from_a_wheel_with_the_lowest_dependencies_that_are_declared(machine, wheel, browser):
    extras = PROJECT["optional-dependencies"]
    declared, uv = [*PROJECT["dependencies"], *extras["postgres"]], [sys.executable, "-m", "uv", "pip"]
    options = ["--python", machine.python, "--only-binary=:all:"]
    lowest = run(
        *uv,
        "compile",
        *options,
        "--resolution=lowest-direct",
        "--no-deps",
        "--no-strip-extras",
        "-",
        input="\n".join(declared),
    )
    tools = [name for name in extras["test-quick"] if not name.startswith("satwidget")]
    run(*uv, "install", *options, wheel, *tools, "--requirement", "-", input=lowest)
    assert machine.reviews_a_file(browser)
    # What is left out needs Spark or minutes, and depends little on these versions.
    left_out = ["browser", "matching/test_spark.py", "store/test_crowd.py", "demo/test_workshop.py"]
    options = ["-q", "-n2", "--tb=short", "-p", "no:cacheprovider", *(f"--ignore=tests/{name}" for name in left_out)]
    run(machine.python, "-m", "pytest", *options, cwd=ROOT, env=os.environ | {"CI": ""})


@pytest.mark.skipif(os.name == "nt", reason="Binder runs on Linux")
def test_binders_steps_open_on_the_demo_which_fits_its_memory(machine, browser):
    run("git", "clone", ROOT, machine.folder / "root")
    run("bash", "binder/postBuild", cwd=machine.folder / "root", env=machine.environment)
    with (
        Lab(machine.folder, machine.python, machine.environment | ONE_CPU, as_binder=True) as lab,
        lab.notebook(browser, None) as notebook,
    ):
        expect(notebook.page.locator("p", has_text="never upload real patient data")).to_be_visible()
        notebook.run_all()
        notebook.page.get_by_role("button", name="Play the simulated reviewer").click(timeout=180_000)
        expect(notebook.status).to_contain_text("Confirmed", timeout=300_000)
        (kernel,) = (child for child in lab.server.children(True) if "ipykernel_launcher" in child.cmdline())
        (lab.root / "a.review-journal").touch()
        assert "a.review-journal" not in {entry["name"] for entry in lab.api("contents")["content"]}
        assert kernel.environ()["OMP_NUM_THREADS"] == "1"
        assert peak_bytes(lab.server) + peak_bytes(kernel) < BINDER_BYTES / 2
