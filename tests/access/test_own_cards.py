"""A phone says whose it is, and a member can hold guests' phones to that."""

import pytest

from tests.support.clients import Visitor, codes, column, words

JSON = {"Accept": "application/json"}


@pytest.fixture
def game(api):
    return api.start("Ann", "Ben", "Cy", phases=[1])


@pytest.fixture
def table(game):
    return f"/games/{game['id']}"


@pytest.fixture
def ben(app, api, game, table):
    phone = Visitor(app, api.game_link(game, "guest"))
    assert phone.post(f"{table}/my-seat", {"seat": 1}, headers=JSON).json == {"seat": 1}
    return phone


def limit(member, table, on=1):
    assert member.post(f"{table}/invite/limit", {"own_cards_only": on}).status_code == 200


def send(phone, path, **results):
    body = {"after": 0, "results": {seat.strip("_"): entry for seat, entry in results.items()}}
    return phone.send(path, body)


HAND = {"_0": {"out": True}, "_1": {"points": 60}, "_2": {"points": 70}}


def test_a_limited_guest_enters_their_own_cards_and_nothing_else(api, member, game, table, ben):
    limit(member, table)
    assert send(ben, f"{table}/draft", _1={"points": 15}).status_code == 200
    refused = [
        send(ben, f"{table}/draft", _2={"points": 15}),
        send(ben, f"{table}/draft", _1={"points": 5}, _2={}),
        send(ben, f"{table}/hands", **HAND),
        ben.post(f"{table}/referee/melds", {"seat": 0, "after": 0, "melds": "7 7 7 + 9 9 9"}, headers=JSON),
        ben.post(f"{table}/seats/leave", {"player": 2}, headers=JSON),
        ben.post(f"{table}/skips/2", headers=JSON),
    ]
    assert [(answer.status_code, codes(answer)) for answer in refused] == [(403, ["own_cards_only"])] * 6
    melds = {"seat": 1, "after": 0, "melds": "7 7 7 + 9 9 9"}
    assert ben.post(f"{table}/referee/melds", melds, headers=JSON).status_code == 200
    assert api.game(game) == game


def test_a_limited_phone_chooses_its_seat_once(app, api, member, game, table, ben):
    limit(member, table)
    for seat in (2, ""):
        assert codes(ben.post(f"{table}/my-seat", {"seat": seat}, headers=JSON)) == ["seat_fixed"]
    newcomer = Visitor(app, api.game_link(game, "guest"))
    assert send(newcomer, f"{table}/draft", _2={"points": 15}).status_code == 403
    newcomer.post(f"{table}/my-seat", {"seat": 2})
    assert send(newcomer, f"{table}/draft", _2={"points": 15}).status_code == 200


def test_a_freed_seat_is_chosen_again_once_and_other_phones_keep_theirs(app, api, member, game, table, ben):
    limit(member, table)
    cy = Visitor(app, api.game_link(game, "guest"))
    cy.post(f"{table}/my-seat", {"seat": 2})
    assert member.post(f"{table}/invite/free/1").status_code == 200
    assert send(ben, f"{table}/draft", _1={"points": 15}).status_code == 403
    answers = [
        phone.post(f"{table}/my-seat", {"seat": seat}, headers=JSON)
        for phone, seat in ((ben, 1), (ben, 0), (cy, 0))
    ]
    assert [answer.status_code for answer in answers] == [200, 403, 403]


def test_guests_score_everything_until_limited_and_again_afterwards(api, member, game, table, ben):
    assert send(ben, f"{table}/draft", _2={"points": 15}).status_code == 200
    limit(member, table)
    limit(member, table, on=0)
    assert send(ben, f"{table}/hands", **HAND).status_code == 201
    assert column(api.game(game), "total") == [0, 60, 70]


def test_the_limit_and_the_seat_carry_over_to_a_rematch(member, table, ben):
    limit(member, table)
    assert send(member, f"{table}/hands", **HAND).status_code == 201
    rematch = member.post(f"{table}/rematch").request.path
    answers = [send(ben, f"{rematch}/draft", **{f"_{seat}": {"points": 15}}) for seat in range(3)]
    assert [answer.status_code for answer in answers] == [403, 200, 403]


def test_the_log_says_whose_phone_made_a_change(member, table, ben):
    member.post(f"{table}/seats/dealer", {"player": 2})
    assert "phone" not in words(member.get(f"{table}/log"))
    send(ben, f"{table}/hands", **HAND)
    assert words(member.get(f"{table}/log")).count("on Ben's phone") == 1
