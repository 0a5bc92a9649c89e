"""Fixtures for an app with a database of its own."""

import os
import shutil

import pytest
from jinja2 import FileSystemBytecodeCache
from werkzeug.routing import Rule

from scorekeeper import create_app
from scorekeeper.games.families import create_family
from scorekeeper.models import db
from scorekeeper.settings import Settings
from tests.support.clients import Api, Visitor
from tests.support.postgres import new_postgres_database


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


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


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture(scope="session")
def compiled_routes():
    """Werkzeug compiles two functions for each route, which is most of the cost of another app."""
    compile_builder, builders = Rule._compile_builder, {}

    def compile_once(rule, append_unknown):
        key = (rule.rule, repr(rule.defaults), append_unknown)
        if key not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rule, "_compile_builder", compile_once)
        yield


@pytest.fixture
def make_app(tmp_path, database_url, compiled_templates, compiled_routes):
    """Takes the fields of `Settings`. Apps made in one test share their data unless told otherwise."""
    made = []

    def make(**settings):
        defaults = {"data_dir": tmp_path / "data", "database_url": database_url, "jobs": False}
        app = create_app(Settings(**defaults | settings))
        app.testing = True
        app.jinja_env.bytecode_cache = compiled_templates
        made.append(app)
        return app

    yield make
    for app in made:
        with app.app_context():
            db.engine.dispose()


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory):
    """A data folder with an empty SQLite database. Copying it is far quicker than migrating another."""
    folder = tmp_path_factory.mktemp("migrated")
    create_app(Settings(data_dir=folder, secret_key="not stored", jobs=False))
    return folder


@pytest.fixture
def app(make_app, migrated_data, tmp_path, database_url):
    if not database_url and not (tmp_path / "data").exists():
        shutil.copytree(migrated_data, tmp_path / "data")
    return make_app()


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
