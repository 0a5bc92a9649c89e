"""A phone that slept through a restore must change nothing that it never saw."""

import re
import shutil
from io import BytesIO
from pathlib import Path

import pytest
from sqlalchemy import func, select

from scorekeeper.models import Game, LogEntry, db
from tests.storage.files import scramble, sql
from tests.support.clients import codes, column, poll_of

FIRST_RELEASE = next(Path(__file__).parents[1].glob("*/version_1_0/scorekeeper.db"))


def numbers(app, game):
    """What a phone that shows the game can quote."""
    with app.app_context():
        row = db.session.get(Game, game["id"])
        log = db.session.scalar(select(func.max(LogEntry.id)))
        return {"version": row.version, "revision": row.revision, "hand": row.hands[-1].position, "log": log}


def delete_database(data):
    for file in data.glob("scorekeeper.db*"):
        file.unlink()


@pytest.mark.parametrize(
    "mishap", [lambda data: None, delete_database, lambda data: scramble(data / "scorekeeper.db", "game")]
)
def test_whatever_it_quotes_is_stale(app, api, member, run_command, tmp_path, mishap):
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    path, backup = f"/games/{game['id']}", tmp_path / "saved.db"
    run_command("backup", backup)
    for _ in range(2):
        remembered = api.correct(api.play(game, (20, 0)), 2, 25, 0).json
        old = numbers(app, game)
        with app.app_context():
            db.engine.dispose()
        mishap(tmp_path / "data")
        assert run_command("restore", backup).error is None
        game = api.correct(api.play(api.game(game), (35, 0)), 2, 40, 0).json
        assert all(old[name] < number < 10**9 for name, number in numbers(app, game).items())

        stale = re.sub(r"revision=\d+", f"revision={old['revision']}", poll_of(member, game))
        assert member.get(stale).status_code == 200
        assert codes(api.delete(remembered, 2)) == ["stale_version"]
        seen = {"seen": old["version"], "confirmed": "1"}
        assert member.post(f"{path}/hands/{old['hand']}/delete", seen).status_code == 404
        assert member.post(f"{path}/hands/1/delete", seen).status_code == 409
        assert member.post(f"{path}/log/{old['log']}/restore", seen).status_code == 404
        hand = {"results": {"0": {"points": 0}, "1": {"points": 55}}}
        assert member.send(f"{path}/hands/1", {**hand, "seen": old["version"]}).status_code == 409
        for more in ({}, {"revision": old["revision"]}):
            assert member.send(f"{path}/hands", {**hand, "after": old["hand"], **more}).status_code == 409
        assert api.game(game) == game


def test_a_version_from_a_lost_future_is_stale_too(api, member):
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    form = {"seen": game["version"] + 1, "confirmed": "1"}
    assert member.post(f"/games/{game['id']}/hands/1/delete", form).status_code == 409
    assert api.game(game) == game


def test_a_hand_that_waited_through_it_is_saved_after_the_hand_it_follows(api, member, run_command, tmp_path):
    game = api.play(api.start("Ann", "Ben"), (0, 15))
    run_command("backup", tmp_path / "saved.db")
    run_command("restore", tmp_path / "saved.db")
    hand = {"after": 1, "results": {"0": {"points": 20}, "1": {"points": 0}}}
    assert member.send(f"/games/{game['id']}/hands", hand).status_code == 201
    assert column(api.game(game), "total") == [20, 15]


@pytest.mark.both_databases
def test_after_another_tools_restore_ids_are_new_and_imports_still_untouched(api, run_command):
    def import_game(day):
        sheet = BytesIO(f"Date,Ann,Ben,Winner\n2019-12-{day},120,95,Ann\n".encode())
        return api.call("POST", "/imports", data={"file": (sheet, "old.csv")}).json["id"]

    game, first = api.play(api.start("Ann", "Ben"), (0, 15)), import_game(24)
    assert run_command("after-restore").error is None
    assert codes(api.delete(game, 1)) == ["stale_version"]
    assert import_game(25) > first + 100_000
    assert api.call("DELETE", f"/imports/{first}").status_code in (200, 204)
    with api.app.app_context():
        assert db.session.scalar(select(func.count()).select_from(Game)) == 2, "erased, not put in the bin"


def test_a_backup_of_the_first_release_needs_no_rebuild(run_command, tmp_path):
    seats = "SELECT * FROM seat ORDER BY game_id, number"
    backup = shutil.copy(FIRST_RELEASE, tmp_path / "old.db")
    assert run_command("restore", backup).error is None
    restored = sql(tmp_path / "data" / "scorekeeper.db", seats)
    assert restored != sql(backup, seats)
    assert run_command("rebuild").error is None
    assert sql(tmp_path / "data" / "scorekeeper.db", seats) == restored
