from contextlib import ExitStack
from uuid import uuid4

import pytest

import satwidget as sw
from tests.review.validation.cohort import flagged_notes


@pytest.fixture
def notes():
    return flagged_notes()


@pytest.fixture
def validate(tmp_path, notes):
    """Starts a validation of the `notes`, or of others."""
    with ExitStack() as stack:

        def validate(source=notes, path=None, **arguments):
            defaults = {"predicted": "flag", "seed": 1, "reviewer": "AB"} | (
                {} if "width" in arguments else {"size": 60}
            )
            return stack.enter_context(sw.validate(path or tmp_path / uuid4().hex, source, **defaults | arguments))

        yield validate
