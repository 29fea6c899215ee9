from hashlib import sha256

import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from tests.review.validation.cohort import flagged_notes, read


def test_the_queue_is_the_sample_and_the_estimates_weigh_it(validate, notes):
    study = validate(size=100)
    sample = notes.set_index("id").loc[read(study, notes)]
    cases = sample.groupby("flag").truth.mean() * notes.flag.value_counts()
    assert (len(sample), study.status().stop, study.status().figures[:16]) == (100, True, "100 of 100 read,")
    assert sample.flag.mean() > 1.8 * notes.flag.mean()
    assert study.accuracy().estimate[["prevalence", "sensitivity"]].tolist() == pytest.approx(
        [cases.sum() / 400, cases[True] / cases.sum()]
    )
    assert study.sample.table().positive.tolist() == pytest.approx([cases[True], cases[False]])
    assert study.sample.to_frame().weight.sum() == pytest.approx(400)


def test_a_sample_of_everything_gives_the_truth_at_every_cutoff(validate, notes):
    study = validate(predicted=["risk", "truth"], cutoff=0.3, size=1000)
    read(study, notes)
    for (cutoff, _), row in study.sample.by_cutoff("risk").query("measure == 'sensitivity'").iterrows():
        flags = notes.risk >= cutoff
        assert row.tolist() == pytest.approx([flags[notes.truth].mean()] * 3 + [flags.sum()])
    ppv = notes.truth[notes.risk >= 0.3].mean()
    assert study.sample.differences().loc["risk", "truth", "ppv"].tolist() == pytest.approx([ppv - 1] * 3)


def test_the_seed_alone_decides_the_draws_as_the_manual_says(validate, notes):
    ids = read(validate(), notes)
    assert read(validate(notes[::-1]), notes) == ids != read(validate(seed=2), notes)
    assert validate(seed=None).sample.seed != validate(seed=None).sample.seed
    flagged = sorted(notes.id[notes.flag], key=lambda id: sha256(f"1:{id}".encode()).digest())
    drawn = [id for id in ids if id in flagged]
    assert drawn == flagged[: len(drawn)]


def test_an_enlarged_sample_goes_on_and_a_shrunk_one_keeps_its_draws(validate, notes):
    study = validate()
    ids = read(study, notes)
    study.sample.resize(90)
    assert (validate(path=study.path).sample.size, study.status().state) == (90, "continue")
    assert ids + read(study, notes) == [study.group(rank)[0].id for rank in range(1, 91)]
    study.sample.resize(10)
    assert (study.sample.size, study.status().reviewed, study.status().stop) == (90, 90, True)


def test_a_width_ends_the_queue_at_the_first_look_that_reaches_it(validate):
    notes = flagged_notes(3000)
    study, widths = validate(notes, width={"ppv": 0.15}), []
    planned = study.sample.size
    while read(study, notes, 20):
        widths.append(np.ptp(study.accuracy().loc["ppv"]))
    assert widths[-1] <= 0.15 < min(widths[2:-1])
    assert study.status().stop
    assert study.sample.size == 20 * len(widths) == pytest.approx(planned, rel=0.4)


def test_the_forecast_of_the_size_follows_the_width_and_the_labels(validate):
    notes = flagged_notes(3000)
    study = validate(notes, width={"ppv": 0.15})
    first = study.sample.size
    study.sample.resize(width={"ppv": 0.1})
    second = study.sample.size
    read(study, notes.assign(truth=notes.flag), 60)
    assert first < second > study.sample.size


def test_a_size_caps_a_width_and_the_status_says_so(validate, notes):
    study = validate(width=0.01, size=70)
    assert len(read(study, notes)) == 70
    assert "wider intervals than you asked for" in str(study.status())


def test_labels_that_somebody_chose_to_give_count_only_once_they_are_drawn(validate, notes):
    study = validate(size=300)
    read(study, notes, 40)
    before = study.accuracy()
    chosen = [id for id in notes.id[notes.truth & ~notes.flag] if study.note(id).rank > 45]
    for id in chosen:
        study.label(id, "Yes")
    assert study.accuracy().equals(before)
    assert f"{len(chosen)} labelled outside the sample" in str(study.status())
    read(study, notes)
    untouched = validate(size=300)
    read(untouched, notes)
    assert study.accuracy().equals(untouched.accuracy())


def test_imported_negatives_are_read_again_unless_trusted(validate, notes):
    labels = pd.DataFrame({"id": notes.id, "label": np.where(notes.truth, "Yes", "No")})
    presumed, trusted = validate(), validate()
    presumed.import_labels(labels)
    trusted.import_labels(labels, trusted=True)
    assert len(read(presumed, notes)) == trusted.sample.strata().negative.sum() > 0
    assert (trusted.next(), trusted.status().reviewed) == (None, 60)
    assert presumed.accuracy().equals(trusted.accuracy())


def test_a_deferred_record_widens_the_intervals_and_comes_back_at_the_end(validate, notes):
    study = validate()
    study.defer(first := study.next().id)
    read(study, notes, 59)
    wide = study.accuracy()
    assert (study.status().state, study.status().deferred, read(study, notes)) == ("likely", 1, [first])
    assert np.ptp(wide.loc["prevalence"]) > np.ptp(study.accuracy().loc["prevalence"])
    assert study.status().stop


def test_undo_takes_the_label_out_and_offers_the_same_record(validate, notes):
    study = validate()
    read(study, notes, 30)
    before, (last,) = study.accuracy(), read(study, notes, 1)
    following = study.next().id
    study.undo()
    assert study.accuracy().equals(before)
    assert read(study, notes, 2) == [last, following]


def test_a_team_shares_the_sample_and_flags_stay_hidden_until_both_labels_agree(validate, notes):
    first = validate(size=20, double=1)
    with sw.Review(first.path, reviewer="CD") as second:
        assert first.next().id != second.next().id
        second.release()
        first.release()
        ids = read(first, notes)
        assert (len(ids), first.status().state, len(second.sample.to_frame())) == (20, "likely", 0)
        wrong = second.next().id
        second.label(wrong, "No" if notes.set_index("id").truth[wrong] else "Yes")
        read(second, notes)
    assert set(first.sample.to_frame().id) == set(ids) - {wrong}
    assert (first.sample.strata().unsure.sum(), first.status().stop) == (1, False)


def test_the_errors_are_the_labelled_records_that_the_algorithm_has_wrong(validate, notes):
    study = validate(size=200)
    sample = notes.set_index("id").loc[read(study, notes, 150)]
    study.next()
    wrong = sample.flag[sample.flag != sample.truth].map({True: "false positive", False: "false negative"})
    assert study.sample.errors().set_index("id").result.to_dict() == wrong.to_dict()
    assert wrong.nunique() == 2
    study.sample.errors()
    assert study.history().event.tolist().count("flags listed") == 1


def test_withdrawn_records_leave_the_cohort_and_the_cell_still_runs(validate, notes):
    study = validate(predicted="risk", size=400)
    gone = [read(study, notes, 10)[3], study.group(300)[0].id]
    study.codebook.withdraw(gone)
    read(study := validate(path=study.path, predicted="risk", size=400), notes)
    left = notes[~notes.id.isin(gone)]
    assert study.accuracy().loc["prevalence"].tolist() == pytest.approx([left.truth.mean()] * 3)
    assert (study.status().figures[:11], study.status().stop) == ("398 of 398 ", True)


def test_new_criteria_suspend_the_estimates_until_the_labels_are_kept(validate, notes):
    study = validate(criteria="A seizure.")
    read(study, notes)
    before, study.codebook.criteria = study.accuracy(), "A long seizure."
    assert study.accuracy().estimate.isna().all()
    assert study.status().message.startswith("Nothing can be estimated yet")
    study.codebook.keep_labels()
    assert study.accuracy().equals(before)


@pytest.mark.parametrize("hint", ["score", "keywords"])
def test_hints_give_the_likely_misses_a_band_that_is_read_more(validate, notes, hint):
    likely = notes.risk > 0.25
    if hint == "score":
        study = validate(notes.assign(score=notes.risk), size=150)
    else:
        study = validate(notes.assign(text=notes.text + np.where(likely, " seizing", "")), keywords=["seiz"], size=150)
    read(study, notes)
    bands = study.sample.strata().iloc[1:]
    fractions = (bands.positive + bands.negative) / bands["size"]
    assert fractions.iloc[0] > 1.3 * fractions.iloc[-1]
    assert notes.set_index("id").risk[study.sample.to_frame().query("stratum.str.endswith('band 1')").id].min() > 0.1


def test_the_plan_counts_second_labels_and_narrows_with_the_size(validate):
    plan = validate(double=0.5).sample.plan(seconds_per_chart=120)
    assert plan.hours.to_dict() == {60: 3, 100: 5, 200: 10, 400: 20}
    assert plan.sensitivity.is_monotonic_decreasing
    assert plan.sensitivity[400] == 0


@pytest.mark.parametrize(
    "act",
    [
        lambda study: study.add_notes(pd.DataFrame({"id": ["new"], "text": ["New."]})),
        lambda study: study.replace_scores({study.next().id: 1}),
        lambda study: study.preread(lambda text, question: sw.prereading.Answer(1), name="model"),
        lambda study: setattr(study, "audit", 0),
        lambda study: setattr(study, "target", 0.9),
        lambda study: sw.Review(study.path, learn=True),
        *(getattr(sw.Review, name) for name in ("outlook", "plan", "backtest", "recall_by_label", "gain", "threshold")),
    ],
)
def test_what_belongs_to_a_search_is_refused(validate, act):
    with pytest.raises(sw.SatwidgetError, match="validation"):
        act(validate())


def test_a_copy_is_the_same_validation(validate, notes, tmp_path):
    study = validate(predicted="risk")
    read(study, notes, 30)
    study.copy_to(tmp_path / "copy.review")
    with sw.Review(tmp_path / "copy.review") as copy:
        assert copy.sample.by_cutoff().equals(study.sample.by_cutoff())
        assert read(copy, notes) == read(study, notes)
