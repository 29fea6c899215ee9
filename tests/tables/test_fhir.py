import base64
import json

import pandas as pd
import pytest

import satwidget as sw
from tests.notes.files import records
from tests.samples import SECRET


def data(text, kind="text/plain", encoding="utf-8"):
    return {"contentType": kind, "data": base64.encodebytes(text.encode(encoding)).decode()}


def document(id, *attachments, **more):
    content = [{"attachment": attachment} for attachment in attachments]
    return {"resourceType": "DocumentReference", "id": id, "status": "current", "content": content, **more}


def bundle(*resources):
    return {
        "resourceType": "Bundle",
        "entry": [{"fullUrl": f"urn:uuid:u{resource.get('id')}", "resource": resource} for resource in resources],
    }


RESOURCES = [
    {"resourceType": "Patient", "id": "p"},
    document(
        "007",
        data("<p>Other</p>", "text/html"),
        data("5 µg ł", 'text/plain; charset="windows-1250"', "cp1250"),
        subject={"reference": "Patient/01"},
    ),
    document(
        "html",
        data("%PDF", "application/pdf"),
        data("<b>A</b> &amp; B", "text/html"),
        context=[{"reference": "urn:uuid:e"}],
    ),
    document("old", data("x"), status="superseded"),
    document("stale", data("x")),
    document(
        "wrong",
        data("x"),
        docStatus="entered-in-error",
        relatesTo=[{"code": "replaces", "target": {"reference": "DocumentReference/007"}}],
    ),
    document(
        "new", {"url": "Binary/b"}, relatesTo=[{"code": "replaces", "target": {"reference": "DocumentReference/stale"}}]
    ),
    document(
        "far",
        {"contentType": "text/plain", "url": "http://127.0.0.1:9/Binary/c"},
        date="2020",
        type={"coding": [{"display": "ED"}]},
    ),
    {"resourceType": "Binary", "id": "b", **data(r"{\rtf1 From RTF}", "application/rtf")},
]
RESOURCES[1] |= {
    "context": {"encounter": [{"reference": "http://127.0.0.1:9/Encounter/e/_history/2"}]},
    "date": "2020-03-14T23:30:00-05:00",
}


@pytest.mark.parametrize("layout", ["bundle", "bundles in a bundle", "bulk"])
def test_current_documents_are_read_with_their_text_and_no_url_is_followed(tmp_path, layout):
    if layout == "bulk":
        for resource in RESOURCES:
            with (tmp_path / f"{resource['resourceType']}.ndjson").open("a") as file:
                print(json.dumps(resource), file=file)
    else:
        whole = bundle(*RESOURCES) if layout == "bundle" else bundle(bundle(*RESOURCES[:3]), bundle(*RESOURCES[3:]))
        (tmp_path / "export.json").write_text(json.dumps(whole, indent=1))
    notes = sw.read_notes(tmp_path, group="encounter")
    assert [tuple(row.values()) for row in records(notes)] == [
        ("007", "5 µg ł", "e", "01", pd.Timestamp("2020-03-14 23:30"), None),
        ("html", "A & B", "e", None, None, None),
        ("new", "From RTF", None, None, None, None),
        ("far", None, None, None, None, "ED"),
    ]
    receipt = notes.attrs["receipt"]
    assert receipt["left_out"] == {"another kind of FHIR resource": 2, "superseded": 2, "entered in error": 1}
    assert receipt["remarks"]["whose text is behind a URL, or in a format such as PDF"] == 1


@pytest.mark.parametrize(
    "attachment", [{"data": f"{SECRET}!"}, data(f"{SECRET}é", "text/plain;charset=utf-8", "cp1252")]
)
def test_data_that_cannot_be_decoded_is_refused_by_its_place(read, attachment):
    with pytest.raises(sw.SatwidgetError, match=r"Resource 2 of notes.json .* base64") as refusal:
        read(json.dumps(bundle(document("a"), document(SECRET, attachment))), "notes.json")
    assert SECRET not in str(refusal.value)
