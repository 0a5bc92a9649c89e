from io import BytesIO

import pytest

from scorekeeper.api import games
from scorekeeper.app import MAX_BODY
from scorekeeper.games.loading import MAX_HANDS
from scorekeeper.games.log import log_of
from scorekeeper.models import Game, Hand, db
from scorekeeper.rules.problems import Refused
from scorekeeper.settings import NewFamilies
from scorekeeper.web.access.throttling import NEW_FAMILIES, WRONG_KEYS
from scorekeeper.web.http.bodies import MAX_DEPTH
from tests.support.changes import restore_hand
from tests.support.clients import Api, Visitor, codes, words
from tests.support.long_games import long_game


def message(response):
    return response.json["problems"][0]["message"]


def test_a_large_body_is_refused_naming_the_limit(api, member):
    body = b'{"players": ["Ann", "Ben"]}'
    assert api.call("POST", "/games", data=body.ljust(MAX_BODY)).status_code == 201
    response = api.call("POST", "/games", data=body.ljust(MAX_BODY + 1))
    assert (response.status_code, message(response)) == (413, "That is too large: at most 256 kB.")
    page = member.post("/family", {"name": "x" * MAX_BODY})
    assert (page.status_code, "256 kB" in words(page)) == (413, True)


def test_a_large_body_of_unstated_length_is_refused_too(api):
    chunked = {"CONTENT_LENGTH": "", "wsgi.input_terminated": True, "HTTP_TRANSFER_ENCODING": "chunked"}
    body = b'{"players": ["Ann", "Ben"]}'.ljust(MAX_BODY + 1)
    assert api.call("POST", "/games", data=body, environ_overrides=chunked).status_code == 413


@pytest.mark.parametrize("depth", [MAX_DEPTH, 100_000])
def test_deep_nesting_is_refused_naming_the_limit(api, depth):
    response = api.call("POST", "/games", data='{"players":' + "[" * depth + "]" * depth + "}")
    assert (response.status_code, codes(response)) == (422, ["too_deep"])
    assert str(MAX_DEPTH) in message(response)


def test_long_text_is_refused_without_being_repeated(api):
    game, long = api.start("Ann", "Ben"), "7 " * 50_000
    for response in (
        api.call("POST", "/families", {"name": long}),
        api.call("POST", "/games", {"players": ["Ann", long]}),
        api.call("POST", "/games", {"players": [str(n) for n in range(20_000)]}),
        api.send_hand(game, 0, long),
        api.send_hand(game, {"out": True, "melds": long}, 15),
        api.send_hand(game, 0, 15, id=long),
        api.call("POST", f"/games/{game['id']}/hands", {"results": {str(n): 0 for n in range(15_000)}}),
        api.call("POST", "/games", {str(n): 0 for n in range(15_000)}),
    ):
        assert response.status_code == 422
        assert len(response.data) < 20_000


def test_a_game_holds_only_so_many_hands(app, api):
    game = api.play(api.start("Ann", "Ben"), (60, 60), force=True)
    with app.app_context():
        row = db.session.get(Game, game["id"])
        row.hands += [Hand(position=n, results=row.hands[0].results) for n in range(2, MAX_HANDS)]
        db.session.commit()
    game = api.play(game, (60, 60), force=True)
    response = api.send_hand(game, 60, 60, force=True)
    assert (response.status_code, str(MAX_HANDS) in message(response)) == (422, True)
    api.play(api.delete(game, 1).json, (60, 60), force=True)
    with app.app_context(), pytest.raises(Refused, match="too_many_hands"):
        row = db.session.get(Game, game["id"])
        restore_hand(row, next(entry.id for entry in log_of(row) if entry.action == "deleted"))


@pytest.mark.parametrize("format", ["json", "csv"])
def test_an_imported_game_holds_no_more_hands_than_that(app, api, format):
    def import_an_export_of(hands):
        source = Api(app)
        long_game(source, hands, names=["Ann", "Ben"])
        file = BytesIO(source.call("GET", f"/export?format={format}").data)
        return api.call("POST", "/imports", data={"file": (file, f"long.{format}")})

    refused = import_an_export_of(MAX_HANDS + 1)
    assert (refused.status_code, str(MAX_HANDS) in message(refused)) == (422, True)
    assert import_an_export_of(MAX_HANDS).status_code == 201


def test_a_page_of_very_long_games_ends_early_and_leads_on(api, monkeypatch):
    monkeypatch.setattr(games, "PAGE_SCORES", 25)
    ids = [long_game(api, hands, names=["Ann", "Ben"])["id"] for hands in (20, 6, 6)]
    first = api.call("GET", "/games").json
    second = api.call("GET", first["next"].partition("/api/v1")[2]).json
    assert [[game["id"] for game in page["games"]] for page in (first, second)] == [ids[:0:-1], ids[:1]]
    assert second["next"] is None


def test_wrong_keys_are_limited_but_never_lock_a_right_one_out(api, stranger):
    def guess(**options):
        return api.call("GET", "/games", headers={"Authorization": "Bearer wrong"}, **options)

    assert {guess().status_code for _ in range(WRONG_KEYS.amount)} == {401}
    response = guess()
    assert (response.status_code, "at most 30 a minute" in message(response)) == (429, True)
    assert 0 < int(response.headers["Retry-After"]) <= 61
    assert stranger.get("/join/wrong").status_code == 429
    assert guess(environ_base={"REMOTE_ADDR": "192.0.2.2"}).status_code == 401
    assert (api.call("GET", "/games").status_code, stranger.get(api.link).status_code) == (200, 200)


def test_new_families_are_limited_for_each_household(make_app):
    app = make_app(new_families=NewFamilies.OPEN)
    stranger = Visitor(app)

    def found(address):
        return app.test_client().post("/api/v1/families", environ_base={"REMOTE_ADDR": address})

    assert NEW_FAMILIES.amount >= 60
    assert {found(f"2001:db8::{n:x}").status_code for n in range(NEW_FAMILIES.amount)} == {201}
    response = found("2001:db8::ffff")
    assert (response.status_code, "at most 240 an hour" in message(response)) == (429, True)
    assert stranger.post("/welcome", environ_base={"REMOTE_ADDR": "2001:db8::1"}).status_code == 429
    assert found("2001:db8:1::").status_code == 201
