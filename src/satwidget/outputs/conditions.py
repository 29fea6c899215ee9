"""Annotations as brat standoff, as OMOP's NOTE_NLP table, and as FHIR R4 Condition resources."""

import datetime as dt
import json
import re
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from satwidget._files import PathName
from satwidget._progress import progress
from satwidget.clinical import to_brat
from satwidget.clinical.brat import brat_configuration
from satwidget.clinical.problems import sentence_of
from satwidget.clinical.scheme import CONDITION, DEFAULTS
from satwidget.errors import SatwidgetError
from satwidget.outputs.omop import write_table
from satwidget.outputs.writing import Writers, content_writer, destination_of, folder_of, write_all
from satwidget.review.annotations.problems import problem_list
from satwidget.review.annotations.standoff import file_name
from satwidget.review.annotations.versions import vocabulary_of
from satwidget.review.workspace import Workspace

#: Two files for each, in one folder.
MOST_BRAT_NOTES = 50_000

_NOTE_NLP = "note_nlp_id note_id section_concept_id snippet offset lexical_variant note_nlp_concept_id"
_NOTE_NLP += " note_nlp_source_concept_id nlp_system nlp_date nlp_datetime term_exists term_temporal term_modifiers"
_TERMINOLOGY = "http://terminology.hl7.org/CodeSystem/"
_SYSTEMS = {"HP": "http://human-phenotype-ontology.org", "MONDO": "http://purl.obolibrary.org/obo/mondo.owl"}
_VERIFIED = {"proposed": "provisional", "negated": "refuted"}


def export_conditions(workspace: Workspace, ids: Any, path: PathName, format: str) -> list[Path]:
    notes = workspace.chosen_notes(ids)
    writers: Writers
    if format == "brat":
        writers = _brat(workspace, notes["id"], path)
    elif format == "omop":
        file = destination_of(path, "The export", [".csv", ".parquet"])
        writers = {file: partial(write_table, _note_nlp(workspace, notes["id"]), file.suffix.lower())}
    elif format == "fhir":
        file = destination_of(path, "The export", [".ndjson", ".json"])
        writers = {file: content_writer(_fhir(workspace, notes, as_bundle=file.suffix.lower() == ".json").encode())}
    else:
        raise SatwidgetError('format must be "brat", "omop" or "fhir".')
    return write_all(writers, workspace.files_to_keep())


def _brat(workspace: Workspace, ids: "pd.Series[str]", path: PathName) -> Writers:
    names = ids.map(file_name)
    if len(ids) > MOST_BRAT_NOTES or names.str.lower().duplicated().any():
        raise SatwidgetError(
            f"A brat folder takes up to {MOST_BRAT_NOTES:,} notes, whose ids differ by more than letter case. Choose "
            "some with ids=."
        )
    folder = folder_of(path, "The brat folder")
    writers: Writers = {folder / "annotation.conf": content_writer(brat_configuration().encode())}
    for id, name in zip(ids, names, strict=True):
        if (folder / f"{name}.ann").exists():
            raise SatwidgetError(
                f"{folder.name} has annotations of these notes, which may be edited. Use a new folder."
            )
        annotation = workspace.versions(id).best()
        writers[folder / f"{name}.txt"] = content_writer(annotation.text.encode())
        writers[folder / f"{name}.ann"] = content_writer(to_brat(annotation).encode())
    return writers


def _note_nlp(workspace: Workspace, ids: "pd.Series[str]") -> pd.DataFrame:
    """Texts are cut to the lengths of version 5.4. The concept ids are 0, for want of OMOP's vocabulary."""
    if not ids.str.fullmatch(r"0|-?[1-9]\d{0,17}").all():
        raise SatwidgetError("NOTE_NLP needs whole numbers as the ids of the notes. Name note_id with id=.")
    now, vocabulary = dt.datetime.now().replace(microsecond=0), vocabulary_of(workspace.settings)
    rows: list[tuple[Any, ...]] = []
    system = f"satwidget {version('satwidget')}"
    with progress("Finding conditions") as advance:
        for done, id in enumerate(ids):
            annotation = workspace.versions(id).best()
            text, origin = annotation.text, "confirmed" if annotation.confirmed else "unconfirmed"
            for mention in annotation.mentions(vocabulary):
                modifiers = {"verification": origin, "status": mention.status, "concept": mention.concept or ""}
                modifiers |= {name: getattr(mention, name) for name in DEFAULTS[CONDITION]}
                words = _inert(sentence_of(text, mention, 100)), str(mention.start), _inert(text[slice(*mention[:2])])
                exists = "Y" if mention.status in ("active", "inactive", "resolved") else "N"
                temporal = "past" if mention.status in ("inactive", "resolved") else "present"
                temporal = "future" if mention.relation_to_visit == "after" else temporal
                described = exists, temporal, "; ".join(f"{name}={value}" for name, value in modifiers.items())
                rows.append(
                    (len(rows) + 1, int(id), 0, *words, 0, 0, f"{system}, {origin}", now.date(), now, *described)
                )
            advance(done / len(ids))
    return pd.DataFrame(rows, columns=_NOTE_NLP.split())


def _inert(words: str) -> str:
    """Without the signs in front, such as a list's dash, that a spreadsheet would run as a formula."""
    return re.sub(r"^[\s=+@-]+", "", " ".join(words.replace("\0", " ").split()))[:250]


def _fhir(workspace: Workspace, notes: pd.DataFrame, *, as_bundle: bool) -> str:
    if "patient" not in notes or notes["patient"].isna().any():
        raise SatwidgetError("A FHIR Condition needs its patient. Name that column with patient=, or choose ids=.")
    problems = problem_list(notes, "patient", workspace.versions, vocabulary_of(workspace.settings))
    # A relative's condition, or a warning about the future, is no Condition of the patient.
    own = problems[(problems["status"] != "other") & (problems["experiencer"] == "patient")]
    resources = map(_condition, own.to_dict("records"))
    if as_bundle:
        entries = [{"resource": resource} for resource in resources]
        return json.dumps({"resourceType": "Bundle", "type": "collection"} | ({"entry": entries} if entries else {}))
    return "".join(f"{json.dumps(resource)}\n" for resource in resources)


def _condition(problem: dict[Any, Any]) -> dict[str, Any]:
    status, concept = problem["status"], problem["concept"]
    # "Unconfirmed" is read as "may have", which a denial is not. There the tag alone says where it comes from.
    verified = _VERIFIED.get(status, "confirmed") if problem["confirmed"] or status == "negated" else "unconfirmed"
    resource: dict[str, Any] = {
        "resourceType": "Condition",
        "verificationStatus": _coded("condition-ver-status", verified),
    }
    if not problem["confirmed"]:
        resource["meta"] = {"tag": [{"system": "urn:satwidget", "code": "unconfirmed", "display": "Found by rules"}]}
    if status != "negated":
        resource["clinicalStatus"] = _coded("condition-clinical", "active" if status == "proposed" else status)
    resource["category"] = [_coded("condition-category", "problem-list-item")]
    resource["code"] = {"text": problem["problem"]}
    if pd.notna(concept):
        resource["code"]["coding"] = [{"system": _SYSTEMS[concept.split(":")[0]], "code": concept}]
    resource["subject"] = {"type": "Patient", "identifier": {"value": problem["patient"]}}
    if pd.notna(problem["onset_text"]):
        # The day is a guess from words such as "two years ago", which FHIR's dates would make look exact.
        day = f" (about {problem['onset']:%Y-%m-%d})" if pd.notna(problem["onset"]) else ""
        resource["onsetString"] = problem["onset_text"] + day
    if pd.notna(problem["first_seen"]):
        resource["recordedDate"] = f"{problem['first_seen']:%Y-%m-%d}"
    return resource | {"evidence": [{"detail": list(_documents(problem))}]}


def _documents(problem: dict[Any, Any]) -> Iterator[dict[str, Any]]:
    for id in dict.fromkeys(evidence.id for evidence in problem["evidence"]):
        yield {"type": "DocumentReference", "identifier": {"value": id}}


def _coded(system: str, code: str) -> dict[str, Any]:
    return {"coding": [{"system": _TERMINOLOGY + system, "code": code}]}
