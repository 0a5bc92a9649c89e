"""A database or secret that is damaged, lost, or on a disk that takes no more."""

import os
import shutil
import subprocess
import sys

import pytest

from scorekeeper import startup
from scorekeeper.jobs import finish_jobs
from scorekeeper.models import db
from scorekeeper.settings import StartupError
from tests.storage.files import scramble, sql
from tests.storage.keep_schema import RELEASED
from tests.support.clients import Api, Visitor, codes, words
from tests.support.processes import SERVE, environment

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and resource limits")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def game(app, api, run_command, data):
    """A game of one hand that was backed up, on a server that has no connection open."""
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    assert run_command("backup").error is None
    with app.app_context():
        db.engine.dispose()
    return game


def test_damage_is_told_at_the_start_and_until_a_restore(make_app, run_command, api, game, data, caplog):
    scramble(data / "scorekeeper.db", "hand")
    app = make_app()
    assert "is damaged" in caplog.text and "scorekeeper restore" in caplog.text
    member, stranger = Visitor(app, api.link), Visitor(app)
    health = stranger.get("/healthz")
    assert (health.status_code, codes(health)) == (503, ["storage_damaged"])
    for path in ("/", "/family", f"/games/{game['id']}"):
        assert words(member.get(path)).count("“scorekeeper restore”") == 1
    assert "damaged" not in words(stranger.get("/"))

    [good] = (data / "backups").iterdir()
    assert run_command("restore", good).error is None
    assert stranger.get("/healthz").status_code == 200
    assert "damaged" not in words(member.get("/"))
    assert len(api.game(game)["hands"]) == 1
    [kept] = (data / "backups").glob("damaged-*")
    listing = run_command("restore").error
    assert f"DAMAGED  {kept.name}" in listing and f"good     {good.name}" in listing


def test_a_large_database_is_checked_in_the_background(make_app, game, data, monkeypatch, caplog):
    monkeypatch.setattr(startup, "CHECKED_AT_START", 0)
    scramble(data / "scorekeeper.db", "hand")
    client = make_app(jobs=True).test_client()
    assert "damaged" not in caplog.text
    client.get("/welcome")
    finish_jobs(client.application)
    assert "is damaged" in caplog.text
    assert client.get("/healthz").status_code == 503


def test_damage_that_one_worker_meets_is_told_by_all(make_app, api, game, data):
    other_worker = make_app().test_client()
    scramble(data / "scorekeeper.db", "hand")
    assert codes(api.call("GET", f"/games/{game['id']}")) == ["storage_damaged"]
    assert other_worker.get("/healthz").status_code == 503


def test_a_database_mended_by_hand_is_no_longer_called_damaged(make_app, game, data):
    whole = (data / "scorekeeper.db").read_bytes()
    scramble(data / "scorekeeper.db", "hand")
    assert make_app().test_client().get("/healthz").status_code == 503
    (data / "scorekeeper.db").write_bytes(whole)
    assert make_app().test_client().get("/healthz").status_code == 200


def test_a_damaged_copy_never_becomes_a_backup(make_app, run_command, game, data, tmp_path):
    before = list((data / "backups").iterdir())
    scramble(data / "scorekeeper.db", "hand")
    for target in ((), [tmp_path / "stick.db"]):
        assert "is damaged" in run_command("backup", *target).error
    finish_jobs(Api(make_app(jobs=True)).app)
    assert list((data / "backups").iterdir()) == before
    assert not (tmp_path / "stick.db").exists()


def test_damage_does_not_stop_an_upgrade(make_app, data):
    data.mkdir()
    scramble(shutil.copy(RELEASED / "0001.db", data / "scorekeeper.db"), "receipt")
    assert codes(make_app().test_client().get("/healthz")) == ["storage_damaged"]
    [kept] = (data / "backups").iterdir()
    assert kept.name.startswith("damaged-")
    assert sql(kept, "SELECT * FROM alembic_version") == [("0001",)]


def leave_no_table(file):
    file.unlink()
    sql(file, "PRAGMA journal_mode=WAL")


@pytest.mark.parametrize("lose", [os.unlink, lambda file: file.write_bytes(b""), leave_no_table])
def test_a_lost_database_beside_backups_stops_the_start(make_app, game, data, lose):
    lose(data / "scorekeeper.db")
    for _ in range(2):
        with pytest.raises(
            StartupError, match=r"scorekeeper restore.*To start afresh instead, move the folder"
        ):
            make_app()
    (data / "backups").rename(data / "old")
    assert Api(make_app()).call("GET", "/games").json["games"] == []


@pytest.mark.parametrize("rubbish", [b"\0" * 64, b"\xff\xfe\x81" * 20, b"", b"abc\0\0\0"])
def test_a_secret_that_is_not_text_is_replaced(make_app, data, caplog, rubbish):
    data.mkdir()
    (data / "secret").write_bytes(rubbish)
    secret = make_app().secret_key
    assert len(bytes.fromhex(secret)) == 32
    assert "Every phone must open its link again" in caplog.text
    assert make_app().secret_key == secret


def test_a_secret_written_by_hand_is_kept(make_app, data):
    data.mkdir()
    (data / "secret").write_text("our own\nwords\n")
    assert make_app().secret_key == "our own\nwords"


def test_commits_wait_for_the_drive_on_macos(app):
    with app.app_context(), db.engine.connect() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


@posix_only
def test_a_database_on_a_read_only_disk_is_backed_up_with_its_log(run_command, api, tmp_path, data):
    api.play(api.start("Ann", "Ben"), (0, 15))
    crashed = tmp_path / "crashed"
    crashed.mkdir()
    for name in ("scorekeeper.db", "scorekeeper.db-wal"):
        shutil.copy(data / name, crashed)
    # As on such a disk, SQLite cannot make this file. Permissions would not stop root.
    (crashed / "scorekeeper.db-shm").symlink_to(tmp_path / "nowhere" / "file")
    assert run_command("backup", tmp_path / "stick.db", DATA_DIR=crashed).error is None
    assert sql(tmp_path / "stick.db", "SELECT count(*) FROM hand") == [(1,)]


@posix_only
def test_starting_on_a_full_disk_says_so(game, data):
    # No file may grow, which SQLite reports as it does a full disk.
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "sh", sys.executable, "-B", *SERVE[1:]]
    ended = subprocess.run(limited, env=environment(data), capture_output=True, text=True, timeout=120)
    assert ended.stderr.startswith(f"The disk that holds {data} is full")


@posix_only
def test_no_other_user_can_read_a_database_in_a_folder_that_was_there(make_app, data):
    data.mkdir(mode=0o755)
    for _new_and_then_old in range(2):
        Api(make_app()).start()
        files = list(data.glob("scorekeeper.db*"))
        assert [file.stat().st_mode & 0o777 for file in files] == [0o600] * 3
        for file in files:
            file.chmod(0o644)
