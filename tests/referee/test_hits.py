import random

import pytest

from scorekeeper.rules.cards import SKIP, WILD, Colour, format_cards, natural, parse_cards
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.options import read_rules
from scorekeeper.rules.referee import check_hit, table_group
from tests.referee import brute
from tests.referee.cases import KINDS, RUNS, group, some_group, some_hand, some_rules
from tests.referee.replay import play_hit

EVERY_CARD = [*(natural(number, colour) for number in range(1, 13) for colour in Colour), WILD, SKIP]


def hit(laid, cards):
    return check_hit(group(laid), parse_cards(cards), CLASSIC)


@pytest.mark.parametrize(
    ("laid", "cards", "numbers"),
    [
        ("run: 4 W 6 7", "8 9", [8, 9]),
        ("run: 4 W 6 7", "9 3 8 2", [8, 9, 3, 2]),
        ("run: 4 5 6 7", "W 2", [3, 2]),
        ("run: 4 5 6 7", "W", [8]),
        ("run: 9 10 11 12", "W", [8]),
        ("run: W 5 6 7", "3", [3]),
        ("run: 7 6 5 W", "8", [8]),
        ("set: 7 7 W", "7 W", [7, 7]),
        ("color: B1 B3 W", "B12 W", [12, None]),
        ("evenodd: 1 3 W", "11", [11]),
        ("set: W W W", "9 9", [9, 9]),
    ],
)
def test_legal_hits_come_in_playing_order(laid, cards, numbers):
    verdict = hit(laid, cards)
    assert verdict.legal
    assert [one.number for one in verdict.hits] == numbers


@pytest.mark.parametrize(
    ("laid", "cards", "code", "at_fault"),
    [
        ("run: 4 W 6 7", "5", "hit_wild_stays", (0,)),
        ("run: W 5 6 7", "4", "hit_wild_stays", (0,)),
        ("run: 4 5 6 7", "6", "hit_number_taken", (0,)),
        ("run: 4 5 6 7", "8 8", "hit_number_taken", (1,)),
        ("run: 4 5 6 7", "8 10", "hit_gap", (1,)),
        ("run: 9 10 11 12", "1", "hit_wraps", (0,)),
        ("run: 1 2 3 4", "12", "hit_wraps", (0,)),
        ("run: 1 2 3 4 5 6 7 8 9 10 11 12", "W", "hit_run_full", (0,)),
        ("run: 1 2 3 4 5 6 7 8 9 10 11", "12 W", "hit_run_full", (1,)),
        ("set: 7 7 7", "7 8", "hit_wrong_number", (1,)),
        ("set: 7 7 7", "S", "hit_skip", (0,)),
        ("color: B1 B3 B7", "S", "hit_skip", (0,)),
        ("color: B1 B3 B7", "R7", "hit_wrong_colour", (0,)),
        ("colorevenodd: B1 B3 B7", "B2", "hit_wrong_parity", (0,)),
        ("color: B1 B3 B7", "9", "colours_needed", (0,)),
        ("color: 1 3 7", "B9", "colours_needed", ()),
        ("set: R7 R7 B7", "R7", "too_many_copies", (0,)),
        ("run: 4 5 9", "6", "illegal_table_group", ()),
    ],
)
def test_illegal_hits_name_the_cause_and_the_cards(laid, cards, code, at_fault):
    assert [(problem.code, problem.cards) for problem in hit(laid, cards).problems] == [(code, at_fault)]


@pytest.mark.parametrize(
    ("laid", "accepted"),
    [
        ("run: 4 W 6 7", "3 8 W"),
        ("run: 11 12 W", "9 W"),
        ("colorrun: R1 R2 W", "R4 W"),
        ("set: W 9 W", "9 W"),
        ("run: 1 2 3 4 5 6 7 8 9 10 11 12", ""),
        ("set: 7 8", ""),
    ],
)
def test_what_a_group_accepts(laid, accepted):
    assert format_cards(group(laid).accepts) == accepted


def test_an_all_wild_group_is_illegal_where_each_needs_a_natural_card():
    (problem,) = group("set: W W W", read_rules({"natural_per_group": True})).problems
    assert [reason.code for reason in problem.params["reasons"]] == ["natural_per_group"]


def test_accepted_cards_against_brute_force():
    for seed in range(300):
        rng = random.Random(seed)
        rules = some_rules(rng)
        kind, laid = some_group(rng, rules, longest=12)
        accepts, states = table_group(kind, laid, rules).accepts, brute.readings(kind, laid)
        for card in EVERY_CARD:
            listed = card in accepts or (card.natural and natural(card.number) in accepts)
            assert listed == any(brute.hit_once(state, card) for state in states), seed


def test_chains_against_brute_force():
    legal = 0
    for seed in range(4000):
        rng = random.Random(seed)
        rules = some_rules(rng)
        kind, laid = some_group(rng, rules, rng.choice([KINDS, RUNS]), longest=12)
        cards, states = tuple(some_hand(rng, rng.randint(1, 6))), brute.readings(kind, laid)
        verdict = check_hit(table_group(kind, laid, rules), cards, rules)
        fewest_left = min(len(left) for state in states for left in brute.after_hits(state, cards))
        assert len(cards) - len(verdict.hits) == fewest_left, seed
        misfits = [problem for problem in verdict.problems if problem.code != "too_many_copies"]
        assert bool(misfits) == bool(fewest_left), seed
        marked = [position for problem in misfits for position in problem.cards]
        assert sorted([*marked, *(one.position for one in verdict.hits)]) == list(range(len(cards)))
        for one in verdict.hits:
            assert cards[one.position] == one.card
            states = play_hit(states, one)
        legal += verdict.legal
    assert legal > 400
