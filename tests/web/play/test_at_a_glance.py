"""What the table, the big screen and the start page answer between hands."""

import html
import json
import re
from datetime import timedelta

import pytest

from scorekeeper.games.names import distinct_initials
from scorekeeper.i18n.table import ordinal
from scorekeeper.models import Game, db
from tests.support.clients import column, words

FAMILY = ("Mom", "Dad", "Grandma", "Grandpa")


def live(visitor, game):
    page = visitor.get(f"/games/{game['id']}/live").text
    return json.loads(html.unescape(re.search(r"data-state='([^']+)'", page)[1]))


@pytest.mark.parametrize(
    ("rules", "hands", "line", "to_win"),
    [
        ({}, [], "Mom deals", ""),
        ({}, [(0, 5, 60, 70)], "Mom leads · Dad deals", ""),
        ({}, [(0, 5, 60, 70), (5, 0, 60, 70)], "Mom and Dad lead · Grandma deals", ""),
        ({"phases": [1, 2]}, [(0, 90, 60, 70)], "Mom leads · Dad deals", "Mom wins by laying this phase"),
        (
            {"phases": [1, 2]},
            [(5, 0, 60, 70)],
            "Dad leads · Dad deals",
            "Mom or Dad can win by laying this phase",
        ),
        (
            {"phases": [1, 2], "progress": "everyone_advances"},
            [(0, 90, 60, 70)],
            "Mom leads · Dad deals",
            "Last hand: the lowest total wins",
        ),
    ],
)
def test_one_line_says_who_leads_who_deals_and_what_wins(api, member, rules, hands, line, to_win):
    game = api.play(api.start(*FAMILY, **rules), *hands)
    assert live(member, game)["heading"][1:] == [line, to_win]
    for screen in ("", "/board"):
        assert f"{line} {to_win}".strip() in words(member.get(f"/games/{game['id']}{screen}"))


def test_each_hand_and_the_winner_have_an_announcement(api, member):
    game = api.play(api.start(*FAMILY, phases=[1, 4, 5]), (0, 5, 60, 70))
    assert live(member, game)["news"] == "Mom and Dad move up to Phase 4: Run of 7. Dad deals."
    game = api.play(game, (0, 60, 5, 70))
    assert live(member, game)["news"] == (
        "Mom moves up to Phase 5: Run of 8. Grandma moves up to Phase 4: Run of 7."
        " Mom wins by laying this phase. Grandma deals."
    )
    assert live(member, api.play(game, (0, 60, 60, 70)))["news"] == "Mom wins"


@pytest.mark.parametrize(
    ("language", "places"),
    [("en", "1st 2nd 3rd 11th 21st"), ("de", "1. 2. 3. 11. 21."), ("fr", "1er 2e 3e 11e 21e")],
)
def test_places_are_ordinals(app, language, places):
    with app.test_request_context(headers={"Accept-Language": language}):
        assert " ".join(map(ordinal, (1, 2, 3, 11, 21))) == places


@pytest.mark.parametrize(
    ("names", "letters"), [("Mom Dad", "M D"), ("Grandma Grandpa Gus", "Gm Gp Gu"), ("Ann Anna A", "An Aa A")]
)
def test_initials_tell_a_family_apart(names, letters):
    assert " ".join(distinct_initials(names.split()).values()) == letters


def test_the_crown_stays_off_a_game_under_way(api, member):
    api.play(api.start(*FAMILY, phases=[1]), (0, 60, 60, 70))
    game = api.start(*FAMILY)
    assert 'class="crown"' in member.get("/").text
    for screen in ("", "/board"):
        assert 'class="crown"' not in member.get(f"/games/{game['id']}{screen}").text


def test_home_leads_with_the_game_under_way_and_new_game_with_its_rules(api, member):
    api.play(api.start(*FAMILY), (0, 5, 60, 70))
    home = words(member.get("/"))
    assert home.index("Continue: hand 2, Dad deals") < home.index("New game")
    assert "Classic, 10 phases Change" in words(member.get("/games/new"))


def test_the_big_screen_tells_the_time_left_once_there_is_a_pace(app, api, member):
    def minutes(game):
        found = re.search(r"About (\d+) minutes left", words(member.get(f"/games/{game['id']}/board")))
        return found and int(found[1])

    game, ten_hands = api.start(*FAMILY), api.start(*FAMILY, progress="everyone_advances")
    assert minutes(game) is None
    earlier = api.play(api.start(*FAMILY, phases=[1, 2]), (0, 60, 60, 70), (0, 60, 60, 70))
    with app.app_context():
        db.session.get(Game, earlier["id"]).started_at -= timedelta(minutes=16)
        db.session.commit()
    assert minutes(ten_hands) == 80
    at_first = minutes(game)
    assert 80 < at_first < 160
    assert minutes(api.play(game, *[(0, 5, 5, 5)] * 8)) < at_first / 3


def test_putting_a_player_on_a_phase_corrects_one_hand_after_another(api, member):
    game = api.play(api.start("Mom", "Grandma"), (0, 50), (0, 200), (0, 55))
    address = f"/games/{game['id']}/seats/1/phase"
    page = member.get(f"{address}?phase=3")
    offered = re.findall(r"Hand (\d) .*? not laid (This one|Change the score)", words(page))
    assert offered == [("3", "This one"), ("1", "This one"), ("2", "Change the score")]

    sent = {"phase": 3, "seen": game["version"]}
    assert "Grandma would be on Phase 2, not Phase 1." in words(member.post(f"{address}/3", sent))
    assert "Grandma is on Phase 2" in words(member.post(f"{address}/3", sent | {"confirmed": 1}))
    assert member.post(f"{address}/3", sent | {"confirmed": 1}).status_code == 409
    done = member.post(f"{address}/1", {"phase": 3, "seen": api.game(game)["version"], "confirmed": 1})
    assert done.request.path == f"/games/{game['id']}"
    assert (column(api.game(game), "phase"), column(api.game(game), "total")) == ([4, 3], [0, 305])


def test_without_a_hand_to_correct_a_head_start_is_offered(api, member):
    game = api.start("Mom", "Grandma")
    page = member.get(f"/games/{game['id']}/seats/1/phase?phase=5")
    assert "Call it a head start instead" in words(page)
    assert re.search(r'name="phase"\svalue="5"', page.text)


def test_the_picture_carries_the_best_highlight(api, member):
    game = api.play(api.start("Mom", "Dad", phases=[1, 2, 3]), *[(0, 60)] * 3)
    assert "Flawless Mom laid a phase in every" in words(member.get(f"/games/{game['id']}/picture.svg"))


@pytest.mark.parametrize(
    ("asked", "spelled"), [("en-US,en", "color"), ("en-GB,en-US", "colour"), ("en", "colour")]
)
def test_american_browsers_read_color(api, member, asked, spelled):
    page = member.get(f"/games/{api.start(phases=[8])['id']}", headers={"Accept-Language": asked})
    assert set(re.findall("colou?r", words(page))) == {spelled}


def test_a_page_names_no_field_where_the_api_does(api, member):
    rules = {"progress": "everyone_advances", "keep_points": False}
    [problem] = api.call("POST", "/games", {"players": FAMILY, "rules": rules}).json["problems"]
    sentence = problem["message"].removeprefix("keep_points: ")
    page = words(member.get("/rules?changes=classic&progress=everyone_advances&no_keep_points=1"))
    assert problem["field"] == "keep_points"
    assert sentence in page and "keep_points" not in page
