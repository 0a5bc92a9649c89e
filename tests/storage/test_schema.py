import shutil
import sqlite3
from contextlib import closing
from unittest.mock import ANY

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from scorekeeper.models import db
from scorekeeper.settings import StartupError, resource_folder
from scorekeeper.storage import schema

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{head}"

def upgrade():
    op.create_table("novelty", sa.Column("id", sa.Integer(), primary_key=True))
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("game", recreate=recreate) as game:
        game.add_column(sa.Column("weather", sa.Text()))
    {then}
"""


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    def add(then="pass"):
        folder = shutil.copytree(resource_folder("migrations"), tmp_path / "migrations")
        head = ScriptDirectory(str(folder)).get_current_head()
        (folder / "versions" / "next.py").write_text(NEXT_MIGRATION.format(head=head, then=then))
        monkeypatch.setattr(schema, "resource_folder", lambda _: folder)

    return add


def tables(app):
    with app.app_context():
        return inspect(db.engine).get_table_names()


@pytest.mark.both_databases
def test_the_migrations_make_what_the_models_describe(app):
    with app.app_context(), db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.metadata) == []


def test_no_migration_runs_the_apps_own_code_which_may_change():
    scripts = (resource_folder("migrations") / "versions").glob("*.py")
    assert [script.name for script in scripts if "scorekeeper" in script.read_text(encoding="utf-8")] == []


@pytest.mark.both_databases
def test_a_migration_that_rebuilds_a_table_keeps_its_children(make_app, api, add_migration):
    game = api.play(api.start(), (0, 15, 25, 95))
    add_migration()
    assert "novelty" in tables(make_app())
    assert api.game(game) == game


@pytest.mark.both_databases
def test_a_migration_that_fails_leaves_no_trace(make_app, app, api, add_migration):
    game = api.play(api.start(), (0, 15, 25, 95))
    add_migration(then="op.execute('nonsense')")
    with pytest.raises(StartupError):
        make_app()
    assert "novelty" not in tables(app)
    assert api.game(game) == game


def test_a_backup_is_made_before_a_migration_and_only_then(
    make_app, api, add_migration, run_command, tmp_path
):
    game = api.play(api.start(), (0, 15, 25, 95))
    make_app()
    assert not (tmp_path / "data" / "backups").exists()
    add_migration()
    app = make_app()
    [backup] = (tmp_path / "data" / "backups").glob("before-upgrade-*.db")
    with closing(sqlite3.connect(backup)) as old:
        assert not old.execute("SELECT 1 FROM sqlite_master WHERE name = 'novelty'").fetchall()

    api.play(game, (0, 15, 25, 95))
    assert run_command("restore", backup).error is None
    assert api.game(game) == game | {"version": ANY}
    assert "novelty" in tables(app)


def test_without_a_backup_there_is_no_migration(make_app, app, add_migration, tmp_path):
    (tmp_path / "data" / "backups").write_text("in the way")
    add_migration()
    with pytest.raises(StartupError, match="Cannot copy"):
        make_app()
    assert "novelty" not in tables(app)


@pytest.mark.both_databases
def test_a_database_from_a_newer_version_is_refused_untouched(make_app, app, tmp_path):
    with app.app_context():
        with db.engine.begin() as connection:
            connection.execute(text("UPDATE alembic_version SET version_num = 'future'"))
        db.engine.dispose()
    before = {path: path.read_bytes() for path in (tmp_path / "data").iterdir()}
    with pytest.raises(StartupError, match="newer Scorekeeper"):
        make_app()
    assert {path: path.read_bytes() for path in (tmp_path / "data").iterdir()} == before
    with app.app_context():
        assert db.session.scalar(text("SELECT version_num FROM alembic_version")) == "future"
