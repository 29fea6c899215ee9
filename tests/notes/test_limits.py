import gzip
import zipfile

import openpyxl
import pandas as pd
import pytest

import satwidget as sw
from satwidget.tables.table import LONGEST_NOTE


def test_a_note_at_the_limit_is_read_and_one_past_it_is_refused(read):
    assert len(read("id,text\n1," + "é" * LONGEST_NOTE).text[0]) == LONGEST_NOTE
    half = "x" * (LONGEST_NOTE // 2 + 1)
    for attempt in (
        lambda: read(f"id,text\n1,{half}{half}"),
        lambda: read(f'id,text\n1,"{half * 12}'),
        lambda: read(f"id,line,text\n1,1,{half}\n1,2,{half}\n"),
        lambda: sw.read_notes(pd.DataFrame({"id": [1], "text": [half * 2]})),
    ):
        with pytest.raises(sw.SatwidgetError, match="10,000,000 characters"):
            attempt()


def test_a_compressed_file_that_expands_without_end_is_refused(read):
    with pytest.raises(sw.SatwidgetError, match="expands to over 250 MB"):
        read(gzip.compress(b"id,text\n") + gzip.compress(b"1,a\n" * 10**6) * 5000, "notes.csv.gz")


def test_a_workbook_that_expands_without_end_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "notes.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(260_000_000))
    with pytest.raises(sw.SatwidgetError, match="expands to over 250 MB"):
        sw.read_notes(tmp_path / "notes.xlsx")


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = "id", "x"
    book.save(tmp_path / "notes.xlsx")
    with pytest.raises(sw.SatwidgetError, match="stray cells"):
        sw.read_notes(tmp_path / "notes.xlsx")
