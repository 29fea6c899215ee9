import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from satwidget.review.chart.search.filters import Choices
from satwidget.review.chart.search.query import parse_query
from satwidget.review.chart.search.words import spaced_words
from satwidget.widgets.channel import as_json
from satwidget.widgets.search_messages import SearchRow, SearchView, matches
from tests.review.chart.test_search import NOTES, ROLES
from tests.samples import SECRET, ranked_notes


@pytest.fixture(autouse=True)
def patient_pane(monkeypatch):
    monkeypatch.setattr("satwidget.review.chart.search.indexing.SECONDS_TO_WAIT", 60)


def view(review, query="", limit=50, **given):
    unset = dict.fromkeys(["chart", "like", "label", "kind", "start", "end"]) | {"unlabelled": False, "kept": {}}
    return SearchView.of(review._workspace, query, limit, **unset | given)


def marked(text, spans):
    """As the browser cuts them out."""
    return [text.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le") for start, end in spans]


def test_a_row_has_what_the_pane_shows_as_json(open_review):
    review = open_review(NOTES, **ROLES)
    review.label("d", "No")
    found = view(review, "P2")
    assert found.rows == [
        SearchRow("d", "2020-03-04 12:00", "Letter", "P2", "No", "cough", [], True),
        SearchRow("e", None, None, "P3", None, "fever, see P2", [(11, 13)], False),
    ]
    assert json.loads(json.dumps(as_json(found)))["total"] == 2


def test_the_total_is_given_where_it_is_known(open_review):
    review = open_review(ranked_notes(5))
    views = view(review, "text", 5), view(review, "text", 4), view(review, "", 4, unlabelled=True), view(review, "x")
    assert [(len(one.rows), one.total, one.has_more) for one in views] == [
        (5, 5, False),
        (4, None, True),
        (4, 5, True),
        (0, 0, False),
    ]
    assert SECRET not in repr([views, views[0].rows])


@pytest.mark.parametrize("filler", ["🙂 some\n\nwords ", "没有空格", "x"])
def test_the_passage_is_where_most_of_the_query_is(open_review, filler):
    text = f"fever {filler * 300} Cough with high FEVERS {filler * 300}"
    (row,) = view(open_review(pd.DataFrame({"id": ["a"], "text": [text], "score": 0})), "fever* cough").rows
    assert marked(row.passage, row.marks) == ["Cough", "FEVERS"]
    assert (150 < len(row.passage) < 190, row.passage[0], row.passage[-1], "\n" in row.passage) == (
        True,
        "…",
        "…",
        False,
    )


def test_more_like_this_marks_the_shared_words(open_review):
    row = view(open_review(NOTES), like="a").rows[0]
    assert (row.id, marked(row.passage, row.marks)) == ("d", ["cough"])


def test_a_note_without_text_has_an_empty_passage(open_review):
    review = open_review(pd.DataFrame({"id": ["a", "b"], "text": [None, "words"], "score": 0}))
    assert [(row.passage, row.marks) for row in view(review, "a").rows] == [("", [])]


def test_the_choices_are_those_of_the_notes_in_scope(open_review, tmp_path):
    review = open_review(NOTES, scope={"min_score": 0}, **ROLES)
    kept = [("age", ["2", "18", "70", "70.5"]), ("site", ["North", "South"]), ("band", ["7", "89", "90+", "<5"])]
    assert review.pane().answer_filters() == Choices(["Consult", "ED", "Letter"], kept, True)
    plain = open_review(ranked_notes(40).assign(bed=range(40)), at=tmp_path / "plain.review", keep=["bed"])
    assert plain.pane().answer_filters() == Choices([], [("bed", [])], False)


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("seiz* NOT fever", "🙂 Seizures, fever; antiseizure seiz", ["Seizures", "seiz"]),
        ('120/80 OR 120 "s p"', "BP 120 /\n80, 1200, 120 s/p", ["120 /\n80", "120", "s/p"]),
        ("cafe strasse", "Straße ﬁne cafe\u0301 𝐂afé", ["Straße", "cafe\u0301", "𝐂afé"]),  # noqa: RUF001
        ("癫痫 keppra", "有癫痫用Keppra。", ["癫痫", "Keppra"]),
        ("1 2", "½", ["½"]),
        ("a" * 150, "a" * 120, ["a" * 120]),
        ("*", "words", []),
    ],
)
def test_matches_are_where_the_words_stand(query, text, found):
    assert marked(text, matches(query, text)) == found


TEXT = st.text(st.sampled_from("ab é\u0301ß½🙂癫痫.\n\xad") | st.characters(exclude_categories=["Cs"]))


@given(st.data(), TEXT)
def test_a_note_has_marks_if_and_only_if_it_matches_and_they_never_overlap(data, text):
    start = data.draw(st.integers(0, len(text)))
    query = f'"{text[start : start + data.draw(st.integers(1, 4))].replace(chr(34), "")}"'
    spans, terms = matches(query, text), list(parse_query(query).wanted_terms())
    assert bool(spans) == any(term.needle in spaced_words(text) for term in terms)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(marked(text, spans))
