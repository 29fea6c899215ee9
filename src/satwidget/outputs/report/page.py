"""Putting the report together, and writing it with its figures and its audit trail."""

import json
import platform
from base64 import b64encode
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2

from satwidget._files import PathName
from satwidget._wording import percent, percent_down
from satwidget.outputs.report.figures import figures_of
from satwidget.outputs.report.methods import Methods, assumption_of
from satwidget.outputs.trail import fingerprint_of, pseudonyms, trail_of
from satwidget.outputs.writing import Writers, content_writer, destination_of, folder_of, write_all
from satwidget.review.dossier import Dossier
from satwidget.review.outlook import outlook_of
from satwidget.review.scope import describe

_LIBRARIES = ("satwidget", "numpy", "scipy", "pandas", "scikit-learn")


def write_report(dossier: Dossier, path: PathName, figures: PathName | None, trail: PathName | None) -> list[Path]:
    destination = destination_of(path, "The report", [".html", ".htm"])
    outlook, lines, names = outlook_of(dossier.assessment, None), trail_of(dossier), pseudonyms(dossier.events)
    drawings = figures_of(dossier, outlook)
    page = _template().render(
        dossier=dossier,
        settings=dossier.assessment.settings,
        status=outlook.status,
        scope=describe(dossier.assessment.settings.scope),
        assumption=assumption_of(dossier, outlook.status),
        methods=Methods(dossier, outlook.status),
        figures=drawings,
        agreement=dossier.agreement,
        names=names,
        changes=list(_changes(dossier)),
        days=[event.time for event in dossier.events if event.label is not None],
        fingerprint=fingerprint_of(lines),
        versions={"Python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
    )
    writers: Writers = {destination: content_writer(page.encode())}
    if trail is not None:
        writers |= _trail_writer(lines, trail)
    if figures is not None:
        folder = folder_of(figures, "The folder for the figures")
        for name, drawing in drawings.items():
            writers |= {
                folder / f"{name}.svg": content_writer(drawing.svg.encode()),
                folder / f"{name}.png": content_writer(drawing.png),
            }
    return write_all(writers, dossier.kept)


def write_trail(dossier: Dossier, path: PathName) -> list[Path]:
    return write_all(_trail_writer(trail_of(dossier), path), dossier.kept)


def _trail_writer(lines: list[dict[str, Any]], path: PathName) -> Writers:
    content = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
    return {destination_of(path, "The audit trail", [".jsonl"]): content_writer(content)}


def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "percent": percent,
        "percent_down": percent_down,
        "n": "{:,}".format,
        "base64": lambda content: b64encode(content).decode(),
    }
    return environment.get_template("report.html")


def _changes(dossier: Dossier) -> Iterator[tuple[Any, int, str]]:
    """What a reader needs to know was altered on the way: when, after how many records, and what."""
    read, target = set(), 0.0
    for event in dossier.events:
        detail, what = event.detail or {}, None
        if event.label is not None:
            read.add(event.record)
        elif event.target is not None:
            what = f"Target {'moved from ' + percent(target) if target else 'set'} to {percent(event.target)}"
            target = event.target
        elif event.kind == "audit set":
            what = f"Random audit set to {percent(detail['share'])}"
        elif event.kind == "notes added":
            what = f"{detail['receipt']['kept']:,} notes added"
        elif event.kind == "configured" and (changed := sorted(detail.keys() - {"target", "audit"})):
            what = f"Settings changed: {', '.join(changed)}"
        if what:
            yield event.time, len(read), what
