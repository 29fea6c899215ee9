"""Drawing a validation's sample: numbering its records in the order of the draws."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from hashlib import sha256
from secrets import token_hex
from typing import Any

import numpy as np
import pandas as pd

from satwidget._keywords import Keywords
from satwidget.errors import Advice, SatwidgetError, Subject
from satwidget.notes import NoteReader
from satwidget.review.intake.comparing import Comparison
from satwidget.review.intake.predictions import Predictions
from satwidget.review.log.packing import packed
from satwidget.review.log.sample import Algorithm
from satwidget.review.log.settings import Settings
from satwidget.validation.cutoffs import cutoffs_around
from satwidget.validation.sizing import Goal, allocated_for
from satwidget.validation.strata import Flags, Integers, Numbers, stratify

#: Gives the texts of some notes.
Texts = Callable[[pd.DataFrame], Iterable[str | None]]

_FEW_VALUES = 10
#: With fewer notes than this on either side, a column may part them by chance.
_BEYOND_CHANCE = 10


def with_sample(
    notes: pd.DataFrame, reader: NoteReader, predictions: Predictions, settings: Settings, texts: Texts
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The notes with their records numbered anew, and the settings that say how.

    They lose their scores, and a chart opens at its first note, since either would hint at the flag.
    """
    by_note, without_notes = predictions.by_note(reader, notes)
    values = predictions.by_record(by_note, notes["record"], settings.unit)
    cutoffs = {str(name): predictions.cutoff_of(str(name), column) for name, column in values.items()}
    flags, inside = _flags(values, cutoffs), notes.dropna(subset="record")
    _check_flags(flags, values, cutoffs, settings.unit)
    _check_kept(predictions.shown(reader.kept).loc[inside.index], _flags(by_note.loc[inside.index], cutoffs))
    hints, split_by = _hints(inside, values[[name for name in cutoffs if cutoffs[name] is not None]], settings, texts)
    strata, stratum_of = stratify(flags, hints)
    goal = Goal(**settings.goal) if settings.goal else Goal.of(None, None)
    strata = allocated_for(strata, goal, predictions.flagged_share, settings.confidence)
    firsts = inside.sort_values("date", kind="stable") if "date" in inside else inside
    firsts = firsts.drop_duplicates("record").sort_values("record")
    seed = predictions.seed or token_hex(16)
    numbers = np.zeros(len(firsts), dtype=np.int64)
    numbers[np.lexsort((_lots(firsts, seed), stratum_of))] = np.argsort(strata.turns(seed), kind="stable")
    by_number = values.iloc[np.argsort(numbers)]
    design = {
        "seed": seed,
        **{name: getattr(strata, name).tolist() for name in ("sizes", "flags", "shares")},
        "algorithms": [
            asdict(_algorithm(name, cutoff, by_number[name].to_numpy())) for name, cutoff in cutoffs.items()
        ],
        "split_by": split_by if (~strata.is_flagged).sum() > 1 else [],
        "without_notes": without_notes,
    }
    records = pd.Series(numbers[inside["record"].to_numpy(np.int64)], inside.index, "Int64")
    notes = notes.drop(columns="score", errors="ignore").assign(record=records, top=notes.index.isin(firsts.index))
    return notes, {"sample": design, "goal": asdict(goal), "scored": 0, "learn": False}


def check_same_predictions(name: str, predictions: Predictions, comparison: Comparison, settings: Settings) -> None:
    """For a cell that is run again. A record that has lost a note by withdrawal is not compared."""
    design = settings.validation
    assert design is not None
    given, stored = comparison.given, comparison.stored
    stored = stored[~stored["record"].isin(comparison.withdrawn["record"].dropna())]
    records = stored.set_index("id")["record"].reindex(given["id"]).set_axis(given.index)
    values = predictions.by_record(predictions.by_note(comparison.reader, given)[0], records, settings.unit)
    cutoffs = {str(name): predictions.cutoff_of(str(name), column) for name, column in values.items()}
    before = design.strata.flags[design.stratum_of[values.index.to_numpy(np.int64)]]
    differences = {
        "algorithms": sorted(cutoffs) != sorted(design.names) and len(cutoffs) + len(design.names) > 2,
        "seed": predictions.seed not in (None, design.seed),
    }
    if len(cutoffs) > 1 and not differences["algorithms"]:
        values, cutoffs = values[design.names], {name: cutoffs[name] for name in design.names}
    differences["cut-offs"] = list(cutoffs.values()) != [algorithm.cutoff for algorithm in design.algorithms]
    differences["flags"] = not np.array_equal(_flags(values, cutoffs), before)
    if what := next((what for what, differs in differences.items() if differs), None):
        raise SatwidgetError(
            f"The sample of {name} was drawn with {'another seed' if what == 'seed' else f'other {what}'}, and cannot "
            "be drawn again. To carry on, open it with satwidget.Review(path). For a new sample, give another name."
        )


def _flags(values: pd.DataFrame, cutoffs: dict[str, float | None]) -> Flags:
    return np.asarray(values.to_numpy() >= [1 if cutoff is None else cutoff for cutoff in cutoffs.values()])


def _check_flags(flags: Flags, values: pd.DataFrame, cutoffs: dict[str, float | None], unit: str) -> None:
    for (name, cutoff), own in zip(cutoffs.items(), flags.T, strict=True):
        if own.all() or not own.any():
            scores = f"its scores run from {values[name].min():g} to {values[name].max():g}"
            at = "" if cutoff is None else f" at a cut-off of {cutoff:g}, as {scores}"
            cure = Advice("predicted", "Check predicted=.") if cutoff is None else Advice("cutoff", "Check cutoff=.")
            raise SatwidgetError(
                f"The prediction {name!r} flags {'all' if own.all() else 'none'} of the {len(own):,} {unit}{at}. "
                "A validation needs both kinds.",
                cure,
                [Subject(name)],
            )


def _check_kept(kept: pd.DataFrame, flags: Flags) -> None:
    """A column gives a flag away by being filled or blank with it, or if each of its few values goes with one flag."""
    for name, column in kept.items():
        kinds = pd.factorize(column)[0] + 1
        kinds = kinds if kinds.max() <= _FEW_VALUES else np.minimum(kinds, 1)
        for own in flags.T:
            if min(own.sum(), (~own).sum()) >= _BEYOND_CHANCE and not np.isin(kinds[own], kinds[~own]).any():
                raise SatwidgetError(
                    f"The kept column {name!r} shows which notes are flagged, so the review would not be blind. "
                    "Do not keep it.",
                    Advice("keep", ""),
                )


def _hints(
    notes: pd.DataFrame, scores: pd.DataFrame, settings: Settings, texts: Texts
) -> tuple[Numbers | None, list[str]]:
    """How likely each record is to be a case, by the algorithms' scores, the notes' own and the keywords."""
    if "score" in notes and notes["score"].notna().any():
        scores = pd.concat([scores, notes.groupby("record")["score"].max()], axis="columns")
    hints = {}
    if len(scores.columns):
        hints["scores"] = scores.rank(pct=True, na_option="top").mean(axis="columns").to_numpy()
    if settings.keywords:
        keywords = Keywords(settings.keywords)
        has_any = pd.Series([bool(keywords.spans(text, 1)) for text in texts(notes)], notes.index)
        hints["keywords"] = has_any.groupby(notes["record"]).any().to_numpy(np.float64)
    return np.sum(list(hints.values()), axis=0) if hints else None, list(hints)


def _lots(notes: pd.DataFrame, seed: str) -> Integers:
    """What orders the records within a stratum. It goes by their ids, so the order of the file has no say."""
    ids = notes["group"].fillna(notes["id"]) if "group" in notes else notes["id"]
    return np.frombuffer(b"".join([sha256(f"{seed}:{id}".encode()).digest()[:8] for id in ids.tolist()]), ">u8")


def _algorithm(name: str, cutoff: float | None, scores: Numbers) -> Algorithm:
    if cutoff is None:
        return Algorithm(name)
    cutoffs = cutoffs_around(scores, cutoff)
    return Algorithm(name, cutoff, tuple(cutoffs.tolist()), packed(np.searchsorted(cutoffs, scores, side="right")))
