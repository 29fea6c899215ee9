"""The files that the cases work on. The notes are synthetic: shuffled pieces of real texts, with random labels."""

import base64
import html
import json

import numpy as np
import pandas as pd

import satwidget as sw
from benchmarks.featurising import pieced_texts

NOTES_A_PATIENT = 5
#: One note in this many is read.
READ = 10


def notes_of(corpora, count):
    random = np.random.default_rng(1)
    is_case = random.random(count) < 0.03
    texts = pieced_texts(corpora, count)
    return pd.DataFrame(
        {
            "id": [f"N{number:07}" for number in range(count)],
            "patient": [f"P{number:07}" for number in random.integers(count // NOTES_A_PATIENT, size=count)],
            "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1000, size=count), "D"),
            "text": [f"{text} She had a seizure." if case else text for text, case in zip(texts, is_case, strict=True)],
            "score": random.normal(2.0 * is_case),
            "label": is_case.astype(int),
        }
    )


def as_rtf(text):
    escaped = text.translate({ord(sign): f"\\{sign}" for sign in "\\{}"}).replace(". ", ".\\par\n")
    escaped = "".join(sign if sign.isascii() else f"\\u{min(ord(sign), 32767)}?" for sign in escaped)
    return rf"{{\rtf1\ansi{{\fonttbl{{\f0 Arial;}}}}\f0\fs20{{\b Note}}\par {escaped}}}"


def as_html(text):
    return f"<html><body><h1>Note</h1><p>{html.escape(text).replace('. ', '.</p><p>')}</p></body></html>"


def as_fhir(note):
    attachment = {"contentType": "text/plain", "data": base64.b64encode(note.text.encode()).decode()}
    return {
        "resourceType": "DocumentReference",
        "id": note.id,
        "status": "current",
        "type": {"text": "Progress note"},
        "subject": {"reference": f"Patient/{note.patient}"},
        "date": f"{note.date:%Y-%m-%d}T09:00:00Z",
        "content": [{"attachment": attachment}],
    }


def write_notes(folder, notes):
    notes.to_csv(folder / "notes.csv", index=False)
    notes.to_parquet(folder / "notes.parquet")
    notes.to_excel(folder / "notes.xlsx", index=False, engine="xlsxwriter")
    notes.to_json(folder / "notes.jsonl", orient="records", lines=True, date_format="iso")
    notes.assign(text=notes.text.map(as_rtf)).to_csv(folder / "rtf.csv", index=False)
    notes.assign(text=notes.text.map(as_html)).to_csv(folder / "html.csv", index=False)
    with (folder / "fhir.ndjson").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(as_fhir(note)) + "\n" for note in notes.itertuples())
    (folder / "texts").mkdir()
    for note in notes.itertuples():
        (folder / "texts" / f"{note.id}.txt").write_text(note.text, encoding="utf-8")


def read(review, truth, count):
    with review.transaction():
        for _ in range(count):
            note = review.next(wait=False)
            review.label(note.id, truth[note.id])


def write_reviews(folder, notes):
    truth = pd.Series(np.where(notes.label, "Yes", "No"), notes.id)
    source, count = folder / "notes.parquet", len(notes) // READ
    with sw.Review(
        folder / "read.review", source, patient="patient", keywords=["seiz"], double=0.1, reviewer="first"
    ) as review:
        read(review, truth, count)
    with sw.Review(folder / "read.review", reviewer="second") as review:
        read(review, truth, count // 10)
        review.search("seizure")
        review.export_trail(folder / "trail.jsonl")
    with sw.Review(folder / "learner.review", source, score=False, keywords=["seiz"]) as review:
        read(review, truth, 200)
    with sw.validate(folder / "sample.review", source, predicted="score", cutoff=1.5, size=count) as study:
        read(study, truth, count)
    truth[-count:].rename("label").to_csv(folder / "labels.csv")


def write_all(folder, corpora, count):
    notes = notes_of(corpora, count)
    notes.nlargest(count // 5, "score")[["score", "label"]].to_csv(folder / "scored.csv", index=False)
    notes[["id", "score"]].assign(score=-notes.score).to_csv(folder / "scores.csv", index=False)
    write_notes(folder, notes.drop(columns="label"))
    write_reviews(folder, notes)
    notes[["text", "label"]][: count // 5].to_parquet(folder / "labelled.parquet")
    events, enrolled = sw.demo.hospital(count)
    events.to_parquet(folder / "events.parquet")
    (folder / "enrolled.txt").write_text(" ".join(enrolled), encoding="utf-8")
