"""Everything in the API reference explains itself, and its examples run."""

import doctest
import inspect
import re
from dataclasses import is_dataclass
from functools import cached_property, reduce
from pathlib import Path

import pytest
from numpydoc.docscrape import NumpyDocString

import satwidget as sw

REFERENCE = Path(__file__).parents[1] / "docs" / "api.md"


def function_of(member):
    """The function behind a method or a property, or None for any other attribute of a class."""
    match member:
        case property():
            return member.fget
        case cached_property():
            return member.func
        case classmethod() | staticmethod():
            return member.__func__
    return member if inspect.isfunction(member) else None


def members_of(owner):
    """A class's public methods and properties by name, with those inherited from other classes of ours."""
    if not inspect.isclass(owner):
        return {}
    functions = {name: function_of(inspect.getattr_static(owner, name)) for name in dir(owner) if name[0] != "_"}
    return {name: one for name, one in functions.items() if one and str(one.__module__).startswith("satwidget.")}


def docstring_of(item):
    """Its own docstring. `inspect.getdoc` would pass off that of a base class."""
    return inspect.cleandoc(item.__doc__ or "")


def parameters_of(item):
    if inspect.ismodule(item) or (inspect.isclass(item) and issubclass(item, Exception)):
        return set()
    return set(inspect.signature(item).parameters) - {"self", "cls"}


def names_in(item, section):
    entries = NumpyDocString(docstring_of(item))[section]
    return {name.strip(" *\\") for entry in entries for name in entry.name.split(",")}


LISTED = {
    name: reduce(getattr, name.split("."), sw)
    for name in re.findall(r"^::: satwidget\.(\S+)", REFERENCE.read_text(encoding="utf-8"), re.MULTILINE)
}
PUBLIC = LISTED | {
    f"{name}.{member}": function for name, owner in LISTED.items() for member, function in members_of(owner).items()
}
WITH_EXAMPLES = [name for name, item in PUBLIC.items() if ">>>" in docstring_of(item)]


@pytest.fixture(scope="module")
def notes():
    return sw.demo.cohort(encounters=200, seed="example")


@pytest.fixture
def ready_names(name, notes, tmp_path, monkeypatch):
    """What an example may use without making it, in a working folder of its own. Only a review's members get any."""
    monkeypatch.chdir(tmp_path)
    if name.startswith("Sample."):
        flagged = notes.assign(rule=notes["text"].str.contains("lorazepam|midazolam|diazepam"))
        arguments = {"predicted": ["rule", "score"], "cutoff": 0, "group": "encounter_id", "size": 50}
        with sw.validate("two.review", flagged, **arguments) as study:
            yield {"sw": sw, "study": study}
        return
    if not name.startswith(("Review.", "Codebook.", "Answers.")):
        yield {}
        return
    with sw.Review(
        "example.review", notes, group="encounter_id", date="date", kind="note_type", reviewer="AB"
    ) as review:
        yield {"sw": sw, "review": review}


def test_the_reference_lists_every_top_level_name():
    assert {name for name in sw.__all__ if callable(getattr(sw, name))} <= LISTED.keys()


@pytest.mark.parametrize("name", PUBLIC)
def test_docstring_explains_every_parameter(name):
    item = PUBLIC[name]
    assert docstring_of(item), f"{name} has no docstring"
    documented = names_in(item, "Parameters")
    assert documented <= parameters_of(item), f"{name} documents a parameter that it does not take"
    documented |= names_in(item, "Other Parameters")
    # Users read the fields of a result, and seldom make one.
    if inspect.isclass(item) and (is_dataclass(item) or issubclass(item, tuple)):
        documented |= names_in(item, "Attributes")
    assert parameters_of(item) <= documented, f"{name} leaves a parameter unexplained"


@pytest.mark.parametrize("name", LISTED)
def test_docstring_has_an_example(name):
    assert any(">>>" in line for line in NumpyDocString(docstring_of(LISTED[name]))["Examples"])


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_example_gives_what_it_shows(name, ready_names):
    example = doctest.DocTestParser().get_doctest(docstring_of(PUBLIC[name]), ready_names, name, None, None)
    # Left to itself, doctest turns verbose when pytest is given -v.
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    report = []
    if runner.run(example, out=report.append).failed:
        pytest.fail("".join(report), pytrace=False)
