import pytest

from scorekeeper.games.listing import delete_game
from scorekeeper.history.standings import MAX_MISSED, champions
from scorekeeper.models import Player, db
from tests.history.story import entries, play, remember
from tests.support.changes import correct_hand, share_win
from tests.support.clients import words


def won_by_first(family, names):
    return play(family, names, (0, *[50] * (len(names.split()) - 1)), phases=[1])


def crowned(family):
    return {db.session.get(Player, player).name: reign.wins for player, reign in champions(family).items()}


@pytest.mark.both_databases
def test_the_crown_stays_until_its_wearer_is_beaten(family):
    assert crowned(family) == {}
    for names, expected in [
        ("Dad Mom", {"Dad": 1}),
        ("Lily Mom", {"Dad": 1}),
        ("Dad Lily", {"Dad": 2}),
        ("Mom Lily Dad", {"Mom": 1}),
    ]:
        won_by_first(family, names)
        assert crowned(family) == expected


def test_a_game_without_a_winner_beats_nobody(family):
    won_by_first(family, "Dad Mom")
    remember(family, "Dad Mom", (90, 10), winners=())
    play(family, "Dad Mom", (50, 0))
    assert crowned(family) == {"Dad": 1}


def test_a_shared_win_shares_it_and_each_has_to_be_beaten(family):
    share_win(play(family, "Dad Mom", (0, 20), (20, 0), phases=[1, 2]))
    assert crowned(family) == {"Dad": 1, "Mom": 1}
    won_by_first(family, "Lily Dad")
    assert crowned(family) == {"Mom": 1, "Lily": 1}
    won_by_first(family, "Mom Lily")
    assert crowned(family) == {"Mom": 2}


def test_a_visitor_does_not_take_it_away_for_good(family):
    won_by_first(family, "Visitor Dad")
    for _ in range(MAX_MISSED - 1):
        won_by_first(family, "Dad Mom")
    assert crowned(family) == {"Visitor": 1}
    won_by_first(family, "Mom Dad")
    assert crowned(family) == {"Mom": 1}


def test_it_follows_corrections_and_the_bin(family):
    won_by_first(family, "Lily Dad")
    game = won_by_first(family, "Dad Mom Lily")
    correct_hand(game, 1, entries((50, 0, 50)))
    assert crowned(family) == {"Mom": 1}
    delete_game(game)
    assert crowned(family) == {"Lily": 1}


def test_it_shows_at_home_and_after_the_game(api, member):
    first = api.play(api.start("Dad", "Mom", phases=[1]), (50, 0))
    assert "Mom takes the crown." in words(member.get(f"/games/{first['id']}/records"))
    assert "Mom wears the crown" in words(member.get("/"))
    second = api.start("Dad", "Mom", phases=[1])
    api.play(second, (50, 0))
    assert "Mom keeps the crown." in words(member.get(f"/games/{second['id']}/records"))
    assert "crown" not in words(member.get(f"/games/{first['id']}/records"))
    assert "Unbeaten for 2 games" in words(member.get("/"))
