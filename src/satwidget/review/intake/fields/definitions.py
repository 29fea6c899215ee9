"""The argument `fields`: which fields a review may ask, and how one may change once it is filled in."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace
from difflib import get_close_matches
from typing import Any

from satwidget.errors import SatwidgetError
from satwidget.review.intake.fields.columns import check_field_names
from satwidget.review.intake.fields.days import WHOLE, DateError, first_day, iso_date, last_day, latest_today
from satwidget.review.intake.fields.values import is_number, says_not_documented
from satwidget.review.log.fields import NOT_DOCUMENTED, Field
from satwidget.review.log.settings import thawed

KINDS = ("number", "date", "text", "quote")
MOST_FIELDS = 50
MOST_CHOICES = 500

_FLAGS = ("required", "partial", "several", "not_documented")
_RULES = ("kind", "choices", "min", "max", "repeats", *_FLAGS)
#: The rules that only some kinds have.
_KINDS_WITH = {
    "choices": ["choice"],
    "several": ["choice"],
    "partial": ["date"],
    "min": ["number", "date"],
    "max": ["number", "date"],
}
_FORMS = (
    f"a list of up to {MOST_CHOICES} choices, one of {', '.join(KINDS)}, or a dict of rules. Write it like "
    '{"Onset": "date", "Setting": ["ED", "ICU"], "Size": {"kind": "number", "min": 0}}.'
)


def check_fields(fields: object) -> list[list[Any]]:
    """Each name with the stored form of its field."""
    if not isinstance(fields, Mapping) or not all(map(_is_word, fields)):
        raise SatwidgetError(f"fields must map each name to {_FORMS}")
    if len(fields) > MOST_FIELDS:
        raise SatwidgetError(f"A review takes at most {MOST_FIELDS} fields.")
    definitions, spellings = [], dict[str, str]()
    for name, given in fields.items():
        field = _field(name, given)
        if field.repeats:
            # "stone" and "Stone" repeat together.
            field = replace(field, repeats=spellings.setdefault(field.repeats.casefold(), field.repeats))
        definitions.append(field)
    check_field_names(definitions)
    return [thawed(field.stored()) for field in definitions]


def check_definitions(fields: Sequence[Field]) -> None:
    """For fields that an edit of the codebook has made."""
    offered = {field.name: asdict(field.offered()) for field in fields}
    check_fields({name: {rule: rules[rule] for rule in _RULES} for name, rules in offered.items()})


def check_still_fits(old: Field, new: Field, used: Collection[Any]) -> None:
    """For a field that has been filled in, whose values have to keep their meaning and their columns.

    `used` has the parts of those values.
    """
    has_undocumented = NOT_DOCUMENTED in used
    has_partial = any(len(str(part)) < WHOLE for part in used)
    changes = {
        "its kind cannot change": old.kind != new.kind,
        "it cannot stop repeating": old.repeats and not new.repeats,
        "it cannot go back to a single choice": old.several and not new.several,
        # A list of choices could not be told from a list of repeats.
        "it cannot begin to repeat while it takes several choices": old.several and new.repeats and not old.repeats,
        "it has to keep allowing partial dates": old.partial and not new.partial and has_partial,
        f"it has to keep allowing “{NOT_DOCUMENTED}”": (
            old.not_documented and not new.not_documented and has_undocumented
        ),
    }
    if refused := next((words for words, applies in changes.items() if applies), None):
        raise SatwidgetError(f"The field {old.name!r} has been filled in, so {refused}. Retire it, and add another.")


def _field(name: str, given: object) -> Field:
    rules = _rules(name, given)
    kind = _kind(name, rules)
    for rule, kinds in _KINDS_WITH.items():
        if rule in rules and kind not in kinds:
            raise SatwidgetError(
                f'The field {name!r} is of the kind {kind}, and "{rule}" is only for a {" or a ".join(kinds)}.'
            )
    field = Field(name, kind, **{flag: flag in rules for flag in _FLAGS})  # type: ignore[arg-type]
    if "repeats" in rules:
        if not _is_word(rules["repeats"]):
            raise SatwidgetError(f'In the field {name!r}, "repeats" is the word for what repeats, such as "Stone".')
        field = replace(field, repeats=" ".join(rules["repeats"].split()))
    if kind == "choice":
        return replace(field, choices=_choices(field, rules.get("choices")))
    return _with_range(field, rules)


def _rules(name: str, given: object) -> dict[str, Any]:
    """Those that say something: no flag that is off, and nothing that is empty."""
    if not isinstance(given, Mapping):
        return {"kind": given} if isinstance(given, str) else {"kind": "choice", "choices": given}
    rules = {}
    for rule, value in given.items():
        if rule not in _RULES:
            close = get_close_matches(str(rule).lower(), _RULES, n=1, cutoff=0.55)
            advice = f'Did you mean "{close[0]}"?' if close else f"Choose from {', '.join(_RULES)}."
            raise SatwidgetError(f'The field {name!r} has a rule "{rule}", which does not exist. {advice}')
        if rule in _FLAGS and not isinstance(value, bool | None):
            raise SatwidgetError(f'In the field {name!r}, "{rule}" is True or False.')
        is_empty = isinstance(value, str | list | tuple) and not value
        if value is not None and value is not False and not is_empty:
            rules[rule] = value
    return rules


def _kind(name: str, rules: Mapping[str, Any]) -> Any:
    kind = str(rules.get("kind", "choice" if "choices" in rules else "")).lower()
    if kind in (*KINDS, "choice"):
        return kind
    close = get_close_matches(kind, KINDS, n=1)
    advice = f' Did you mean "{close[0]}"?' if close else ""
    raise SatwidgetError(f"The field {name!r} needs a kind ({', '.join(KINDS)}) or a list of choices.{advice}")


def _choices(field: Field, given: object) -> tuple[str, ...]:
    if not isinstance(given, list | tuple) or not 0 < len(given) <= MOST_CHOICES or not all(map(_is_word, given)):
        raise SatwidgetError(f"The field {field.name!r} needs {_FORMS}")
    if field.not_documented and any(map(says_not_documented, given)):
        raise SatwidgetError(
            f"The field {field.name!r} would offer “{NOT_DOCUMENTED}” twice. Drop either that choice or that rule."
        )
    return tuple(dict.fromkeys(given))


def _with_range(field: Field, rules: Mapping[str, Any]) -> Field:
    low, high = (_end(field, rule, rules[rule]) if rule in rules else None for rule in ("min", "max"))
    if low is not None and high is not None and low > high:
        raise SatwidgetError(f"The range of the field {field.name!r} ends before it starts. Swap its two ends.")
    if isinstance(low, str) and high is None and low > latest_today():
        raise SatwidgetError(f"The range of the field {field.name!r} starts in the future, so it needs an end too.")
    return replace(field, min=low, max=high)


def _end(field: Field, rule: str, given: Any) -> Any:
    """A year or a month is in the range as a whole."""
    if field.kind == "number":
        if not is_number(given):
            raise SatwidgetError(f'In the field {field.name!r}, "{rule}" is a number.')
        return float(given)
    try:
        return (first_day if rule == "min" else last_day)(iso_date(given))
    except DateError as error:
        raise SatwidgetError(f"The range of the field {field.name!r} {error}") from None


def _is_word(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name.strip()) <= 200
