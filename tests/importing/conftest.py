import pytest

from scorekeeper import create_app
from scorekeeper.models import db
from scorekeeper.settings import Settings
from tests.support.clients import Api


@pytest.fixture(scope="session")
def shared_app(tmp_path_factory):
    app = create_app(Settings(data_dir=tmp_path_factory.mktemp("exchange")))
    app.testing = True
    yield app
    with app.app_context():
        db.engine.dispose()


@pytest.fixture(scope="session")
def reader(shared_app):
    """A family for dry runs and refusals, which leave it empty."""
    return Api(shared_app)
