from hashlib import sha256

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy import stats

import satwidget as sw
from satwidget.stopping import audit, first_stop
from tests.samples import ranked_notes, read_on, scored_ranking

pytestmark = pytest.mark.usefixtures("fixed_seed")


def test_draws_are_uniform_over_the_unread_and_come_at_the_chosen_share():
    draws = [audit.draw("seed", turn, 12, {0, 5}) for turn in range(3000)]
    assert set(draws) == set(range(12)) - {0, 5}
    assert stats.chisquare(np.unique(draws, return_counts=True)[1]).pvalue > 0.01
    assert stats.binomtest(sum(audit.is_drawn("seed", turn, 0.1) for turn in range(3000)), 3000, 0.1).pvalue > 0.01


def test_the_order_can_be_repeated_from_the_log_as_the_docs_say(open_review):
    review = open_review(ranked_notes(60), audit=0.3)
    offered, log = read_on(review, np.zeros(60), 60), review.history()
    seed = log.detail[log.event == "audit set"].item()["seed"]

    def number(turn, attempt):
        return int(sha256(f"{seed}:{turn}:{attempt}".encode()).hexdigest()[:16], 16)

    order, drawn = [], []
    for turn in range(60):
        drawn.append(number(turn, 0) < 0.3 * 2**64)
        tries = (number(turn, attempt) % 60 for attempt in range(1, 10_000)) if drawn[-1] else range(60)
        order.append(next(record for record in tries if record not in order))
    assert offered == order != sorted(order)
    assert log.detail[log.event == "labelled"].notna().tolist() == drawn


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


def test_an_undone_draw_comes_back(open_review):
    review = open_review(ranked_notes(500), audit=1)
    places = read_on(review, np.zeros(500), 3)
    review.undo()
    assert review.next().rank - 1 == places[-1]


def test_scores_upside_down_are_noticed_early_and_confirm_nothing_false(open_review):
    labels = scored_ranking(2000, 200, 3)[1][::-1]
    review = open_review(ranked_notes(2000), audit=0.2)
    read_on(review, labels, 400)
    assert "The audit finds more positives" in str(review.status())
    while not (status := review.status()).stop:
        assert status.state == "continue"
        read_on(review, labels, 20)
    assert status.found >= 160


def test_a_late_burst_that_fools_the_ranking_is_caught(open_review):
    labels = np.zeros(3000, dtype=bool)
    labels[:80:2] = labels[2700:2820] = True
    assert first_stop(labels, 3000) < 1500
    review = open_review(ranked_notes(3000), audit=0.1)
    for _ in range(100):
        read_on(review, labels, 25)
        assert not review.status().stop


def test_an_audit_alone_proves_the_target_for_about_what_was_planned(open_review):
    labels = scored_ranking(3000, 150, 3)[1]
    review = open_review(ranked_notes(3000))
    read_on(review, labels, 400)
    assert review.status().audit_bound is None
    review.audit = 1
    while (review.status().audit_bound or 0) < 0.8:
        read_on(review, labels, 10)
    planned = review.plan(0.05, auc=stats.norm.cdf(3 / np.sqrt(2))).costs.notes[0.8, "audit"]
    assert review.status().reviewed == pytest.approx(planned, rel=0.5)


@pytest.mark.parametrize("share", [10, -0.1, True, "half"])
def test_a_bad_share_is_refused(open_review, share):
    with pytest.raises(sw.SatwidgetError, match="from 0 to 1"):
        open_review(ranked_notes(3), audit=share)
