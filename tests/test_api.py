import ast
import operator
import os
import pickle
import subprocess
import sys
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path

import pytest

import satwidget as sw
from tests.samples import SECRET, ranked_notes, scored_labels


@pytest.fixture
def review(open_review):
    return open_review(ranked_notes(5), keywords=["seiz"], fields={"Site": ["ED"]}, reference=scored_labels())


@pytest.mark.parametrize(
    "change",
    [
        lambda settings: settings.labels.append(["Maybe", True]),
        lambda settings: operator.setitem(settings.labels[0], 1, False),
        lambda settings: settings.keywords.clear(),
        lambda settings: settings.fields[0][1].append("ICU"),
        lambda settings: operator.setitem(settings.columns, "group", "id"),
        lambda settings: operator.setitem(settings.is_positive, "No", True),
        lambda settings: settings.reference["labels"].clear(),
        lambda settings: setattr(settings, "confidence", 0.5),
    ],
)
def test_settings_cannot_be_changed_in_place(review, open_review, change):
    with pytest.raises((AttributeError, TypeError)):
        change(review.settings)
    assert review.settings == open_review().settings


def test_settings_can_be_copied(review):
    settings = review.settings
    assert deepcopy(settings) == pickle.loads(pickle.dumps(settings)) == type(settings)(**asdict(settings)) == settings


def test_a_series_is_not_taken_for_a_review():
    with pytest.raises(sw.SatwidgetError, match="not a labelled table"):
        sw.saturation.Cohort.of(scored_labels().label)


def test_what_a_review_hands_out_is_a_copy(review):
    review.label(id := review.next().id, "Yes", fields={"Site": "ED"})
    review.note(id).fields["Site"] = "ICU"
    review.history().detail.iloc[-1]["fields"]["Site"] = "ICU"
    review.receipt.remarks["made up"] = 1
    assert (review.note(id).fields, review.receipt.remarks) == ({"Site": "ED"}, {})


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("confidence", "Pass confidence= to satwidget.Review"),
        ("labels", "Set review.codebook.labels"),
        ("reviewer", "Pass reviewer="),
        ("traget", "Did you mean review.target"),
        ("threshold", "Only review.target, review.depth and review.audit"),
    ],
)
def test_an_assignment_that_would_do_nothing_is_refused_with_advice(review, name, advice):
    with pytest.raises(sw.SatwidgetError, match=advice):
        setattr(review, name, 0.99)
    assert (review.status().confidence, callable(review.threshold)) == (0.95, True)


@pytest.mark.parametrize(
    ("act", "named"),
    [
        (lambda review: review.group(f"{SECRET}-1"), r"review\.note\(id\)\.rank"),
        (lambda review: review.group(1.5), "whole number"),
        (lambda review: review.group(1, limit="2"), "limit must be"),
        (lambda review: review.recent("Yes"), "count must be"),
        (lambda review: review.recent(-1), "count must be"),
        (lambda review: review.recent(label="yes"), "not a label"),
        (lambda review: review.disputes("all"), "count must be"),
        (lambda review: review.label(f"{SECRET}-1", "Yes", revision="0"), "revision must be"),
        (lambda review: review.atomically(None), "takes a function"),
        (lambda review: review.problem_list(5), "not those of notes"),
        (lambda review: review.import_annotations(".", annotator=5), "name or initials"),
        (lambda review: sw.Review(review.path, cards={}), "review_patients"),
    ],
)
def test_an_argument_of_the_wrong_kind_gets_advice(review, act, named):
    with pytest.raises(sw.SatwidgetError, match=named) as refusal:
        act(review)
    assert SECRET not in str(refusal.value)


def test_the_version_is_the_installed_one():
    assert f'version = "{sw.__version__}"' in (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")


def test_only_those_that_take_a_request_or_read_in_pages_open_a_transaction():
    source = Path(sw.__file__).parent
    opening = {
        file.relative_to(source).as_posix()
        for file in source.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and ast.unparse(node).endswith(("log.transaction", "log.write"))
    }
    taking_requests = ["workspace", "sampling", "chart/search/searcher", "codebook/editor", "codebook/withdrawing"]
    taking_requests += ["prereading/prereader", "prereading/running", "prereading/storing"]
    reading_in_pages = ["log/paging", "log/copying", "queue/learners"]
    assert opening == {f"review/{name}.py" for name in taking_requests + reading_in_pages} | {"app/updates.py"}


def test_a_notebook_shows_the_users_line_and_the_message_of_an_error(tmp_path):
    cell = "import satwidget as sw\nsw.Review('a.review', 'missing.csv')"
    code = f"from IPython.core.interactiveshell import InteractiveShell; InteractiveShell().run_cell({cell!r})"
    own = os.environ | {"IPYTHONDIR": str(tmp_path)}
    shown = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=own, capture_output=True, text=True).stdout
    line, message = shown.strip().splitlines()
    assert line == "Line 2: sw.Review('a.review', 'missing.csv')"
    assert message.startswith("SatwidgetError: ")
    assert "missing.csv" in message


def test_groups_of_any_name_are_patients_if_they_are_named_as_such(open_review):
    review = open_review(ranked_notes(4).assign(study_id=list("AABB")), group="study_id", patient="study_id")
    assert "positive patients among these 2" in review.status().message


def test_a_table_by_patient_that_cannot_be_made_names_the_one_that_can(open_review):
    review = open_review(ranked_notes(4).assign(study_id=list("AABB")), group="study_id")
    with pytest.raises(sw.SatwidgetError, match='If each group is a patient, use by="group"'):
        review.to_frame(by="patient")
    assert len(review.to_frame(by="group")) == 2
