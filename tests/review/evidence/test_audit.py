import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import stats

import satwidget as sw
from satwidget.outputs.trail import link
from satwidget.stopping import simulate
from satwidget.stopping.mixing import is_drawn
from tests.samples import (
    SECRET,
    blind_spot,
    falling_labels,
    ranked_notes,
    read_by_truth,
    read_on,
    read_to_the_stop,
    scored_ranking,
    topical_notes,
)
from tests.stopping.test_audit import clocks_by_the_docs

pytestmark = pytest.mark.usefixtures("fixed_seed")

LABELS = falling_labels(2000)
NOTES = ranked_notes(2000).assign(label=LABELS)


def verified(review):
    return sw.verify(review.export_trail(review.path.with_suffix(".jsonl"))[0])


def into_the_audit(review, notes=NOTES):
    while review.status().audit_bound is None:
        read_by_truth(review, notes, 10)


@pytest.mark.parametrize(("labels", "depth"), [(LABELS, None), (LABELS, 900), (blind_spot(), None)])
def test_a_review_reads_what_the_simulation_does_and_stops_where_it_does(open_review, monkeypatch, labels, depth):
    monkeypatch.setattr("satwidget.review.log.state.token_hex", lambda size: "3")
    review, expected = (
        open_review(ranked_notes(len(labels)), depth=depth),
        simulate(labels, depth=depth, seed=3).tolist(),
    )
    read = read_on(review, labels, len(expected) - 1)
    assert not review.status().stop
    assert read + read_on(review, labels, 1) == expected
    assert (review.status().proof, review.status().stop, verified(review).confirmed) == ("audit", True, True)


def test_the_draws_can_be_redone_from_the_log_as_the_docs_say(open_review):
    review = open_review(ranked_notes(300), audit=1)
    offered, log = read_on(review, np.zeros(300), 15), review.history()
    logged = log.detail[log.event == "pass begun"].item()
    clocks = clocks_by_the_docs(f"{logged['seed']}:0", logged["level"], logged["stakes"], 0)
    assert offered == sorted(clocks, key=clocks.get)[:15]


def test_a_trail_whose_draw_was_swapped_or_skipped_is_refused(open_review, tmp_path):
    review = open_review(NOTES)
    into_the_audit(review)
    read_by_truth(review, NOTES, 10)
    lines = list(map(json.loads, review.export_trail(tmp_path / "t.jsonl")[0].read_text().splitlines()))
    drawn = next(line["record"] for line in lines if line.get("detail", {}).get("drawn"))
    swapped = [line | {"record": 1999} if line.get("record") == drawn else line for line in lines]
    for spoilt in swapped, [line for line in lines if line.get("record") != drawn]:
        last = ""
        for number, line in enumerate(spoilt):
            line |= {"number": number} if "number" in line else {}
            last = line["hash"] = link(last, line)
        (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, spoilt)))
        with pytest.raises(sw.SatwidgetError, match="the coins did not draw"):
            sw.verify(tmp_path / "t.jsonl")


def test_a_share_mixes_in_that_many_even_draws_and_0_never_draws(open_review, tmp_path):
    review = open_review(ranked_notes(20_000), audit=0.3)
    places = np.array(read_on(review, np.zeros(20_000), 600))
    drawn = np.array([is_drawn("seed", turn, 0.3) for turn in range(600)])
    assert stats.binomtest(drawn.sum(), 600, 0.3).pvalue > 0.01
    assert (np.diff(places[~drawn]) > 0).all()
    assert stats.kstest(places[drawn] / 20_000, "uniform").pvalue > 0.01
    never = open_review(NOTES, at=tmp_path / "never.review", audit=0)
    assert read_on(never, LABELS, 1500) == list(range(1500))
    assert (never.audit, never.status().stop, "audit is off" in str(never.status())) == (0, False, True)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["label", "undo", "elsewhere", 0, 0.5, 1]), max_size=25))
def test_the_note_on_offer_changes_only_with_a_decision_on_it(open_review, tmp_path_factory, steps):
    at = tmp_path_factory.mktemp("audit") / "study.review"
    review, offers = open_review(ranked_notes(500), at=at), []
    for number, step in enumerate(steps):
        note = review.next()
        if step == "label":
            review.label(note.id, "No")
            offers.append(note.id)
            continue
        if step == "undo" and offers:
            assert review.undo().id == offers.pop()
            continue
        if step == "elsewhere" and note.rank != 500 - number:
            open_review(at=at, reviewer="Other").label(review.group(500 - number)[0].id, "No")
        elif not isinstance(step, str):
            review.audit = step
        assert review.next().id == open_review(at=at).next().id == note.id


def test_no_draw_is_dodged_by_an_undo_a_new_target_or_a_new_depth(open_review):
    review = open_review(ranked_notes(500), audit=1)
    places = read_on(review, np.zeros(500), 3)
    places.append(review.next().rank - 1)
    review.undo()
    review.target, review.depth, review.audit = 0.9, 5, "auto"
    assert read_on(review, np.zeros(500), 2) == places[2:]


def test_a_drawn_group_is_evidence_whoever_labels_it_on_whichever_note(open_review, tmp_path):
    notes = ranked_notes(600).assign(enc=np.arange(600) % 300)
    plain, other = (open_review(notes, at=tmp_path / name, group="enc", audit=1) for name in "ab")
    colleague = open_review(at=tmp_path / "b", reviewer="Other")
    for turn in range(60):
        label, note = "No" if turn % 6 else "Yes", plain.next()
        plain.label(note.id, label)
        assert other.next().id == note.id
        colleague.label(other.group(note.rank)[1].id, label)
    assert other.status().audit_bound == plain.status().audit_bound


def test_a_stop_stands_while_a_later_draw_is_open_deferred_or_positive(open_review):
    review = open_review(NOTES)
    bound = read_to_the_stop(review, NOTES).recall_bound
    review.audit = 1
    review.defer(review.next().id)
    review.label(review.next().id, "Yes")
    review.next()
    assert review.status().recall_bound >= bound


@pytest.mark.parametrize("audit", ["auto", 0.8])
def test_a_deferred_draw_holds_up_the_stop_and_comes_back_when_nothing_else_does(open_review, audit):
    review = open_review(NOTES)
    into_the_audit(review)
    review.defer((deferred := review.next()).id)
    review.audit = audit
    while review.next().id != deferred.id:
        read_by_truth(review, NOTES, 1)
    assert (review.status().stop, "all that holds up the stop" in str(review.status())) == (False, True)
    review.defer(deferred.id)
    assert review.next().id != deferred.id
    review.label(deferred.id, "No")
    assert review.status().stop


def test_positives_that_refute_the_draws_withdraw_the_stop_and_the_audit_begins_anew(open_review, tmp_path):
    review = open_review(NOTES)
    read_to_the_stop(review, NOTES)
    frame = review.to_frame()
    for id in frame.id[frame.label.isna()][-30:]:
        review.label(id, "Yes")
    assert (review.status().stop, "begins anew" in str(review.status())) == (False, True)
    assert read_to_the_stop(review, NOTES).proof == "audit"
    assert "refuted the audit&#39;s bound once" in review.report(tmp_path / "r.html")[0].read_text(encoding="utf-8")
    assert verified(review).confirmed


@pytest.mark.parametrize("learn", [False, True])
def test_added_notes_catch_up_while_the_old_evidence_stays(open_review, learn):
    notes = topical_notes(2400, 120)
    notes = notes if learn else notes.assign(score=np.random.default_rng(0).normal(4 * notes.label))
    review = open_review(notes[:2000])
    before = read_to_the_stop(review, notes)
    for more in notes[2000:2200], notes[2200:]:
        review.add_notes(more)
        assert not review.status().stop
        after = read_to_the_stop(review, notes)
    drawn = review.history().query("event == 'labelled'")[before.reviewed :].dropna(subset="detail")
    assert drawn.id[:15].isin(notes.id[2000:]).all()
    assert verified(review).recall_bound == open_review().status().recall_bound == after.recall_bound


def test_positives_without_a_score_or_a_text_cannot_hide(open_review):
    notes = NOTES.assign(
        score=NOTES.score.where(NOTES.index < 1400), label=LABELS | (NOTES.index % 20 == 0) & (NOTES.index > 1400)
    )
    status = read_to_the_stop(open_review(notes), notes)
    assert status.found >= 0.8 * notes.label.sum() > LABELS.sum()


def test_scores_upside_down_confirm_nothing_false(open_review):
    notes = NOTES[:1000].assign(label=scored_ranking(1000, 100, 3)[1][::-1])
    assert read_to_the_stop(open_review(notes), notes).found >= 80


def test_a_models_labels_for_all_notes_make_no_stop_and_are_audited(open_review, tmp_path):
    guesses = pd.DataFrame({"id": NOTES.id, "label": LABELS & (NOTES.index % 2 == 0)})
    review = open_review(NOTES)
    review.import_labels(guesses)
    status = review.status()
    assert (status.stop, status.reviewed, status.imported, status.found) == (False, 0, 2000, guesses.label.sum())
    assert "0 (0.0%)" in review.report(tmp_path / "r.html")[0].read_text(encoding="utf-8")

    note = review.next()
    assert (note.label, note.revision, review.to_frame().label[note.rank - 1]) == (None, 0, "No")
    review.label(note.id, "Yes", revision=note.revision)
    assert (review.undo().id, review.next().id, review.status().reviewed) == (note.id, note.id, 0)
    status = read_to_the_stop(review, NOTES)
    assert status.found >= 0.8 * LABELS.sum()
    assert f"Of the {status.found} found, {guesses.label.sum()} were imported" in status.message
    assert verified(review).read == status.reviewed < 2000


def test_imported_negatives_that_are_trusted_confirm_and_the_claim_says_so(open_review):
    review = open_review(NOTES)
    review.import_labels(NOTES)
    assert review.import_labels(NOTES, trusted=True).kept == 2000 - LABELS.sum()
    status = review.status()
    assert (status.stop, status.reviewed, review.next()) == (True, 0, None)
    assert f"taken on trust: {2000 - LABELS.sum():,}" in status.message
    assert "on trust" in str(verified(review))
    review.import_labels(NOTES)
    assert not review.status().stop
    with pytest.raises(sw.SatwidgetError, match="True or False"):
        review.import_labels(NOTES, trusted="no")


def test_imports_that_are_taken_back_during_the_audit_are_open_again(open_review):
    notes = NOTES.assign(label=LABELS | (NOTES.index >= 1980))
    review = open_review(notes)
    review.import_labels(notes[1000:], trusted=True)
    read_to_the_stop(review, notes)
    review.undo_imports()
    assert not review.status().stop
    assert read_to_the_stop(review, notes).found >= 0.8 * notes.label.sum()
    assert verified(review).confirmed


def test_the_last_records_are_drawn_while_a_colleague_holds_the_only_one_of_its_band(open_review):
    notes = ranked_notes(400).assign(label=0)
    review = open_review(notes)
    review.import_labels(notes)
    open_review(reviewer="Slow").next()
    assert len(set(read_by_truth(review, notes, 399))) == 399
    assert (review.next(), (review.history().event == "pass begun").sum() < 40) == (None, True)


def test_the_policy_is_asked_at_few_key_presses(open_review, monkeypatch):
    from satwidget.review.queue import sampler

    asked, plain = [], sampler.next_step
    monkeypatch.setattr(sampler, "next_step", lambda *arguments: asked.append(1) or plain(*arguments))
    review, labels = open_review(ranked_notes(40_000)), falling_labels(40_000)
    read_on(review, labels, 300)
    asked.clear()
    read_on(review, labels, 3000)
    assert (len(asked) < 60, review.status().audit_bound > 0) == (True, True)
    assert SECRET not in str(review.history().detail.tolist())


@pytest.mark.parametrize("share", [10, -0.1, True, "half"])
def test_a_bad_share_is_refused(open_review, share):
    with pytest.raises(sw.SatwidgetError, match="from 0 to 1"):
        open_review(ranked_notes(3), audit=share)
