"""What `predicted=` means: the algorithms, and what each of them says of each note."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from satwidget._columns import BLANKS, flag_of, plain
from satwidget.errors import Advice, SatwidgetError, Subject
from satwidget.notes import NoteFormat, NoteReader
from satwidget.notes.joins import check_match
from satwidget.notes.kept import written
from satwidget.tables import cells

MOST_ALGORITHMS = 5
_BY_NAME = (
    "If it is that of the notes' rows, pass predicted.loc[notes.index]. If it has ids, give it the name of their "
    "column, as in predicted.rename_axis(...)."
)


@dataclass(frozen=True)
class _WithPredictions(NoteFormat):
    """The columns with predictions are read as kept ones are, but are never stored with the notes."""

    predicted: tuple[str, ...] = ()

    @property
    def kept(self) -> dict[str, str]:
        return super().kept | {f"predicted {at}": name for at, name in enumerate(self.predicted, 1)}

    @property
    def set_apart(self) -> tuple[str, ...]:
        return self.predicted


@dataclass(frozen=True, repr=False)
class _ById:
    values: "pd.Series[Any]"
    #: Whether its index might also be that of the notes' rows.
    may_be_rows: bool


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """Notes with their predictions. `validate` gives this to `Review` in place of the notes."""

    notes: Any
    #: By the name of each algorithm: a column of the notes, or a Series by id.
    sources: Mapping[str, str | _ById]
    cutoff: Any
    flagged_share: float | None = None
    seed: str | None = None
    #: The stored form of the size and the width, if either was given.
    goal: Mapping[str, Any] | None = None
    #: What a user may have called a kept column that holds the same.
    aliases: frozenset[str] = field(default_factory=frozenset)

    @classmethod
    def of(cls, notes: Any, predicted: Any, cutoff: Any, **design: Any) -> "Predictions":
        given, sources = _by_algorithm(_as_rule(predicted, notes)), dict[str, str | _ById]()
        _check_cutoff(cutoff, list(given))
        aliases = frozenset(plain(one if isinstance(one, str) else getattr(one, "name", "")) for one in given.values())
        for name, values in given.items():
            if isinstance(values, str):
                sources[name] = values
            elif (by_row := _by_row(values, notes)) is not None:
                sources[name] = column = f"the prediction of {name}"
                notes = notes.assign(**{column: by_row})
            else:
                is_bare = values.index.name is None and isinstance(notes, pd.DataFrame)
                sources[name] = _ById(values, is_bare and _overlap(values.index, notes.index) > 0.5)
        return cls(notes, sources, cutoff, aliases=aliases, **design)

    def goes_by(self, column: str) -> bool:
        """Whether any prediction is given by the ids in a column of this name."""
        keys = (source.values.index.name for source in self.sources.values() if isinstance(source, _ById))
        return plain(column) in map(plain, keys)

    def form(self, form: NoteFormat) -> NoteFormat:
        columns = tuple(dict.fromkeys(source for source in self.sources.values() if isinstance(source, str)))
        return _WithPredictions(**{one.name: getattr(form, one.name) for one in fields(form)}, predicted=columns)

    def shown(self, kept: pd.DataFrame) -> pd.DataFrame:
        """The kept columns less those with predictions, which a reviewer must not see."""
        columns = {plain(source) for source in self.sources.values() if isinstance(source, str)}
        return kept.loc[:, [plain(name) not in columns | self.aliases for name in kept.columns]]

    def by_note(self, reader: NoteReader, notes: pd.DataFrame) -> tuple[pd.DataFrame, int]:
        """A column of numbers for each algorithm, with yes as 1. With it comes the number of ids that have no note."""
        columns, strangers = {}, set[str]()
        for name, source in self.sources.items():
            if isinstance(source, str):
                # The reader has turned decimal commas into points already, where they were all plain numbers.
                decimal = None if reader.decimal == "," else reader.decimal
                columns[name] = _as_numbers(reader.kept[source].reindex(notes.index), name, decimal)
                continue
            given = _as_numbers(source.values, name, reader.decimal).groupby(_ids_of(source.values.index)).max()
            ids = notes[_role_of(source, given.index, reader, notes)]
            columns[name] = given.reindex(ids).set_axis(notes.index)
            strangers.update(given.index[~cells.among(given.index, ids)])
        return pd.DataFrame(columns), len(strangers)

    def by_record(self, by_note: pd.DataFrame, records: "pd.Series[int]", unit: str) -> pd.DataFrame:
        """The highest of each record's notes. Where an algorithm says nothing but yes, a blank is a no."""
        values = by_note.groupby(records.reindex(by_note.index)).max()
        for name, column in values.items():
            if (by_note[name].dropna() == 1).all():
                values[name] = column.fillna(0)
            elif blank := int(column.isna().sum()):
                first = records.index[records.isin(values.index[column.isna()])].min() + 1
                raise SatwidgetError(
                    f"The prediction {name!r} is missing for {blank:,} of the {len(values):,} {unit}, first at note "
                    f"number {first:,}. That may mean “not flagged” or “not assessed”. Fill them in or leave them out."
                )
        return values

    def cutoff_of(self, name: str, values: "pd.Series[float]") -> float | None:
        """None for yes and no."""
        cutoff = self.cutoff.get(name) if isinstance(self.cutoff, Mapping) else self.cutoff
        is_own = isinstance(self.cutoff, Mapping) or len(self.sources) == 1
        is_flag = values.isin([0, 1]).all() or values.isin([-1, 1]).all()
        if is_flag and (cutoff is None or 0 < cutoff <= 1 or not is_own):
            return None
        if cutoff is None and not values.between(0, 1).all():
            raise SatwidgetError(
                f"The prediction {name!r} has numbers that are neither yes and no nor probabilities.",
                Advice("cutoff", "Give the lowest score that counts as flagged with cutoff=."),
                [Subject(name)],
            )
        return 0.5 if cutoff is None else float(cutoff)


def _by_algorithm(predicted: Any) -> dict[str, Any]:
    """Each as the name of a column, a Series or an array."""
    if isinstance(predicted, pd.DataFrame):
        ids = [name for name in predicted.columns if plain(name) in ("id", "noteid")]
        table = predicted.set_index(ids[0]) if ids else predicted
        predicted = {str(name): column for name, column in table.items()}
    elif isinstance(predicted, Mapping) and _are_values(predicted.values()):
        predicted = pd.Series(predicted)
    elif isinstance(predicted, list | tuple) and _are_values(predicted):
        predicted = np.array(predicted, dtype=object)
    if not isinstance(predicted, Mapping):
        several = list(predicted) if isinstance(predicted, list | tuple) else [predicted]
        names = [one if isinstance(one, str) else getattr(one, "name", None) for one in several]
        if len(several) > 1 and (None in names or len(set(names)) < len(names)):
            raise SatwidgetError('Give each algorithm a name of its own, as in predicted={"codes": ..., "model": ...}.')
        predicted = {"algorithm" if name is None else name: one for name, one in zip(names, several, strict=True)}
    if len(predicted) > MOST_ALGORITHMS:
        raise SatwidgetError(f"One sample validates at most {MOST_ALGORITHMS} algorithms. Choose among them first.")
    given = {str(name): pd.Series(one) if isinstance(one, Mapping) else one for name, one in predicted.items()}
    if not given or not all(isinstance(one, str) or np.ndim(one) == 1 for one in given.values()):
        raise SatwidgetError(
            "predicted= takes the name of a column, a Series, a review's answers, or a list or dict of several."
        )
    return given


def _as_rule(predicted: Any, notes: Any) -> Any:
    """pandas calls notes["text"].str.contains(...) "text", which is no name for an algorithm."""
    is_flags = isinstance(predicted, pd.Series) and is_bool_dtype(predicted)
    is_derived = is_flags and isinstance(notes, pd.DataFrame) and predicted.name in notes
    if is_derived and not is_bool_dtype(notes[predicted.name]):
        return predicted.rename(f"rule on {predicted.name}")
    return predicted


def _are_values(given: Collection[object]) -> bool:
    """Whether they are the predictions themselves, and not a few columns or algorithms."""
    is_many = len(given) > MOST_ALGORITHMS and len({one for one in given if isinstance(one, str)}) < len(given)
    kinds = (str, Real, np.bool_) if is_many else (Real, np.bool_)
    return bool(given) and all(one is None or isinstance(one, kinds) for one in given)


def _check_cutoff(cutoff: Any, names: list[str]) -> None:
    if isinstance(cutoff, Mapping) and cutoff.keys() - set(names):
        raise SatwidgetError(f"A dict for cutoff= goes by the algorithms' names: {', '.join(map(repr, names))}.")
    values = cutoff.values() if isinstance(cutoff, Mapping) else [] if cutoff is None else [cutoff]
    if not all(isinstance(value, Real) and np.isfinite(float(value)) for value in values):
        raise SatwidgetError(
            "cutoff is the lowest score that counts as flagged, or a dict with one for each algorithm."
        )


def _by_row(values: Any, notes: Any) -> Any:
    """The values in the order of the notes' rows, or None if they go by id."""
    is_frame = isinstance(notes, pd.DataFrame)
    if not isinstance(values, pd.Series):
        if is_frame and len(values) == len(notes):
            return np.asarray(values)
        raise SatwidgetError("Predictions without ids need the notes as a DataFrame, with a row for each of them.")
    if isinstance(values.index, pd.MultiIndex) and not (is_frame and values.index.equals(notes.index)):
        raise SatwidgetError("The index of the predictions has several levels. Keep only that of the ids.")
    if not is_frame:
        if _counts_rows(values.index):
            raise SatwidgetError("These predictions go by row, and a file has no index. Index them by id instead.")
        return None
    if values.index.name != notes.index.name:
        return None
    if values.index.equals(notes.index):
        return values.array
    is_reordered = len(values) == len(notes) and values.index.is_unique and notes.index.is_unique
    # Notes that are numbered from 0 without a gap may have been numbered anew after they were filtered.
    is_filtered = _counts_rows(values.index) and not notes.index.isin(range(len(notes))).all()
    fits = (is_reordered or is_filtered) and notes.index.isin(values.index).all()
    return values.reindex(notes.index).array if fits else None


def _overlap(one: "pd.Index[Any]", other: "pd.Index[Any]") -> float:
    """As a share of the shorter."""
    return float(one.isin(other).sum() / max(min(len(one), len(other)), 1))


def _counts_rows(index: "pd.Index[Any]") -> bool:
    return index.name is None and index.equals(pd.RangeIndex(len(index)))


def _ids_of(index: "pd.Index[Any]") -> Any:
    try:
        return cells.as_series(cells.identifiers(cells.written(index.tolist()), "predicted")).array
    except cells.CellError as error:
        raise SatwidgetError(f"The index of the predictions {error.problem}") from None


def _role_of(source: _ById, given: "pd.Index[str]", reader: NoteReader, notes: pd.DataFrame) -> str:
    """The column of the notes whose ids the predictions go by."""
    ids = {role: pd.Index(notes[role].dropna().unique()) for role in ("id", "group", "patient") if role in notes}
    if "patient" in ids and "group" in ids and notes["patient"].equals(notes["group"]):
        del ids["patient"]
    names, key = {**reader.named, "id": reader.id_column}, plain(source.values.index.name)
    matches = {role: int(cells.among(given, own).sum()) for role, own in ids.items()}
    named = [role for role in ids if key in (role, plain(names.get(role) or role))]
    whole = [role for role in ids if matches[role] == len(given) == len(ids[role])]
    partly = [role for role in ids if matches[role]]
    if not (named or whole) and (len(partly) > 1 or source.may_be_rows):
        raise SatwidgetError(f"The index of the predictions could stand for more than one thing. {_BY_NAME}")
    if not (roles := named or whole or partly):
        raise SatwidgetError(
            "No id of the predictions is that of a note or a group. If they are patients' or encounters', name that "
            "column of the notes with group=. Check too for lost leading zeros."
        )
    if roles[0] == "patient":
        raise SatwidgetError(
            "These predictions are about patients. Name their column with group=, to read whole charts."
        )
    check_match(given, ids[roles[0]], "predictions")
    return roles[0]


def _as_numbers(values: "pd.Series[Any]", name: str, decimal: str | None) -> "pd.Series[float]":
    if is_numeric_dtype(values) and not np.isinf(numbers := values.to_numpy(float, na_value=np.nan)).any():
        return pd.Series(numbers, values.index)
    codes, distinct = pd.factorize(values)
    words = cells.as_series(written(distinct.tolist(), decimal)).str.strip().str.casefold()
    flags = words.map(flag_of, na_action="ignore").to_numpy(np.float64, na_value=np.nan)
    others = pa.array(words.where(np.isnan(flags) & ~words.isin(BLANKS)), pa.large_string())
    try:
        numbers = np.fmax(cells.scores(others, decimal, role=None), flags)
    except cells.CellError as error:
        place = int(np.argmax(codes == error.position)) + 1
        cause = error.cause if error.advice else "is neither yes nor no, nor a number. Write Yes or No, or a score."
        problem = f"Value number {place:,} of the prediction {name!r} {cause}"
        raise SatwidgetError(problem, error.advice or Advice("predicted", "")) from None
    return pd.Series(np.append(numbers, np.nan)[codes], values.index)
