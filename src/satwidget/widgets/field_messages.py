"""Fields on their way to the browser and back. js/src/kernel/fields.ts has the same shapes."""

from dataclasses import dataclass
from typing import Any

from satwidget._checks import typed_number
from satwidget.errors import SatwidgetError, Subject
from satwidget.review.intake.fields.values import says_not_documented
from satwidget.review.log.fields import MOST_REPEATS, Field
from satwidget.review.log.settings import Settings


@dataclass(frozen=True)
class AskedField:
    name: str
    kind: str
    #: Those that are offered.
    choices: tuple[str, ...]
    required: bool
    #: In words, or empty.
    range: str
    partial: bool
    several: bool
    not_documented: bool
    repeats: str | None
    most_repeats: int
    retired: bool

    @classmethod
    def of(cls, field: Field) -> "AskedField":
        return cls(
            name=field.name,
            kind=field.kind,
            choices=field.offered().choices,
            required=field.required,
            range=field.range_in_words(),
            partial=field.partial,
            several=field.several,
            not_documented=field.not_documented,
            repeats=field.repeats,
            most_repeats=MOST_REPEATS,
            retired=field.retired,
        )


def asked_fields(settings: Settings) -> list[AskedField]:
    """Those that a pane shows, and the retired ones that repeat with them, whose values move with their repeats."""
    repeated = {field.repeats for field in settings.definitions if field.repeats and not field.retired}
    return [AskedField.of(field) for field in settings.definitions if not field.retired or field.repeats in repeated]


def values_from_page(typed: dict[str, Any]) -> dict[str, Any]:
    """A number comes as `{"typed": ...}`, since a browser would drop its decimal comma without a word."""
    return {name: _value(value, Subject(name)) for name, value in typed.items()}


def _value(value: Any, box: Subject) -> Any:
    if isinstance(value, list):
        return [_value(part, Subject(box.name, repeat)) for repeat, part in enumerate(value)]
    if not isinstance(value, dict):
        return value
    if says_not_documented(typed := value["typed"], or_short=True):
        return typed
    try:
        return typed_number(typed, box.name)
    except SatwidgetError as error:
        raise SatwidgetError(error, subjects=[box]) from None
