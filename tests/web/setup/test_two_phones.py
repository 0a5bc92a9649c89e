"""No set-up form undoes a change that its user never saw."""

import pytest

from tests.games.test_corrected_games import join_form, seats_of
from tests.support.clients import column, words
from tests.support.forms import change, fields, send
from tests.support.world import Page


@pytest.fixture
def rules_page(api, member):
    return member.get(f"/games/{api.start()['id']}/rules/edit")


def rules_of(api):
    return api.call("GET", "/games").json["games"][0]["rules"]


def test_corrections_of_different_rules_are_both_kept(api, member, rules_page):
    send(member, rules_page, phases="first5", wild="50")
    send(member, rules_page, must_discard="y", skip="20")
    rules = rules_of(api)
    assert (len(rules["phases"]), rules["must_discard"]) == (5, True)
    assert (rules["values"]["wild"], rules["values"]["skip"]) == (50, 20)


def test_corrections_of_the_same_rule_are_both_shown_first(api, member, rules_page):
    send(member, rules_page, phases="first5", must_discard="y")
    asked = send(member, rules_page, phases="first7")
    assert "“First 5 phases · Must discard”. With yours they would be “First 7 phases · Must" in words(asked)
    assert (fields(asked)["phases"], len(rules_of(api)["phases"])) == (["first7"], 5)
    send(member, asked, confirmed="1")
    assert (len(rules_of(api)["phases"]), rules_of(api)["must_discard"]) == (7, True)


def test_corrections_that_do_not_fit_together_say_why(api, member, rules_page):
    send(member, rules_page, phases="first", first="1", hand_size="7")
    refused = send(member, rules_page, phases="first7")
    assert (refused.status_code, "a hand holds only 7" in words(refused)) == (422, True)


def test_a_rule_set_keeps_both_changes_and_shows_a_clash(api, member):
    send(member, member.get("/rule-sets/new"), name="Ours")
    page = member.get("/rule-sets/1")
    send(member, page, name="Quick", phases="first5")
    send(member, page, must_discard="y")
    assert "Quick First 5 phases · Must discard" in words(member.get("/rule-sets"))
    asked = send(member, page, phases="first7")
    assert "Save again to keep yours." in words(asked)
    assert "Quick First 7 phases · Must discard" in words(send(member, asked))


@pytest.mark.parametrize("progress", ["in_order", "any_order"])
def test_an_old_join_form_seats_someone_at_todays_level(api, member, progress):
    game = api.start("Ann", "Ben", progress=progress)
    form = join_form(member, game)
    api.play(game, ({"out": True, "phase": 1}, {"points": 15, "phase": 1}))
    member.post(f"{seats_of(game)}/join", form | {"name": "Cy"})
    assert (column(api.game(game), "completed")[2], column(api.game(game), "total")[2]) == ([1], 15)


def test_an_old_order_of_seats_is_saved_only_once_the_new_one_was_seen(api, member):
    def reseat(page):
        form = next(form.data for form in Page(page).forms if form.action.endswith("/reseat"))
        return member.post(f"{seats_of(game)}/reseat", form | {"players": [1, 0, 2]})

    game = api.start("Ann", "Ben", "Cy")
    page = member.get(seats_of(game))
    change(api, game, "reseat", players=["Cy", "Ben", "Ann"])
    asked = reseat(page)
    assert "Someone else has changed this to “Cy, Ben, and Ann”" in words(asked)
    assert column(api.game(game), "name") == ["Cy", "Ben", "Ann"]
    reseat(asked)
    assert column(api.game(game), "name") == ["Ben", "Ann", "Cy"]


def test_a_new_colour_keeps_another_phones_new_name(api, member):
    api.start()
    form = next(form.data for form in Page(member.get("/roster/1")).forms if "colour" in form.data)
    member.post("/roster/1", form | {"name": "Anna"})
    member.post("/roster/1", form | {"colour": "7"})
    assert {"name": "Anna", "colour": 7}.items() <= api.call("GET", "/export").json["players"][0].items()
