import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_validate
from sklearn.svm import SVR

import satwidget as sw
from satwidget.saturation import SaturationModel, apply_rule, compare_models, positive_ratios
from tests.samples import scored_labels

TRAIN, LATER = scored_labels(), scored_labels(seed=1)
STANDARD = ((TRAIN.score - TRAIN.score.mean()) / TRAIN.score.std(ddof=0)).to_numpy()
TARGET = positive_ratios(TRAIN.score, TRAIN.label).ratio_below


@given(st.lists(st.tuples(st.integers(-4, 4), st.booleans()), min_size=1, max_size=25))
def test_ratios_follow_their_definitions_through_ties(records):
    ratios = positive_ratios(*zip(*records, strict=True))
    positives = sum(label for _, label in records)
    for (score, _), row in zip(records, ratios.itertuples(), strict=True):
        above = [label for other, label in records if other > score]
        below = [label for other, label in records if other < score]
        assert row.ratio_above == (sum(above) / len(above) if above else 0)
        assert row.ratio_below == (sum(below) / positives if positives else 0)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("linear", np.polyval(np.polyfit(STANDARD, TARGET, 1), STANDARD)),
        ("polynomial", np.polyval(np.polyfit(STANDARD, TARGET, 2), STANDARD)),
        ("svr", SVR(C=1, epsilon=0.1).fit(STANDARD[:, None], TARGET).predict(STANDARD[:, None])),
    ],
)
def test_raw_fits_are_the_papers(kind, expected):
    model = SaturationModel(kind, bounded=False).fit(TRAIN.score, TRAIN.label)
    assert model.predict(TRAIN.score) == pytest.approx(expected, abs=2e-3)


def test_bounding_leaves_a_rising_fit_alone_but_for_clipping():
    scores = np.linspace(-9e7, 9e7, 200)
    raw, bounded = (
        SaturationModel("linear", bounded=flag).fit(TRAIN.score, TRAIN.label).predict(scores) for flag in (False, True)
    )
    assert bounded == pytest.approx(np.clip(raw, 0, 1))


@pytest.mark.parametrize("kind", ["linear", "polynomial", "svr"])
@given(st.integers(0, 1000), st.sampled_from([1e-6, 1, 1e7]), st.booleans())
def test_prediction_stays_in_range_and_never_rises_down_the_ranking(kind, seed, scale, outlier):
    data = scored_labels(120, seed=seed)
    scores = data.score.to_numpy() / 1e7 * scale
    scores[0] = 40 * scale if outlier else scores[0]
    predicted = SaturationModel(kind).fit(scores, data.label).predict(np.linspace(200, -200, 2000) * scale)
    assert predicted[0] > predicted[-1]
    assert ((predicted >= 0) & (predicted <= 1)).all()
    assert (np.diff(predicted) <= 1e-12).all()


def test_network_learns_the_curve_from_its_seed_alone():
    model = SaturationModel("neural").fit(TRAIN.score, TRAIN.label)
    assert model.score(TRAIN.score, TRAIN.label) > 0.97
    assert (clone(model).fit(TRAIN.score, TRAIN.label).predict(LATER.score) == model.predict(LATER.score)).all()


def test_an_interrupted_network_is_not_taken_for_a_fitted_one(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("sklearn.neural_network.MLPRegressor._backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        SaturationModel("neural").fit(TRAIN.score, TRAIN.label)


def test_all_four_kinds_are_compared():
    table = compare_models(TRAIN[:150], LATER)
    assert list(table.index) == ["linear", "polynomial", "svr", "neural"]
    assert (table > 0).all(axis=None)


def test_comparison_agrees_with_scikit_learns_own_cross_validation():
    order = TRAIN.score.sort_values(ascending=False).index
    x, y = TRAIN.loc[order, ["score"]], TARGET[order]
    folds = cross_validate(LinearRegression(), x, y, cv=KFold(5, shuffle=True, random_state=42))
    later_target = positive_ratios(LATER.score, LATER.label).ratio_below
    row = compare_models(TRAIN, LATER, kinds=["linear"], bounded=False).loc["linear"]
    assert row.cv_r2 == pytest.approx(folds["test_score"].mean())
    assert row.test_r2 == pytest.approx(LinearRegression().fit(x, y).score(LATER[["score"]], later_target))


def test_rule_stops_at_the_first_record_predicted_under_the_threshold():
    model = SaturationModel().fit(TRAIN.score, TRAIN.label)
    ranked = LATER.sort_values("score", ascending=False)
    stop = next(rank for rank, share in enumerate(model.predict(ranked.score), 1) if share < 0.2)
    row = apply_rule(model, LATER).loc[0.2]
    assert (row.records, row.found) == (stop, ranked.label[:stop].sum())
    assert row.recall_among_read == pytest.approx(0.8, abs=0.12)
    assert not apply_rule(model, pd.DataFrame({"score": [9e7, 8e7], "label": [1, 0]})).fired.any()


@pytest.mark.parametrize(
    ("kind", "scores", "labels", "named"),
    [
        ("cubic", [1, 2], [0, 1], "one of linear"),
        ("linear", [1, 2], [0, 0], "one positive"),
        ("linear", [1, 1], [0, 1], "differ"),
        ("linear", [1, None], [0, 1], "finite"),
        ("linear", [1, 2, 3], [0, 1], "3 scores but 2"),
    ],
)
def test_unfit_input_is_named(kind, scores, labels, named):
    with pytest.raises(sw.SatwidgetError, match=named):
        SaturationModel(kind).fit(scores, labels)
