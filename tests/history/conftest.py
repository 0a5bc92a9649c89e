import pytest

from scorekeeper.models import Family, db
from tests.history.story import id_of, tell_story


@pytest.fixture
def story(family):
    return tell_story(family)


@pytest.fixture
def told(app, api):
    """The same story in the `api` fixture's family, as the ids of its games and players."""
    with app.app_context():
        family = db.session.get(Family, api.id)
        games = {name: game.id for name, game in tell_story(family).items()}
        return games | {name: id_of(family, name) for name in ("Ann", "Ben", "Cy")}
