"""Saving and correcting hands without scripts."""

import re

import pytest

from tests.support.clients import column, words

HAND = {
    "hand": "h1",
    "after": "0",
    "out": "0",
    "seat1-held": "15",
    "seat2-held": "2 5 9 10",
    "seat3-held": "90",
}


@pytest.fixture
def game(api):
    return api.start()


@pytest.fixture
def send(member, game):
    def send(path="hands/form", **fields):
        changes = {name.replace("_", "-"): value for name, value in fields.items()}
        return member.post(f"/games/{game['id']}/{path}", HAND | changes)

    return send


def test_sending_the_form_twice_records_one_hand(api, game, send):
    assert [send().status_code for _ in range(2)] == [200, 200]
    assert column(api.game(game), "total") == [0, 15, 25, 90]


@pytest.mark.parametrize(
    ("held", "message"),
    [
        ("-5", "whole number"),
        ("7.5", "whole number"),
        ("<b>13", "“<b>13” is not a card"),
        ("", "Nothing is entered"),
        ("0", "Only one player can go out"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_what_was_typed(send, held, message):
    page = send(seat1_held=held)
    assert page.status_code == 422
    assert message in words(page)
    assert 'value="2 5 9 10"' in page.text
    assert "Save anyway" not in page.text


def test_a_doubted_hand_can_be_saved_anyway(api, game, send):
    assert "Save anyway" in send(seat3_held="W " * 12).text
    send(seat3_held="W " * 12, force="1")
    assert column(api.game(game), "total") == [0, 15, 25, 300]


def test_a_disagreement_shows_both_versions_and_offers_each_way_out(api, game, send):
    game = api.play(game, (0, 10, 25, 90))
    assert "Ben 10, laid 15, laid" in words(send())
    send("hands/1/form", overrule=str(game["version"]))
    assert column(api.game(game), "total") == [0, 15, 25, 90]
    send(another="1", seat2_held="25")
    assert column(api.game(game), "total") == [0, 30, 50, 180]


def field(page, name):
    return re.search(rf'<input[^>]* name="{name}"[^>]* value="([^"]*)"', page.text)[1]


def hidden(page):
    return {name: field(page, name) for name in ("hand", "after", "revision")}


def test_a_form_sent_twice_is_not_stale_by_its_own_hand(api, member, game, send):
    opened = hidden(member.get(f"/games/{game['id']}/hands/form"))
    assert [send(**opened).status_code for _ in range(2)] == [200, 200]
    assert column(api.game(game), "total") == [0, 15, 25, 90]


def test_a_form_opened_before_an_undo_says_which_hand_it_would_be(api, member, game, send):
    game = api.play(game, (0, 10, 10, 10))
    opened = hidden(member.get(f"/games/{game['id']}/hands/form"))
    api.delete(game, 1)
    page = send(**opened)
    assert page.status_code == 409 and "save it as hand 1." in words(page)
    assert field(page, "seat2-held") == "2 5 9 10"
    assert column(api.game(game), "total") == [0, 0, 0, 0]
    send(**hidden(page))
    assert column(api.game(game), "total") == [0, 15, 25, 90]


def test_a_form_shows_what_other_phones_entered_before_it_replaces_that(api, member, game, send):
    opened = hidden(member.get(f"/games/{game['id']}/hands/form"))
    theirs = {"0": {"out": True}, "1": {"points": 20}, "3": {"points": 85}}
    member.send(f"/games/{game['id']}/draft", {"after": 0, "results": theirs})
    page = send(**opened, out="", seat3_held="")
    assert words(page).count("Someone else has changed this") == 1 and "“20”" in words(page)
    assert [field(page, f"seat{seat}-held") for seat in (1, 3)] == ["15", "85"]
    assert re.search(r'name="out" value="0"[^>]* checked', page.text)
    send(**hidden(page), seat3_held="85")
    assert column(api.game(game), "total") == [0, 15, 25, 85]


def test_what_a_form_left_as_drawn_follows_the_phone_that_corrected_it(member, game, send):
    def share(results):
        member.send(f"/games/{game['id']}/draft", {"after": 0, "results": results})

    share({"1": {"points": 15}})
    opened = member.get(f"/games/{game['id']}/hands/form")
    share({"1": {"points": 20}, "2": {"out": True}})
    page = send(**hidden(opened), shown=field(opened, "shown"), seat1_shown=field(opened, "seat1-shown"))
    assert field(page, "seat1-held") == "20"
    assert words(page).count("Someone else has changed this") == 1 and "“Went out: Cy”" in words(page)


def test_the_correction_form_sent_back_untouched_changes_nothing(api, member):
    laid = {"out": True, "melds": "7 7 7 + 11 11 W"}
    game = api.play(api.start(), (laid, "7", {"points": 50, "laid": True}, 50))
    page = member.get(f"/games/{game['id']}/hands/1").text
    fields = dict(re.findall(r'<input[^>]* name="(seen|seat\d-\w+)"[^>]* value="([^"]*)"', page))
    fields |= dict(re.findall(r'(?s)<select name="([^"]+)">.*?value="(\w*)" selected', page))
    assert member.post(f"/games/{game['id']}/hands/1/form", fields | {"out": "0"}).status_code == 200
    assert api.game(game) == game


def test_deleting_from_a_stale_screen_shows_what_would_be_lost(api, member, game):
    game = api.play(game, (0, 15, 25, 90))
    corrected = api.correct(game, 1, 0, 20, 25, 90).json
    page = member.post(f"/games/{game['id']}/hands/1/delete", {"seen": game["version"]})
    assert "Ben 20, laid" in words(page)
    assert api.game(game) == corrected


def test_the_log_brings_back_a_corrected_and_a_deleted_hand(api, member, game):
    game = api.play(game, (0, 15, 25, 90))
    api.delete(api.correct(game, 1, 0, 20, 25, 90).json, 1)
    log = member.get(f"/games/{game['id']}/log")
    assert "Hand 1 corrected Was: Ben 15, laid Now: Ben 20, laid" in words(log)
    deletion, correction = re.findall(r'action="([^"]+/restore)"', log.text)
    for path, total in ((deletion, 20), (correction, 15)):
        member.post(path)
        assert column(api.game(game), "total") == [0, total, 25, 90]


def test_deleting_a_hand_of_a_finished_game_names_it_and_the_phase_gone_back_to(api, member):
    game = api.play(api.start("Ann", "Ben", phases=[1, 2]), (0, 60), (0, 60))
    asked = words(member.post(f"/games/{game['id']}/hands/1/delete", {"seen": game["version"]}))
    assert "Hand 1 would be deleted." in asked and "Ann would be on Phase 2." in asked


@pytest.mark.parametrize(
    ("points", "reason"),
    [(0, "Only whoever went out can have 0 points."), (7, "No cards add up to 7 points.")],
)
def test_a_total_that_no_number_of_cards_makes_is_not_blamed_on_their_number(api, points, reason):
    results = {"Ann": {"out": True}, "Ben": {"points": points, "out": False}}
    answer = api.call("POST", f"/games/{api.start('Ann', 'Ben')['id']}/hands", {"results": results})
    assert [problem["message"] for problem in answer.json["problems"]] == [reason]
