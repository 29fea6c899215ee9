"""A review as notes, tables and team figures."""
