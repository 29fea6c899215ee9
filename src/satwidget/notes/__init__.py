"""Exports in, one tidy table out."""

from satwidget.notes.frames import read_notes, read_table
from satwidget.notes.reader import NoteReader
from satwidget.tables.arguments import NoteFormat
from satwidget.tables.receipt import Receipt
from satwidget.tables.sources import Source, is_table_path

__all__ = ["NoteFormat", "NoteReader", "Receipt", "Source", "is_table_path", "read_notes", "read_table"]
