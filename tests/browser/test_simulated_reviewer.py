import re

from playwright.sync_api import expect

import satwidget as sw


def play(run, before="", arguments="notes, per_second=1000"):
    """Presses the button, and gives it and what is said beside it."""
    cell = f"""import pandas as pd, satwidget as sw
notes = pd.read_csv("notes.csv")
review = sw.Review("test.review", notes, group="encounter_id", labels=sw.demo.LABELS)
{before}
sw.demo.SimulatedReviewer(review, {arguments})"""
    page = run([cell], notes=sw.demo.cohort(encounters=60)).page
    button = page.locator(".jp-OutputArea").get_by_role("button", name=re.compile("Play|Pause"))
    button.click(timeout=90_000)
    return button, page.locator(".jp-OutputArea").get_by_role("status")


def test_it_says_that_the_stop_is_confirmed_and_then_that_there_is_nothing_to_play(run):
    button, said = play(run)
    expect(said).to_contain_text("label(s): the stop is confirmed.")
    expect(button).to_contain_text("Play")
    button.click()
    expect(said).to_contain_text("confirmed already")
    expect(button).to_contain_text("Play")


def test_it_says_that_it_was_paused(run):
    button, said = play(run, arguments="notes, per_second=0.1")
    expect(button).to_contain_text("Pause")
    button.click()
    expect(said).to_contain_text("Paused after")


def test_it_says_that_it_has_nothing_to_read(run):
    _, said = play(run, before="sw.Review.next = lambda self: None")
    expect(said).to_contain_text("nothing to read")


def test_it_says_what_it_refuses(run):
    _, said = play(run, arguments="notes[:0]")
    expect(said).to_contain_text("not of that synthetic cohort")


def test_it_says_that_it_failed_without_the_words_of_the_error(run):
    button, said = play(run, before="sw.Review.next = lambda self: {}['secret']")
    expect(said).to_have_text("Stopped by an unexpected error. Call play() in a cell to see it.")
    expect(button).to_contain_text("Play")
