import io
import os
import socket
import subprocess
from contextlib import ExitStack

import pytest
import segno

from scorekeeper.cli.serve import SILENT_SECONDS, serve
from tests.support.clients import Api
from tests.support.processes import SERVE, Process, environment

ON_A_FREE_PORT = ("--host", "127.0.0.1", "--port", 0)
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="needs a terminal, or more sockets than Windows allows"
)


def test_the_first_start_makes_everything_and_the_second_finds_it_again(tmp_path):
    data = tmp_path / "new" / "folder"
    with Process(environment(data, BROWSER="echo opened %s"), cwd=tmp_path) as first:
        key, phone = first.key, first.client()
        assert phone.call("GET", "/healthz").json == {"status": "ok"}
        assert phone.call("GET", f"/join/{key}").getheader("Location") == "/"
        first.client(key).start("Zoë", "Ben")
        code = io.StringIO()
        segno.make(f"http://127.0.0.1:{first.port}/join/{key}").terminal(code, compact=True, border=2)
        assert code.getvalue() in first.output
        assert f'value="http://127.0.0.1:{first.port}/join/{key}"' in phone.call("GET", "/family/link").text
        assert "listens only on 127.0.0.1" in first.output
        assert str(data) in first.output
        assert first.stop() == 0
        assert "Traceback" not in first.output and "opened" not in first.output
    if os.name == "posix":
        assert (data.stat().st_mode & 0o777, (data / "secret").stat().st_mode & 0o777) == (0o700, 0o600)
    assert [path.name for path in data.glob("scorekeeper.db*")] == ["scorekeeper.db"]
    assert len(list((data / "backups").glob("daily-*.db"))) == 1

    with Process(environment(data), cwd=tmp_path) as second:
        assert second.key == key
        phone.port = second.port
        assert "Zoë" in phone.call("GET", "/").text


@posix_only
def test_at_a_terminal_it_opens_the_link_and_colours_the_code(tmp_path):
    # A "browser" that prints what it is asked to open.
    env = environment(tmp_path, BROWSER="echo opened %s", TERM="xterm")
    screen, terminal = os.openpty()
    with (
        subprocess.Popen(SERVE, env=env, stdout=terminal) as server,
        os.fdopen(screen, encoding="utf-8") as lines,
    ):
        os.close(terminal)
        try:
            shown = []
            while not shown or not shown[-1].startswith("opened"):
                shown.append(lines.readline())
        finally:
            server.kill()
    assert shown[-1].split()[1] == shown[2].strip()
    code = [line for line in shown if "█" in line]
    # Light blocks on black, whatever the terminal's own colours are.
    assert len(code) > 10 and all(line.startswith("\x1b[97m\x1b[40m") for line in code)


@pytest.mark.slow
def test_once_a_phone_has_joined_the_key_stays_out_of_logs(tmp_path):
    with Process(environment(tmp_path)) as first:
        key = first.key
        first.client().call("GET", f"/join/{key}", headers={"X-Forwarded-For": "192.0.2.7"})
    with Process(environment(tmp_path)) as second:
        second.wait_for("Ctrl")
        assert "`scorekeeper link`" in second.output
        assert key not in second.output and "█" not in second.output


@pytest.mark.slow
@posix_only
def test_a_huge_body_is_refused_unread_and_silent_connections_shut_nobody_out(tmp_path):
    with Process(environment(tmp_path)) as server, ExitStack() as stack:

        def connect(seconds):
            return stack.enter_context(socket.create_connection(("127.0.0.1", server.port), seconds))

        assert server.client().call("GET", "/healthz").status == 200
        silent = [connect(60) for _ in range(450)]
        sender = connect(SILENT_SECONDS / 2)
        sender.sendall(b"POST /api/v1/imports HTTP/1.1\r\nHost: x\r\nContent-Length: 100000000\r\n\r\n")
        assert b" 413 " in sender.recv(100)
        assert silent[0].recv(1) == b""


def test_a_console_that_lacks_a_letter_prints_the_rest(app, tmp_path):
    Api(app, "Łódź")
    env = environment(tmp_path / "data", PYTHONIOENCODING="cp1252")
    listed = subprocess.run([*SERVE[:3], "families"], env=env, capture_output=True, check=True)
    assert "?ód?" in listed.stdout.decode("cp1252")


def test_by_default_it_listens_on_every_address():
    defaults = serve.make_context("serve", []).params
    assert (defaults["host"], defaults["port"]) == ("0.0.0.0", 8010)


def test_a_busy_port_gets_one_sentence_and_no_data_is_made(run_command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = run_command("--host", "127.0.0.1", "--port", port).error
    assert error == f"Port {port} is already in use; choose another with --port."
    assert not (tmp_path / "data").exists()


def test_an_unwritable_folder_gets_one_sentence(run_command, tmp_path):
    # Below a file, because permissions do not stop root.
    (tmp_path / "file").touch()
    error = run_command(*ON_A_FREE_PORT, DATA_DIR=tmp_path / "file" / "data").error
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
        ("IN_CONTAINER", "yes"),
        ("MAX_GAMES", "0"),
        ("MAX_GAMES", "many"),
        ("PROXIES", "yes"),
        ("NEW_FAMILIES", "maybe"),
        ("SECRET_KEY", "short"),
    ],
)
def test_a_bad_setting_is_named(run_command, name, value):
    assert run_command(*ON_A_FREE_PORT, **{name: value}).error.startswith(f"SCOREKEEPER_{name} must be ")


def test_a_database_that_is_none_is_left_alone(run_command, tmp_path):
    file = tmp_path / "letter.txt"
    file.write_text("Dear all, " * 100)
    error = run_command(*ON_A_FREE_PORT, DATABASE_URL=f"sqlite:///{file}").error
    assert error.startswith("Cannot open the database")
    assert "scorekeeper restore" in error
    assert file.read_text() == "Dear all, " * 100


@pytest.mark.slow
def test_an_unreachable_database_is_named_without_its_password(run_command):
    pytest.importorskip("psycopg")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"postgresql://ann:hunter2@127.0.0.1:{deaf.getsockname()[1]}/scores"
        error = run_command(*ON_A_FREE_PORT, DATABASE_URL=url).error
    assert error.startswith("Cannot open the database")
    assert "hunter2" not in error and "\n" not in error
