"""Finding a column by its name, however that was typed."""

from collections.abc import Sequence

from satwidget.errors import Advice, SatwidgetError

#: The usual names of a column. The second set is tried only where none of the first is there.
USUAL_NAMES: dict[str, tuple[set[str], set[str]]] = {
    "id": ({"id", "noteid", "documentid", "docid", "reportid"}, {"rowid", "recordid"}),
    "text": (
        {"text", "notetext", "documenttext", "reporttext"},
        {"note", "notes", "body", "content", "narrative", "report"},
    ),
    "score": (
        {"score", "notescore", "modelscore", "proc1svm"},
        {"probability", "prob", "proba", "prediction", "svmscore"},
    ),
    "probability": (
        {"probability", "prob", "proba"},
        {"answer", "verdict", "prediction", "predicted", "score", "p"},
    ),
    "quote": ({"quote"}, {"evidence"}),
    "line": ({"line"}, {"linenum", "linenumber", "lineno", "linenbr", "noteline"}),
    "label": ({"asreviewlabel"}, {"label", "included", "finalincluded", "labelincluded", "decision", "category"}),
    "comment": ({"asreviewnote"}, {"comment", "comments"}),
    "reviewer": ({"asreviewusername"}, {"reviewer", "annotator"}),
}
#: What SQL clients, R, pandas and Excel write for an empty cell, in lower case. Never applied to ids or to text.
BLANKS = frozenset({"", "null", "na", "n/a", "#n/a", "nan", "nat", "none", "<na>", "\\n"})
BLANKS |= {"#value!", "#ref!", "#div/0!", "#num!", "#name?", "#null!"}
#: The words of a label column that say whether a record is positive, in lower case.
TRUTH = dict.fromkeys(["1", "1.0", "true", "yes", "y", "positive", "positives", "relevant", "included"], True)
TRUTH |= dict.fromkeys(["0", "0.0", "false", "no", "n", "negative", "negatives", "irrelevant", "excluded"], False)
_YES = "t pos + x flagged case present detected checked ✓ ✔ ja oui si sí sim wahr vrai verdadero"
_NO = "f neg - unflagged control non-case noncase absent unchecked nein nee non não falsch faux falso"
_FLAGS = TRUTH | dict.fromkeys(_YES.split(), True) | dict.fromkeys([*_NO.split(), "not flagged", "not detected"], False)


def flag_of(word: str) -> bool | None:
    """Whether an algorithm says yes or no by this word, or None if it is neither."""
    return _FLAGS.get(word.casefold().rstrip("."))


def plain(name: object) -> str:
    """A column name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, str(name).casefold())) or str(name).strip()


def usual_names(*roles: str) -> set[str]:
    return {name for role in roles for tier in USUAL_NAMES[role] for name in tier}


def find_column(header: Sequence[str], role: str, name: str | None, table: str) -> int | None:
    """The position of the column called `name` or, without one, of a column with a usual name for `role`."""
    if name is not None and list(header).count(name) == 1:
        return header.index(name)
    for names in USUAL_NAMES.get(role, ()) if name is None else [{plain(name)}]:
        found = [position for position, column in enumerate(header) if plain(column) in names]
        if len(found) > 1:
            rivals = " and ".join(repr(header[position]) for position in found)
            problem = f"In {table}, the columns {rivals} could each be the {role}."
            if len({header[position] for position in found}) == 1:
                raise SatwidgetError(f"{problem} Rename all but one.")
            raise SatwidgetError(problem, Advice(role, f"Name the right one with {role}=."))
        if found:
            return found[0]
    return None
