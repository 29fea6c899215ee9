import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.proportion import proportion_confint

from satwidget.validation.cutoffs import cutoffs_around
from satwidget.validation.sizing import Expectation, Goal, allocated_for, widths_of
from satwidget.validation.strata import Strata, stratify

ROWS = st.lists(st.tuples(st.booleans(), st.booleans(), st.integers(0, 5)), min_size=1, max_size=60)


def two_strata(flagged=1000, total=20_000):
    return stratify((np.arange(total) < flagged)[:, None], None)[0]


@given(ROWS, st.integers(1, 100))
def test_each_record_is_in_one_stratum_with_its_own_flags_and_is_drawn_once(rows, size):
    flags, hints = np.array(rows)[:, :2].astype(bool), np.array(rows)[:, 2].astype(float)
    strata, stratum_of = stratify(flags, hints)
    assert (strata.flags[stratum_of] == flags).all()
    assert sorted(strata.allocated(size).turns("seed")) == sorted(stratum_of)
    unflagged = ~flags.any(axis=1)
    assert (np.diff(stratum_of[unflagged][np.argsort(-hints[unflagged])]) >= 0).all()


def test_the_order_of_a_seed_never_changes():
    strata = Strata(np.array([5, 20]), np.array([[True], [False]]), np.array([0.3, 0.7]))
    assert "".join(map(str, strata.turns("1"))) == "1110100111101111111111011"


def test_every_start_has_about_its_share_and_the_draws_before_do_not_tell_the_next():
    strata = two_strata().allocated(600, 0.25)
    flagged = np.array([strata.turns(str(seed))[:600] == 0 for seed in range(200)])
    assert np.abs(flagged.cumsum(axis=1) - 0.25 * np.arange(1, 601)).max() < 6
    lately = np.lib.stride_tricks.sliding_window_view(flagged, 9, axis=1).reshape(-1, 9)
    chances = [lately[lately[:, :8].sum(axis=1) == count, 8].mean() for count in range(5)]
    assert 0.125 < min(chances) < max(chances) < 0.375


def test_few_flagged_records_are_all_read_and_last_until_near_the_end():
    strata = allocated_for(two_strata(28, 1200), Goal(400), None, 0.95)
    lasts = [np.flatnonzero(strata.turns(str(seed)) == 0)[-1] for seed in range(100)]
    assert 330 < min(lasts) < max(lasts) < 400


def test_a_rare_pattern_has_its_first_draw_early():
    flags = np.column_stack([np.arange(20_000) < 1000, np.arange(20_000) < 1001])
    strata = stratify(flags, None)[0].allocated(600)
    assert max(list(strata.turns(str(seed))).index(1) for seed in range(30)) < 50


def test_a_few_keyword_hits_get_a_band_of_their_own():
    strata, _ = stratify((np.arange(10_000) < 500)[:, None], (np.arange(10_000) < 560).astype(float))
    assert strata.sizes.tolist() == [500, 60, 9440]


def test_a_width_for_the_ppv_alone_favours_the_flagged_and_the_plan_gives_the_textbook_size():
    goal = Goal.of(None, {"PPV": 0.1})
    strata = allocated_for(two_strata(10**5, 10**6), goal, None, 0.95)
    expectation = Expectation.assuming(strata, 0.8, 0.8, 0.95)
    size = expectation.size_for(goal)
    assert strata.shares.tolist() == [0.8, 0.2]
    exact = proportion_confint(0.8 * 0.8 * size, 0.8 * size, 0.04, "beta")
    assert np.ptp(exact) == pytest.approx(0.1, abs=0.005)
    assert widths_of(expectation.tally(size, by_width=True))["ppv"] == pytest.approx(0.1, abs=0.005)


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=80, unique=True), st.data())
def test_each_cutoff_flags_other_records_and_the_chosen_one_is_among_them(scores, data):
    chosen = data.draw(st.sampled_from(sorted(scores)[1:]))
    cutoffs = cutoffs_around(np.array(scores), chosen)
    flagged = (np.array(scores)[:, None] >= cutoffs).sum(axis=0)
    assert chosen in cutoffs
    assert (np.diff([len(scores), *flagged, 0]) < 0).all()
