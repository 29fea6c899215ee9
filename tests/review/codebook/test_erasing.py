"""The words of a withdrawn note are in no file, no table and no colleague's memory."""

import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import numpy as np
import pandas as pd
import psycopg
import pytest

import satwidget as sw
from satwidget.ranking.features import Features
from satwidget.review.chart.search import Filters, Search
from satwidget.store.file import FileStore
from satwidget.store.index.file import FileIndex
from tests.postgres import PASSWORD
from tests.samples import run_sql, topical_notes

STORED = Path(__file__).parents[2] / "stored"
#: A word that only the note to withdraw has. An index spells a word by how it differs from the last, so it is alone.
WORD = "qxqxerasable"
PASSAGE = f"the {WORD} was seen at night by her son"
FIELDS = {"Evidence": "quote", "Remark": "text", "Minutes": "number"}


def notes_with_secret(count=40):
    """The first three are one patient's."""
    notes = topical_notes(count, 8).drop(columns="label")
    notes = notes.assign(id=[f"n{at}" for at in range(count)], ward="4B", type="Letter", written="2020-03-14")
    notes["mrn"] = ["P"] * 3 + [f"P{at}" for at in range(3, count)]
    text = f"<html><body><p>Since May {PASSAGE}.</p><p>{f'{WORD} again. ' * 4000}</p></body></html>"
    notes.loc[0, ["text", "ward", "type", "written"]] = text, WORD, WORD, "1999-09-09"
    return notes


def review_of(open_review, notes=None, **more):
    columns = {"patient": "mrn", "kind": "type", "date": "written", "keep": ["ward"]}
    return open_review(notes_with_secret() if notes is None else notes, **columns, fields=FIELDS, **more)


def files_with(word, *folders):
    files = (file for folder in folders for file in folder.rglob("*") if file.is_file())
    return [file.name for file in files if word.encode() in file.read_bytes()]


def rows(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def test_no_file_has_a_byte_of_a_withdrawn_note(open_review, path, cache_folder):
    review = review_of(open_review)
    review.label("n0", "Yes", f"Says {WORD}.", fields={"Evidence": PASSAGE, "Minutes": 1234.5})
    review.undo()
    review.defer("n0", f"Ask about {WORD}.")
    review.save_annotation("n0", review.annotation("n0").add("condition", 10, 20), finish=True)
    assert review.search(WORD).id.tolist() == ["n0"]
    ((markup,),) = rows(path, "SELECT markup FROM markups")
    # An older satwidget, on an SQLite that overwrites nothing, left such copies in free pages.
    run_sql(path, "PRAGMA secure_delete = 0; CREATE TABLE old AS SELECT * FROM texts; DROP TABLE old")
    cached = set(path.with_name("study.review.features").iterdir())
    assert len(files_with(WORD, path.parent)) >= 2
    assert markup[-60:] in path.read_bytes()

    review.codebook.withdraw("n0")
    assert not any(entry.exists() for entry in cached)
    review.next()
    assert (len(review.search(WORD)), len(review.search("seizure")) > 0) == (0, True)
    review.copy_to(path.with_name("copy.review"))
    for trace in WORD, "1999-09-09", "1234.5", '"put": [[':
        assert files_with(trace, path.parent, cache_folder) == []
    assert markup[-60:] not in path.read_bytes()
    assert rows(path, "SELECT * FROM notes WHERE position = 0")[0][1:8] == ("n0", None, None, "P", None, None, -1)
    assert open_review(at=path.with_name("copy.review")).status() == review.status()


def test_its_words_leave_the_labels_of_other_notes_which_keep_all_else(open_review, path):
    notes = notes_with_secret().assign(score=-np.arange(40.0))
    notes.loc[[1, 5], "text"] = "She slept well for the whole of the night."
    review = review_of(open_review, notes)
    fields = {"Evidence": PASSAGE, "Remark": "Plain.", "Minutes": 3}
    review.label("n1", "Yes", f'Earlier, "{PASSAGE.capitalize()}".', fields=fields, copies=True)
    review.label("n5", "No", "A correction.")
    review.label("n2", "No", "Nothing here.", fields={"Evidence": "She slept well", "Remark": PASSAGE})
    review.codebook.rename_field("Evidence", "Proof")
    review.codebook.withdraw("n0")

    assert files_with(WORD, path.parent) == []
    said = {id: (note.label, note.comment, note.fields) for id in ("n1", "n2", "n5") if (note := review.note(id))}
    assert said == {
        "n1": ("Yes", "", {"Remark": "Plain.", "Minutes": 3}),
        "n2": ("No", "Nothing here.", {"Proof": "She slept well"}),
        "n5": ("No", "A correction.", {"Remark": "Plain.", "Minutes": 3}),
    }


def test_a_copy_keeps_its_label_and_loses_the_fields_that_came_with_it(open_review):
    review = open_review(pd.DataFrame({"id": ["a", "b"], "text": PASSAGE, "score": [2, 1]}), fields=FIELDS)
    review.label("a", "Yes", fields={"Evidence": PASSAGE, "Minutes": 3}, copies=True)
    review.codebook.withdraw("a")
    assert (review.note("b").label, review.note("b").fields, review.undo()) == ("Yes", {}, None)


def test_a_colleague_whose_last_event_was_redacted_carries_on_without_its_words(open_review, place):
    colleague = review_of(open_review, at=place, reviewer="CD", learn=False)
    colleague.label("n1", "Yes", fields={"Evidence": PASSAGE})
    colleague.label("n0", "Yes", WORD)
    open_review(at=place, reviewer="AB").codebook.withdraw("n0")
    colleague.label("n3", "No")
    with colleague._workspace._log.transaction() as transaction:
        remembered = [(one.comment, one.fields) for one in transaction.state.decisions.all()]
    assert remembered == [("", {}), ("", {})]


def test_a_withdrawal_that_fails_halfway_erases_nothing(open_review, monkeypatch):
    review = review_of(open_review, learn=False)
    review.label("n0", "Yes", WORD)
    monkeypatch.setattr("satwidget.store.queries.Transaction.append", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        review.codebook.withdraw("n0")
    note = open_review().note("n0")
    assert (WORD in note.text, note.comment, note.kind) == (True, WORD, WORD)


def test_a_withdrawal_whose_file_could_not_be_rewritten_says_so_and_can_be_finished(open_review, path, monkeypatch):
    review = review_of(open_review, learn=False)
    run_sql(path, "PRAGMA secure_delete = 0; CREATE TABLE old AS SELECT * FROM texts; DROP TABLE old")

    def full_disk(folder):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("satwidget.store.file.new_draft", full_disk)
        with pytest.raises(sw.SatwidgetError, match=r"withdrawal is saved.*disk.*same ids again"):
            review.codebook.withdraw("n0")
    assert files_with(WORD, path.parent) == [path.name]
    assert (review.codebook.withdraw("n0"), files_with(WORD, path.parent)) == (0, [])


def test_no_label_is_lost_while_the_file_is_rewritten(open_review, path):
    colleague = review_of(open_review, reviewer="CD", learn=False)
    labelling = threading.Thread(target=lambda: [colleague.label(f"n{at}", "No") for at in range(40)])
    labelling.start()
    with closing(FileStore(path)) as store:
        while labelling.is_alive():
            store.scrub()
            labelling.join(0.02)
    assert (open_review().status().reviewed, rows(path, "PRAGMA integrity_check")) == (40, [("ok",)])


def test_an_indexer_that_had_read_the_note_does_not_leave_it_behind(open_review, path, monkeypatch):
    colleague, review, write = review_of(open_review, reviewer="CD", learn=False), open_review(), FileIndex._write

    def late_write(*arguments):
        monkeypatch.setattr(FileIndex, "_write", write)
        review.codebook.withdraw("n0")
        return write(*arguments)

    monkeypatch.setattr(FileIndex, "_write", late_write)
    searcher = colleague._workspace.searcher
    searcher._indexer._build_aside(colleague.settings, threading.Event())
    assert (review.status().withdrawn, list(path.parent.glob("*.features/search-*"))) == (1, [])
    assert searcher.find(Search(WORD, Filters.of(), None), wait=True).notes.empty


def test_a_learner_that_had_read_the_note_does_not_leave_it_behind(open_review, path, monkeypatch):
    review, build, counts = review_of(open_review, learn=False), Features.of, []

    def late_build(texts, count, *arguments):
        features = build(texts, count, *arguments)
        counts.append(count)
        if len(counts) == 1:
            review.codebook.withdraw("n0")
        return features

    monkeypatch.setattr(Features, "of", late_build)
    assert open_review(reviewer="CD", learn=True).next().id != "n0"
    assert counts[-1] == 39
    assert [entry.name[:6] for entry in path.with_name("study.review.features").iterdir()] == ["000001"]


def test_a_copy_that_is_under_way_is_given_up(open_review, path, monkeypatch):
    review, add_notes = review_of(open_review, learn=False), sw.store.Transaction.add_notes
    colleague = open_review(reviewer="CD")
    monkeypatch.setattr(
        sw.store.Transaction, "add_notes", lambda *given: (colleague.codebook.withdraw("n0"), add_notes(*given))
    )
    with pytest.raises(sw.SatwidgetError, match="withdrawn meanwhile"):
        review.copy_to(path.with_name("copy.review"))
    assert files_with(WORD, path.parent) == []


def test_a_patient_loses_their_card_and_an_enrolled_one_their_profile(path):
    events, eligible = sw.demo.hospital(300)
    model = sw.matching.PatientRanker().fit(events, eligible[:4])
    with sw.review_patients(path, events, model) as review:
        gone = [review.next().id, str(eligible[0])]
        review.label(gone[0], "Eligible")
        assert review.codebook.withdraw(patients=gone) >= 1
        review.label(review.next().id, "Eligible")
        assert (review.next().id not in gone, review._workspace._chooser.remark) == (True, None)
        assert review.settings.patients["cohorts"][""]["enrolled"][gone[1]] == "[]"
    left = rows(path, "SELECT profile FROM profiles JOIN notes USING (position) WHERE checksum < 0")
    assert left == [("",)]
    fewer = events[~events.iloc[:, 0].astype(str).isin(gone)]
    for given, fitted in (events, model), (fewer, sw.matching.PatientRanker().fit(fewer, eligible[1:4])):
        with sw.review_patients(path, given, fitted) as review:
            assert (review.status().found, review.status().withdrawn) == (1, 1)
            assert not review.to_frame().patient.isin(gone).any()


def test_the_enrolled_of_a_review_in_format_3_lose_their_profiles(open_review, path):
    run_sql(path, (STORED / "format-3-patients.sql").read_text(encoding="utf-8"))
    review = open_review()
    assert review.codebook.withdraw(patients=["1", "2", "3"]) == 0
    ((cards,),) = rows(path, "SELECT value FROM settings WHERE name = 'cards'")
    assert json.loads(cards)["cohorts"][""]["enrolled"] == {"1": "", "2": "", "3": ""}
    assert (review.next() is not None, review._workspace._chooser.remark) == (True, None)


def server_files_with(word, database):
    """Those of the review's tables, with their indexes and what they store out of line."""
    address, _, schema = database.partition("?schema=")
    query = """
        WITH own AS (SELECT oid, reltoastrelid FROM pg_class WHERE relnamespace = %s::regnamespace)
        SELECT oid::regclass::text FROM pg_class WHERE oid IN (SELECT oid FROM own UNION SELECT reltoastrelid FROM own)
        AND position(%s IN pg_read_binary_file(pg_relation_filepath(oid))) > 0
    """
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute("CHECKPOINT")
        return [name for (name,) in connection.execute(query, [schema, word.encode()])]


def test_a_server_loses_the_note_and_so_does_each_colleagues_computer(open_review, database, tmp_path, monkeypatch):
    def on(computer, **arguments):
        monkeypatch.setattr("satwidget.store.server.user_cache_path", lambda name: tmp_path / computer)
        return review_of(open_review, at=database, reviewer=computer, **arguments)

    def cached(computer):
        return list((tmp_path / computer).glob("*/*"))

    review, colleague, absent = on("own"), on("open"), on("closed")
    colleague.next(), absent.next(), absent.close()
    review.label("n0", "Yes", WORD)
    review.search(WORD)
    assert {name.rpartition(".")[2] for name in server_files_with(WORD, database)} >= {"events", "kept", "notes"}
    review.codebook.withdraw("n0")
    assert (server_files_with(WORD, database), cached("own")) == ([], [])
    assert all([cached("open"), cached("closed")])
    colleague.status(), on("closed")
    assert (cached("open"), cached("closed"), len(colleague.search(WORD))) == ([], [], 0)


def test_a_reviewer_with_the_documented_grants_withdraws_and_hears_what_is_left(open_review, database, capsys):
    owner = review_of(open_review, at=database, learn=False)
    owner.search(WORD)
    (address, _, schema), role = database.partition("?schema="), f"role_{uuid4().hex}"
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'")
        connection.execute(f"GRANT USAGE ON SCHEMA {schema} TO {role}")
        connection.execute(f"GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA {schema} TO {role}")
        connection.execute(f"GRANT DELETE ON {schema}.settings TO {role}")
        review = open_review(at=f"postgresql://{role}:{database.split(':', 2)[2]}")
        with pytest.raises(sw.SatwidgetError, match="grants"):
            review.codebook.withdraw("n0")
        connection.execute(f"GRANT DELETE ON {schema}.search_words TO {role}")
        assert review.codebook.withdraw("n0") == 1
        assert connection.execute(f"SELECT count(*) FROM {schema}.search_words").fetchone() == (0,)
    assert "Ask its owner to withdraw the same ids again" in capsys.readouterr().err
    owner.codebook.withdraw("n0")
    assert server_files_with(WORD, database) == []
