"""Each tutorial can be followed from its page alone, and leaves the files that it promises."""

from uuid import uuid4

import pandas as pd
import pytest

from tests.browser.tutorials import TUTORIALS, follow, new_notebook


@pytest.fixture
def finish(lab, browser):
    """Follows a tutorial to its end, offline, and gives the notebook's folder."""

    def finish(name):
        with new_notebook(lab, browser, uuid4().hex) as notebook:
            for picture, _ in follow(notebook, name):
                assert (TUTORIALS.parent / "images" / f"{picture}.png").exists()
        assert notebook.outside == []
        return notebook.path.parent

    return finish


def test_a_newcomer_finds_the_cases_in_a_ranked_cohort(finish):
    folder = finish("find-cases")
    encounters = pd.read_excel(folder / "emergency-cases.xlsx", engine="openpyxl")
    read = encounters.dropna(subset="label")
    assert len(encounters) == 2000
    assert len(read) < 1000
    assert read[read.reviewer != "simulated reviewer"].label.tolist() == ["Yes"] * 3
    assert "Confirmed" in (folder / "emergency-report.html").read_text(encoding="utf-8")


def test_a_newcomer_abstracts_patients_charts(finish):
    patients = pd.read_excel(finish("abstract-charts") / "clot-patients.xlsx", engine="openpyxl")
    assert patients.label.tolist() == ["Yes", "No", "No"]
    proof = "Acute occlusive thrombus of the right posterior tibial vein."
    assert patients.loc[0, ["id", "Site", "Evidence"]].tolist() == ["SYN-M00003-03", "Leg", proof]


def test_a_newcomer_validates_a_phenotype(finish):
    report = (finish("validate-phenotype") / "rescue-rule.html").read_text(encoding="utf-8")
    # The PPV, which the page's table rounds to 0.19.
    assert "18.9%" in report
