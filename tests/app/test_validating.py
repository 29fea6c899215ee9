import pytest

import satwidget as sw
from tests.app.page import Page
from tests.review.validation.cohort import flagged_notes


@pytest.fixture
def start(tmp_path):
    notes = flagged_notes().rename(columns={"flag": "prediction"}).drop(columns="truth")
    notes.assign(points=notes.risk * 100).to_csv(tmp_path / "notes.csv", index=False)
    page = Page(tmp_path / "notes.csv")

    def start(predicted, cutoffs=(), mode="notes", **goal):
        page.preview(mode=mode)
        validation = {
            "predicted": predicted,
            "cutoffs": dict(cutoffs),
            "goal": {"size": "", "width": "", "measure": "ppv"} | goal,
        }
        form = {"reading": page.reading, "codebook": page.site["codebook"], "target": "80", "model": ""}
        return page.ask("start", name=page.name, reviewer="AB", validation=validation, **form)

    return start


def test_the_form_starts_a_validation(start, tmp_path):
    cutoffs = {"points": "37,5", "risk": "0.3", "unticked": "?"}
    assert start(["prediction", "points", "risk"], cutoffs, "charts", size="1,000", width="12.5")["question"] is None
    with sw.Review(tmp_path / "notes.csv.review") as study:
        assert (
            "134 patients are drawn at random until the interval of the PPV is at most 12.5" in study.status().message
        )
        assert [one.cutoff for one in study.settings.validation.algorithms] == [None, 37.5, 0.3]


@pytest.mark.parametrize(("values", "score"), [(["Flagged", "not flagged"], False), (["1", "0"], "prediction")])
def test_words_for_yes_and_no_are_not_guessed_to_be_scores(tmp_path, values, score):
    flagged_notes(2)[["id", "text"]].assign(prediction=values).to_csv(file := tmp_path / "notes.csv", index=False)
    preview = Page(file).preview()
    assert (preview["question"], preview["reading"]["columns"]["score"]) == (None, score)


@pytest.mark.parametrize(
    ("arguments", "about", "words"),
    [
        ({"predicted": [], "size": "50"}, "predicted", "what the algorithm flagged"),
        ({"predicted": ["points"], "size": "50"}, "cutoff", "neither yes and no nor probabilities"),
        ({"predicted": ["mrn"], "size": "50"}, "predicted", "Value number 1"),
        ({"predicted": ["risk"]}, "", "Type how many to read"),
        ({"predicted": ["risk"], "size": "many"}, "", "whole number"),
        ({"predicted": ["risk"], "width": "0.1"}, "", "percentage points"),
        ({"predicted": ["risk"], "width": "120"}, "", "percentage points"),
        ({"predicted": ["risk"], "size": "50", "mode": "patients"}, "", "whole chart"),
    ],
)
def test_what_is_missing_or_wrong_is_asked_about(start, tmp_path, arguments, about, words):
    question = start(**arguments)["question"]
    assert question["about"] == about
    assert words in question["problem"]
    assert not sw.Review.exists(tmp_path / "notes.csv.review")


@pytest.mark.parametrize("cutoff", ["", "1000"])
def test_a_question_about_a_cutoff_says_whose_it_is(start, cutoff):
    question = start(["risk", "points"], {"points": cutoff}, size="50")["question"]
    assert (question["about"], question["column"]) == ("cutoff", "points")
