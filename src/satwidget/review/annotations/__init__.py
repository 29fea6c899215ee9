"""The corrections that people make to the conditions in a note."""
