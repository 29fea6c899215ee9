from dataclasses import fields

import pytest

from satwidget.app import downloads, folder, preview, reading, updates, validating, widget, wording
from satwidget.widgets.channel import Channel
from tests.widgets.test_protocol import members_of

MESSAGES = {
    "Download": downloads.Download,
    "DownloadedFile": downloads.File,
    "FolderEntry": folder.Entry,
    "FirstNote": preview.FirstNote,
    "Opened": widget.Opened,
    "Preview": preview.Preview,
    "Question": wording.Question,
    "Reading": reading.Reading,
    "Site": widget.Site,
    "Standing": widget.Standing,
    "Started": widget.Started,
    "Update": updates.Update,
    "ValidationDraft": validating.ValidationDraft,
}


@pytest.mark.parametrize("interface", MESSAGES)
def test_the_pages_expect_the_fields_that_the_kernel_sends(interface):
    assert members_of(interface) == {field.name for field in fields(MESSAGES[interface])}


def test_the_kernel_answers_the_requests_that_the_pages_make():
    answers = {name for name in set(dir(widget.App)) - set(dir(Channel)) if name.startswith("answer_")}
    assert {f"answer_{request}" for request in members_of("AppRequests")} == answers
