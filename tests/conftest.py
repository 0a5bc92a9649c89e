"""The two tiers. Plain `pytest` runs the quick one, `-m slow` the other, and a named path all its tests."""

import gc
import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.apps", "tests.support.browsers", "tests.support.commands"]
pytest.register_assert_rewrite("tests.support")

QUICK = "not slow"
#: They need a browser or Node. The quick tier does not even import them.
SLOW_FOLDERS = {Path(__file__).with_name(name) for name in ("browser", "pad", "pocket")}
SLOW_FIXTURES = {"browser", "postgres_url"}


def pytest_configure(config):
    if not config.option.markexpr and config.args_source is not config.ArgsSource.ARGS:
        config.option.markexpr = QUICK


def pytest_ignore_collect(collection_path, config):
    return True if config.option.markexpr == QUICK and collection_path in SLOW_FOLDERS else None


def pytest_itemcollected(item):
    if SLOW_FOLDERS.intersection(item.path.parents) or SLOW_FIXTURES.intersection(item.fixturenames):
        item.add_marker("slow")


def pytest_collection_finish():
    """Spare the garbage collector from walking through every module and test again and again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, and on Linux every test can run. So a skip there is a fault."""
    report = yield
    if report.skipped and os.environ.get("CI") and sys.platform == "linux":
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
