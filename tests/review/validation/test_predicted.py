import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from tests.review.validation.cohort import read
from tests.samples import SECRET


def flags_of(study, notes, by="id"):
    """Of the whole cohort, which is read to the end for that."""
    study.sample.resize(len(notes))
    read(study, notes)
    return study.sample.to_frame().set_index(by).flagged.sort_index()


def expected(notes, by="id"):
    return notes.groupby(by).flag.any().to_dict()


@pytest.mark.parametrize(
    "words",
    [
        ("Yes", "no"),
        (" Y", "N "),
        ("TRUE", "FALSE"),
        ("t", "f"),
        ("1", "0"),
        ("1.0", "0.0"),
        ("+", "-"),
        ("1", "-1"),
        ("x", ""),
        ("1", "NULL"),
        ("Checked", "Unchecked"),
        ("WAHR", "FALSCH"),
        ("case", "control"),
        ("0,9", "0,25"),
    ],
)
def test_a_column_of_a_file_may_spell_yes_and_no_in_any_usual_way(validate, notes, tmp_path, words):
    notes = notes[:40]
    notes[["id", "text"]].assign(Prediction=np.where(notes.flag, *words)).to_csv(
        tmp_path / "n.csv", sep=";", index=False
    )
    assert flags_of(validate(tmp_path / "n.csv", predicted="prediction"), notes).to_dict() == expected(notes)


@pytest.mark.parametrize(
    "given",
    [
        lambda notes: notes.flag,
        lambda notes: notes.flag[::-1],
        lambda notes: notes.flag.to_numpy(),
        lambda notes: notes.flag.astype(int).tolist(),
        lambda notes: notes.flag.map({True: "yes", False: "no"}).tolist(),
        lambda notes: notes.flag.astype("boolean").astype("category"),
        lambda notes: notes.risk,
        lambda notes: notes.set_index("id").flag[::-1],
        lambda notes: notes.set_index("id").flag.rename_axis(None),
        lambda notes: notes.set_index("id").flag.to_dict(),
        lambda notes: notes[notes.flag].set_index("id").flag,
        lambda notes: notes[["id", "risk"]],
        lambda notes: {"rule": notes.flag},
    ],
)
def test_predictions_may_come_by_row_or_by_id(validate, notes, given):
    notes = notes[:40].sample(frac=1, random_state=0)
    assert flags_of(validate(notes, predicted=given(notes)), notes).to_dict() == expected(notes)


@pytest.mark.parametrize(
    "arguments",
    [{"group": "mrn"}, {"patient": "mrn", "find": "patients"}, {"patient": "mrn", "unit": "patients"}],
)
def test_a_patient_is_flagged_by_any_note(validate, notes, arguments):
    study = validate(notes[:90], **arguments)
    assert flags_of(study, notes[:90], "group").to_dict() == expected(notes[:90], "mrn")
    assert study.settings.unit == "patients"


def test_flags_by_patient_make_patients_the_unit_and_those_without_notes_are_counted(validate, notes, capsys):
    study = validate(notes[:90], predicted=notes.groupby("mrn").flag.any(), patient="mrn")
    assert "104 were left out for having no note" in capsys.readouterr().err
    assert flags_of(study, notes[:90], "group").to_dict() == expected(notes[:90], "mrn")


def test_numbers_that_could_be_rows_or_ids_are_not_guessed_at(validate, notes):
    numbered = notes.assign(id=np.arange(1, 401))
    with pytest.raises(sw.SatwidgetError, match="more than one thing"):
        validate(numbered[notes.index > 5].reset_index(drop=True), predicted=notes.flag)
    by_id = validate(numbered, predicted=pd.Series(notes.flag.to_numpy(), numbered.id.to_numpy()))
    numbered = numbered.astype({"id": str})
    assert flags_of(by_id, numbered).to_dict() == expected(numbered)


def test_a_rule_may_be_worked_out_before_the_notes_are_filtered(validate, notes):
    some = notes[notes.index % 9 == 1]
    study = validate(some, predicted=notes.risk >= 0.5)
    assert flags_of(study, some).to_dict() == expected(some)
    assert set(study.sample.to_frame().algorithm) == {"rule on risk"}
    with pytest.raises(sw.SatwidgetError, match=r"pass predicted\.loc"):
        validate(some.reset_index(drop=True), predicted=notes.flag)


@pytest.mark.parametrize(("decimal", "cutoff"), [(",", 2), (".", 2000)])
def test_scores_are_read_with_the_decimal_mark_that_is_named(validate, notes, tmp_path, decimal, cutoff):
    notes.assign(points=notes.flag.map({True: "2,500", False: "1,500"})).to_csv(file := tmp_path / "notes.csv", sep=";")
    with pytest.raises(sw.SatwidgetError, match="decimals or thousands"):
        validate(file, predicted="points", cutoff=cutoff)
    study = validate(file, predicted="points", cutoff=cutoff, decimal=decimal)
    assert study.sample.strata()["size"]["flagged"] == notes.flag.sum()


def test_the_answers_of_a_prereading_are_an_algorithm(validate, notes, tmp_path):
    notes = notes[:40]
    risk = notes.set_index("text").risk
    with sw.Review(tmp_path / "first.review", notes, learn=False) as first:
        first.preread(lambda text, _: sw.prereading.Answer(risk[text]), top=30, name="reader")
        with pytest.raises(sw.SatwidgetError, match="'reader' is missing for 10 of the 40 notes"):
            validate(notes, predicted=first.answers)
        first.preread(lambda text, _: sw.prereading.Answer(risk[text]), top=40, name="reader")
        study = validate(notes, predicted=["flag", first.answers])
    read(study, notes)
    assert study.accuracy("reader").equals(study.accuracy("flag"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predicted": "flags"}, "There is no column 'flags'.*Correct predicted="),
        ({"predicted": "text", "text": "text"}, "Value number 1 of the prediction 'text' is neither yes nor no"),
        ({"predicted": "word"}, "Value number 3 of the prediction 'word' is neither yes nor no"),
        ({"predicted": "gaps"}, "missing for 1 of the 400 notes, first at note number 8"),
        ({"predicted": "coded"}, "neither yes and no nor probabilities"),
        (
            {"predicted": "risk", "cutoff": 50},
            "flags none of the 400 notes at a cut-off of 50, as its scores run from 0",
        ),
        ({"predicted": "risk", "cutoff": {"rsk": 0.4}}, "goes by the algorithms' names: 'risk'"),
        ({"predicted": "risk", "cutoff": "high"}, "cutoff is the lowest score"),
        ({"predicted": [True, False]}, "a row for each"),
        ({"predicted": list("abcdef")}, "at most 5 algorithms"),
        ({"predicted": ["flag", "flag"]}, "a name of its own"),
        ({"predicted": None}, "predicted= takes"),
        ({"predicted": {"nobody": True, "else": False}}, "No id of the predictions"),
        ({"size": 0}, "whole number"),
        ({"width": 10}, "For 10%, write 0.1"),
        ({"width": {"recall": 0.1}}, "may name prevalence"),
        ({"flagged_share": 1}, "above 0 and below 1"),
        ({"target": 0.9}, "target= has no place"),
        ({"learn": True}, "learn= has no place"),
        ({"find": "patients"}, "name their column with group="),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_leaves_no_file(validate, notes, tmp_path, arguments, message):
    notes = notes.assign(word=["yes", "no", "maybe", "no"] * 100, gaps=notes.risk.drop(7), coded=notes.flag + 1)
    with pytest.raises(sw.SatwidgetError, match=message) as refusal:
        validate(notes, **arguments)
    assert SECRET not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


def test_the_same_cell_reopens_the_sample_and_other_predictions_are_refused(validate, notes):
    study = validate(predicted="risk")
    first = read(study, notes, 5)
    again = validate(notes[::-1], study.path, predicted=notes.risk[::-1], size=80)
    assert (again.status().reviewed, again.sample.size, again.note(first[0]).rank) == (5, 80, 1)
    changes = {"cut-offs": {"cutoff": 0.4}, "seed": {"seed": 2}, "algorithms": {"predicted": ["risk", "flag"]}}
    for what, change in (changes | {"flags": {"predicted": 1 - notes.risk}}).items():
        with pytest.raises(sw.SatwidgetError, match=f"drawn with (an)?other {what}"):
            validate(path=study.path, **{"predicted": "risk"} | change)


def test_a_search_is_not_turned_into_a_validation(validate, notes, tmp_path):
    with sw.Review(tmp_path / "search.review", notes, learn=False) as search:
        with pytest.raises(sw.SatwidgetError, match="is no validation"):
            validate(path=search.path)
        with pytest.raises(sw.SatwidgetError, match=r"start one with satwidget\.validate"):
            search.accuracy()
