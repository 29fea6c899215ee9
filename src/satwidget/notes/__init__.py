"""Exports in, one tidy table out."""

from satwidget.notes.reading import NoteFormat, NoteReader, read_notes, read_table
from satwidget.notes.tables import Source, is_table_path, source_paths

__all__ = ["NoteFormat", "NoteReader", "Source", "is_table_path", "read_notes", "read_table", "source_paths"]
