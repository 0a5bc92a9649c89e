"""A database of each schema, kept by `keep_schema`, must upgrade whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import MetaData, NullPool, create_engine, make_url

from scorekeeper.models import Game, db
from scorekeeper.settings import resource_folder
from tests.storage.keep_schema import RELEASED
from tests.support.clients import Api, Visitor

REVISIONS = [
    script.revision for script in ScriptDirectory(str(resource_folder("migrations"))).walk_revisions()
]


def row_counts(file):
    with closing(sqlite3.connect(file)) as database:
        names = database.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'"
        ).fetchall()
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
    api.key, games = key, json.loads((RELEASED / f"{revision}.json").read_bytes())
    assert only(games, api.call("GET", "/games").json["games"]) == games
    pages = ["/", "/history/leaderboard", "/history/records", *(f"/games/{game['id']}" for game in games)]
    assert {member.get(path).status_code for path in pages} == {200}
    [tied] = [game for game in games if game["status"] == "tiebreak"]
    assert api.play(tied, (None, 0, None))["winners"] == ["Ben"]


@pytest.fixture
def first_release(database_url, tmp_path):
    """A connection to the first release's database, on either server, and its tables."""
    (tmp_path / "data").mkdir()
    url = (
        make_url(database_url).set(drivername="postgresql+psycopg")
        if database_url
        else f"sqlite:///{tmp_path / 'data' / 'scorekeeper.db'}"
    )
    kept, config, schema = (
        create_engine(f"sqlite:///{RELEASED / '0001.db'}", poolclass=NullPool),
        Config(),
        MetaData(),
    )
    config.set_main_option("script_location", str(resource_folder("migrations")))
    with kept.connect() as source, create_engine(url, poolclass=NullPool).connect() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        schema.reflect(source, only=lambda name, _: name != "alembic_version")
        target = MetaData()
        target.reflect(connection)
        for table in schema.sorted_tables:
            rows = [row._asdict() for row in source.execute(table.select())]
            connection.execute(target.tables[table.name].insert(), rows)
        yield connection, target.tables


@pytest.mark.both_databases
def test_the_first_releases_games_get_their_next_hand_and_their_order(make_app, first_release):
    connection, tables = first_release
    game, batch = tables["game"], tables["import_batch"]
    known = json.loads((RELEASED / "0001.json").read_bytes())
    old = connection.execute(game.select().where(game.c.import_id.is_not(None))).one()._asdict()
    # After the game of the first import came a file of three, and two games from memory.
    entered = [("z", 3, 0), ("y", 3, 1), ("x", 3, 2), ("w", 4, 0), ("v", 5, 0)]
    for number in (3, 4, 5):
        connection.execute(
            batch.insert(), {**connection.execute(batch.select()).first()._asdict(), "id": number}
        )
    for name, number, second in entered:
        start = old["started_at"].replace(second=second)
        connection.execute(game.insert(), {**old, "id": name, "import_id": number, "started_at": start})
    connection.commit()

    with make_app().app_context():
        games = {row.id: row for row in db.session.query(Game).order_by(Game.started_at, Game.id)}
    assert list(games)[:6] == [old["id"], *"zyxwv"]
    assert games["v"].started_at == datetime.fromisoformat("2019-12-24T12:00:05Z")
    for was in known:
        assert games[was["id"]].next_hand == was["next_hand"]
        assert games[was["id"]].started_at.isoformat().startswith(was["started_at"])


def test_two_spellings_of_a_cup_become_one_and_an_undated_import_is_told(make_app, tmp_path):
    (tmp_path / "data").mkdir()
    file = shutil.copy(RELEASED / "0006.db", tmp_path / "data" / "scorekeeper.db")
    with closing(sqlite3.connect(file)) as old, old:
        old.execute("UPDATE game SET cup = 'WINTER'")
        old.execute("UPDATE game SET cup = 'Winter', ends_cup = 1 WHERE status = 'finished'")
        old.execute("UPDATE game SET cup = 'Summer' WHERE status = 'tiebreak'")
        imported = "(SELECT created_at FROM import_batch WHERE id = import_id)"
        old.execute(f"UPDATE game SET zoneless = 0, started_at = {imported} WHERE fingerprint IS NOT NULL")
    with make_app().app_context():
        games = db.session.query(Game).all()
        assert {(game.cup.name_key, game.cup.awarded) for game in games} == {
            ("summer", False),
            ("winter", True),
        }
        assert [game.reason for game in games if game.undated] == ["remembered"]
