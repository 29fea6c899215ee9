"""Making files that are private from their first byte, and are either whole or absent."""

from satwidget._files.drafts import draft_folder, draft_of, new_draft, sync
from satwidget._files.leftovers import remove_leftovers, remove_recorded_leftovers, seconds_unchanged
from satwidget._files.paths import PathName, as_path, make_folder, set_mode
from satwidget._files.refusals import advice_for, explaining, is_forbidden

__all__ = [
    "PathName",
    "advice_for",
    "as_path",
    "draft_folder",
    "draft_of",
    "explaining",
    "is_forbidden",
    "make_folder",
    "new_draft",
    "remove_leftovers",
    "remove_recorded_leftovers",
    "seconds_unchanged",
    "set_mode",
    "sync",
]
