import os
from importlib.util import find_spec

import pytest
from hypothesis import settings

import satwidget as sw

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def needs(module):
    if not find_spec(module):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{module} is not installed")


@pytest.fixture
def torch_installed():
    needs("torch")


@pytest.fixture
def embeddings_installed():
    needs("sentence_transformers")


@pytest.fixture
def fixed_seed(monkeypatch):
    monkeypatch.setattr("satwidget.review.state.token_hex", lambda size: "seed")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.review"


@pytest.fixture
def open_review(path):
    """Opens reviews, at `path` unless told otherwise, and closes them afterwards."""
    opened = []

    def open_review(notes=None, *, at=path, **arguments):
        opened.append(sw.Review(at, notes, **arguments))
        return opened[-1]

    yield open_review
    for review in opened:
        review.close()
