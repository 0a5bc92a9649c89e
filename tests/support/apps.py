"""Fixtures for an app with an empty database."""

import os
import shutil
from contextlib import contextmanager
from functools import cache

import flask
import pytest
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import event, inspect

from scorekeeper import create_app
from scorekeeper.games.families import create_family
from scorekeeper.games.loading import LoadedGame
from scorekeeper.games.storing import RecordedGame
from scorekeeper.models import db
from scorekeeper.settings import Settings
from tests.support.clients import Api, Visitor
from tests.support.postgres import new_postgres_database

DATABASES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", DATABASES, indirect=True)


@pytest.fixture
def database_url(request):
    """None for SQLite; in a test marked `both_databases`, also a new PostgreSQL database."""
    return request.getfixturevalue("postgres_url") if getattr(request, "param", "") == "postgresql" else None


@pytest.fixture
def postgres_url():
    server = os.environ.get("SCOREKEEPER_TEST_POSTGRES")
    if not server:
        pytest.skip("SCOREKEEPER_TEST_POSTGRES names no server")
    with new_postgres_database(server) as url:
        yield url


@pytest.fixture(scope="session", autouse=True)
def _loads_are_counted():
    """Fail any request of any test that loads a stored game again, unless the game has changed."""
    load, record = LoadedGame.__init__, RecordedGame.__new__

    def count(game):
        if (request := flask.request) and inspect(game).persistent:
            revisions = request.environ.setdefault("tests.loads", {}).setdefault(game.id, [])
            assert len(revisions) < 2 and game.revision not in revisions, f"{request} loads a game again"
            revisions.append(game.revision)
        return game

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LoadedGame, "__init__", lambda new, game, *a, **k: load(new, count(game), *a, **k))
        patch.setattr(RecordedGame, "__new__", lambda cls, game, *fields: record(cls, count(game), *fields))
        yield


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


def _new_app(compiled_templates, **settings):
    app = create_app(Settings(**{"jobs": False} | settings))
    app.testing = True
    app.jinja_env.bytecode_cache = compiled_templates
    return app


def close_database(app):
    with app.app_context():
        db.engine.dispose()


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory):
    """A data folder with an empty SQLite database. Copying it is far quicker than migrating another."""
    folder = tmp_path_factory.mktemp("migrated")
    create_app(Settings(data_dir=folder, secret_key="not stored", jobs=False))
    return folder


@pytest.fixture
def make_app(tmp_path, database_url, compiled_templates, migrated_data):
    """Takes the fields of `Settings`. Apps made in one test share their data unless told otherwise."""
    made = []

    def make(**settings):
        settings = {"data_dir": tmp_path / "data", "database_url": database_url} | settings
        if not settings["database_url"] and not settings["data_dir"].exists():
            shutil.copytree(migrated_data, settings["data_dir"])
        made.append(_new_app(compiled_templates, **settings))
        return made[-1]

    yield make
    for app in made:
        close_database(app)


@pytest.fixture(scope="session")
def borrow_app(tmp_path_factory, compiled_templates, migrated_data):
    """Lends an app and empties it again: compiling routes, templates and queries costs more than a test."""

    @cache
    def lent(**settings):
        folder = shutil.copytree(migrated_data, tmp_path_factory.mktemp("lent") / "data")
        app = _new_app(compiled_templates, data_dir=folder, **settings)
        with app.app_context():
            # Its data need not outlast a power cut.
            event.listen(db.engine, "connect", lambda opened, _: opened.execute("PRAGMA synchronous=OFF"))
        return app, folder

    @contextmanager
    def borrow(**settings):
        app, folder = lent(**settings)
        config = dict(app.config)
        try:
            yield app
        finally:
            close_database(app)
            app.config.update(config)
            app.extensions.pop("throttle", None)
            shutil.rmtree(folder)
            shutil.copytree(migrated_data, folder)

    return borrow


@pytest.fixture
def app(request, database_url, borrow_app):
    """With default settings. A test that uses `tmp_path`, or is marked `own_app`, gets a new one there."""
    if database_url or "tmp_path" in request.fixturenames or request.node.get_closest_marker("own_app"):
        yield request.getfixturevalue("make_app")()
    else:
        with borrow_app() as app:
            yield app


@pytest.fixture
def family(app):
    """For calling `scorekeeper.games` directly. It holds an app context, so do not mix it with requests."""
    with app.app_context():
        yield create_family("Testers")


@pytest.fixture
def api(app):
    """A new family, through the JSON routes."""
    return Api(app)


@pytest.fixture
def member(app, api):
    """A browser without scripts that has opened that family's link."""
    return Visitor(app, api.link)


@pytest.fixture
def stranger(app):
    return Visitor(app)
