import json
from threading import get_ident

import pandas as pd
import pytest

from satwidget.review.log.log import Log
from tests.samples import SECRET, encounters, ranked_notes, run_sql, topical_notes
from tests.widgets.browser import Browser


@pytest.fixture
def review(open_review):
    return open_review(encounters(), group="enc", criteria=SECRET, keywords=[SECRET])


def test_a_repeated_message_labels_once(review):
    browser = Browser(review.pane())
    note = browser.ask("hello", view="v")["result"]["queue"]["next"]
    decision = {"id": note["id"], "label": "Yes", "comment": "", "fields": {}, "revision": note["revision"]}
    assert browser.ask("decide", **decision)["result"]["next"]["id"] == "b"
    assert "changed elsewhere" in browser.ask("decide", **decision)["error"]
    assert review.history().event.tolist().count("labelled") == 1


def test_no_synced_trait_holds_anything_of_the_review(review):
    browser = Browser(review.workbench())
    assert SECRET in str(browser.ask("hello", view="v"))
    state = json.dumps(browser.widget.get_state())
    assert SECRET not in state
    # Vega alone would be several times this.
    assert len(state) < 200_000


def test_a_label_from_another_program_reaches_the_page_and_so_does_a_closed_review(review, open_review):
    browser = Browser(review.pane())
    browser.ask("hello", view="v")
    browser.push_with("0 read")
    open_review().label("a", "Yes")
    browser.push_with("1 read")
    assert browser.ask("refresh")["result"]["next"]["id"] == "b"
    review.close()
    assert "closed" in browser.push_with("closed")["fault"]


def test_a_plot_alone_is_sent_no_note_and_offers_none(review):
    browser = Browser(review.gain())
    assert browser.ask("hello", view="v")["result"]["queue"] is None
    browser.push_with("0 read")
    assert review.history().event.tolist() == ["created"]


def test_an_unexpected_error_is_shown_and_logged_without_its_text(review, monkeypatch, caplog):
    monkeypatch.setattr(review._workspace, "page", lambda id: {}[id])
    error = Browser(review.pane()).ask("note", id=SECRET)["error"]
    assert "KeyError" in error
    assert "answer_note" in caplog.text
    assert SECRET not in error + caplog.text


def test_no_message_tells_an_audits_draw_or_a_known_case_from_any_other_note(open_review):
    notes = ranked_notes(200)
    browser = Browser(open_review(notes, audit=0.5, known=notes.id[::2]).pane())
    note, seen = browser.ask("hello", view="v")["result"]["queue"]["next"], []
    for _ in range(20):
        seen += [note, browser.ask("note", id=note["id"])["result"]]
        note = browser.ask("decide", id=note["id"], label="No", comment="", fields={}, revision=0)["result"]["next"]
    telling = {name for name in note if len({str(other[name]) for other in seen}) > 1}
    assert telling == {"id", "text", "details", "record", "chart"}
    assert {row["rank"] for row in browser.ask("history", count=50, label=None, deferred=False)["result"]} == {None}


def test_a_pane_that_was_left_open_takes_no_second_note_from_the_team(open_review, monkeypatch):
    browser = Browser(open_review(ranked_notes(9), reviewer="A").pane())
    browser.ask("hello", view="v")
    monkeypatch.setattr("satwidget.widgets.review_widget.AWAY_SECONDS", -1)
    other = open_review(reviewer="B", lease_minutes=0)
    other.label(other.next().id, "No")
    browser.push_with("1 read")
    queue = browser.ask("refresh")["result"]
    assert (queue["next"], queue["retry"], other.team().reading.sum()) == (None, True, 0)
    monkeypatch.undo()
    assert browser.ask("queue", adjudicating=False)["result"]["next"]["rank"] == 2


def test_a_click_on_a_plot_does_not_unblind_a_second_reviewer(open_review):
    first = open_review(ranked_notes(9), reviewer="A", double=1)
    first.label(first.next().id, "Yes")
    assert "blind" in Browser(open_review(reviewer="B").pane()).ask("rank", rank=1)["error"]


@pytest.mark.parametrize("learn", [False, True])
def test_a_key_press_opens_one_transaction(open_review, monkeypatch, learn):
    browser = Browser(open_review(topical_notes(40, 9), learn=learn, keywords=["seiz"], fields={"N": "number"}).pane())
    note, threads, begin = browser.ask("hello", view="v")["result"]["queue"]["next"], [], Log.transaction
    monkeypatch.setattr(Log, "transaction", lambda *log, **how: (threads.append(get_ident()), begin(*log, **how))[1])
    queue = browser.ask("decide", id=note["id"], label="Yes", comment="", fields={"N": 1}, revision=0)["result"]
    assert (threads.count(get_ident()), queue["next"]["rank"]) == (1, 2)


def test_redrawing_takes_no_note_and_writes_nothing(review, open_review):
    browser = Browser(review.workbench())
    browser.ask("hello", view="v")
    open_review().label("a", "Yes")
    assert SECRET + " b" not in str(browser.push_with("1 read"))
    assert review.history().event.tolist() == ["created", "offered", "labelled"]


def test_a_label_is_saved_before_a_learner_that_a_colleague_turned_on_is_made(open_review, monkeypatch):
    browser = Browser(open_review(topical_notes(40, 9), learn=False).pane())
    note = browser.ask("hello", view="v")["result"]["queue"]["next"]
    colleague = open_review(reviewer="B", learn=True)
    monkeypatch.setattr("satwidget.review.queue.learners.learner_for", lambda *_: 1 / 0)
    assert "error" in browser.ask("decide", id=note["id"], label="Yes", comment="", fields={}, revision=0)
    assert colleague.status().found == 1


def test_the_pane_marks_the_keywords_that_the_learner_starts_from(open_review):
    notes = pd.DataFrame({"id": list("abc"), "text": ["lymphœdème œuf", "😀 Œdèmes", "rien"]})
    note = Browser(open_review(notes, keywords=["œdème"]).pane()).ask("hello", view="v")["result"]["queue"]["next"]
    assert (note["id"], note["layout"]["marks"]) == ("b", [[3, 9, False]])


def test_the_views_of_an_earlier_run_of_the_cell_are_dismissed_and_a_live_one_can_return(review, open_review):
    browser = Browser(review.pane())
    browser.ask("hello", view="v")
    browser.push_with("0 read")
    open_review(), open_review()
    browser.push_with("'dismissed': True")
    assert browser.ask("hello", view="v")["result"]["queue"]["next"]["id"] == "a"
    review.label("a", "Yes")
    browser.push_with("1 read")


def test_the_pane_of_a_damaged_review_names_the_event(review, open_review, path):
    review.label("a", "Yes")
    run_sql(path, "UPDATE events SET note = 99 WHERE number = 2")
    browser = Browser(open_review().workbench())
    assert browser.ask("hello", view="v")["result"]["queue"]["why_none"].startswith("Event 2 in the log")
    browser.push_with("Event 2 in the log")


def test_during_an_audit_why_says_only_that_it_is_hidden(open_review):
    notes = topical_notes(40, 9)
    why = Browser(open_review(notes, audit=0.5).pane()).ask("why", id=notes.id[0])["result"]
    assert why == {"phrases": [], "remark": "Hidden for the audit."}


def test_the_plan_speaks_of_its_own_boxes(review):
    browser = Browser(review.plan_panel())
    assert "type 0.5" in browser.ask("plan", percent_positive=500)["error"]
    assert "prevalence of 0.5%" in browser.ask("plan", percent_positive=0.5)["result"]["advice"][0]


def test_the_end_of_the_depth_slider_stands_for_all_records(review):
    browser = Browser(review.threshold())
    for depth, expected in [(3, 3), (5, None)]:
        browser.ask("depth", depth=depth)
        assert review.depth == expected


def test_known_cases_are_taken_as_they_are_pasted(review):
    assert "at least 14" in Browser(review.evidence_panel()).ask("known", ids="a,b,d")["error"]
    review.target = 0.2
    browser = Browser(review.evidence_panel())
    assert "Paste" in browser.ask("known", ids=" \n")["error"]
    assert SECRET not in browser.ask("known", ids=f"a\n{SECRET}")["error"]
    browser.ask("known", ids=" a\r\nb, d\t\n\n")
    assert review.settings.known == ("a", "b", "d")


@pytest.mark.parametrize("holder", ["Ann", "Ben"])
def test_a_lease_on_a_labelled_record_leaves_nothing_with_other_reviewers(open_review, holder):
    open_review(ranked_notes(1), reviewer=holder).next()
    if holder == "Ben":
        queue = Browser(open_review(reviewer="Ann").pane()).ask("hello", view="v")["result"]["queue"]
        assert queue["why_none"] == "All that is left is with other reviewers."
    third = open_review(reviewer="Cy", lease_minutes=0)
    third.label(third.next().id, "Yes")
    queue = Browser(open_review(reviewer="Ann").pane()).ask("hello", view="v")["result"]["queue"]
    assert queue["why_none"] == "All notes are labelled."
