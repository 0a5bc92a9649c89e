"""Who may make a family."""

import pytest

from scorekeeper.settings import OPEN_MAX_GAMES, NewFamilies, Settings
from tests.support.clients import Visitor, codes, words

PHONE = {"REMOTE_ADDR": "192.0.2.7"}


def make_family(app, **request):
    return app.test_client().post("/api/v1/families", **request)


@pytest.mark.parametrize(
    "request_",
    [
        {"environ_base": PHONE},
        {"environ_base": PHONE, "headers": {"Authorization": "Bearer wrong"}},
        {"headers": {"X-Forwarded-For": "127.0.0.1"}},
        {"headers": {"Forwarded": "for=192.0.2.7"}},
        {"headers": {"X-Real-IP": "192.0.2.7"}},
        {"headers": {"Referer": "https://scores.example/"}},
        {"base_url": "http://scores.example"},
        {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}},
    ],
)
def test_a_stranger_elsewhere_makes_no_family(app, request_):
    response = make_family(app, **request_)
    assert (response.status_code, codes(response)) == (403, ["families_by_members"])


def test_a_trusted_proxy_is_not_the_servers_own_computer_either(make_app):
    assert make_family(make_app(proxies=1), headers={"X-Forwarded-For": "127.0.0.1"}).status_code == 403


def test_members_make_families_from_anywhere_but_guests_do_not(app, api, member, stranger):
    guest = Visitor(app, api.game_link(api.start(), "guest"))
    for visitor, allowed in ((member, True), (guest, False), (stranger, False)):
        assert ("Start a new family" in words(visitor.get("/welcome", environ_base=PHONE))) is allowed
        assert visitor.post("/welcome", environ_base=PHONE).status_code == (200 if allowed else 403)
    assert api.call("POST", "/families", environ_base=PHONE).status_code == 201


def test_an_open_server_takes_anyone_and_caps_their_games(make_app):
    def cap(**settings):
        return Settings.from_environment({f"SCOREKEEPER_{k}": v for k, v in settings.items()}).max_games

    assert make_family(make_app(new_families=NewFamilies.OPEN), environ_base=PHONE).status_code == 201
    assert (cap(), cap(NEW_FAMILIES="open")) == (None, OPEN_MAX_GAMES)
    assert cap(NEW_FAMILIES="open", MAX_GAMES="90000") == 90_000
