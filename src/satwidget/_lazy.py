"""Putting off the loading of slow libraries."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from satwidget._progress import progress


@progress("Loading")
def load(module: str) -> ModuleType:
    return import_module(module)


def lazy_names(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """The `__getattr__` of a package whose names are each loaded on first use, from their module in `homes`."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(load(f"{package}.{homes[name]}"), name)

    return find


def load_jsonschema() -> None:
    """Altair needs it. Beside JupyterLab it finds a package that takes a second to build its grammars of web addresses.

    No chart has such an address, so those are built when somebody first checks one.
    """
    slow = "rfc3987_syntax"
    if slow in sys.modules or not find_spec(slow):
        return
    stand_in = sys.modules[slow] = ModuleType(slow)
    vars(stand_in)["is_valid_syntax"] = lambda term, value: import_module(slow).is_valid_syntax(term, value)
    try:
        import_module("jsonschema")
    finally:
        del sys.modules[slow]
