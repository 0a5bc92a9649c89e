import json
from dataclasses import replace
from random import Random

import pytest

from scorekeeper.rules.options import read_phase, read_rules
from scorekeeper.rules.ruleset import Values
from tests.rules.chance import random_rules
from tests.rules.table import codes, refusal, rules, seeds

CLASSIC = "set3+set3 set3+run4 set4+run4 run7 run8 run9 set4+set4 color7 set5+set2 set5+set3"
MASTER_DE = (
    "set2+set2+set2+set2 color6 set4+run4 run8 color7 run9 set4+set4 colorrun4+set3 set5+set3 set5+colorrun3"
)
FLIP = (
    "colorrun2+colorrun2 colorrun2+set2 colorrun2+set3 colorrun3+set2 colorrun4+set2 set3+set3 "
    "colorrun3+set3 colorrun5+set2 colorrun2+set4 colorrun3+set2+set2"
)


def listed(played):
    return [(phase.number, str(phase)) for phase in played.phases]


def test_every_key_is_optional_and_defaults_to_the_classic_game():
    spelled_out = {
        "edition": "classic",
        "progress": "in_order",
        "decks": 1,
        "hand_size": 10,
        "values": {"low": 5, "high": 10, "skip": 15, "wild": 25},
        **dict.fromkeys(["natural_per_group", "must_discard", "floating"], False),
    }
    assert (
        read_rules(None)
        == read_rules({})
        == read_rules(spelled_out)
        == read_rules(dict.fromkeys(spelled_out))
    )


@pytest.mark.parametrize(
    ("edition", "phases", "progress", "values", "known"),
    [
        ("classic", CLASSIC, "in_order", Values(5, 10, 15, 25), True),
        ("masters", CLASSIC, "any_order", Values(5, 10, 15, 25), False),
        ("master_de", MASTER_DE, "in_order", Values(5, 10, 20, 20), False),
        ("flip", FLIP, "in_order", Values(5, 10, 15, 25), False),
    ],
)
def test_an_edition_holds_what_is_known_and_classic_values_for_the_rest(
    edition, phases, progress, values, known
):
    played = rules(edition=edition)
    assert listed(played) == list(enumerate(phases.split(), 1))
    assert (played.progress, played.values, played.deck_known) == (progress, values, known)


def test_an_edition_can_be_changed_one_value_at_a_time():
    assert rules(edition="master_de", values={"wild": 30}).values == Values(5, 10, 20, 30)
    assert listed(rules(edition="flip", phases=[2])) == [(2, "colorrun2+set2")]


def test_a_list_of_classic_numbers_keeps_them():
    assert listed(rules(phases=[8, "4", 6.0])) == [(8, "color7"), (4, "run7"), (6, "run9")]


def test_a_list_with_a_custom_or_repeated_phase_is_numbered_from_one():
    assert listed(rules(phases=[4, "colorrun4+set3"])) == [(1, "run7"), (2, "colorrun4+set3")]
    assert listed(rules(phases=[4, 4])) == [(1, "run7"), (2, "run7")]


def test_floating_implies_must_discard():
    assert rules(floating=True, must_discard=False).must_discard
    assert not rules(must_discard=True).floating


def test_the_limits_themselves_are_allowed():
    most = rules(phases=["run12"] * 30, decks=3, hand_size=12, values={"low": 0, "wild": 500})
    assert (len(most.phases), most.decks, most.hand_size, most.values) == (30, 3, 12, Values(0, 10, 15, 500))
    assert rules(hand_size=7, phases=[4]).hand_size == 7


@pytest.mark.parametrize(
    ("data", "code", "field"),
    [
        ([], "expected_object", "rules"),
        ({"jokers": 2}, "unknown_key", "rules"),
        ({"edition": "tiles"}, "unknown_choice", "edition"),
        ({"edition": ["flip"]}, "unknown_choice", "edition"),
        ({"progress": "backwards"}, "unknown_choice", "progress"),
        *[({"decks": decks}, "expected_number", "decks") for decks in (0, 4, 1.5, True, "2")],
        *[({"hand_size": size}, "expected_number", "hand_size") for size in (6, 13)],
        ({"floating": "yes"}, "expected_switch", "floating"),
        ({"values": 5}, "expected_object", "values"),
        ({"values": {"joker": 5}}, "unknown_key", "values"),
        ({"values": {"wild": "face"}}, "expected_number", "values.wild"),
        *[({"values": {"low": low}}, "expected_number", "values.low") for low in (-1, 501, 2.5)],
        *[({"phases": phases}, "phase_count", "phases") for phases in ([], [1] * 31, "run7", 5)],
        *[({"phases": [phase]}, "unknown_phase", "phases") for phase in (0, 11, True, None, [1], "²")],
        *[({"phases": [phase]}, "unreadable_phase", "phases") for phase in ("", "set", "flush5", "set3+")],
        ({"phases": ["set1"]}, "group_too_small", "phases"),
        ({"phases": ["run13"]}, "run_beyond_deck", "phases"),
        ({"phases": ["+".join(["set2"] * 6)], "hand_size": 12}, "too_many_groups", "phases"),
        ({"phases": ["set6+run5"]}, "phase_beyond_hand", "phases"),
        ({"hand_size": 8}, "phase_beyond_hand", "phases"),
        ({"phases": [1, 2], "numbers": [1]}, "numbers_mismatch", "numbers"),
        ({"numbers": [1]}, "numbers_mismatch", "numbers"),
    ],
)
def test_rules_that_make_no_sense_are_refused_naming_the_field(data, code, field):
    (problem,) = refusal(read_rules, data)
    assert (problem.code, problem.params.get("field", problem.params.get("within"))) == (code, field)


def test_every_faulty_field_is_listed():
    problems = refusal(rules, edition="tiles", decks=9, phases=["run13", 11])
    assert codes(problems) == ["unknown_choice", "expected_number", "run_beyond_deck", "unknown_phase"]


def test_a_misspelt_key_is_answered_with_the_keys_there_are():
    (problem,) = refusal(rules, editon="flip")
    assert {"edition", "phases", "floating"} <= set(problem.params["known"].split(", "))


@pytest.mark.parametrize("value", [2, "2", " 2 ", "set3+run4", "Set 3 + RUN 4"])
def test_a_phase_is_its_number_or_its_groups(value):
    assert read_phase(value, rules()) == rules().phase(2)


def test_a_phase_on_no_list_has_no_number_and_must_fit_the_hand():
    assert read_phase("colour7", rules(phases=[1])) == replace(rules().phase(8), number=0)
    assert codes(refusal(read_phase, 8, rules(phases=[1]))) == ["unknown_phase"]
    assert codes(refusal(read_phase, "run11", rules())) == ["phase_beyond_hand"]


def test_stored_rules_read_back_the_same():
    for seed in seeds(200):
        played = random_rules(Random(seed))
        assert read_rules(json.loads(json.dumps(played.to_dict()))) == played
