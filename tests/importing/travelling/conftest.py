import pytest

from tests.importing.travelling.places import Place


@pytest.fixture
def home(app):
    return Place(app)


@pytest.fixture
def pocket(borrow_app):
    with borrow_app(reachable=False) as app:
        yield Place(app)


@pytest.fixture
def taken(home, pocket):
    """A game begun at home and taken along: as home has it, and as the phone does."""
    game = home.play(home.start("Ann", "Ben", "Cy"), (0, 5, 60), (10, 0, 70))
    pocket.receive(home.member().get("/take-along/file").data)
    return game, pocket.only_game()
