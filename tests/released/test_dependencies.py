"""pyproject.toml declares each library that is imported, in the extra of whoever imports it."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.processes import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
OURS = {"scorekeeper", "tests", "benchmarks", "tools"}
#: Of a library that is not installed, the module is taken for its name.
PROVIDERS = packages_distributions()


def declared(*extras):
    lines = PROJECT["dependencies"] + [
        line for name in extras for line in PROJECT["optional-dependencies"][name]
    ]
    return {canonicalize_name(Requirement(line).name) for line in lines}


def imported(*folders):
    """Return the libraries, each with a file that imports it."""
    found = {}
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for module in re.findall(
            r"(?m)^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?(?:$|  #))",
            path.read_text("utf-8"),
        ):
            module = "".join(module)
            if module not in sys.stdlib_module_names and module not in OURS:
                found[canonicalize_name(PROVIDERS.get(module, [module])[0])] = path.name
    return found


@pytest.mark.parametrize(
    ("folders", "extras"),
    [
        (("scorekeeper", "migrations"), ()),
        (("tests", "benchmarks", "tools"), ("hosted", "test", "test-slow")),
    ],
)
def test_what_is_imported_is_declared(folders, extras):
    allowed = declared(*extras)
    assert {name: file for name, file in imported(*folders).items() if name not in allowed} == {}


def test_what_is_declared_is_imported():
    # `zoneinfo` reads it where the system has no time zones: on Windows, and in the pocket edition.
    assert declared() - imported("scorekeeper", "migrations").keys() == {"tzdata"}
