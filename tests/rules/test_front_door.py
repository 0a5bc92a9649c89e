"""What `scorekeeper.rules` and its referee offer to a program."""

import doctest
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

from scorekeeper import rules
from scorekeeper.rules import referee

ROOT = Path(__file__).parents[2]
NAMES = {name: getattr(package, name) for package in (rules, referee) for name in package.__all__}
FUNCTIONS = [value for value in NAMES.values() if inspect.isfunction(value)]


@pytest.mark.parametrize(
    "documented", [rules, referee, rules.Rules, *FUNCTIONS], ids=lambda each: each.__name__
)
def test_it_has_an_example_that_runs_with_the_public_names_alone(documented):
    (example,) = doctest.DocTestFinder(recurse=False).find(documented, globs=dict(NAMES))
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize("page", ["rules.md", "solver.md"])
def test_the_manuals_example_runs(page):
    failed, attempted = doctest.testfile(f"{ROOT}/docs/{page}", module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_no_name_hides_a_module():
    for package in (rules, referee):
        modules = {name.rpartition(".")[2] for name in sys.modules if name.startswith(package.__name__)}
        assert not modules & set(package.__all__)
    assert rules.replay.replay_game is rules.replay_game


def test_the_rules_need_only_the_standard_library():
    code = "import scorekeeper.rules.referee, scorekeeper.rules.rulings"
    # -S leaves every installed package out of reach.
    subprocess.run([sys.executable, "-S", "-c", code], check=True, cwd=ROOT)
