"""What the server asks of wakepy, which is the one thing stood in for."""

from contextlib import contextmanager
from queue import Queue

import pytest
from wakepy import keep

from scorekeeper.cli import awake
from tests.support.processes import SERVE, Process, environment

PRINTING_WAKEPY = """
import contextlib, types
keep = types.SimpleNamespace(running=lambda on_fail: contextlib.nullcontext(print("kept awake", flush=True)))
print("wakepy is loaded", flush=True)
"""


@pytest.fixture
def next_state(monkeypatch):
    states = Queue()

    @contextmanager
    def running(on_fail):
        states.put("awake")
        yield
        states.put("may sleep")

    monkeypatch.setattr(keep, "running", running)
    return lambda: states.get(timeout=60)


def test_it_stays_awake_from_the_start_of_a_game_to_its_end_or_the_servers(api, next_state):
    with awake.awake_while_scoring():
        game = api.start("Ann", "Ben", phases=["set3"])
        assert next_state() == "awake"
        api.play(game, (0, 15))
        assert next_state() == "may sleep"
        api.start("Ann", "Ben")
        assert next_state() == "awake"
    assert next_state() == "may sleep"


def test_a_game_that_is_left_lying_lets_it_sleep(api, next_state, monkeypatch):
    monkeypatch.setattr(awake, "IDLE_SECONDS", 0.01)
    with awake.awake_while_scoring():
        api.start("Ann", "Ben")
        assert (next_state(), next_state()) == ("awake", "may sleep")


@pytest.mark.slow
@pytest.mark.parametrize("flags", [(), ("--no-keep-awake",)])
def test_a_flag_turns_it_off(tmp_path, flags):
    # `python -m` looks in the working directory first.
    (tmp_path / "wakepy.py").write_text(PRINTING_WAKEPY)
    with Process(environment(tmp_path / "data"), (*SERVE, *flags), cwd=tmp_path) as server:
        server.client(server.key).start()
        if not flags:
            server.wait_for("kept awake")
        server.stop()
        assert ("wakepy is loaded" in server.output) is not bool(flags)
