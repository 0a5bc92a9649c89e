"""Starting the next game in one tap, and keeping rules from where they were entered."""

from tests.support.clients import column, words
from tests.support.forms import change, games, send
from tests.support.world import Page

OWN = {"phases": "own", "phase": ["set4+set4", "run9"]}


def again_form(member):
    return next(form for form in Page(member.get("/")).forms if form.action.endswith("/again"))


def test_same_as_last_time_starts_the_last_players_and_rules_once(api, member):
    assert "Same as last time" not in words(member.get("/"))
    api.start("Eve", "Flo")
    last = change(api, api.start("Cy", "Ann", "Ben", phases=[2, 4], floating=True), "leave", player="Ann")
    change(api, last, "abandon")
    form = again_form(member)
    paths = {member.post(form.action, form.data).request.path for _ in range(2)}
    new, *others = games(api)
    assert (paths, len(others)) == ({f"/games/{new['id']}"}, 2)
    assert (column(new, "name"), new["rules"]) == (["Cy", "Ben"], last["rules"])


def test_games_to_carry_on_show_who_is_on_which_phase(api, member):
    api.play(api.start("Ann", "Ben", phases=[2, 4, 6]), (0, 60))
    api.play(api.start("Cy", "Dee", progress="any_order"), ({"out": True, "phase": 7}, 60))
    api.start("Eve", "Flo")
    home = words(member.get("/"))
    assert "Phase 4 Ann Phase 2 Ben" in home
    assert "1/10 Cy 0/10 Dee" in home


def test_rules_are_saved_on_new_game_without_starting_or_losing_anything(api, member):
    page = send(member, member.get("/games/new"), name=["Ann", "Ben"], save_rules=1, rules_default="y", **OWN)
    assert (page.status_code, "Saved as “Our rules”" in words(page), games(api)) == (200, True, [])
    send(member, page)
    send(member, member.get("/games/new"), name=["Cy", "Dee"])
    assert [game["rules"]["phases"] for game in games(api)] == [["set4+set4", "run9"]] * 2
    assert column(games(api)[1], "name") == ["Ann", "Ben"]


def test_a_running_games_rules_are_saved_and_a_taken_name_is_refused(api, member):
    game = api.start(phases=["set4+set4", "run9"])
    edit = f"/games/{game['id']}/rules/edit"
    send(member, member.get(edit), save_rules=1, rules_name="Sunday")
    assert "Sunday" in words(member.get("/rule-sets"))
    refused = send(member, member.get(edit), save_rules=1, rules_name="sunday", floating="y")
    assert (refused.status_code, 'id="rules_name-error"' in refused.text) == (422, True)
    assert api.game(game) == game
