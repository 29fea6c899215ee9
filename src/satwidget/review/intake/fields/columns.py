"""The columns that fields have in a table, and the names that are therefore taken. Exports and imports share them."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from satwidget._columns import plain
from satwidget.errors import Advice, SatwidgetError
from satwidget.review.log.fields import MOST_REPEATS, NOT_DOCUMENTED, Field
from satwidget.tables.arguments import check_kept_count

#: The columns that exports have already.
_TAKEN = {"id", "label", "positive", "source", "reviewer", "time", "comment", "deferred", "disputed", "inscope"}
_TAKEN |= {"rank", "score", "group", "patient", "date", "kind", "text", "notes", "key", "recordid", "timeutc"}
_TAKEN |= {"labels", "records", "read", "found", "firstpositive", "finallabel", "otheranswers"}
_TAKEN |= {"adjudicated", "checkedagain", "firstreviewer", "firstlabel", "secondreviewer", "secondlabel"}
_TAKEN |= {"fieldsdiffer"}
#: By these an import knows the tasks of Label Studio.
_TELLING = {"satwidgetid", "annotationid"}


@dataclass(frozen=True)
class Column:
    field: Field
    #: From 0.
    repeat: int = 0
    #: Whether it says only if the value is "not documented", which a column of numbers or dates has no room for.
    is_flag: bool = False

    @property
    def name(self) -> str:
        """As in "Size", "Size (not documented)" and "Size (Stone 2, not documented)"."""
        details = [f"{self.field.repeats} {self.repeat + 1}"] if self.field.repeats else []
        if self.is_flag:
            details.append(NOT_DOCUMENTED)
        return f"{self.field.name} ({', '.join(details)})" if details else self.field.name


def has_flag(field: Field) -> bool:
    return field.not_documented and field.kind in ("number", "date")


def columns_of(field: Field, repeats: int = MOST_REPEATS) -> list[Column]:
    flags = (False, True) if has_flag(field) else (False,)
    return [Column(field, repeat, is_flag) for repeat in range(repeats if field.repeats else 1) for is_flag in flags]


def all_columns(fields: Iterable[Field]) -> list[Column]:
    """Every column that these fields may come to have."""
    return [column for field in fields for column in columns_of(field)]


def joined_choices(choices: Iterable[str]) -> str:
    """Several choices in one cell, as in `Left; Right`. One that could be misread is put in quotes, as CSV does."""
    quoted = ('"' + one.replace('"', '""') + '"' if re.search(r'^[\s"]|[;\r\n]', one) else one for one in choices)
    return "; ".join(quoted)


def split_choices(cell: str) -> list[str]:
    """The reverse of `joined_choices`. A line break separates choices too."""
    try:
        rows = list(csv.reader(cell.splitlines(keepends=True), delimiter=";", skipinitialspace=True))
    except csv.Error:
        return [cell]
    return [choice for row in rows for choice in row]


def is_export_column(name: str) -> bool:
    """Whether exports have this column whatever the fields are. Long text goes on in "text 2", and so on."""
    return plain(name) in _TAKEN or re.fullmatch(r"text \d+", name) is not None


def check_field_names(fields: Sequence[Field]) -> None:
    if taken := [field.name for field in fields if plain(field.name) in _TAKEN]:
        raise SatwidgetError(f"Exports have a column {taken[0]!r} already. Give that field another name.")
    _check_apart(fields)


def check_kept_names(kept: Sequence[str], fields: Sequence[Field]) -> None:
    """Each further column needs a name of its own in the exports. The `fields` include the retired ones."""
    check_kept_count(kept)
    _check_apart(fields)
    owners = {plain(name): field.name for field in fields for name in _names_of(field)}
    for name in kept:
        if is_export_column(name) or plain(name) in _TELLING or re.fullmatch(r"comment \d+", name):
            raise SatwidgetError(
                f"Exports have a column {name!r} already. Rename that column of the notes.",
                Advice("keep", "Or leave it out of keep=."),
            )
        if owner := owners.get(plain(name)):
            raise SatwidgetError(
                f"The field {owner!r} and the kept column {name!r} would share a name in exports. Give the field "
                "another name, or rename the column before it is kept."
            )


def _names_of(field: Field) -> list[str]:
    return [field.name, *(column.name for column in columns_of(field))]


def _check_apart(fields: Sequence[Field]) -> None:
    """Plain fields may differ in their spaces alone, as they always could."""
    first: dict[str, tuple[Field, str]] = {}
    for field in fields:
        for name in _names_of(field):
            owner, its_name = first.setdefault(" ".join(name.split()), (field, name))
            if owner is not field and (name, its_name) != (field.name, owner.name):
                raise SatwidgetError(
                    f"The fields {owner.name!r} and {field.name!r} would both have a column {name!r} in exports. Give "
                    "one of them another name."
                )
