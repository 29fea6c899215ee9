"""Set satwidget up in .venv, then open the demo or run the tests. It needs nothing but Python 3.11 or later.

python run.py demo [JupyterLab options]
python run.py test [--quick] [pytest options]

--quick leaves out, and does not install, whatever needs a browser, Spark or PostgreSQL.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Most of what is installed is never imported. Python compiles the rest on first use.
PIP_INSTALL = ["-m", "pip", "install", "--no-compile"]
# Unlike -n 2, this gives way to --pdb.
TWO_WORKERS = ["--numprocesses=logical", "--maxprocesses=2"]


def python(*arguments: str, quiet: bool = False) -> int:
    output = subprocess.DEVNULL if quiet else None
    return subprocess.call([PYTHON, *arguments], cwd=ROOT, stdout=output, stderr=output)


def install(requirement: str) -> None:
    """Does nothing, and needs no network, unless the project's set-up has changed since the last time."""
    inputs = [ROOT / "pyproject.toml", *sorted(ROOT.glob("notebooks/*.ipynb"))]
    digest = hashlib.sha256(requirement.encode() + b"".join(path.read_bytes() for path in inputs))
    done = ENVIRONMENT / f"installed-{digest.hexdigest()[:16]}"
    if done.exists():
        return
    print("Setting up .venv. The first time, this takes a few minutes.", flush=True)
    if not PYTHON.exists() or python("-m", "pip", "--version", quiet=True):
        venv.create(ENVIRONMENT, with_pip=True)
    if python(*PIP_INSTALL, "--quiet", "--prefer-binary", "--editable", requirement):
        sys.exit("The installation failed. The message from pip, above, says why.")
    done.touch()


def apt_install(*packages: str) -> bool:
    """In a Debian container, where the tests run as root."""
    if not (hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get")):
        return False
    subprocess.call(["apt-get", "update", "-qq"])
    quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.call(["apt-get", "install", "-y", "-qq", *packages], env=quietly) == 0


def install_programs() -> None:
    if not shutil.which("java") and not apt_install("default-jre-headless"):
        print("Java is not installed, so the tests of Spark will be skipped.")
    is_missing = python("-c", "from tests.postgres import programs; assert programs()", quiet=True)
    if is_missing and not apt_install("postgresql"):
        print("PostgreSQL is not installed, so its tests will be skipped.")
    if python("-m", "tests.browser.firefox", quiet=True) and not apt_install("firefox-esr"):
        print("Firefox is not installed, so the test in it will be skipped.")


def install_browser() -> None:
    # A container lacks the system libraries that Playwright's own download would need.
    if python("-m", "tests.browser.chromium", quiet=True) == 0 or apt_install("chromium"):
        return
    if python("-m", "playwright", "install", "chromium"):
        sys.exit("The tests need a browser. Install Chromium, Chrome or Edge, or set CHROMIUM to its path.")


def run_tests(*options: str) -> int:
    if "--quick" in options:
        install(".[test-quick]")
        # Even collecting the browser's tests takes Playwright.
        options = ("-m", "quick", "--ignore=tests/browser", *(option for option in options if option != "--quick"))
    else:
        install(".[test]")
        install_programs()
        install_browser()
    return python("-m", "pytest", *TWO_WORKERS, *options)


def main(command: str = "", *options: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("satwidget needs Python 3.11 or later.")
    # Containers often set this, and then every kernel would compile pandas and SciPy again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if command == "demo":
        install(".")
        return python("-c", "from satwidget.cli import main; raise SystemExit(main())", "demo", *options)
    if command == "test":
        return run_tests(*options)
    sys.exit(__doc__)


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
