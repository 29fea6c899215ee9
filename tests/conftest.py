import os
from importlib.util import find_spec
from uuid import uuid4

import pytest
from hypothesis import settings

import satwidget as sw
from tests import postgres

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def missing(name):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def needs(module):
    if not find_spec(module):
        missing(module)


@pytest.fixture
def torch_installed():
    needs("torch")


@pytest.fixture
def embeddings_installed():
    needs("sentence_transformers")


@pytest.fixture
def fixed_seed(monkeypatch):
    monkeypatch.setattr("satwidget.review.log.state.token_hex", lambda size: "seed")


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


@pytest.fixture(scope="session")
def postgres_server():
    if not postgres.programs():
        missing("PostgreSQL")
    with postgres.server() as address:
        yield address


@pytest.fixture
def database(postgres_server, monkeypatch, tmp_path):
    """The address for a new review."""
    monkeypatch.setattr("satwidget.store.server.user_cache_path", lambda name: tmp_path / "cache")
    return f"{postgres_server}?schema=test_{uuid4().hex}"


@pytest.fixture(params=["path", "database"])
def place(request):
    """Where a new review can go, on each backend."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def read(tmp_path):
    def read(content, name="notes.csv", **arguments):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return sw.read_notes(tmp_path / name, **arguments)

    return read


@pytest.fixture(scope="session")
def hospital():
    """Its events, the same as read, and the eligible."""
    events, eligible = sw.demo.hospital(1200)
    return events, sw.matching.read_patients(events), eligible
