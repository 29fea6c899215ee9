import json

import pytest

import satwidget as sw
from satwidget.cli import main
from satwidget.outputs.trail import link
from tests.outputs.reports import Report, text_of
from tests.review.validation.cohort import read
from tests.samples import SECRET


def forged(path, change):
    """With a new chain of hashes."""
    lines, last = [json.loads(line) for line in path.read_text().splitlines()], ""
    change(lines)
    for line in lines:
        line["hash"] = last = link(last, line)
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_the_report_has_the_flow_the_tables_and_the_methods_and_names_nobody(validate, notes, tmp_path):
    study = validate(predicted=["risk", "flag"], cutoff=0.3, group="mrn", criteria="A seizure.", size=40)
    study.defer(study.next().id)
    read(study, notes, 39)
    page, trail, *figures = study.report(tmp_path / "r.html", trail=tmp_path / "t.jsonl", figures=tmp_path / "f")
    report, strata = Report(page.read_text(encoding="utf-8"), []), study.sample.strata()
    flagged = notes.groupby("mrn").risk.max().ge(0.3).sum()
    for sentence in [
        f"The algorithm “risk” flagged {flagged} of the 134 patients, by a score of 0.3 or more.",
        "The plan was to read 40 patients.",
        "One reviewer labelled 39 patients of the sample, blind to flags and scores.",
        "Of those drawn, 1 was indeterminate",
    ]:
        assert sentence in report.methods
    ppv = study.accuracy("risk").loc["ppv"]
    assert ["PPV", "{:.1%} ({:.1%} to {:.1%})".format(*ppv)] in report.rows("Accuracy")
    assert "A seizure." in report.section("The codebook")
    flow = text_of((tmp_path / "f" / "flow.svg").read_text(encoding="utf-8"))
    drawn = strata[strata.index.str.startswith("flagged")][["positive", "negative", "unsure"]].to_numpy().sum()
    assert f"{flagged} patients flagged by any" in flow
    assert f"{drawn} in the sample ({flagged - drawn} not read)" in flow
    assert {file.stem for file in figures} == {"flow", "accuracy", "cutoff-1"}
    assert SECRET not in report.page + trail.read_text()


def test_the_methods_own_up_to_a_new_size_and_to_labels_given_after_the_flags_were_seen(validate, notes):
    study = validate()
    read(study, notes)
    assert "listed" not in Report.of(study).methods
    study.label(study.sample.errors().id[0], "Yes")
    study.sample.resize(width={"ppv": 0.05})
    methods = Report.of(study).methods
    assert "60 notes were listed after labelling, and 1 was labelled again afterwards, which may favour" in methods
    assert "That was changed once after reading had begun" in methods
    assert "became to read until the interval of the PPV was at most 5 points wide" in methods
    assert "has not been read to its end" in methods


@pytest.mark.parametrize("goal", [{"size": 60}, {"width": {"ppv": 0.4}}])
def test_the_methods_count_a_label_that_was_changed_once_the_estimates_showed_its_flag(validate, notes, goal):
    study = validate(**goal)
    first = read(study, notes, 5)[0]
    study.label(first, "No" if study.note(first).label == "Yes" else "Yes")
    study.defer(doubtful := study.next().id)
    read(study, notes, 54)
    study.label(study.next().id, "Yes")
    assert study.status().stop
    assert "another label" not in Report.of(study).methods
    study.undo()
    study.label(doubtful, "No")
    assert "1 note was given another label. That was not blind" in Report.of(study).methods


def test_a_ruling_on_a_record_that_was_never_listed_is_blind(validate, notes):
    study = validate(double=0.5)
    read(study, notes)
    listed = len(study.sample.to_frame())
    with sw.Review(study.path, reviewer="CD") as second:
        second.label(disputed := second.next().id, "No" if notes.set_index("id").truth[disputed] else "Yes")
        read(second, notes)
    with sw.Review(study.path, reviewer="EF") as third:
        third.adjudicate(disputed, "Yes")
    methods = Report.of(study).methods
    assert f"The flags of {listed} notes were listed after labelling, and none was labelled again" in methods
    assert "another label" not in methods


def test_second_labels_that_were_asked_for_after_the_list_are_not_blind(validate, notes):
    study = validate(size=10)
    read(study, notes)
    study.sample.errors()
    with sw.Review(study.path, reviewer="CD", double=1.0) as second:
        read(second, notes)
    assert "10 were labelled again afterwards" in Report.of(study).methods


def test_a_size_below_what_is_drawn_changes_nothing_in_a_whole_sample(validate, notes):
    study = validate()
    read(study, notes)
    study.sample.resize(10)
    assert "That was changed" not in Report.of(study).methods


def test_a_report_can_be_made_before_any_label(validate, tmp_path):
    validate(predicted="risk").report(tmp_path / "r.html", trail=tmp_path / "t.jsonl")
    assert "Not complete." in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert sw.verify(tmp_path / "t.jsonl").accuracy.estimate.isna().all()


def test_verify_recomputes_the_estimates_after_all_that_can_happen(validate, notes, tmp_path, capsys):
    study = validate(predicted=["risk", "truth"], double=0.3)
    ids = read(study, notes, 20)
    study.next()
    study.undo()
    study.defer(study.next().id)
    study.codebook.withdraw([ids[2], study.group(50)[0].id])
    with sw.Review(study.path, reviewer="CD") as second:
        second.label(second.next().id, "Yes")
        read(second, notes, 15)
    study.sample.resize(width={"ppv": 0.3})
    study.sample.errors()
    read(study, notes)
    checked = sw.verify(*study.export_trail(tmp_path / "t.jsonl"))
    assert checked.accuracy.equals(study.accuracy())
    assert checked.confirmed
    assert main(["verify", str(tmp_path / "t.jsonl")]) == main(["status", str(study.path)]) == 0
    assert "For “risk”, the PPV is" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines[-1]["result"]["accuracy"][1].__setitem__(0, 0.99), "see accuracy"),
        (lambda lines: lines[0]["sample"].update(seed="2"), "does not follow from its events"),
        (lambda lines: lines[0]["sample"].update(sizes=[1, 2]), "cannot have come from a review"),
        (lambda lines: [line.update(record=200) for line in lines if line.get("record") == 9], "not the sample's next"),
    ],
)
def test_verify_refuses_a_forged_trail(validate, notes, tmp_path, change, message):
    study = validate()
    read(study, notes)
    with pytest.raises(sw.SatwidgetError, match=message):
        sw.verify(forged(*study.export_trail(tmp_path / "t.jsonl"), change))
