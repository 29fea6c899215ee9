"""Exports in, one tidy table out."""

from satwidget.notes.arguments import NoteFormat
from satwidget.notes.frames import read_notes, read_table
from satwidget.notes.reader import NoteReader
from satwidget.notes.receipt import Receipt
from satwidget.notes.sources import Source, is_table_path

__all__ = ["NoteFormat", "NoteReader", "Receipt", "Source", "is_table_path", "read_notes", "read_table"]
