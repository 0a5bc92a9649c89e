"""A database of each schema, kept by `keep_schema`, must upgrade whole."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from scorekeeper.models import db
from scorekeeper.settings import resource_folder
from tests.storage.keep_schema import RELEASED
from tests.support.clients import Api, Visitor

REVISIONS = [
    script.revision for script in ScriptDirectory(str(resource_folder("migrations"))).walk_revisions()
]


def row_counts(file):
    with closing(sqlite3.connect(file)) as database:
        names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: database.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for (name,) in names}


def only(known, value):
    """The value without the fields that were added since."""
    if isinstance(known, dict) and isinstance(value, dict):
        return {key: only(known[key], item) for key, item in value.items() if key in known}
    if isinstance(known, list) and isinstance(value, list) and len(known) == len(value):
        return list(map(only, known, value))
    return value


@pytest.mark.parametrize("revision", REVISIONS)
def test_it_upgrades_whole(make_app, tmp_path, revision):
    (tmp_path / "data").mkdir()
    file = shutil.copy(RELEASED / f"{revision}.db", tmp_path / "data" / "scorekeeper.db")
    before = row_counts(file)
    assert all(before.values()), "the fixture must have a row in every table"

    app = make_app()
    assert before.items() <= row_counts(file).items()
    with app.app_context(), db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.metadata) == []
        assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []
        key = connection.exec_driver_sql("SELECT key FROM family").scalar_one()

    api, member = Api(app), Visitor(app, f"/join/{key}")
    api.key, games = key, json.loads((RELEASED / f"{revision}.json").read_text())
    assert only(games, api.call("GET", "/games").json["games"]) == games
    pages = ["/", "/history/leaderboard", "/history/records", *(f"/games/{game['id']}" for game in games)]
    assert {member.get(path).status_code for path in pages} == {200}
    [tied] = [game for game in games if game["status"] == "tiebreak"]
    assert api.play(tied, (None, 0, None))["winners"] == ["Ben"]
