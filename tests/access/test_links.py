from datetime import timedelta
from types import SimpleNamespace

import pytest
from flask import request, session
from werkzeug.test import Client

from scorekeeper.games.links import Link, replace_link
from scorekeeper.games.starting import rematch
from scorekeeper.models import Game, db, now
from scorekeeper.web.access.grants import MAX_GRANTS
from scorekeeper.web.http import addresses
from tests.support.clients import Api, Visitor, words


@pytest.fixture
def table(app, api):
    """A finished game, with a guest and a viewer."""
    game = api.play(api.start("Ann", "Ben", phases=[1]), (0, 60))
    guest, viewer = (Visitor(app, api.game_link(game, kind)) for kind in ("guest", "view"))
    return SimpleNamespace(game=game, guest=guest, viewer=viewer)


def change(app, game, act):
    with app.app_context():
        outcome = act(db.session.get(Game, game["id"]))
        db.session.commit()
        return {"id": outcome.id} if outcome else None


def ended_ago(app, game, **time):
    change(app, game, lambda row: setattr(row, "ended_at", now() - timedelta(**time)))


def may(visitor, game):
    if visitor.get(f"/games/{game['id']}/sheet").status_code == 404:
        return "nothing"
    # A change that is not there: only those who may score get as far as being told so.
    status = visitor.post(f"/games/{game['id']}/changes/999/undo").status_code
    return {403: "watch", 404: "score"}[status]


def test_each_link_opens_its_game_and_no_other(api, table):
    other = api.start("Zoë", "Ben")
    assert (may(table.guest, table.game), may(table.viewer, table.game)) == ("score", "watch")
    for visitor in (table.guest, table.viewer):
        assert may(visitor, other) == "nothing"
        home = words(visitor.get("/"))
        assert "Ann" in home and "Zoë" not in home


def test_guests_and_viewers_follow_a_rematch_but_see_no_earlier_game(app, api, table):
    second = change(app, table.game, rematch)
    assert (may(table.guest, second), may(table.viewer, second)) == ("score", "watch")
    latecomer = Visitor(app, api.game_link(second, "guest"))
    assert (may(latecomer, second), may(latecomer, table.game)) == ("score", "nothing")
    rescanned = table.guest.get(api.game_link(table.game, "guest"), follow_redirects=False)
    assert second["id"] in rescanned.location


def test_a_guest_becomes_a_viewer_twelve_hours_after_the_end(app, api, table):
    ended_ago(app, table.game, hours=11, minutes=59)
    assert may(table.guest, table.game) == "score"
    ended_ago(app, table.game, hours=12, minutes=1)
    assert may(table.guest, table.game) == "watch"

    next_week = change(app, table.game, rematch)
    table.guest.get(api.game_link(table.game, "guest"))
    assert may(table.guest, next_week) == "watch"
    table.guest.get(api.game_link(next_week, "guest"))
    assert may(table.guest, next_week) == "score"


@pytest.mark.parametrize(
    ("link", "left"), [(Link.GUEST, ("nothing", "watch")), (Link.VIEW, ("score", "nothing"))]
)
def test_replacing_a_games_link_shuts_out_only_who_came_by_it(app, api, member, table, link, left):
    old, second = api.game_link(table.game, link), change(app, table.game, rematch)
    change(app, second, lambda game: replace_link(game, link))
    for game in (table.game, second):
        assert (may(table.guest, game), may(table.viewer, game), may(member, game)) == (*left, "score")
    assert Visitor(app).get(old).status_code == 404
    assert may(Visitor(app, api.game_link(second, link)), second) != "nothing"


def test_replacing_the_familys_link_shuts_out_the_others(app, api, member, table):
    other = Visitor(app, api.link)
    assert member.post("/family/link/replace").status_code == 409
    assert may(other, table.game) == "score"
    page = member.post("/family/link/replace", {"confirmed": "1"})
    assert "/join/" in page.text and api.key not in page.text
    assert (may(member, table.game), may(other, table.game)) == ("score", "nothing")
    assert (other.get(api.link).status_code, api.call("GET", "/games").status_code) == (404, 401)


def test_a_key_leaves_the_address_bar_the_log_and_the_cookie(app, api, table):
    for link in (api.link, api.game_link(table.game, "guest"), api.game_link(table.game, "view")):
        key, client = link.removeprefix("/join/"), app.test_client()
        assert len(key) >= 24
        with client:
            response = client.get(link)
            assert (response.status_code, response.headers["Referrer-Policy"]) == (303, "no-referrer")
            assert key[-24:] not in response.location + str(dict(session)) + request.url


def test_a_games_key_is_no_key_to_the_api(api, table):
    key = api.game_link(table.game, "guest").removeprefix("/join/")
    response = api.call("GET", f"/games/{table.game['id']}", headers={"Authorization": f"Bearer {key}"})
    assert response.status_code == 401


@pytest.mark.parametrize("pasted", ["{key}", " http://old.test:8010/join/{key}. ", "(/join/{key})"])
def test_a_pasted_link_works_as_people_paste_it(api, stranger, pasted):
    assert "Testers" in words(stranger.post("/join", {"link": pasted.format(key=api.key)}))


def test_a_wrong_link_says_what_to_do(api, table, stranger):
    guest = api.game_link(table.game, "guest")
    for link in (api.link[:-1], guest[:-1], f"/join/{table.game['id']}", "/join/", "/join/-", "/join/é%00"):
        response = stranger.get(link)
        assert (response.status_code, "not valid any more" in words(response)) == (404, True)


def test_the_link_shown_on_the_server_itself_is_one_that_phones_can_reach(app, api, member, monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.0.2.7"])
    page = member.get("/family/link", base_url="http://localhost:8010")
    assert f'value="http://192.0.2.7:8010{api.link}"' in page.text
    assert "<svg" in page.text


def test_the_cookie_lasts_400_days_and_pages_renew_it(api, member):
    cookie = member.get("/").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie and "Secure" not in cookie
    assert (member.cookie.expires - now()).days in (399, 400)
    for quiet in (member.get("/", headers={"HX-Request": "true"}), member.get("/manifest.webmanifest")):
        assert "Set-Cookie" not in quiet.headers


def test_two_servers_on_one_host_keep_a_browser_in_both(app, api, make_app, tmp_path):
    other = Api(make_app(data_dir=tmp_path / "other"))
    browser = Client(lambda env, start: (other.app if env["SERVER_PORT"] == "8011" else app)(env, start))
    addresses = {"http://localhost:8010": api, "http://localhost:8011": other}
    for address, family in addresses.items():
        browser.get(family.link, base_url=address)
    assert [browser.get("/family", base_url=address).status_code for address in addresses] == [200, 200]


def test_a_cookie_of_the_old_name_opens_and_is_replaced(app, member):
    old = app.test_client()
    old.set_cookie("scorekeeper", member.cookie.value)
    assert [old.get("/family").status_code for _ in range(2)] == [200, 200]
    assert old.get_cookie("scorekeeper") is None
    member.client.set_cookie("scorekeeper", "of.another.server")
    assert member.get("/family").status_code == 200
    assert member.client.get_cookie("scorekeeper").value == "of.another.server"


def test_an_altered_or_outdated_cookie_grants_nothing(app, member):
    value = member.cookie.value
    assert member.get("/family").status_code == 200
    member.client.set_cookie(member.cookie.key, value[:-5] + "AAAAA")
    assert member.get("/family").status_code == 403
    member.client.set_cookie(member.cookie.key, value)
    app.permanent_session_lifetime = timedelta(seconds=-1)
    assert member.get("/family").status_code == 403


def test_another_sites_form_cannot_wipe_the_cookie(app):
    response = app.test_client().post("/language", headers={"Origin": "http://other.test"})
    assert (response.status_code, response.headers.get("Set-Cookie")) == (400, None)


def test_however_many_links_are_opened_the_cookie_fits(app, stranger):
    for _ in range(MAX_GRANTS + 2):
        api = Api(app)
        game = api.start("Ann", "Ben")
        for link in (api.game_link(game, "guest"), api.game_link(game, "view"), api.link):
            stranger.get(link, follow_redirects=False)
        stranger.post("/family/link/saved", follow_redirects=False)
    assert len(stranger.cookie.value) < 3500
    assert may(stranger, game) == "score"


def test_a_browser_that_lost_its_cookie_is_told_to_scan_the_code_again(app, api, member, stranger):
    game, advice = api.start(), "Scan the code again with your phone's camera."
    for path in ("/", "/history", f"/games/{game['id']}", f"/games/{game['id']}/board"):
        assert advice in words(stranger.get(path)), path
    # Scanning again would not help these.
    guest = Visitor(app, api.game_link(game, "guest"))
    for page in (
        stranger.get("/join/wrong"),
        guest.get(f"/games/{game['id']}/export"),
        member.get("/welcome"),
    ):
        assert advice not in words(page), page.request.path


def test_on_the_home_screen_the_browsers_buttons_go_only_over_https(stranger):
    manifests = [
        stranger.get("/manifest.webmanifest", base_url=f"{s}://localhost") for s in ("http", "https")
    ]
    assert [manifest.json["display"] for manifest in manifests] == ["browser", "standalone"]
