"""The language follows the browser, unless the switch says otherwise."""

import re

import pytest

from tests.support.clients import Visitor, words
from tests.support.world import Page

RULES = {"en": "Who wins?", "de": "Wer gewinnt?", "es": "¿Quién gana?", "fr": "Qui gagne ?"}


def shown_in(visitor, wanted):
    page = visitor.get("/rules", headers={"Accept-Language": wanted})
    code = re.search(r'<html lang="(\w+)"', page.text)[1]
    assert RULES[code] in words(page)
    return code


@pytest.mark.parametrize(
    ("wanted", "code"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "de"),
        ("es-419", "es"),
        ("FR-ca", "fr"),
        ("en-GB,en;q=0.9,de;q=0.8", "en"),
        ("de;q=0.5,fr;q=0.9", "fr"),
        ("nl,de;q=0.7", "de"),
        ("de;q=0,es;q=0.1", "es"),
        ("frr,de;q=0.5", "de"),
        ("ja", "en"),
        ("*", "en"),
        ("", "en"),
    ],
)
def test_pages_follow_the_browser(stranger, wanted, code):
    assert shown_in(stranger, wanted) == code


def test_the_switch_overrides_the_browser_for_that_browser_alone(app, stranger):
    for code in RULES:
        stranger.post("/language", {"language": code})
        assert shown_in(stranger, "de") == code
    assert shown_in(Visitor(app), "de") == "de"
    stranger.post("/language", {"language": "xx"})
    assert shown_in(stranger, "es") == "es"


def find_switch(visitor, start):
    """Within three taps."""
    paths = [start]
    for _ in range(4):
        pages = [Page(visitor.get(path)) for path in dict.fromkeys(paths)]
        if found := [form for page in pages for form in page.forms if form.action == "/language"]:
            return found[0]
        links = [has.get("href", "") for page in pages for tag, has in page.elements if tag == "a"]
        paths = [link for link in links if link.startswith("/") and "export" not in link]
    pytest.fail(f"No way from {start} to the switch")


@pytest.mark.parametrize("who", ["member", "guest", "view", "stranger"])
def test_everyone_can_reach_the_switch(app, api, who):
    game = api.start()
    links = {"member": api.link, "guest": api.game_link(game, "guest"), "view": api.game_link(game, "view")}
    visitor = Visitor(app, links.get(who))
    table = f"/games/{game['id']}"
    start = {"stranger": "/referee", "view": f"{table}/board"}.get(who, table)
    switch = find_switch(visitor, start)
    assert switch.offered["language"] == list(RULES)
    answer = visitor.post(switch.action, {**switch.data, "language": "es"})
    assert answer.request.path == switch.data["next"][0]
    assert '<html lang="es">' in visitor.get(start).text


def test_phones_at_one_table_each_get_their_own_language(app, api):
    game = api.start()
    link = api.game_link(game, "guest")
    for code, title in [("de", "Runde 1"), ("fr", "Manche 1"), ("en", "Hand 1"), ("de", "Runde 1")]:
        poll = Visitor(app, link).get(f"/games/{game['id']}/live", headers={"Accept-Language": code})
        assert title in words(poll)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("en", "Only one player can go out."),
        ("de", "Nur eine Person kann ausmachen."),
        ("es", "Solo puede cerrar una persona."),
        ("fr", "Une seule personne peut finir."),
    ],
)
def test_api_messages_follow_accept_language_and_codes_do_not(api, code, message):
    path = f"/games/{api.start('Ann', 'Ben')['id']}/hands"
    body = {"results": {"Ann": {"out": True}, "Ben": {"out": True}}}
    english = api.call("POST", path, body).json["problems"][0]
    problem = api.call("POST", path, body, {"Accept-Language": code}).json["problems"][0]
    assert problem == english | {"message": message}


@pytest.mark.parametrize(("wanted", "chance"), [("en", "18.28%"), ("de", "18,28\u00a0%")])
def test_a_chance_is_written_as_the_language_does(stranger, wanted, chance):
    assert chance in stranger.get("/rules", headers={"Accept-Language": wanted}).text
