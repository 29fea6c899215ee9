import pandas as pd
import pytest

import satwidget as sw
from satwidget.widgets.figure import specification


@pytest.fixture(scope="module")
def tables():
    return {year: sw.demo.finished_review(year, encounters=1200, read=400) for year in (2013, 2020)}


@pytest.fixture(scope="module")
def study(tables, tmp_path_factory):
    """From two workbooks a year, as the authors keep theirs."""
    folder = tmp_path_factory.mktemp("workbooks")
    for year, table in tables.items():
        for half in (0, 1):
            table[half::2].to_excel(folder / f"{year}-{half}.xlsx", index=False)
    return sw.SaturationStudy({year: sorted(folder.glob(f"{year}-*")) for year in tables})


def test_workbooks_in_the_authors_layout_are_analysed_as_they_are(study, tables):
    positives = [(table.Category2 == "positives").sum() for table in tables.values()]
    assert study.summary()[["read", "positive"]].to_dict("list") == {"read": [400, 400], "positive": positives}
    assert study.precision_test(k=400).difference == pytest.approx((positives[0] - positives[1]) / 400)
    assert study.stopping().positives_among_read.tolist() == [positives[1]] * 3
    assert study.correlations(draws=50).r.gt(0.8).all()
    direct = sw.saturation.compare_models(*tables.values(), kinds=["polynomial"])
    pd.testing.assert_frame_equal(study.compare_models(kinds=["polynomial"]), direct)


def test_heat_map_accounts_for_every_record_read(study, tables):
    rows = study.heat_map().chart.data.query("cohort == '2020'")
    read = tables[2020][tables[2020].Category2.isin(["positives", "negatives"])]
    assert rows.groupby("category")["count"].sum().to_dict() == read.Category.value_counts().to_dict()
    assert rows.groupby("first").share.sum().tolist() == pytest.approx([1] * 40)


def test_gain_ends_at_each_cohorts_positives(study):
    last = study.gain().chart.data.groupby("cohort").last()
    assert last.found.tolist() == study.summary().positive.tolist()
    assert last.precision.tolist() == (last.found / 400).tolist()


def test_users_names_reach_a_chart_only_as_data(tables):
    name = "'] + alert(1) + ['"
    study = sw.SaturationStudy({name: tables[2013].assign(Category=name)})
    for figure in (study.heat_map(), study.gain()):
        spec = specification(figure.chart)
        assert "alert" in str(spec.pop("datasets"))
        assert "alert" not in str(spec)
