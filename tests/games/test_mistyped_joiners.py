import pytest

from tests.importing.files import import_file, stored
from tests.support.clients import Api, words
from tests.support.forms import change, undo

DEA, DEE = 3, 4


@pytest.mark.both_databases
@pytest.mark.parametrize("action", ["merge", "remove"])
def test_someone_whose_joining_was_undone_can_be_merged_or_removed(app, api, member, action):
    game = api.play(change(api, api.start("Ann", "Ben"), "join", player="Dea"), (0, 5, 60))
    game = change(api, api.delete(game, 1).json, "join", player="Dee", after="Dea")
    game = change(api, game, "reseat", players=["Ben", "Dea", "Ann", "Dee"])
    game = api.play(undo(api, game, 0).json, (0, 5, 60))
    before = stored(api)
    assert member.post(f"/roster/{DEA}/{action}", {"into": DEE}).status_code == 409
    assert stored(api) == before
    member.post(f"/roster/{DEA}/{action}", {"into": DEE, "confirmed": "1"})
    assert "Dea" not in str(stored(api))
    assert (api.game(game)["players"], api.game(game)["hands"]) == (game["players"], game["hands"])
    assert "Dee joined" in words(member.get(f"/games/{game['id']}/log"))
    other = Api(app)
    import_file(other, api.call("GET", "/export").data)
    assert stored(other) == stored(api)


def test_someone_who_is_in_a_game_cannot_be_removed(api, member):
    game = change(api, api.start("Ann", "Ben"), "join", player="Dea")
    for player in (1, DEA):
        assert "Remove from the list" not in words(member.get(f"/roster/{player}"))
        assert "cannot be removed" in words(member.post(f"/roster/{player}/remove", {"confirmed": "1"}))
    undo(api, game)
    assert "Remove from the list" in words(member.get(f"/roster/{DEA}"))
