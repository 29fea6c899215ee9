import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import satwidget as sw
from tests.samples import SECRET

UNQUOTED = ['"My head spins', "Fainted in class", "Now 5' 4\"", "Rash"]


def bare(rows, separator, end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "columns", [["id", "text"], ["id", "text", "score"], ["text", "id"], ["day", "id", "text", "score"]]
)
@pytest.mark.parametrize("ids", [[1, 2, 3, 4], ["N8213", "N1077", "N9340", "N2002"], list("wxyz")])
def test_a_note_that_starts_with_a_quote_swallows_no_rows(read, separator, end, columns, ids):
    values = {"id": ids, "text": UNQUOTED, "score": [0.4, 0.3, 0.2, 0.1], "day": ["2021-05-06"] * 4}
    notes = read(bare([columns, *zip(*map(values.get, columns), strict=True)], separator, end))
    assert notes.text.tolist() == UNQUOTED
    assert "score" not in columns or notes.score.tolist() == values["score"]
    assert "without quoting" in str(notes.attrs["receipt"])


@pytest.mark.parametrize(
    "texts",
    [
        ['"My head spins', "Fainted", "Rash"],
        ['"Ouch" he said', "Fainted", '"Better now'],
        ['"Fine"', '"My head spins', "Fainted", 'and then it stopped"', "Rash"],
        ['"My head spins', 'Said "ouch" twice', "Rash"],
        ['"My head spins', "", 'Now 64"'],
        ['"My head spins', *["Fainted"] * 500, 'it stopped"'],
    ],
    ids=range(6),
)
def test_a_file_that_quotes_nothing_keeps_its_quotation_marks(read, texts):
    assert read(bare([["id", "text"], *enumerate(texts, 1)], ";")).text.fillna("").tolist() == texts


@pytest.mark.parametrize("closed", [['Now 64"'], []])
def test_an_open_quote_is_noticed_late_in_a_file_and_across_chunks(read, monkeypatch, closed):
    monkeypatch.setattr("satwidget.tables.delimited.CHUNK_BYTES", 500)
    monkeypatch.setattr("satwidget.tables.delimited._LONGEST_ROW", 2000)
    texts = [*["Rash"] * 300, '"My head spins', *["Fainted"] * 900, *closed, "Rash"]
    assert read(bare([["id", "text"], *enumerate(texts)], "\t")).text.tolist() == texts


def test_a_quote_in_a_column_that_is_not_read_or_in_a_title_swallows_nothing(read):
    content = '"Spring export\nid;title;text\n1;"Spells;Fainted\n2;Visit;Rash\n3;Now 64";Cough\n'
    assert read(content).text.tolist() == ["Fainted", "Rash", "Cough"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("scores", [[], [0.5]])
@pytest.mark.parametrize(
    "text",
    [
        "Fainted.\nNo fever, no rash",
        "Doses\n2,aspirin\n3,heparin",
        "Doses\n77,aspirin",
        "Pasted, as sent:\n8,Rash,0.9\n9,Cough,0.1\nEnd",
        "Sodium\n3/4/2021,was 40",
        "id,text,score\n2,Rash,0.3",
        'Said "no"\n5,times',
    ],
)
def test_a_quoted_note_keeps_lines_that_look_like_rows(read, end, scores, text):
    content, texts = io.StringIO(), [text, "Rash", "Cough"]
    rows = [[number, text, *scores] for number, text in enumerate(texts, 1)]
    csv.writer(content, lineterminator=end).writerows([["id", "text", "score"][: len(rows[0])], *rows])
    assert read(content.getvalue()).text.tolist() == texts


def test_a_quoted_note_may_come_before_its_id(read):
    assert read('text,id\n"Dizzy,better\nWeight 40",49\n').text.tolist() == ["Dizzy,better\nWeight 40"]


@given(st.lists(st.lists(st.sampled_from(["7", "12", ",", "\n", '"', " ", "a"]), min_size=1), min_size=1, max_size=5))
def test_what_the_csv_module_writes_is_never_misread(tmp_path_factory, pieces):
    path, texts = tmp_path_factory.getbasetemp() / "written.csv", ["".join(note) for note in pieces]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["id", "text"], *enumerate(texts)])
    assert sw.read_notes(path).text.tolist() == texts


def test_a_quoted_file_with_a_cell_that_may_hold_rows_needs_a_choice(read):
    content = f'id,text\n1,"Well, today"\n2,"{SECRET}\n3,Fainted\n4,Now 64"\n5,Rash\n'
    with pytest.raises(sw.SatwidgetError, match=r"Row 3 .*quotes=True.*quotes=False") as refusal:
        read(content)
    assert SECRET not in str(refusal.value)
    assert read(content, quotes=True).id.tolist() == ["1", "2", "5"]


@pytest.mark.parametrize(
    "content",
    ['id,text\n1,Rash\n2,"Fainted\nNo fever, no rash\n', 'id,text\n1,"Said "no" twice"\n2,"Rash"\n'],
    ids=["cut off", "not doubled"],
)
def test_a_quoted_file_with_a_flaw_is_not_taken_for_an_unquoted_one(read, content):
    with pytest.raises(sw.SatwidgetError, match="quotes=False"):
        read(content)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r'"Said \"it spins\", then sat"', 'Said "it spins", then sat'),
        (r'"Now 64\""', 'Now 64"'),
        (r'"\"See\" D:\\scans\\"', '"See" D:\\scans\\'),
        (r'"\"See\" \\ward\new"', r'"See" \\ward\new'),
        ('"\\"Two\\"\\\nlines"', '"Two"\nlines'),
    ],
)
def test_inner_quotes_may_have_a_backslash(read, written, text):
    notes = read(f'id,text,score\n1,"Well, today",\\N\n2,{written},2\n3,"Rash",3\n')
    assert notes.text.tolist() == ["Well, today", text, "Rash"]
    assert notes.score.dropna().tolist() == [2, 3]


def test_a_backslash_before_a_closing_quote_is_text_where_quotes_are_doubled(read):
    assert read('id,text\n1,"In D:\\scans\\"\n2,"Said ""no"""\n').text.tolist() == ["In D:\\scans\\", 'Said "no"']


def test_a_quoted_header_leaves_no_doubt_about_a_quoted_note(read):
    notes = read('"id","text"\n"1","Cough"\n"2","Labs:\n1,Na 140\n2,K 4.1"\n"3","Well"\n')
    assert notes.text.tolist() == ["Cough", "Labs:\n1,Na 140\n2,K 4.1", "Well"]


def test_a_heading_in_capitals_on_a_notes_second_line_is_not_taken_for_an_id(read):
    note = "Seen today,well\nRATIONALE,aims,and plan:,rest,fluids"
    rows = [["N0000790", "P7", "Rash, mild", 0.5], ["N0000791", "P3", note, 0.1], ["N0000792", "P5", "Cough", 0.2]]
    csv.writer(content := io.StringIO(), lineterminator="\n").writerows([["id", "mrn", "text", "score"], *rows])
    assert read(content.getvalue()).text.tolist() == [row[2] for row in rows]


def test_a_note_that_looks_like_rows_is_no_reason_to_refuse_a_file_with_many_quoted_notes(read):
    def written(others):
        rows = [[f"N{9000 - 7 * at}", "Rash, mild"] for at in range(others)] + [["N1077", "Seen\nN2002,Fainted"]]
        csv.writer(content := io.StringIO(), lineterminator="\n").writerows([["id", "text"], *rows])
        return content.getvalue()

    with pytest.raises(sw.SatwidgetError, match="look like further rows"):
        read(written(3))
    assert read(written(100)).text.tolist()[-2:] == ["Rash, mild", "Seen\nN2002,Fainted"]
