import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import satwidget as sw
from satwidget.stopping import first_stop, forecast, recall_bound
from tests.samples import falling_labels
from tests.stopping.test_bound import labels

FIRES = {
    "bound": lambda read, total, target: recall_bound(read, total) >= target,
    "forecast": lambda read, total, target: forecast(read, total).probability(target) >= 0.95,
}


@pytest.mark.parametrize("rule", FIRES)
@settings(max_examples=40)
@given(labels=labels, unread=st.integers(0, 40), target=st.sampled_from([0.5, 0.8, 0.95, 1.0]))
def test_first_stop_is_where_a_check_after_every_label_fires(rule, labels, unread, target):
    total = len(labels) + unread
    checks = (read for read in range(len(labels) + 1) if FIRES[rule](labels[:read], total, target))
    assert first_stop(labels, total, target=target, rule=rule) == next(checks, None)


@pytest.mark.parametrize("rule", FIRES)
def test_first_stop_never_looks_ahead(rule):
    labels = falling_labels(2000)
    stop = first_stop(labels, 2000, rule=rule)
    assert stop < 1500
    assert first_stop([*labels[:stop], *[1] * 100], 2000, rule=rule) == stop
    assert first_stop(labels[: stop - 1], 2000, rule=rule) is None


def test_an_unknown_rule_is_refused():
    with pytest.raises(sw.SatwidgetError, match="forecast"):
        first_stop([1], 2, rule="hunch")
