"""Tasks in Label Studio's JSON format, and the labelling config that shows them."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pandas as pd

from satwidget._pieces import pieces_of
from satwidget.review.intake.labels.labelstudio import ID

_CHUNK_ROWS = 10_000


def write_tasks(frame: pd.DataFrame, path: Path) -> None:
    """A task for each row in scope. A label that was passed on within a group is a prediction, not an annotation."""
    frame = frame[frame["in_scope"]].drop(columns="in_scope")
    with path.open("w", encoding="utf-8") as file:
        file.write("[")
        for number, part in enumerate(pieces_of(frame, _CHUNK_ROWS)):
            if number:
                file.write(",")
            file.write(",\n".join(json.dumps(_task(row), ensure_ascii=False) for row in _rows(part)))
        file.write("]\n")


def _rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads(frame.to_json(orient="records", date_format="iso"))
    # pandas rounds the numbers that it writes.
    for name in frame.select_dtypes("float").columns:
        for row, number in zip(rows, frame[name].tolist(), strict=True):
            row[name] = None if pd.isna(number) else number
    return rows


def _task(row: dict[str, Any]) -> dict[str, Any]:
    label, comment = row.pop("label"), row.pop("comment")
    task = {"data": row | {ID: row["id"]} | ({"text": row["text"] or ""} if "text" in row else {})}
    if label is None:
        return task
    result = [{"from_name": "label", "to_name": "note", "type": "choices", "value": {"choices": [label]}}]
    if comment:
        result.append({"from_name": "comment", "to_name": "note", "type": "textarea", "value": {"text": [comment]}})
    if row["source"] == "automatic":
        return {**task, "predictions": [{"model_version": "its group's label", "result": result}]}
    return {**task, "annotations": [{"result": result}]}


def write_config(labels: Iterable[str], text: bool, path: Path) -> None:
    view = ElementTree.Element("View")
    ElementTree.SubElement(view, "Text", name="note", value="$text" if text else "$id")
    choices = ElementTree.SubElement(view, "Choices", name="label", toName="note", choice="single")
    for label in labels:
        ElementTree.SubElement(choices, "Choice", value=label)
    ElementTree.SubElement(view, "TextArea", name="comment", toName="note", maxSubmissions="1", editable="true")
    ElementTree.indent(view)
    path.write_text(ElementTree.tostring(view, encoding="unicode") + "\n", encoding="utf-8")
