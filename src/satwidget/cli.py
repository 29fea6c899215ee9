"""The `satwidget` command."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from importlib.metadata import files
from pathlib import Path

from satwidget.errors import SatwidgetError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="satwidget", description="Review ranked notes, and know when to stop.")
    commands = parser.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="open the demo in JupyterLab, which gets any other options")
    demo.add_argument("--folder", type=Path, default=Path("satwidget-demo"), help="where the demo's files go")
    status = commands.add_parser("status", help="say where a review stands")
    status.add_argument("review")
    export = commands.add_parser("export", help="write a review's labels to a .xlsx, .csv, .parquet or .json file")
    export.add_argument("review")
    export.add_argument("file")
    export.add_argument("--text", action="store_true", help="include the text of the notes")
    export.add_argument("--by", default="note", choices=["note", "group", "patient"], help="what a row stands for")
    export.add_argument("--format", choices=["redcap", "labelstudio", "omop"], help="another program's layout")
    export.add_argument("--cohort-id", type=int, default=1, help="the cohort_definition_id for OMOP")
    options, others = parser.parse_known_args(arguments)
    if options.command == "demo":
        return _demo(options.folder, others)
    if others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")

    from satwidget.review import Review

    try:
        with Review(options.review) as review:
            if options.command == "status":
                print(review.status())
            else:
                review.export(
                    options.file, text=options.text, by=options.by, format=options.format, cohort_id=options.cohort_id
                )
    except SatwidgetError as error:
        print(f"satwidget: {error}", file=sys.stderr)
        return 1
    return 0


def _demo(folder: Path, lab_options: list[str]) -> int:
    from jupyterlab.labapp import LabApp

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in files("satwidget") or []:
            # A visitor's own changes are kept.
            if notebook.suffix == ".ipynb" and not (folder / notebook.name).exists():
                shutil.copyfile(notebook.locate(), folder / notebook.name)
    except OSError as error:
        print(
            f"satwidget: {folder} cannot be written ({error.strerror}). Name another with --folder.",
            file=sys.stderr,
        )
        return 1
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
            *lab_options,
        ]
    )
    return 0
