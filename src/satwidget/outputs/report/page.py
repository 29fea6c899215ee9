"""Putting the report together, and writing it with its figures and its audit trail."""

import json
import math
import platform
from base64 import b64encode
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from satwidget._files import PathName
from satwidget._wording import counted, percent, percent_down
from satwidget.outputs.report.changes import changes_of
from satwidget.outputs.report.confusions import confusions_of
from satwidget.outputs.report.figures import Drawing, figures_of
from satwidget.outputs.report.methods import Methods, assumption_of
from satwidget.outputs.report.validation import ValidationMethods, validation_figures
from satwidget.outputs.trail import fingerprint_of, pseudonyms, trail_of
from satwidget.outputs.writing import Writers, content_writer, destination_of, folder_of, write_all
from satwidget.review.evidence.curves import outlook_of
from satwidget.review.evidence.findings import outside_evidence
from satwidget.review.evidence.sample_status import with_interval
from satwidget.review.evidence.status import Status
from satwidget.review.intake.scope import describe
from satwidget.review.results.report_data import ReportData
from satwidget.review.workspace import Workspace
from satwidget.validation.estimates import TITLES

_LIBRARIES = ("satwidget", "numpy", "scipy", "pandas", "scikit-learn")


def write_report(workspace: Workspace, path: PathName, figures: PathName | None, trail: PathName | None) -> list[Path]:
    destination = destination_of(path, "The report", [".html", ".htm"])
    data = workspace.report_data()
    lines = trail_of(data)
    if data.settings.sample:
        drawings = validation_figures(data)
    else:
        drawings = figures_of(data, outlook_of(data.summary.assessment, data.summary.status, None))
    page = page_of(data, data.summary.status, drawings, fingerprint_of(lines))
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
    return write_all(writers, workspace.files_to_keep())


def page_of(data: ReportData, status: Status, drawings: Mapping[str, Drawing], fingerprint: str) -> str:
    assessment, names = data.summary.assessment, pseudonyms(data.events)
    if data.settings.sample:
        template, own = (
            "validation.html",
            {"methods": ValidationMethods(data, status), "titles": TITLES, "with_interval": with_interval},
        )
    else:
        template, own = (
            "search.html",
            {
                "methods": Methods(data, status),
                "assumption": assumption_of(status),
                "claim": assessment.claim,
                "observations": [one for one in outside_evidence(assessment) if one.tone != "unused"],
            },
        )
    decisions = [decision for own in data.summary.snapshot.by_reviewer.values() for decision in own]
    return _template(template).render(
        **own,
        data=data,
        settings=data.settings,
        counts=data.counts,
        status=status,
        scope=describe(data.settings.scope),
        figures=drawings,
        changes=changes_of(data),
        agreement=data.summary.agreement,
        confusions=confusions_of(data.summary.agreement, names),
        team=_time_sheet(data, names),
        days=sorted({decision.time.date() for decision in decisions}),
        fingerprint=fingerprint,
        versions={"Python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
    )


def write_trail(workspace: Workspace, path: PathName) -> list[Path]:
    return write_all(_trail_writer(trail_of(workspace.report_data()), path), workspace.files_to_keep())


def _trail_writer(lines: list[dict[str, Any]], path: PathName) -> Writers:
    content = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
    return {destination_of(path, "The audit trail", [".jsonl"]): content_writer(content)}


def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "counted": counted,
        "percent": percent,
        "percent_down": percent_down,
        "whole": lambda count: "not known" if math.isnan(count) else f"{count:,.0f}",
        "n": "{:,}".format,
        "base64": lambda content: b64encode(content).decode(),
    }
    return environment.get_template(name)


def _time_sheet(data: ReportData, names: dict[str, str]) -> pd.DataFrame:
    """The team's table, by pseudonym. The hours are rounded first, so that they add up as they are printed."""
    team = data.summary.team.drop(columns=["last_label", "reading"]).round(2)
    team = team.loc[[name for name in names if name in team.index]]
    return team[team.any(axis="columns")].rename(index=names)
