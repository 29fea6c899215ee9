import re
from dataclasses import fields
from pathlib import Path

import pytest

from satwidget.review.chart.search.filters import Choices
from satwidget.review.evidence.choices import Choice
from satwidget.review.evidence.findings import Finding
from satwidget.review.results.notes import Vote
from satwidget.widgets import (
    Annotator,
    Figure,
    Player,
    ReviewWidget,
    annotator,
    chart_messages,
    codebook_drafts,
    codebook_messages,
    conditions,
    note_messages,
    panel_messages,
    player,
    review_widget,
    sample_messages,
    search_messages,
    text_messages,
    watcher,
)

PROTOCOL = "".join(file.read_text(encoding="utf-8") for file in (Path(__file__).parents[2] / "js/src/kernel").iterdir())
MESSAGES = {
    "Algorithm": sample_messages.AlgorithmView,
    "Difference": sample_messages.Difference,
    "ErrorRow": sample_messages.ErrorRow,
    "GoalDraft": sample_messages.GoalDraft,
    "Sample": sample_messages.SampleView,
    "SamplePlan": sample_messages.SamplePlan,
    "ChartNotes": chart_messages.ChartView,
    "Choice": Choice,
    "Codebook": codebook_messages.CodebookView,
    "CodebookDraft": codebook_drafts.CodebookDraft,
    "FieldDraft": codebook_drafts.FieldDraft,
    "Version": codebook_messages.VersionView,
    "Copies": note_messages.CopiesView,
    "Deciding": note_messages.Deciding,
    "Draft": note_messages.Draft,
    "Layout": text_messages.Layout,
    "Passage": chart_messages.PassageView,
    "Passages": chart_messages.PassagesView,
    "Results": search_messages.SearchView,
    "SearchChoices": Choices,
    "SearchRow": search_messages.SearchRow,
    "Entity": annotator.EntityView,
    "Finding": Finding,
    "HistoryRow": note_messages.HistoryRow,
    "KeywordStatus": conditions.KeywordStatus,
    "Note": note_messages.NoteView,
    "Overview": panel_messages.Overview,
    "Player": player.PlayerView,
    "Problem": conditions.ProblemRow,
    "Push": watcher.Push,
    "Queue": note_messages.Queue,
    "Scheme": annotator.Scheme,
    "Setup": panel_messages.Setup,
    "Sheet": annotator.Sheet,
    "Statuses": conditions.Statuses,
    "Suggested": note_messages.Suggested,
    "Team": panel_messages.TeamView,
    "Undo": note_messages.Undo,
    "Vote": Vote,
    "Welcome": review_widget.Welcome,
    "Why": note_messages.Why,
}


def members_of(interface):
    pattern = rf"^export interface {interface} (?:extends [\w, ]+ )?{{\n(.*?)^}}"
    body = re.search(pattern, PROTOCOL, re.MULTILINE | re.DOTALL)[1]
    return set(re.findall(r"^  (\w+):", body, re.MULTILINE))


@pytest.mark.parametrize("interface", MESSAGES)
def test_the_browser_expects_the_fields_that_the_kernel_sends(interface):
    assert members_of(interface) == {field.name for field in fields(MESSAGES[interface])}


def test_the_kernel_answers_the_requests_that_the_browser_makes():
    answers = {
        name
        for widget in (Annotator, Figure, Player, ReviewWidget)
        for name in dir(widget)
        if name.startswith("answer_")
    }
    requests = set().union(*(members_of(f"{kind}Requests") for kind in ("", "Annotator", "Codebook", "Sample")))
    assert {f"answer_{request}" for request in requests} == answers
