"""A fixture that runs the `scorekeeper` command within the test's own process."""

import os
from typing import NamedTuple

import pytest

from scorekeeper.cli import main


class Outcome(NamedTuple):
    output: str
    #: What it said as it failed; None if it succeeded.
    error: str | None


@pytest.fixture
def run_command(monkeypatch, capsys, tmp_path, database_url):
    """On the same data as `app`. Keywords are settings: `DATA_DIR=...`."""

    def run(*arguments, **settings):
        defaults = {
            "DATA_DIR": tmp_path / "data",
            "DATABASE_URL": database_url or "",
            "PUBLIC_URL": "http://scores.test",
        }
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
            for name in [name for name in os.environ if name.startswith("SCOREKEEPER_")]:
                patch.delenv(name)
            for name, value in (defaults | settings).items():
                patch.setenv(f"SCOREKEEPER_{name}", str(value))
            main([str(argument) for argument in arguments])
        return Outcome(capsys.readouterr().out, str(stopped.value.code) if stopped.value.code else None)

    return run
