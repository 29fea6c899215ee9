"""Starting the servers of `satwidget demo` and `satwidget open`."""

import shutil
from importlib.metadata import files
from pathlib import Path

from satwidget._cores import limit_pools
from satwidget.errors import SatwidgetError

#: A journal comes and goes with each label. If one goes while JupyterLab lists it, that says "Directory not found".
JOURNALS = "*.review-journal"


def open_demo(folder: Path, lab_options: list[str]) -> None:
    from jupyter_server.services.contents.manager import ContentsManager
    from jupyterlab.labapp import LabApp

    from satwidget.app.kernels import private_kernels

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in files("satwidget") or []:
            # A visitor's own changes are kept.
            if notebook.suffix == ".ipynb" and not (folder / notebook.name).exists():
                shutil.copyfile(notebook.locate(), folder / notebook.name)
    except OSError as error:
        raise SatwidgetError(f"{folder} cannot be written ({error.strerror}). Name another with --folder.") from None
    limit_pools()
    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={folder.resolve()}",
            "--LabApp.default_url=/lab/tree/demo.ipynb",
            # In a container there is often no other account.
            "--allow-root",
            # JupyterLab would otherwise look online for news, updates and extensions.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            *(f"--ContentsManager.hide_globs={name}" for name in [*ContentsManager().hide_globs, JOURNALS]),
            private_kernels(),
            *lab_options,
        ]
    )


def open_pages(opened: str | None, port: int, *, browser: bool) -> None:
    from satwidget.api import Review
    from satwidget.app.folder import StudyFolder
    from satwidget.app.pages import serve

    # A wrong name is said here. Whatever is unclear in a file of notes is for the form to ask.
    try:
        folder = StudyFolder.at(opened)
        if folder.first and Review.exists(path := folder.review_of(folder.first)):
            Review(path).close()
    except SatwidgetError as error:
        raise SatwidgetError(error.problem) from None
    limit_pools()
    serve(folder, port, browser=browser)
