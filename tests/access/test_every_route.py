"""Tries every route as everybody. What is expected is written here, not read from the routes."""

import re
from functools import wraps

import pytest

from scorekeeper.games.links import limit_guests
from scorekeeper.models import Game, db
from scorekeeper.web.access import Role
from tests.support.clients import Api, Visitor
from tests.support.world import World, crawl, routes, stored

GAME = "/games/<game_id>"
#: The first pattern that fits says who the least trusted one is that may come in. Otherwise: members.
OPEN_TO = {
    r"GET /(healthz|security|receive|manifest\.webmanifest|icon\.svg|worker\.js|join/-)?": Role.STRANGER,
    r"GET /(static|assets)/.*": Role.STRANGER,
    r"(GET|POST) /(welcome|language|join)": Role.STRANGER,
    r"(GET|POST) /(referee|rules)(/.*)?": Role.STRANGER,
    r"(GET|POST) /api/v1/(families|check/\w+|odds|openapi\.json)": Role.STRANGER,
    rf"GET {GAME}(/live|/sheet|/log|/board|/board/live|/picture|/picture\.svg)?": Role.VIEWER,
    rf"GET {GAME}/(rules|rules/odds/.*|sheet/.*)|POST {GAME}/board/chances": Role.VIEWER,
    rf"(GET|POST) {GAME}/(referee|my-seat)": Role.VIEWER,
    rf"POST {GAME}/(draft|draft/save|referee/melds)": Role.PLAYER,
    rf"GET {GAME}/invite(\.png)?": Role.GUEST,
    rf"(GET|POST) {GAME}/(hands|draft|skips|share-win|seats|referee|log|changes)(/.*)?": Role.GUEST,
}
REACHED = 299


def open_to(route):
    return next((role for pattern, role in OPEN_TO.items() if re.fullmatch(pattern, str(route))), Role.MEMBER)


def expected_status(route, who, role):
    if role >= open_to(route):
        return REACHED
    about_a_game = "game_id" in route.rule.arguments
    if who == "another family":
        # Where no game is named, they are at home in their own.
        return 404 if about_a_game else REACHED
    if route.is_api:
        return 401
    return 404 if about_a_game and role is Role.STRANGER else 403


@pytest.fixture
def world(app):
    return World(app, mark=" Private")


@pytest.fixture
def everybody(app, world):
    """Each with their role, their browser, and the key that they could try on the API."""
    api, game = world.api, world.games["playing"]
    links = {
        "member": (Role.MEMBER, api.link),
        "guest": (Role.GUEST, api.game_link(game, "guest")),
        "viewer": (Role.VIEWER, api.game_link(game, "view")),
        "another family": (Role.STRANGER, Api(app).link),
        "stranger": (Role.STRANGER, ""),
    }
    return {who: (role, Visitor(app, link), link[len("/join/") :]) for who, (role, link) in links.items()}


@pytest.fixture
def only_the_gate(app, everybody, monkeypatch):
    """Every view just says that it was reached, so nothing changes along the way."""
    for endpoint, view in app.view_functions.items():
        monkeypatch.setitem(app.view_functions, endpoint, wraps(view)(lambda **_: ("", REACHED)))


def knock(world, route, visitor, **headers):
    headers = {"X-CSRFToken": visitor.token, **headers}
    return visitor.client.open(world.path(route), method=route.method, headers=headers).status_code


def test_the_gate_lets_in_exactly_those_expected(app, world, everybody, only_the_gate):
    wrong = []
    for route in routes(app):
        for who, (role, visitor, key) in everybody.items():
            status = knock(world, route, visitor, Authorization=f"Bearer {key}")
            if status != expected_status(route, who, role):
                wrong.append(f"{route} as {who}: {status}")
    assert wrong == []


def test_a_guest_limited_to_their_own_cards_gets_no_further(app, world, everybody, only_the_gate):
    with app.app_context():
        limit_guests(db.session.get(Game, world.games["playing"]["id"]), True)
    found = {
        str(route): knock(world, route, everybody["guest"][1]) for route in routes(app) if not route.is_api
    }
    assert found == {
        str(route): REACHED if open_to(route) <= Role.PLAYER else 403
        for route in routes(app)
        if not route.is_api
    }


def test_a_cookie_is_no_key_to_the_api_nor_a_key_to_the_pages(app, world, everybody, only_the_gate):
    _, member, key = everybody["member"]
    for route in routes(app):
        if open_to(route) > Role.STRANGER and route.is_api:
            assert knock(world, route, member) == 401, route
        elif open_to(route) > Role.STRANGER:
            status = knock(world, route, everybody["stranger"][1], Authorization=f"Bearer {key}")
            assert status == expected_status(route, "stranger", Role.STRANGER), route


def test_no_form_is_taken_without_this_browsers_token(app, world, everybody, only_the_gate):
    member, elsewhere = everybody["member"][1], everybody["stranger"][1]
    for route in routes(app):
        if route.method != "GET" and not route.is_api:
            for token in ("", elsewhere.token):
                assert knock(world, route, member, **{"X-CSRFToken": token}) == 400, route


def test_a_route_that_skips_the_gate_opens_to_nobody(make_app):
    app = make_app()
    app.testing = False
    app.add_url_rule("/forgotten", view_func=lambda: "The family's secrets")
    response = Visitor(app, Api(app).link).get("/forgotten")
    assert (response.status_code, "secrets" in response.text) == (500, False)


@pytest.mark.parametrize("who", ["member", "guest", "viewer", "another family", "stranger"])
def test_looking_writes_nothing_and_shows_nothing_above_ones_role(app, world, everybody, who):
    role, visitor, _ = everybody[who]
    world.api.start("Elsewhere", "Unseen")
    hidden = [key for other, _, key in everybody.values() if other > role]
    hidden += {Role.MEMBER: [], Role.STRANGER: ["Private", "Unseen"]}.get(role, ["Unseen", "Testers Private"])
    before, shown = stored(app), set()
    for response in crawl(world, visitor):
        if b"Ann Private" in response.data:
            shown.add(response.request.path)
        assert response.status_code < 500, response.request.path
        assert [word for word in hidden if word.encode() in response.data] == [], response.request.path
    assert stored(app) == before
    # Someone who is turned away everywhere would see no secret either.
    game = f"/games/{world.games['playing']['id']}"
    assert ({game, f"{game}/sheet", f"{game}/board"} <= shown) is (role >= Role.VIEWER)
