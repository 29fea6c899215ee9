from dataclasses import fields

import pytest

from satwidget.review.log.fields import Field
from satwidget.review.log.settings import Settings
from satwidget.widgets.field_messages import AskedField, asked_fields, values_from_page
from tests.samples import ranked_notes
from tests.widgets.browser import Browser
from tests.widgets.test_protocol import members_of


def test_the_browser_expects_what_the_kernel_says_of_a_field():
    assert members_of("AskedField") == {field.name for field in fields(AskedField)}


def test_a_pane_hears_of_a_retired_field_only_if_it_repeats_with_another():
    definitions = [
        Field("Side", "choice", ("L", "R"), retired_choices=("R",), repeats="Stone"),
        Field("Size", "number", retired=True, repeats="Stone"),
        Field("Onset", "date", retired=True),
    ]
    asked = asked_fields(Settings(fields=tuple(field.stored() for field in definitions)))
    assert [(one.name, one.choices, one.retired) for one in asked] == [("Side", ("L",), False), ("Size", (), True)]


def test_numbers_are_read_in_every_repeat():
    typed = {"Size": [{"typed": "1,5"}, None, {"typed": "not documented"}], "Side": [["L"]]}
    assert values_from_page(typed) == {"Size": [1.5, None, "not documented"], "Side": [["L"]]}


@pytest.mark.parametrize("typed", ["400", "4 mm"])
def test_a_refusal_says_which_box_it_is_about(open_review, typed):
    fields = {"Side": ["Left"], "Size": {"kind": "number", "max": 100, "repeats": "Stone"}}
    browser = Browser(open_review(ranked_notes(3), fields=fields).pane())
    note = browser.ask("hello", view="v")["result"]["queue"]["next"]
    values = {"Side": "Left", "Size": [{"typed": "4"}, {"typed": typed}]}
    reply = browser.ask("decide", id=note["id"], label="Yes", comment="", fields=values, revision=0)
    assert reply["subjects"] == [["Size", 1]]
