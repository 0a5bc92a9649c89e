import html
import os
import re
import shutil
import signal
import sqlite3
import threading
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path, PureWindowsPath
from unittest.mock import ANY
from urllib.parse import unquote, urlsplit

import pytest
from filelock import FileLock

from scorekeeper import jobs
from scorekeeper.jobs import finish_jobs
from scorekeeper.models import db
from scorekeeper.storage import backups, restoring
from scorekeeper.storage.engine import open_existing, sqlite_uri
from tests.storage.files import scramble, sql
from tests.support.clients import Api, Visitor, words
from tests.support.processes import CONSOLE_EVENTS, Process, endless_hand, environment, gunicorn, marks_in


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data" / "backups"


@pytest.fixture
def saved(run_command, api, tmp_path):
    """A game, and a backup made after the first of its two hands."""
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    assert run_command("backup", tmp_path / "saved.db").error is None
    api.play(game, (20, 0))
    return game, tmp_path / "saved.db"


def test_a_backup_is_one_private_file_with_the_latest_hand(run_command, api, folder):
    api.play(api.start("Ann", "Ben"), (0, 15))
    output = run_command("backup").output
    [file] = folder.iterdir()
    assert output == f"Backed up to {file}\n"
    assert sql(file, "SELECT count(*) FROM hand") == [(1,)]
    assert sql(file, "PRAGMA journal_mode") == [("delete",)]
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600


def test_a_backup_overwrites_nothing(run_command, saved, tmp_path):
    before = saved[1].read_bytes()
    assert "already exists" in run_command("backup", saved[1]).error
    assert run_command("backup", saved[1] / "below.db").error.startswith("Cannot copy")
    assert saved[1].read_bytes() == before
    assert run_command("backup", tmp_path).error is None
    assert len(list(tmp_path.glob("scorekeeper-*.db"))) == 1


def test_with_no_database_there_is_no_backup(run_command, tmp_path):
    assert run_command("backup").error.startswith("There is no database")
    assert not (tmp_path / "data").exists()


def test_postgresql_is_pointed_to_its_own_tools(run_command):
    assert "pg_dump" in run_command("backup", DATABASE_URL="postgresql:///scores").error
    assert "pg_restore" in run_command("restore", "some.db", DATABASE_URL="postgresql:///scores").error


def test_a_restore_shows_at_once_and_can_itself_be_undone(run_command, api, saved, folder):
    game, file = saved
    before, latest = file.read_bytes(), api.game(game)
    output = run_command("restore", file).output
    assert api.game(game) == game | {"version": ANY}
    assert file.read_bytes() == before
    [kept] = folder.iterdir()
    assert str(kept) in output
    assert kept.name in run_command("restore").error
    assert run_command("restore", kept.name).error is None
    assert api.game(game) == latest | {"version": ANY}


def test_a_restore_keeps_the_links_of_today(run_command, app, api, member, saved):
    game, file = saved
    at = f"/games/{game['id']}"

    def links():
        family = re.search(r"/join/[\w-]+", member.get("/family/link").text)[0]
        return [family, api.game_link(game, "guest"), api.game_link(game, "view")]

    replaced = links()
    for path in ("/family/link/replace", f"{at}/invite/replace", f"{at}/invite/view/replace"):
        member.post(path, {"confirmed": "1"})
    current = links()
    assert "links have returned" not in run_command("restore", file).output
    assert member.get("/family").status_code == 200
    assert [Visitor(app).get(link).status_code for link in replaced + current] == [404] * 3 + [200] * 3


@pytest.mark.parametrize("spoil", [Path.unlink, lambda file: scramble(file, "family")])
def test_a_restore_says_so_if_links_have_returned(run_command, app, saved, folder, spoil):
    with app.app_context():
        db.engine.dispose()
    spoil(folder.parent / "scorekeeper.db")
    assert "links have returned" in run_command("restore", saved[1]).output


def cut_short(file):
    file.write_bytes(file.read_bytes()[:40_000])


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda file: file.unlink(), "There is no file"),
        (lambda file: file.write_bytes(b""), "is not a Scorekeeper backup"),
        (lambda file: file.write_text("Ann,Ben\n0,15\n" * 20), "is not a Scorekeeper backup"),
        (lambda file: sql(file, "DROP TABLE alembic_version"), "is not a Scorekeeper backup"),
        (lambda file: sql(file, "UPDATE alembic_version SET version_num = '9999'"), "newer Scorekeeper"),
        (lambda file: sql(file, "DROP TABLE receipt"), "is damaged"),
        (lambda file: sql(file, "DELETE FROM player"), "is damaged"),
        (cut_short, "nothing was changed"),
        (lambda file: scramble(file, "ix_seat_player_id"), "nothing was changed"),
    ],
)
def test_a_bad_backup_changes_nothing(run_command, api, saved, folder, spoil, said):
    game, file = saved
    spoil(file)
    assert said in run_command("restore", file).error
    assert len(api.game(game)["hands"]) == 2
    assert not list(folder.glob("*"))


@pytest.mark.parametrize("rubbish", [None, b"not a database" * 100])
def test_a_lost_or_ruined_database_is_restored(run_command, make_app, api, saved, tmp_path, rubbish):
    game, file = saved
    data = tmp_path / "another computer"
    if rubbish:
        data.mkdir()
        (data / "scorekeeper.db").write_bytes(rubbish)
    assert run_command("restore", file, DATA_DIR=data).error is None
    api.client = make_app(data_dir=data).test_client()
    assert api.game(game) == game | {"version": ANY}
    assert [kept.read_bytes() for kept in (data / "backups").iterdir()] == [rubbish] * bool(rubbish)


def test_no_save_can_slip_in_between_keeping_and_replacing(run_command, saved, tmp_path, monkeypatch):
    def keep_and_try_to_write(database, *rest):
        writer = sqlite3.connect(database, timeout=0)
        with closing(writer), pytest.raises(sqlite3.OperationalError, match="locked"):
            writer.execute("BEGIN IMMEDIATE")
        return backups.back_up(database, *rest)

    monkeypatch.setattr(restoring, "back_up", keep_and_try_to_write)
    assert "is kept in" in run_command("restore", saved[1]).output


def test_if_the_old_cannot_be_kept_it_is_not_replaced(run_command, api, saved, monkeypatch):
    def no_room(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(restoring, "back_up", no_room)
    assert "No space left" in run_command("restore", saved[1]).error
    assert len(api.game(saved[0])["hands"]) == 2


@pytest.mark.slow
def test_backup_and_restore_while_a_server_is_saving(run_command, tmp_path, folder):
    with Process(environment(tmp_path / "data")) as server:
        client = server.client(server.key)
        game, answers, stop = client.start(), [], threading.Event()

        def keep_saving():
            while not stop.wait(0.01) and len(answers) < 400:
                answers.append(client.call("POST", f"{game}/hands", endless_hand(len(answers) + 1)).status)

        saver = threading.Thread(target=keep_saving)
        saver.start()
        try:
            assert run_command("backup", tmp_path / "busy.db").error is None
            assert run_command("restore", tmp_path / "busy.db").error is None
        finally:
            stop.set()
            saver.join()
        assert set(answers) == {201}
        [kept] = folder.glob("before-restore-*")
        in_kept = {int(name[5:]) for (name,) in sql(kept, "SELECT client_id FROM receipt")}
        assert in_kept | set(marks_in(client.call("GET", game).json)) == set(range(1, len(answers) + 1))
    assert sql(tmp_path / "data" / "scorekeeper.db", "PRAGMA integrity_check") == [("ok",)]


def test_each_day_of_use_is_backed_up_as_it_ended_and_only_so_many_are_kept(make_app, folder, monkeypatch):
    app = make_app(jobs=True)
    app.test_client().get("/healthz")
    finish_jobs(app)
    assert not folder.exists()
    manual = backups.back_up(folder.parent / "scorekeeper.db", folder, backups.Occasion.MANUAL)
    for day in range(1, 17):
        # By the local clock, which in many zones is put forward during these days.
        for moment in (datetime(2030, 3, day, hour).astimezone() for hour in (20, 21)):
            monkeypatch.setattr(backups, "now", lambda moment=moment: moment)
            Api(app)
            finish_jobs(app)
    assert [path.name[:16] for path in sorted(folder.glob("daily-*"))] == [
        f"daily-2030-03-{day:02}" for day in (1, *range(3, 17))
    ]
    assert {backups.made_at(path).hour for path in folder.glob("daily-*")} == {21}
    assert manual.exists()


def test_a_slow_or_failing_backup_holds_up_no_save(make_app, folder, monkeypatch, caplog):
    entered, release = threading.Event(), threading.Event()

    def stuck(*_):
        entered.set()
        release.wait()
        raise OSError("the drive was unplugged")

    monkeypatch.setattr(jobs, "back_up", stuck)
    app = make_app(jobs=True)
    try:
        api = Api(app)
        play_to_the_end(api)
        assert entered.wait(30)
        assert api.play(api.start("Ann", "Ben"), (0, 15))["next_hand"] == 2
    finally:
        release.set()
        finish_jobs(app)
    assert "the drive was unplugged" in caplog.text
    monkeypatch.undo()
    finish_jobs(app)
    assert hands_backed_up(folder) == [2]


def play_to_the_end(api):
    assert api.play(api.start("Ann", "Ben", phases=["set3"]), (0, 60))["status"] == "finished"


def hands_in(file):
    with closing(open_existing(file)) as connection:
        return connection.execute("SELECT count(*) FROM hand").fetchone()[0]


def copy_by_hand(data):
    return Path(shutil.copy(data / "scorekeeper.db", data.parent / "copy.db"))


def hands_backed_up(folder):
    return [hands_in(file) for file in folder.glob("daily-*")]


def wait_until_backed_up(folder, hands):
    for _ in range(600):
        # Windows cannot replace a copy while it is being read.
        with FileLock(folder.parent / "backup.lock"):
            if hands_backed_up(folder) == [hands]:
                return
        time.sleep(0.05)
    pytest.fail(f"The backups hold {hands_backed_up(folder)} hands")


def test_the_end_of_each_game_renews_the_backup_and_fills_the_database_file(make_app, folder):
    api = Api(make_app(jobs=True))
    for games in (1, 2, 3):
        play_to_the_end(api)
        wait_until_backed_up(folder, games)
        assert hands_in(copy_by_hand(folder.parent)) == games


def test_a_quiet_spell_after_new_hands_renews_the_backup(make_app, folder, monkeypatch):
    monkeypatch.setattr(jobs, "BACKUP_DELAY_SECONDS", 0.1)
    api = Api(make_app(jobs=True))
    game = api.start("Ann", "Ben")
    for hands in (1, 2):
        api.play(game, (0, 15))
        wait_until_backed_up(folder, hands)


@pytest.mark.parametrize("how", ["SIGINT", "SIGHUP"] if os.name == "posix" else CONSOLE_EVENTS)
def test_stopping_leaves_every_hand_in_the_backup_and_in_the_one_file(folder, how):
    # A test run in the background ignores these signals, and so would its children.
    number = getattr(signal, how, signal.SIGINT)
    before = signal.signal(number, signal.default_int_handler)
    server = Process(environment(folder.parent))
    signal.signal(number, before)
    with server:
        client = server.client(server.key)
        game = client.start()
        for mark in (1, 2, 3):
            assert client.call("POST", f"{game}/hands", endless_hand(mark)).status == 201
        assert server.stop(how) == 0 or how == "close"
        assert "Traceback" not in server.output
    assert hands_in(copy_by_hand(folder.parent)) == 3
    assert hands_backed_up(folder) == [3]


@pytest.mark.slow
def test_gunicorn_backs_up_as_it_stops_too(folder, tmp_path):
    pytest.importorskip("gunicorn")
    with Process(environment(folder.parent, HOME=str(tmp_path)), gunicorn(1)) as server:
        client = server.client().found_family()
        assert client.call("POST", f"{client.start()}/hands", endless_hand(1)).status == 201
        server.stop()
    assert hands_backed_up(folder) == [1]


def back_up_at(monkeypatch, folder, *moment):
    monkeypatch.setattr(backups, "now", lambda: datetime(*moment).astimezone())
    return backups.back_up(folder.parent / "scorekeeper.db", folder, backups.Occasion.DAILY)


def days_kept(folder):
    return [path.name[6:16] for path in sorted(folder.glob("daily-*"))]


def test_old_backups_are_thinned_to_one_a_month_and_then_to_one_a_year(app, folder, monkeypatch):
    months = [(year, month) for year in (2030, 2031, 2032) for month in range(1, 13)]
    for year, month in months:
        for day in (5, 20):
            back_up_at(monkeypatch, folder, year, month, day)
    monthly = [f"{year}-{month:02}-05" for year, month in months[-24:]]
    recent = [f"2032-{month:02}-20" for month in range(6, 13)]
    assert days_kept(folder) == sorted(["2030-01-05", *monthly, *recent])


def test_damaged_backups_of_an_older_version_push_out_no_good_one(app, folder, monkeypatch):
    good = [back_up_at(monkeypatch, folder, 2030, 3, day) for day in (1, 2, 3)]
    for day in range(4, 20):
        scramble(shutil.copy(good[0], folder / f"daily-2030-03-{day:02}-120000-000000.db"), "hand")
    monkeypatch.setattr(backups, "now", lambda: datetime(2030, 3, 20).astimezone())
    assert backups.last_good_backup(folder) == good[-1]
    back_up_at(monkeypatch, folder, 2030, 3, 20)
    assert days_kept(folder) == [f"2030-03-{day:02}" for day in range(1, 21)]


def test_backups_made_after_the_clock_was_set_back_are_kept_too(app, folder, monkeypatch):
    for month in (6, 3):
        for day in range(1, 15):
            back_up_at(monkeypatch, folder, 2030, month, day, 20)
    assert len(days_kept(folder)) == 28
    assert backups.last_good_backup(folder).name.startswith("daily-2030-03-14")


def test_members_see_the_last_good_backup_beside_their_export(member, folder, monkeypatch):
    assert "no good backup yet" in words(member.get("/family"))
    back_up_at(monkeypatch, folder, 2030, 3, 15, 12)
    scramble(back_up_at(monkeypatch, folder, 2031, 4, 15, 12), "hand")
    page = member.get("/family")
    assert re.search(r"Last good backup: Mar 1\d, 2030", words(page))
    export = member.get(html.unescape(re.search(r'href="([^"]+)" download', page.text)[1]))
    assert "attachment" in export.headers["Content-Disposition"]


def test_a_windows_network_path_gives_sqlite_no_host_to_refuse():
    path = PureWindowsPath(r"\\nas\backups\100% #1.db")
    uri = urlsplit(sqlite_uri(path))
    assert (uri.netloc, unquote(uri.path)) == ("", str(path))


def test_a_backup_may_have_any_name(run_command, saved, tmp_path):
    file = saved[1].rename(tmp_path / "Zoë's 100% #1.db")
    # Two slashes are what makes a network path a host name in a URI.
    assert run_command("restore", f"/{file}" if os.name == "posix" else file).error is None
