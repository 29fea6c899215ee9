import os
from importlib.util import find_spec
from uuid import uuid4

import pytest
from hypothesis import settings

import satwidget as sw
from tests import postgres

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

#: A test gets the marker of each of these fixtures that it uses, directly or through another.
MARKER_OF_FIXTURE = {
    "browser": "browser",
    "llama": "models",
    "models": "models",
    "postgres_server": "postgres",
    "spark": "spark",
}
#: The workers take the tests in this order, so that neither is left with a long one at the end.
LONGEST_FIRST = ["installs", "slow", "spark", "models", "browser", "postgres", "quick"]
#: Set for each worker and what it starts, since the workers fill the cores already.
THREAD_LIMITS = ["MKL_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"]


def pytest_configure(config):
    if config.getoption("numprocesses"):
        for name in THREAD_LIMITS:
            os.environ.setdefault(name, "1")


def markers_of(item):
    return {marker.name for marker in item.iter_markers()}


def turn_of(item):
    """Among tests of one kind, a group goes first, since one worker has to run the whole of it."""
    markers = markers_of(item)
    return min(at for at, name in enumerate(LONGEST_FIRST) if name in markers), "xdist_group" not in markers


# Before pytest's own hook, which selects by marker.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        for fixture in MARKER_OF_FIXTURE.keys() & item.fixturenames:
            item.add_marker(MARKER_OF_FIXTURE[fixture])
        if markers_of(item).isdisjoint(LONGEST_FIRST):
            item.add_marker("quick")
    if "installs" not in config.getoption("markexpr"):
        config.hook.pytest_deselected(items=[item for item in items if "installs" in markers_of(item)])
        items[:] = [item for item in items if "installs" not in markers_of(item)]
    items.sort(key=turn_of)


def missing(name):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def needs(module):
    if not find_spec(module):
        missing(module)


@pytest.fixture
def models():
    """For a test that fetches a model from the Hugging Face Hub."""
    for module in "onnxruntime", "sentence_transformers":
        needs(module)


@pytest.fixture
def fixed_seed(monkeypatch):
    monkeypatch.setattr("satwidget.review.log.state.token_hex", lambda size: "seed")


@pytest.fixture(autouse=True)
def cache_folder(monkeypatch, tmp_path_factory):
    """In place of the user's, where each draft leaves a record."""
    folder = tmp_path_factory.mktemp("cache")
    for name in "XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA":
        monkeypatch.setenv(name, str(folder))
    return folder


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


@pytest.fixture(params=["path", pytest.param("database", marks=pytest.mark.postgres)])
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
