import subprocess
import sys

import pytest

from tests.support.processes import ROOT, environment


@pytest.mark.slow
def test_playing_the_referee_the_history_and_our_json_need_no_compiled_library(tmp_path):
    command = [sys.executable, "-m", "tests.hardening.pure_python", tmp_path]
    run = subprocess.run(command, cwd=ROOT, env=environment(tmp_path), capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "[]\n"), run.stderr
