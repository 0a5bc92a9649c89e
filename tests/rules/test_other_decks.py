"""Purple cards, coloured Wilds, sets in one colour, and tables that do not count cards."""

import pytest

from scorekeeper.rules import Entry, check_meld, doubt_hand, parse_groups, read_rules, replay_game, settle
from scorekeeper.rules.cards import format_groups
from scorekeeper.rules.editions import PHASE_LISTS
from scorekeeper.rules.phases import parse_phase
from scorekeeper.rules.problems import Refused
from scorekeeper.rules.referee import deal_odds, read_dictation
from scorekeeper.rules.rulings import meld_miscount


@pytest.mark.parametrize(
    ("language", "text", "cards"),
    [
        ("en", "purple 7, Purple 8, 9 purple", "B7 B8 B9"),
        ("en", "two purple sevens", "B7 B7"),
        ("de", "lila sieben, violette acht", "B7 B8"),
        ("es", "siete morado, ocho violeta", "B7 B8"),
        ("fr", "sept violet, huit mauve", "B7 B8"),
        ("en", "Blue wild", "W"),
        ("en", "red 7 blue wild green 8", "R7 W G8"),
        ("en", "red 7 blue wild", "R7 W"),
        ("en", "7 red wild blue wild", "R7 W W"),
        ("en", "red seven, two yellow wilds", "R7 W W"),
        ("de", "rote sieben blauer Joker", "R7 W"),
        ("es", "siete rojo comodín azul", "R7 W"),
        ("fr", "joker bleu", "W"),
        ("en", "blue skip, two blue skips", "S S S"),
    ],
)
def test_purple_is_the_fourth_colour_and_a_wilds_colour_means_nothing(language, text, cards):
    assert format_groups(read_dictation(text, language)) == cards


@pytest.mark.parametrize("text", ["blue", "red blue wild"])
def test_a_colour_without_a_card_is_still_refused(text):
    with pytest.raises(Refused):
        read_dictation(text)


def test_ravensburgers_joker_costs_twenty():
    rules = read_rules({"edition": "ravensburger"})
    assert (rules.values.total(parse_groups("purple 7, 12, S, W")[0]), rules.phases) == (
        50,
        read_rules(None).phases,
    )


@pytest.mark.parametrize(
    ("cards", "problems"),
    [
        ("R7 R7 W", []),
        ("R7 B7 W", ["mixed_colours"]),
        ("R7 R8 W", ["mixed_numbers"]),
        ("R7 W", ["group_short"]),
    ],
)
def test_a_colour_set_has_one_number_and_one_colour(cards, problems):
    verdict = check_meld(parse_phase("colorset3"), parse_groups(cards), read_rules(None))
    assert [
        problem.code for problem in verdict.problems if problem.code != "group_short" or cards == "R7 W"
    ] == problems


def test_the_odds_of_a_colour_set_in_two_cards_are_counted_by_hand():
    twins, with_a_wild, deals = 48, 96 * 8, 108 * 107 // 2
    odds = deal_odds(parse_phase("colorset2"), read_rules(None), 2)
    assert (odds.probability, odds.exact) == (pytest.approx((twins + with_a_wild) / deals), True)


@pytest.mark.parametrize(("check", "doubts"), [(True, 3), (False, 0)])
def test_counts_totals_and_copies_are_doubted_only_if_they_are_checked(check, doubts):
    rules = read_rules({"check_counts": check})
    deal = replay_game(rules, [0, 1, 2], 0, []).deal
    results = settle(deal, {0: Entry(out=True), 1: Entry(points=403), 2: Entry(cards="W " * 13)})
    assert len(doubt_hand(deal, results)) == doubts
    assert bool(meld_miscount(14, rules)) is check


@pytest.mark.parametrize("name", PHASE_LISTS)
def test_a_ready_made_list_fits_the_classic_hand(name):
    phases = [str(phase) for phase in PHASE_LISTS[name]]
    assert list(map(str, read_rules({"phases": phases}).phases)) == phases


def test_a_colour_set_that_the_decks_cannot_make_is_refused():
    with pytest.raises(Refused, match="too_many_copies"):
        read_rules({"phases": ["colorset11"], "hand_size": 12})
    assert read_rules({"phases": ["colorset11"], "hand_size": 12, "decks": 2}).phases[0].size == 11
