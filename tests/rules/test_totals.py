from collections import Counter
from dataclasses import asdict
from random import Random

import pytest

from scorekeeper.rules.cards import parse_cards
from scorekeeper.rules.deck import cards_left, fit_together, possible_totals
from tests.rules import brute
from tests.rules.chance import random_values
from tests.rules.table import FACE, rules, seeds


def fives(first, last):
    return set(range(first, last + 1, 5))


@pytest.mark.parametrize(
    ("phases", "counts", "totals"),
    [
        ([None], [10], fives(50, 230)),
        ([1], [1, 2, 3, 4], fives(5, 90) | {100}),
        ([2, 4, 8, 9], [1, 2, 3], fives(5, 65) | {75}),
        ([3, 5, 7, 10], [1, 2], fives(5, 40) | {50}),
        ([6], [1], {5, 10, 15, 25}),
    ],
)
def test_what_can_be_left_at_the_end_of_a_classic_hand(phases, counts, totals):
    for phase in map(rules().phase, phases):
        assert list(cards_left(rules(), phase)) == counts
        assert possible_totals(rules(), phase) == totals


def test_totals_follow_the_house_rules():
    sixth = rules().phase(6)
    assert possible_totals(rules(floating=True), sixth) == {0, 5, 10, 15, 25}
    assert possible_totals(rules(values=FACE), sixth) == {*range(1, 13), 15, 25}
    assert possible_totals(rules(hand_size=9), sixth) == set()
    assert max(possible_totals(rules(decks=2), None)) == 250
    assert min(possible_totals(rules(values=FACE), None)) == 12


def test_possible_totals_are_those_of_every_handful_the_deck_allows():
    for seed in seeds(60):
        rng = Random(seed)
        hand_size, floating, decks = rng.randint(7, 12), rng.random() < 0.3, rng.randint(1, 3)
        values = random_values(rng)
        # Face values for the low cards make too many handfuls to list beyond a few cards.
        room = rng.randint(0, 3 if values["low"] == "face" else hand_size - 2)
        played = rules(
            phases=[f"color{hand_size - room}"],
            hand_size=hand_size,
            floating=floating,
            decks=decks,
            values=values,
        )
        cases = [(played.phases[0], range(not floating, room + 1))]
        cases += [(None, [hand_size])] * ("face" not in values.values())
        for phase, counts in cases:
            handfuls = brute.holdings(brute.supply(values, decks), counts)
            assert possible_totals(played, phase) == {brute.points(cards, values) for cards in handfuls}


def crowded_table(rng, played, counts):
    """Cards already shown, and totals that are each possible but often need the same scarce cards."""
    values = asdict(played.values)
    left, shown = brute.supply(values), []
    for card in left:
        shown += [card] * rng.choice([0, left[card] // 2, max(0, left[card] - 3)])
    totals = []
    for held in rng.choices(counts, k=rng.randint(1, 5)):
        cards = rng.sample(list(left.elements()), rng.choice(held))
        totals.append((brute.points(cards, values), held))
    possible = brute.can_hold_together(left - Counter(shown), values, totals)
    return [card for text in shown for card in parse_cards(text)], totals, possible


def test_totals_fit_together_exactly_if_one_deck_can_supply_them():
    seen = Counter()
    for seed in seeds(120):
        rng = Random(seed)
        played = rules(values=rng.choice([None, random_values(rng, face=False)]))
        shown, totals, possible = crowded_table(rng, played, [range(1, 2), range(1, 5), range(7, 8)])
        assert fit_together(played, shown, totals) == possible, seed
        seen[possible] += 1
    assert min(seen[True], seen[False]) > 20


def test_face_totals_that_one_deck_can_supply_always_fit():
    for seed in seeds(60):
        rng = Random(seed)
        played = rules(values=FACE)
        shown, totals, possible = crowded_table(rng, played, [range(1, 2), range(1, 3)])
        assert fit_together(played, shown, totals) or not possible, seed


def test_two_face_totals_cannot_both_use_all_the_ones():
    lowest = (12, range(10, 11))
    assert fit_together(rules(values=FACE), [], [lowest])
    assert not fit_together(rules(values=FACE), [], [lowest, lowest])
