"""The `satwidget` command."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import satwidget
from satwidget._lazy import load
from satwidget._progress import progress
from satwidget.app.servers import open_demo, open_pages
from satwidget.errors import SatwidgetError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and options.command != "demo":
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        if options.command == "demo":
            open_demo(options.folder, others)
        elif options.command == "open":
            open_pages(options.file, options.port, browser=not options.no_browser)
        elif (result := _run(options)) is not None:
            print(result)
    except SatwidgetError as error:
        print(f"satwidget: {error}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="satwidget", description="Review ranked notes, and know when to stop.")
    commands = parser.add_subparsers(dest="command", required=True)

    def on_review(name: str, help: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=help)
        command.add_argument("review", help="its file, or its postgresql:// address")
        return command

    demo = commands.add_parser("demo", help="open the demo in JupyterLab, which gets any other options")
    demo.add_argument("--folder", type=Path, default=Path("satwidget-demo"), help="where the demo's files go")
    page = commands.add_parser("open", help="do a study in the browser, with no code")
    page.add_argument("file", nargs="?", help="the notes, a review, or a study's folder; by default the current one")
    page.add_argument("--port", type=int, default=8866)
    page.add_argument("--no-browser", action="store_true", help="only print the address")
    on_review("status", "say where a review stands")
    export = on_review("export", "write a review's labels to a .xlsx, .csv, .parquet or .json file")
    export.add_argument("file")
    export.add_argument("--text", action="store_true", help="include the text of the notes")
    export.add_argument("--by", default="note", choices=["note", "group", "patient"], help="what a row stands for")
    export.add_argument("--format", choices=["redcap", "labelstudio", "omop"], help="another program's layout")
    export.add_argument("--cohort-id", type=int, default=1, help="the cohort_definition_id for OMOP")
    report = on_review("report", "write the report for a journal")
    report.add_argument("file", nargs="?", default="report.html")
    report.add_argument("--figures", metavar="FOLDER", help="also write its figures there, as SVG and PNG")
    report.add_argument("--trail", metavar="FILE", help="also write the audit trail, to a .jsonl file")
    on_review("copy", "copy a review to a new file or database").add_argument("destination")
    verify = commands.add_parser("verify", help="check an audit trail, and recompute its stop or its estimates")
    verify.add_argument("trail")
    verify.add_argument("--fingerprint", help="the one that the report prints")
    return parser


def _load_quickly() -> None:
    """Loading the libraries is most of a command's time."""
    # None of these commands multiplies large matrices, and each idle thread of OpenBLAS spins when it starts.
    if "numpy" not in sys.modules:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # All that is loaded stays to the end, so the garbage collector need never look at it.
        gc.disable()
        load("satwidget.api")
        gc.freeze()
        gc.enable()


@progress("Working")
def _run(options: argparse.Namespace) -> object:
    """Returns what there is to print, if anything."""
    _load_quickly()
    if options.command == "verify":
        return satwidget.verify(options.trail, fingerprint=options.fingerprint)
    with satwidget.Review(options.review) as review:
        match options.command:
            case "status":
                return review.status()
            case "export":
                layout = {name: getattr(options, name) for name in ("text", "by", "format", "cohort_id")}
                review.export(options.file, **layout)
            case "report":
                review.report(options.file, figures=options.figures, trail=options.trail)
            case "copy":
                review.copy_to(options.destination)
    return None
