import io
import os
import socket
import sys
from unittest.mock import Mock

import psutil
import pytest
import segno

from scorekeeper.cli import serve
from tests.support.processes import Process, environment

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and file modes")


@posix_only
def test_the_first_start_makes_everything_and_the_second_finds_it_again(tmp_path):
    data = tmp_path / "new" / "folder"
    with Process(environment(data), cwd=tmp_path) as first:
        key, phone = first.key, first.client()
        assert phone.call("GET", "/healthz").json == {"status": "ok"}
        assert phone.call("GET", f"/join/{key}").getheader("Location") == "/"
        first.client(key).start("Zoë", "Ben")
        code = io.StringIO()
        segno.make(f"http://127.0.0.1:{first.port}/join/{key}").terminal(code, compact=True, border=2)
        assert code.getvalue() in first.output
        assert str(data) in first.output
        assert first.stop() == 0
        assert "Traceback" not in first.output
    assert (data.stat().st_mode & 0o777, (data / "secret").stat().st_mode & 0o777) == (0o700, 0o600)
    assert [path.name for path in data.glob("scorekeeper.db*")] == ["scorekeeper.db"]
    assert len(list((data / "backups").glob("daily-*.db"))) == 1

    with Process(environment(data), cwd=tmp_path) as second:
        assert second.key == key
        phone.port = second.port
        assert "Zoë" in phone.call("GET", "/").text


@pytest.fixture
def served(monkeypatch):
    """Stands in for the server, the network and the browser, so that the command returns."""
    stand_ins = Mock()
    stand_ins.threading.enumerate.return_value = []
    stand_ins.listen.return_value = Mock(__enter__=lambda self: self, __exit__=lambda *_: None)
    stand_ins.listen.return_value.getsockname = lambda: stand_ins.listen.call_args.args
    for name in ("listen", "create_server", "signal", "threading", "gc"):
        monkeypatch.setattr(serve, name, getattr(stand_ins, name))
    monkeypatch.setattr(serve, "network_address", lambda: "192.0.2.7")
    return stand_ins


def test_by_default_it_listens_everywhere_and_prints_the_networks_address(run_command, served):
    assert "http://192.0.2.7:8010/join/" in run_command(PUBLIC_URL="").output
    served.listen.assert_called_once_with("0.0.0.0", 8010)
    served.create_server().run.assert_called_once()


@pytest.mark.parametrize(
    ("arguments", "public_url", "shown"),
    [
        (["--port", "9000"], "", "http://192.0.2.7:9000/join/"),
        (["serve", "--host", "::1"], "", "http://[::1]:8010/join/"),
        ([], "https://scores.example/", "https://scores.example/join/"),
    ],
)
def test_the_link_follows_the_options(run_command, served, arguments, public_url, shown):
    assert shown in run_command(*arguments, PUBLIC_URL=public_url).output


@pytest.mark.parametrize("at_a_terminal", [True, False])
def test_only_at_a_terminal_it_opens_the_link(run_command, served, monkeypatch, at_a_terminal):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: at_a_terminal)
    output = run_command().output
    opened = [call.kwargs["args"][0] for call in served.threading.Thread.call_args_list]
    assert opened == ([word for word in output.split() if "/join/" in word] if at_a_terminal else [])


def test_a_busy_port_gets_one_sentence_and_no_data_is_made(run_command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = run_command("--host", "127.0.0.1", "--port", port).error
    assert error == f"Port {port} is already in use; choose another with --port."
    assert not (tmp_path / "data").exists()


def test_an_unwritable_folder_gets_one_sentence(run_command, served, tmp_path):
    # Below a file, because permissions do not stop root.
    (tmp_path / "file").touch()
    error = run_command(DATA_DIR=tmp_path / "file" / "data").error
    assert error.startswith(f"Cannot write to the data folder {tmp_path / 'file' / 'data'} (")
    assert "\n" not in error


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://somewhere/scores"),
        ("DATABASE_URL", "no address"),
        ("DATABASE_URL", "sqlite://"),
        ("DATABASE_URL", "sqlite+nothing:///scores.db"),
        ("PUBLIC_URL", "scores.example"),
        ("PROXIES", "yes"),
        ("NEW_FAMILIES", "maybe"),
        ("SECRET_KEY", "short"),
    ],
)
def test_a_bad_setting_is_named(run_command, served, name, value):
    assert run_command(**{name: value}).error.startswith(f"SCOREKEEPER_{name} must be ")


def test_a_database_that_is_none_is_left_alone(run_command, served, tmp_path):
    file = tmp_path / "letter.txt"
    file.write_text("Dear all, " * 100)
    error = run_command(DATABASE_URL=f"sqlite:///{file}").error
    assert error.startswith("Cannot open the database")
    assert "scorekeeper restore" in error
    assert file.read_text() == "Dear all, " * 100


def test_an_unreachable_database_is_named_without_its_password(run_command, served):
    pytest.importorskip("psycopg")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgresql://ann:hunter2@127.0.0.1:{deaf.getsockname()[1]}/scores"
        error = run_command(DATABASE_URL=url).error
    assert error.startswith("Cannot open the database")
    assert "hunter2" not in error and "\n" not in error


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a thread choose its core")
def test_the_threads_that_serve_share_one_core(tmp_path):
    with Process(environment(tmp_path)) as server:
        assert server.client().call("GET", "/healthz").status == 200
        threads = psutil.Process(server.process.pid).threads()
        (cores,) = {frozenset(os.sched_getaffinity(thread.id)) for thread in threads}
    assert len(threads) > 8 and len(cores) == 1
