from concurrent.futures import ThreadPoolExecutor

import pytest

from scorekeeper.rules.options import read_rules
from tests.support.clients import Visitor, column, words
from tests.support.forms import fields, games, send

TWO = ["Ann", "Ben"]


@pytest.fixture
def page(member):
    return member.get("/games/new")


def crowd(count):
    return [f"Player {number}" for number in range(count)]


def test_typed_names_start_a_classic_game_in_their_order(api, member, page):
    table = send(member, page, name=["Ann", "", " Ben ", "Cy", ""], dealer="3")
    (game,) = games(api)
    assert table.history[0].location == f"/games/{game['id']}"
    assert (column(game, "name"), game["dealer"]) == (["Ann", "Ben", "Cy"], "Cy")
    assert game["rules"] == read_rules(None).to_dict()


def test_picked_players_fill_the_empty_rows_once(api, member):
    api.start()
    send(member, member.get("/games/new"), name=["", "ann ", "Eve", ""], pick=["Ann", "Cy", "Dee"])
    assert column(games(api)[0], "name") == ["Cy", "Ann", "Eve", "Dee"]


def test_the_roster_starts_with_who_played_last(api, member):
    api.start("Ann", "Ben")
    api.start("Zed", "Ben")
    assert " Z Zed B Ben A Ann " in words(member.get("/games/new"))


@pytest.mark.both_databases
def test_a_form_sent_many_times_at_once_starts_one_game(app, api, page):
    phones = [Visitor(app, api.link) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        tables = pool.map(lambda phone: send(phone, page, name=TWO, csrf_token=phone.token), phones)
        assert len({table.request.path for table in tables}) == 1
    assert len(games(api)) == 1


def test_the_same_form_starts_another_game_once_it_is_changed_or_the_first_is_under_way(api, member, page):
    send(member, page, name=TWO)
    api.play(games(api)[0], (0, 5))
    send(member, page, name=TWO)
    send(member, page, name=TWO)
    send(member, page, name=TWO, phases="odd")
    assert [len(game["hands"]) for game in games(api)] == [0, 0, 1]


def test_each_option_gives_its_rules(api, member, page):
    for chosen, meant in [
        ({"progress": "everyone_advances"}, {"progress": "everyone_advances"}),
        ({"phases": "first5"}, {"phases": [1, 2, 3, 4, 5]}),
        ({"phases": "first7"}, {"phases": [1, 2, 3, 4, 5, 6, 7]}),
        ({"phases": "first", "first": "2"}, {"phases": [1, 2]}),
        ({"phases": "even"}, {"phases": [2, 4, 6, 8, 10]}),
        ({"phases": "odd", "progress": "any_order"}, {"phases": [1, 3, 5, 7, 9], "progress": "any_order"}),
        ({"edition": "masters"}, {"edition": "masters"}),
        ({"edition": "master_de", "wild": "30"}, {"edition": "master_de", "values": {"wild": 30}}),
        ({"edition": "flip", "phases": "even"}, {"edition": "flip", "phases": [2, 4, 6, 8, 10]}),
        ({"floating": "y", "natural_per_group": "y"}, {"floating": True, "natural_per_group": True}),
        ({"must_discard": "y", "decks": "3"}, {"must_discard": True, "decks": 3}),
        ({"face": ["low"], "hand_size": "12"}, {"values": {"low": "face"}, "hand_size": 12}),
    ]:
        send(member, page, name=TWO, **chosen)
        assert games(api)[0]["rules"] == read_rules(meant).to_dict(), chosen


def test_going_back_to_classic_takes_the_editions_values_back(api, member, page):
    page = send(member, page, edition="master_de", skip="17", edit="redraw")
    assert (fields(page)["skip"], fields(page)["wild"]) == (["17"], ["20"])
    send(member, page, name=TWO, edition="classic")
    assert games(api)[0]["rules"]["values"] == {"low": 5, "high": 10, "skip": 17, "wild": 25}


def test_the_classic_chip_resets_everything(api, member, page):
    page = send(member, page, phases="even", floating="y", edition="masters", edit="redraw")
    assert "preset" not in fields(page)
    send(member, page, name=TWO, preset="classic")
    assert games(api)[0]["rules"] == read_rules(None).to_dict()


def test_above_six_players_it_asks_how_many_decks(api, member, page):
    send(member, page, name=crowd(6), table_decks="3")
    asked = send(member, page, name=crowd(7))
    assert "say how many decks" in words(asked)
    send(member, asked, table_decks="1")
    too_few = send(member, page, name=crowd(11), table_decks="1")
    assert "108 cards are too few to deal 10 each to 11 players" in words(too_few)
    send(member, too_few, table_decks="2")
    assert [(len(game["players"]), game["rules"]["decks"]) for game in games(api)] == [
        (11, 2),
        (7, 1),
        (6, 1),
    ]


def test_a_refusal_says_why_and_keeps_everything_typed(api, member, page):
    typed = {"name": ["<b>Ann", "Ben"], "dealer": ["1"], "phases": ["odd"], "floating": ["y"], "skip": ["30"]}
    for mistake, why in [
        ({"name": ["Ann", "ann "]}, "ann is listed twice"),
        ({"name": ["", "Ben"]}, "2 to 12 players, not 1"),
        ({"name": crowd(13)}, "2 to 12 players, not 13"),
        ({"name": ["x" * 41, "Ben"]}, "at most 40 characters"),
        ({"name": ["Ann", "", "Cy"]}, "dealer's seat is empty"),
        ({"wild": ["lots"]}, "Wild must be a whole number from 0 to 500, not “lots”"),
        ({"hand_size": ["7"]}, "“Run of 8” takes 8 cards, and a hand holds only 7"),
    ]:
        refused = send(member, page, **typed | mistake)
        assert (refused.status_code, why in words(refused)) == (422, True), why
        for name, values in (typed | mistake).items():
            assert fields(refused)[name][: len(values)] == values
        assert "<b>Ann" not in refused.text
    assert games(api) == []


@pytest.mark.slow
def test_no_value_of_any_field_breaks_the_page(member, page):
    editing = send(member, page, name=TWO, phases="own", edit="open:0")
    for name in [
        *fields(editing).keys() - {"csrf_token", "family_id"},
        "edit",
        "preset",
        "face",
        "table_decks",
        "pick",
    ]:
        for nonsense in ("", "²:\x00+%", "9" * 5000):
            data = {**fields(editing), name: nonsense}
            status = member.post("/games/new", data, follow_redirects=False).status_code
            assert status in (200, 303, 422), (name, nonsense)
