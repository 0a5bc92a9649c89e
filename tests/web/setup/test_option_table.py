"""Every switch and number in the table of options reaches the forms, the pages, the API and the key."""

from dataclasses import dataclass
from typing import Annotated

import pytest
from jsonschema import validate

from scorekeeper.rules import CLASSIC, Rules, read_rules, ruleset
from scorekeeper.rules.option_kinds import Switch, options_of
from scorekeeper.rules.ruleset import HOUSE_NUMBERS, NUMBER_OPTIONS, SWITCHES
from tests.support.clients import words
from tests.support.forms import fields, games, send

#: An option's name and another value than its default, what a form sends for that, and its words.
CHANGES = [
    *((name, not each.default, {each.checkbox: "y"}, each.label) for name, each in SWITCHES.items()),
    *(
        (name, most, {name: str(most)}, each.summary % {"count": most})
        for name, each in (NUMBER_OPTIONS | HOUSE_NUMBERS).items()
        for most in each.allowed[-1:]
    ),
]
each_change = pytest.mark.parametrize(
    ("name", "value", "sent", "label"), CHANGES, ids=[c[0] for c in CHANGES]
)


@each_change
def test_an_option_goes_from_the_form_to_the_game_and_back(api, member, name, value, sent, label):
    send(member, member.get("/games/new"), name=["Ann", "Ben"], **sent)
    (game,) = games(api)
    assert game["rules"] == read_rules({name: value}).to_dict() != CLASSIC.to_dict()
    shown = fields(member.get(f"/games/{game['id']}/rules/edit"))
    assert {field: shown[field][0] for field in sent} == sent
    assert label in words(member.get(f"/games/{game['id']}/sheet"))
    schema = api.call("GET", "/openapi.json").json["components"]["schemas"]["Rules"]
    validate(value, schema["properties"][name])


@pytest.mark.parametrize("switch", SWITCHES.values(), ids=SWITCHES)
def test_the_rules_page_has_each_switch_and_a_link_without_it_leaves_it_off(member, switch):
    ticked = f'name="{switch.checkbox}" value="1" checked'
    link = "/rules?rules=classic&changes=classic"
    assert ticked in member.get(f"{link}&{switch.checkbox}=1").text
    assert ticked not in member.get(link).text


@pytest.mark.parametrize("default", [False, True])
def test_a_new_option_changes_a_key_only_away_from_its_default(monkeypatch, default):
    @dataclass(frozen=True)
    class LaterRules(Rules):
        later: Annotated[bool, Switch("Later", "")] = default

    key = ruleset.rules_key(CLASSIC)
    monkeypatch.setattr(ruleset, "OPTIONS", options_of(LaterRules))
    assert ruleset.rules_key(LaterRules(**vars(CLASSIC))) == key
    assert ruleset.rules_key(LaterRules(**vars(CLASSIC), later=not default)) != key


@pytest.mark.parametrize(("field", "text"), [("progress", "backwards"), ("edition", "tiles"), ("wild", "-1")])
def test_a_value_that_no_control_offers_is_refused_by_name(api, member, field, text):
    page = send(member, member.get("/games/new"), name=["Ann", "Ben"], **{field: text})
    assert (page.status_code, games(api)) == (422, [])
    assert f"“{text}”" in words(page)
