import random
from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement, pairwise, product
from math import comb, prod

import pytest

from scorekeeper.rules.cards import WILD, natural
from scorekeeper.rules.deck import full_deck
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.options import read_rules
from scorekeeper.rules.phases import GroupKind, parse_phase
from scorekeeper.rules.problems import Refused
from scorekeeper.rules.referee import deal_odds, find_missing, generate_phases
from scorekeeper.rules.referee.odds_estimate import Trial, deal_many, trial_cost
from tests.referee import brute
from tests.referee.cases import some_phase, some_rules


def test_the_classic_phases():
    odds = [deal_odds(phase, CLASSIC) for phase in CLASSIC.phases]
    assert all(one.exact for one in odds)
    assert [round(one.probability * 100, 4) for one in odds] == [
        *(18.2752, 29.8093, 5.3418, 15.5690, 6.4882, 1.9926, 0.3321, 2.7672, 3.1123, 0.3523)
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cards", "options"),
    [
        ("set2+run2", 5, {}),
        ("set2+set2", 4, {"natural_per_group": True}),
        ("run2+run2", 4, {"decks": 2, "natural_per_group": True}),
        ("evenodd2+run2", 4, {"natural_per_group": True}),
        ("evenodd3+set2", 5, {"decks": 3}),
        ("run4", 5, {"decks": 2}),
        ("colorrun2", 3, {}),
        ("colorevenodd3", 3, {"decks": 2}),
        ("colorset3", 3, {"decks": 2}),
    ],
)
def test_exact_odds_against_every_hand(text, cards, options):
    phase, rules = parse_phase(text), read_rules(options)
    plain = [natural(card.number) if card.natural else card for card in full_deck(rules.decks)]
    deck = Counter(full_deck(rules.decks) if phase.needs_colour else plain)
    held = sum(
        prod(comb(deck[card], count) for card, count in Counter(hand).items())
        for hand in combinations_with_replacement(deck, cards)
        if not brute.missing(phase, hand, rules)
    )
    odds = deal_odds(phase, rules, cards)
    assert odds.exact and odds.probability == held / comb(deck.total(), cards)


@pytest.mark.parametrize(("cards", "decks"), [(7, 1), (11, 1), (12, 2), (20, 3)])
def test_seven_of_a_colour_by_formula(cards, decks):
    held = 0
    for colours in product(range(cards + 1), repeat=4):
        rest = cards - sum(colours)
        for wilds in range(max(0, 7 - max(colours)), rest + 1) if any(colours) else ():
            others = comb(8 * decks, wilds) * comb(4 * decks, rest - wilds)
            held += others * prod(comb(24 * decks, count) for count in colours)
    odds = deal_odds(CLASSIC.phase(8), replace(CLASSIC, decks=decks), cards)
    assert odds.probability == held / comb(108 * decks, cards)


@pytest.mark.parametrize("phase", CLASSIC.phases, ids=str)
def test_more_cards_never_lower_the_odds(phase):
    chances = [
        deal_odds(phase, CLASSIC, cards).probability for cards in (1, phase.size - 1, phase.size, 11, 30)
    ]
    assert chances[:2] == [0, 0]
    assert 0 < chances[2] < chances[3] < chances[4] <= 1


def test_the_hand_size_is_the_default_and_other_counts_are_refused():
    phase = CLASSIC.phase(1)
    assert deal_odds(phase, replace(CLASSIC, hand_size=12)) == deal_odds(phase, CLASSIC, 12)
    for cards in (0, 31, 2.5):
        with pytest.raises(Refused, match="expected_number"):
            deal_odds(phase, CLASSIC, cards)


@pytest.mark.slow
def test_a_trial_judges_each_deal_as_brute_force_does():
    held = 0
    for seed in range(60):
        rng = random.Random(seed)
        phase, rules, deals = some_phase(rng, 7), some_rules(rng), deal_many(32, 8, rng.randint(1, 3))
        if trial_cost(phase.groups) > 10_000:
            continue
        found = Trial(phase.groups, deals, rules.natural_per_group).run()
        rows = {**deals.naturals, WILD: deals.wilds}
        for i in range(32):
            hand = [card for card, row in rows.items() for holders in row if holders >> i & 1]
            assert found >> i & 1 == (not brute.missing(phase, hand, rules)), seed
        held += found.bit_count()
    assert held > 300


@pytest.mark.parametrize("phase", CLASSIC.phases, ids=str)
def test_random_deals_are_fair(phase):
    samples, chance = 16384, deal_odds(phase, CLASSIC).probability
    share = Trial(phase.groups, deal_many(samples, 10, 1), natural_each=False).run().bit_count() / samples
    assert share == pytest.approx(chance, abs=4 * (chance * (1 - chance) / samples) ** 0.5)


@pytest.mark.parametrize("text", ["colorrun3+set2+evenodd4", "colorrun2+colorrun2+colorrun2+set2"])
def test_an_estimate_says_so_and_agrees_with_shuffling(text):
    phase, rng, deck = parse_phase(text), random.Random(1), full_deck()
    odds = deal_odds(phase, CLASSIC)
    share = sum(find_missing(phase, rng.sample(deck, 10), CLASSIC).can_lay for _ in range(1000)) / 1000
    assert not odds.exact and 0 < odds.margin < 0.05
    assert odds.probability == pytest.approx(share, abs=odds.margin + 0.04)


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (1, {}),
        (10, {}),
        (30, {"hand_size": 7, "phases": [1], "natural_per_group": True}),
        (30, {"hand_size": 12, "decks": 3}),
    ],
)
def test_generated_phases_rise_in_difficulty_and_can_be_played(count, options):
    rules = read_rules(options)
    rated = generate_phases(count, rules, seed=count)
    assert all(a.odds.probability > b.odds.probability > 0 for a, b in pairwise(rated))
    assert all(r.odds == deal_odds(r.phase, rules) and r.phase.size < rules.hand_size for r in rated)
    listed = read_rules({**options, "phases": [str(r.phase) for r in rated]}).phases
    assert listed == tuple(r.phase for r in rated) and len(listed) == count


def test_a_seed_gives_one_list_with_many_kinds_of_group():
    rated = generate_phases(10, CLASSIC, seed=1)
    assert rated == generate_phases(10, CLASSIC, seed=1) != generate_phases(10, CLASSIC, seed=2)
    assert {group.kind for r in rated for group in r.phase.groups} == set(GroupKind) - {GroupKind.COLORSET}


@pytest.mark.parametrize("count", [0, 31])
def test_a_list_of_no_possible_length_is_refused(count):
    with pytest.raises(Refused, match="expected_number"):
        generate_phases(count, CLASSIC, seed=1)
