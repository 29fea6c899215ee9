import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import satwidget as sw
from tests.notes.files import delimited, records
from tests.samples import SECRET

EPIC = ["NOTE_ID", "NOTE_CSN_ID", "PAT_ENC_CSN_ID", "LINE", "NOTE_TEXT"]


@given(st.lists(st.text("ab \n", min_size=1, max_size=14), min_size=1, max_size=4), st.randoms(), st.integers(0, 30))
def test_epic_lines_in_any_order_and_in_any_file_make_the_latest_version_of_each_note(texts, random, split):
    rows = [[id, 100, "e", line, letter] for id, text in enumerate(texts) for line, letter in enumerate(text, 1)]
    rows += [[0, 99, "e", line, "old"] for line in range(1, 20)] + rows[:2]
    random.shuffle(rows)
    parts = [pd.DataFrame(part, columns=EPIC) for part in (rows[:split], rows[split:])]
    notes = sw.read_notes(parts, group="PAT_ENC_CSN_ID")
    assert notes.id.tolist() == list(dict.fromkeys(str(row[0]) for row in rows))
    assert notes.text.tolist() == [texts[int(id)] for id in notes.id]
    receipt = sw.Receipt(**notes.attrs["receipt"])
    assert (receipt.rows, receipt.left_out["an earlier version of a note"]) == (len(rows), 19)


def test_the_date_of_contact_outranks_the_serial_number_and_rtf_may_span_lines(read):
    rows = [[1, 9, "", 1, "old", 65000], [1, 8, "", 1, r"{\rtf1 Caf\'", 65000.01], [1, 8, "e", 2, "e9}", 65000.01]]
    rows += [[2, 7, "f", 2, "second half", 1], [2, 7, "f", 3, "", 1], [3, "NULL", "g", "NULL", "", "NULL"]]
    notes = read(delimited([[*EPIC, "CONTACT_DATE_REAL"], *rows]), group="pat_enc_csn_id")
    assert [tuple(row.values()) for row in records(notes)] == [
        ("1", "Café", "e"),
        ("2", "second half", "f"),
        ("3", None, "g"),
    ]
    assert notes.attrs["receipt"]["remarks"]["with a line missing"] == 1


@pytest.mark.parametrize(
    ("second", "named"),
    [
        ([1, 5, "e", 1, "b"], "Row 2 .* row 3 .* same id and line"),
        ([1, 5, "e", SECRET, "b"], "Row 3 .* 'LINE'"),
        ([1, 5, "f", 2, "b"], "Row 3 .* differs"),
    ],
)
def test_lines_that_contradict_each_other_are_refused(read, second, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        read(delimited([EPIC, [1, 5, "e", 1, "a"], second]), group="PAT_ENC_CSN_ID")


def test_a_column_called_line_is_harmless_where_ids_differ(read):
    assert read("id,line,text\n1,first,a\n2,second,b\n").text.tolist() == ["a", "b"]


def test_omop_and_mimic_iv_are_read_by_their_own_names(read):
    omop = "note_id,person_id,note_date,note_title,note_text,visit_occurrence_id\n"
    omop += "1,7,2020-03-14,ED,a,0\n2,8,2020-03-15,ED,b,5\n"
    notes = read(omop, group="visit_occurrence_id", patient="person_id", date="note_date")
    assert records(notes[["text", "group"]]) == [{"text": "a", "group": None}, {"text": "b", "group": "5"}]
    mimic = "note_id,subject_id,hadm_id,note_type,note_seq,charttime,text\n1-DS-2,1,9,DS,2,2180-05-07 00:00:00,a\n"
    assert records(read(mimic, date="charttime")) == [{"id": "1-DS-2", "text": "a", "date": pd.Timestamp("2180-05-07")}]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_a_folder_has_a_note_in_each_file(tmp_path):
    files = {"p1/007.txt": "café".encode("cp1252"), "p1/8.RTF": rb"{\rtf1 a\par b}", "p2/9.html": b"<b>x</b> &lt; 6"}
    write(tmp_path, files | {".DS_Store": b"", "scores.csv": b"id,score\n9,1\n"})
    notes = sw.read_notes(tmp_path, group="folder", scores=tmp_path / "scores.csv")
    assert [tuple(row.values()) for row in records(notes)] == [
        ("007", "café", None, "p1"),
        ("8", "a\nb", None, "p1"),
        ("9", "x < 6", 1, "p2"),
    ]
    assert sw.read_notes(write(tmp_path, {"p2/8.txt": b"c"})).id.tolist() == ["p1/007", "p1/8", "p2/8", "p2/9"]


def test_no_message_names_a_file_in_a_folder(tmp_path):
    with pytest.raises(sw.SatwidgetError, match="File 2 of the folder") as refusal:
        sw.read_notes(write(tmp_path, {"A.txt": b"a", f"{SECRET}.txt": b"\xff"}), encoding="utf-8")
    assert SECRET not in str(refusal.value)


def test_a_folder_or_a_pattern_may_name_several_tables(tmp_path):
    write(tmp_path / "[2020]", {"a.txt": b"id\ttext\n1\tx\n", "b.txt": b"text|id\ny|2\n", "_SUCCESS": b""})
    for source in (tmp_path / "[2020]", tmp_path / "[2020]" / "*.txt"):
        assert sw.read_notes(source).text.tolist() == ["x", "y"]


NOTES = pd.DataFrame({"key": ["007", "7", "8"], "text": list("abc"), "score": "ignored"})


def test_scores_from_a_second_table_are_joined_by_id(tmp_path):
    (tmp_path / "scores.csv").write_text("P;KEY\n0,5;7\n-2;007\n1;other\n1;other\n")
    notes = sw.read_notes(NOTES, id="key", scores=tmp_path / "scores.csv", score="p")
    assert [row["score"] for row in records(notes)] == [-2, 0.5, None]
    assert notes.attrs["receipt"]["remarks"]["score(s) for ids that are not among the notes"] == 1
    assert sw.read_notes(NOTES, id="key", scores=pd.Series({8: 3.0})).score[2] == 3


@pytest.mark.parametrize(
    ("scores", "named"),
    [
        ({"id": ["07", "8"], "score": 1}, "leading zeros"),
        ({"id": ["x"], "score": 1}, "No id"),
        ({"id": [8, 8], "score": [1, 2]}, "one score"),
        ({"id": [8]}, "score="),
    ],
)
def test_scores_that_cannot_be_joined_are_refused(scores, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        sw.read_notes(NOTES, id="key", scores=pd.DataFrame(scores))
