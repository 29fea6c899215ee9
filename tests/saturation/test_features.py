import numpy as np
import pandas as pd
import pytest

import satwidget as sw
from satwidget.saturation import SaturationModel, compare_models, positive_ratios
from tests.samples import scored_labels


def table(seed=0):
    return scored_labels(seed=seed).assign(Kind=np.random.default_rng(seed).choice(["ED", "Consult", None], 600))


def test_a_linear_fit_with_features_is_least_squares_on_them():
    rows = table()
    ratios = positive_ratios(rows.score, rows.label)
    features = pd.DataFrame({"above": ratios.ratio_above, "kind": rows.Kind})
    design = np.column_stack([rows.score / 1e7, ratios.ratio_above, pd.get_dummies(rows.Kind.fillna(""))]).astype(float)
    fitted = SaturationModel("linear", bounded=False).fit(rows.score, rows.label, features)
    assert fitted.predict(rows.score, features) == pytest.approx(
        design @ np.linalg.lstsq(design, ratios.ratio_below)[0]
    )


def test_a_prediction_with_features_stays_a_falling_share():
    rows, later = table(), table(1).sort_values("score", ascending=False).replace("ED", "A new kind")
    model = SaturationModel().fit(rows.score, rows.label, rows[["Kind"]])
    predicted = model.predict(later.score, later[["Kind"]])
    assert (np.diff(predicted) <= 0).all()
    assert 0 <= predicted[-1] < predicted[0] <= 1
    with pytest.raises(sw.SatwidgetError, match="Kind"):
        model.predict(later.score)


def test_the_authors_second_feature_reaches_the_comparison_and_the_study():
    plain = compare_models(table(), table(1), kinds=["linear"])
    study = sw.SaturationStudy({"then": table(), "now": table(1)}, features=["ratio_above", "kind"])
    assert study.compare_models(kinds=["linear"]).cv_mse.linear < plain.cv_mse.linear / 2
    assert study.stopping("linear").records[0.2] == study.backtest("linear").records["Paper's rule"]
    with pytest.raises(sw.SatwidgetError, match="no column 'ward'"):
        compare_models(table(), kinds=["linear"], features=["ward"])
