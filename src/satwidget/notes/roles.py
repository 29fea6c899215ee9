"""Which column of a table plays which role."""

import re
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from satwidget._columns import TRUTH, USUAL_NAMES, find_column, flag_of, plain, usual_names
from satwidget.errors import Advice, SatwidgetError
from satwidget.tables import cells
from satwidget.tables.receipt import Counts
from satwidget.tables.table import Table

#: Columns that one system's layout has: MIMIC-III's flag, and the version of a note in Epic Clarity with its order.
_LAYOUT = {"error": ["iserror"], "version": ["notecsnid"], "contact": ["contactdatereal", "contactnum"]}
_NAME = re.compile(r"(?!.*\d{3})[^\W\d][\w.]{0,40}( \w{1,20})?")
_MOST_LISTED = 40


def expected_names(named: Mapping[str, str | None]) -> set[str]:
    """What a header with these roles may hold. A role without a name goes by its usual ones."""
    return usual_names(*named.keys() & USUAL_NAMES.keys()) | {plain(name) for name in named.values() if name}


def locate(table: Table, named: Mapping[str, str | None], required: tuple[str, ...] = ("id",)) -> dict[str, int]:
    """The position of each role's column. A role may be numbered, as "text 2" is, where one argument names several."""
    columns = {}
    for role, name in named.items():
        position = find_column(table.header, role, name or table.roles.get(role), table.name)
        if position is not None:
            columns[role] = position
        elif name is not None:
            raise _no_column(table, name, role.split()[0], named)
        elif role in required:
            raise SatwidgetError(
                f"No {role} column was found in {table.name}. Add one under a header row.",
                Advice(role, f"Or name it with {role}=.{listing(table, named)}"),
            )
    return columns


def locate_kept(table: Table, kept: Mapping[str, str], named: Mapping[str, str | None]) -> dict[str, int]:
    """The position of each further column. The `named` ones tell whether the table has a header to list."""
    columns = {}
    for role, name in kept.items():
        alike = [at for at, column in enumerate(table.header) if plain(column) == plain(name)]
        found = [at for at in alike if table.header[at] == name] or alike
        if not found:
            raise _no_column(table, name, role.split()[0], named)
        if len(found) > 1:
            raise SatwidgetError(
                f"In {table.name}, several columns could be the {name!r} to keep. Rename all but one.",
                Advice("keep", "Or leave it out of keep=."),
            )
        columns[role] = found[0]
    return columns


def _no_column(table: Table, name: str, argument: str, named: Mapping[str, str | None]) -> SatwidgetError:
    advice = Advice(argument, f"Correct {argument}=.{listing(table, named)}")
    return SatwidgetError(f"There is no column {name!r} in {table.name}.", advice)


def listing(table: Table, named: Mapping[str, str | None]) -> str:
    """A sentence with the table's columns, or none if it may lack a header: its first row would then be a note."""
    if not surely_has_header(table, named):
        return ""
    return f" Its columns are {', '.join(map(repr, table.header[:_MOST_LISTED]))}."


def surely_has_header(table: Table, named: Mapping[str, str | None]) -> bool:
    names = set(map(plain, table.header))
    id_names = expected_names({"id": named.get("id")})
    has_known_names = len(names & expected_names(named)) >= 2 or bool(names & id_names)
    has_only_names = len(names) >= 2 and all(_NAME.fullmatch(name) for name in table.header if name)
    return has_known_names or has_only_names


def may_hold_text(table: Table, positions: list[int]) -> bool:
    """Whether one of these columns starts with words, or with blanks alone. Numbers, codes and yes or no are not."""
    batch = next(table.batches(positions, Counts()), None) if positions else None
    for column in batch.columns if batch else []:
        texts = cells.without_blanks(cells.written(column))
        is_other = cells.matches(texts, r"^\S*\d\S*$") | cells.among(pc.utf8_lower(texts), pa.array(list(TRUTH)))
        if texts.null_count == len(texts) or (cells.matches(texts, r"\pL\pL") & ~is_other).any():
            return True
    return False


def starts_with_flags(table: Table, position: int) -> bool:
    """Whether the top of this column has words for yes and no, and nothing else. 1 and 0 may be scores."""
    batch = next(table.batches([position], Counts()), None)
    words = cells.without_blanks(cells.written(batch.columns[0])).drop_null().unique().to_pylist() if batch else []
    return bool(words) and all(flag_of(word) is not None and not word[0].isdigit() for word in words)


def layout_columns(table: Table) -> dict[str, int]:
    at = {plain(name): position for position, name in enumerate(table.header)}
    found = {role: at[name] for role, names in _LAYOUT.items() for name in reversed(names) if name in at}
    return found if "version" in found else {role: found[role] for role in found.keys() & {"error"}}


def if_present(table: Table, name: str | None) -> str | None:
    """The name of a column in another table, if this one has it too."""
    return name if name and plain(name) in map(plain, table.header) else None
