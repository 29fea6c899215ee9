"""Which column of a table plays which role."""

from collections.abc import Mapping

from satwidget._columns import USUAL_NAMES, find_column, plain, usual_names
from satwidget.errors import SatwidgetError
from satwidget.tables.table import Table

#: Columns that one system's layout has: MIMIC-III's flag, and the version of a note in Epic Clarity with its order.
_LAYOUT = {"error": ["iserror"], "version": ["notecsnid"], "contact": ["contactdatereal", "contactnum"]}


def expected_names(named: Mapping[str, str | None]) -> set[str]:
    """What a header with these roles may hold. A role without a name goes by its usual ones."""
    return usual_names(*named.keys() & USUAL_NAMES.keys()) | {plain(name) for name in named.values() if name}


def locate(table: Table, named: Mapping[str, str | None], required: tuple[str, ...] = ("id",)) -> dict[str, int]:
    # A file without a header has a note in its first row, which no message may show.
    is_header = len(expected_names(named) & set(map(plain, table.header))) >= 2
    listing = f" Its columns are {', '.join(map(repr, table.header[:40]))}." if is_header else ""
    columns = {}
    for role, name in named.items():
        position = find_column(table.header, role, name or table.roles.get(role), table.name)
        if position is not None:
            columns[role] = position
        elif name is not None:
            raise SatwidgetError(f"There is no column {name!r} in {table.name}. Correct {role}=.{listing}")
        elif role in required:
            raise SatwidgetError(
                f"No {role} column was found in {table.name}. Name it with {role}=, or add one under a header row."
                f"{listing}"
            )
    return columns


def layout_columns(table: Table) -> dict[str, int]:
    at = {plain(name): position for position, name in enumerate(table.header)}
    found = {role: at[name] for role, names in _LAYOUT.items() for name in reversed(names) if name in at}
    return found if "version" in found else {role: found[role] for role in found.keys() & {"error"}}


def if_present(table: Table, name: str | None) -> str | None:
    """The name of a column in another table, if this one has it too."""
    return name if name and plain(name) in map(plain, table.header) else None
