import json

import numpy as np
import pytest

import satwidget as sw
from satwidget._wording import duration
from tests.samples import ranked_notes, read_by_truth, read_on, read_to_the_stop, topical_notes

pytestmark = pytest.mark.usefixtures("fixed_seed")

TOTAL = 30_000
LABELS = np.random.default_rng(0).random(TOTAL) < 0.6 / (1 + np.arange(TOTAL) / 120) ** 2.2
NOTES = ranked_notes(TOTAL).assign(label=LABELS)
DENOMINATOR, BELOW = "the top 2,500 of these 30,000", "Nothing is proven below that depth."


def test_status_report_and_trail_name_the_depth_and_say_that_nothing_is_proven_below(open_review, tmp_path):
    review = open_review(NOTES, depth=2500)
    assert (DENOMINATOR in review.status().message, review.status().confirmed_depth) == (True, 0)
    status = read_to_the_stop(review, NOTES)
    assert status.message == (
        f"Confirmed: at least 80% of the positive notes among {DENOMINATOR} are found (95% confidence). {BELOW}"
    )
    assert (status.depth, status.total, 2500 <= status.confirmed_depth < 2520) == (2500, TOTAL, True)
    report, trail = review.report(tmp_path / "r.html", trail=tmp_path / "t.jsonl")
    checked = sw.verify(trail)
    assert (checked.depth, checked.confirmed_depth) == (2500, status.confirmed_depth)
    for words in (
        report.read_text(encoding="utf-8"),
        json.loads(trail.read_text().splitlines()[-1])["claim"],
        str(checked),
    ):
        assert DENOMINATOR in words
        assert BELOW in words
    for depth, stop in [(status.confirmed_depth, True), (status.confirmed_depth + 1, False), (None, False)]:
        review.depth = depth
        assert (review.status().stop, review.status().confirmed_depth) == (stop, status.confirmed_depth)


def test_going_deeper_wastes_no_draw(open_review):
    review = open_review(NOTES, depth=2500)
    read_to_the_stop(review, NOTES)
    review.depth = 6000
    # The records that are new to the claim catch up first.
    revision = review.revision
    read_on(review, LABELS, 600)
    drawn = review.history()[revision:].query("event == 'labelled'").dropna(subset="detail")
    assert (len(drawn) > 100, drawn["rank"].min() > 2500) == (True, True)
    assert review.status().confirmed_depth >= 2500
    assert read_to_the_stop(review, NOTES).confirmed_depth >= 6000


def test_a_target_that_is_probably_reached_offers_its_choices_at_the_prices_of_the_slider(open_review):
    review = open_review(NOTES)
    while not (status := review.status()).choices:
        read_by_truth(review, NOTES, 50)
    assert status.reviewed < 1500
    assert "probably" in str(status)
    everything, depth, known = status.choices
    prices = review.outlook().depths.set_index("depth").left
    assert (everything.records, depth.records) == (prices[TOTAL], prices[depth.depth])
    assert (everything.records > 2 * depth.records, known.cases, everything.is_current) == (True, 30, True)
    assert f"to confirm it for the top {depth.depth:,}: {depth.records:,} notes, {duration(depth.hours)}." in str(
        status
    )
    review.depth = depth.depth
    assert read_to_the_stop(review, NOTES).reviewed - status.reviewed == pytest.approx(depth.records, rel=0.6)


def test_a_learners_top_is_as_it_stood_at_the_pass_and_a_stop_stays_as_the_reading_goes_on(open_review, tmp_path):
    notes = topical_notes(4000, 80)
    review = open_review(notes, depth=1500, keywords=["seiz"])
    status = read_to_the_stop(review, notes)
    top = review.to_frame().query("rank <= 1500").index
    assert (status.reviewed < 900, notes.label[top].sum() > 70) == (True, True)
    for _ in range(8):
        read_by_truth(review, notes, 10)
        review.next()
        assert review.status().stop
    assert review.to_frame().query("rank <= 1500").index.equals(top)
    review.depth = 2500
    assert sw.verify(review.export_trail(tmp_path / "t.jsonl")[0]).confirmed_depth >= 1500
    assert read_to_the_stop(review, notes).confirmed_depth >= 2500


def test_a_depth_is_kept_until_it_is_set_again(open_review):
    review = open_review(NOTES[:50], depth=20.0)
    review.depth = 30
    assert (open_review(depth=20).depth, open_review().depth, open_review(depth=40).depth) == (30, 30, 40)
    review.depth = 10**6
    assert (review.status().depth, "top" in review.status().message) == (None, False)


@pytest.mark.parametrize("depth", [0, -5, 0.1, True, "all", float("inf"), float("nan")])
def test_a_bad_depth_is_refused(open_review, depth):
    with pytest.raises(sw.SatwidgetError, match="whole number of records"):
        open_review(NOTES[:5], depth=depth)
