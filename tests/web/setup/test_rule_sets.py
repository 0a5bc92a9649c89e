import pytest

from scorekeeper.games import rule_sets
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.options import read_rules
from scorekeeper.rules.problems import Refused
from tests.support.clients import Api, Visitor, words
from tests.support.forms import fields, games, send

TWO = ["Ann", "Ben"]


def save(member, name, **chosen):
    return send(member, member.get("/rule-sets/new"), name=name, **chosen)


@pytest.mark.both_databases
def test_the_default_is_preselected_on_the_page_and_not_in_the_api(api, member):
    assert "Sunday Even phases · Floating Default" in words(
        save(member, "Sunday", phases="even", floating="y", is_default="y")
    )
    page = member.get("/games/new")
    assert fields(page)["preset"] == ["1"]
    send(member, page, name=TWO)
    assert games(api)[0]["rules"] == read_rules({"phases": [2, 4, 6, 8, 10], "floating": True}).to_dict()
    assert api.call("POST", "/games", {"players": TWO}).json["rules"] == CLASSIC.to_dict()
    member.post("/rule-sets/default", {"rule_set": ""})
    assert fields(member.get("/games/new"))["preset"] == ["classic"]


def test_a_saved_set_is_one_choice_and_combines_with_others(api, member):
    save(member, "Quick", phases="own", phase=["run4", "color5"], wild="50")
    send(member, member.get("/games/new"), name=TWO, preset="1", progress="any_order")
    meant = {"phases": ["run4", "color5"], "values": {"wild": 50}, "progress": "any_order"}
    assert games(api)[0]["rules"] == read_rules(meant).to_dict()


@pytest.mark.both_databases
def test_changing_or_deleting_a_set_changes_no_game(api, member):
    save(member, "Sunday", phases="first5", is_default="y")
    send(member, member.get("/games/new"), name=TWO)
    before = games(api)
    assert "Monday Odd phases Default" in words(
        send(member, member.get("/rule-sets/1"), name="Monday", phases="odd")
    )
    assert "“Monday” will be deleted" in words(member.post("/rule-sets/1/delete"))
    assert "Monday" not in words(member.post("/rule-sets/1/delete", {"confirmed": "1"}))
    assert games(api) == before


def test_a_set_needs_a_name_of_its_own(member):
    save(member, "Sunday", phases="odd")
    assert words(save(member, "Sunday", phases="odd")).count("Odd phases") == 1
    for name, why in [("sunday ", "already a rule set called “Sunday”"), (" ", "cannot be empty")]:
        refused = save(member, name, phases="even")
        assert (refused.status_code, why in words(refused), fields(refused)["phases"]) == (
            422,
            True,
            ["even"],
        )


def test_another_family_cannot_reach_a_set(app, member):
    save(member, "Sunday", phases="odd")
    other = Visitor(app, Api(app).link)
    for visitor, status in ((other, 404), (member, 200)):
        assert ("Sunday" in visitor.get("/games/new").text) is (visitor is member)
        assert visitor.get("/rule-sets/1").status_code == status
        assert visitor.post("/rule-sets/default", {"rule_set": "1"}).status_code == status
        assert visitor.post("/rule-sets/1/delete", {"confirmed": "1"}).status_code == status


def test_a_family_has_one_default_and_a_limit(family):
    short = read_rules({"phases": [1]})
    assert rule_sets.default_rules(family) == CLASSIC
    rule_sets.save_rule_set(family, "A", CLASSIC, default=True)
    rule_sets.save_rule_set(family, "B", short, default=True)
    assert [(s.name, s.is_default) for s in rule_sets.rule_sets(family)] == [("B", True), ("A", False)]
    assert rule_sets.default_rules(family) == short
    for number in range(3, 51):
        rule_sets.save_rule_set(family, f"Set {number}", short)
    with pytest.raises(Refused, match="too_many_rule_sets"):
        rule_sets.save_rule_set(family, "C", short)


@pytest.mark.parametrize(("name", "language"), [(" classic", "en"), ("Classic", "de"), ("Klassisch", "de")])
def test_no_rule_set_is_named_like_the_classic_game(api, member, name, language):
    form = fields(member.get("/rule-sets/new")) | {"name": name}
    assert member.post("/rule-sets/new", form, headers={"Accept-Language": language}).status_code == 422
    assert api.call("GET", "/export").json["rule_sets"] == []


def test_start_and_save_keep_a_name_and_a_tick_under_save_as_our_rules(api, member):
    named = {"rules_name": "Quick", "rules_default": "y", "phases": "first5"}
    table = send(member, member.get("/games/new"), name=["Ann", "Ben"], **named)
    assert "Quick First 5 phases Default" in words(member.get("/rule-sets"))
    editing = member.get(f"{table.request.path}/rules/edit")
    taken = send(member, editing, phases="first7", rules_name="quick")
    assert taken.status_code == 422 and len(games(api)[0]["rules"]["phases"]) == 5
    send(member, editing, phases="first7", rules_name="Longer")
    assert "Longer First 7 phases" in words(member.get("/rule-sets"))


@pytest.mark.parametrize("way_back", [{"phases": "own"}, {"edit": "restore"}])
def test_an_own_list_outlasts_a_tap_on_classic_and_a_reload(member, way_back):
    own = ["1:run4", "2:color5"]
    page = send(member, member.get("/games/new"), phases="own", phase=own, edit="redraw")
    page = send(member, page, preset="classic", edit="redraw")
    assert len(fields(page)["phase"]) == 10
    page = member.get("/games/new", query_string={name: fields(page)[name] for name in ("shown", "base")})
    page = send(member, page, **{"edit": "redraw"} | way_back)
    assert (fields(page)["phases"], fields(page)["phase"]) == (["own"], own)
