"""What is missing, what helps and what to discard, against brute force."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from scorekeeper.rules.cards import WILD, Card
from scorekeeper.rules.deck import full_deck
from scorekeeper.rules.editions import CLASSIC
from scorekeeper.rules.phases import parse_phase
from scorekeeper.rules.referee import advise, find_missing, table_group
from tests.referee import brute
from tests.referee.cases import some_group, some_hand, some_phase, some_rules

ONE_OF_EACH = "set4 run5 color5 colorrun4 evenodd6 colorevenodd4 colorrun3+set2+evenodd4"


def unseen(helpful, seen, rules):
    """Counted off a real deck: how many helpful cards are left in it, and how many cards in all."""
    deck = Counter(full_deck(rules.decks)) - Counter(seen)
    count = sum(n for card, n in deck.items() if card in helpful or Card(card.kind, card.number) in helpful)
    return count, deck.total()


def check_groups(distance, phase, cards):
    """The groups drawn are made of the hand's cards, and lack exactly what is missing."""
    assert tuple(part.group for part in distance.groups) == phase.groups
    positions = [position for part in distance.groups for position in part.positions]
    assert len(set(positions)) == len(positions) == phase.size - distance.missing
    for part in distance.groups:
        assert part.cards == tuple(cards[position] for position in part.positions)
        assert len(part.cards) + len(part.lacking) == part.group.size
        naturals = [card for card in part.cards if card != WILD]
        assert brute.could_be_in(part.group.kind, naturals, part.group.size)
        if part.group.kind.is_run and naturals:
            numbers = sorted([*part.numbers, *part.lacking])
            assert numbers == list(range(numbers[0], numbers[0] + part.group.size))


def check_missing(phase, cards, rules):
    distance = find_missing(phase, cards, rules)
    assert distance.exact
    assert distance.missing == brute.missing(phase, cards, rules)
    check_groups(distance, phase, cards)


def compare_missing(seed):
    rng = random.Random(seed)
    cards = [
        replace(card, colour=None) if seed % 5 == 0 and rng.random() < 0.3 else card
        for card in some_hand(rng, rng.randint(1, 11))
    ]
    check_missing(some_phase(rng, 12), cards, some_rules(rng))


def compare_outlook(seed):
    rng = random.Random(seed)
    rules, phase = replace(some_rules(rng), decks=rng.randint(1, 3)), some_phase(rng, 9)
    table = [table_group(*some_group(rng, rules, longest=4), rules) for _ in range(rng.randint(0, 2))]
    cards = some_hand(rng, rng.randint(1, 7))
    seen = [*cards, *(card for group in table for card in group.cards)]
    if Counter(seen) - Counter(full_deck(rules.decks)) or not brute.missing(phase, cards, rules):
        return False
    advice = advise(phase, cards, rules, table)
    helpful = brute.helpful(phase, cards, rules)
    count, hidden = unseen(helpful, seen, rules)
    assert advice.exact and not advice.can_lay
    assert list(advice.draws.helpful) == helpful
    assert (advice.draws.unseen, advice.draws.chance) == (count, count / hidden)

    def merit(card):
        rest = brute.without(cards, [card])
        count, _ = unseen(brute.helpful(phase, rest, rules), seen, rules)
        return -brute.missing(phase, rest, rules), count, rules.values.of(card)

    discard = advice.discard
    assert cards[discard.position] == discard.card
    assert merit(discard.card) == max(map(merit, set(cards)))
    assert list(discard.draws.helpful) == brute.helpful(phase, brute.without(cards, [discard.card]), rules)
    assert discard.draws.unseen == merit(discard.card)[1]
    return True


@pytest.mark.parametrize("first", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (200, 400))])
def test_missing_on_random_phases(first):
    for seed in range(first, first + 200):
        compare_missing(seed)


@pytest.mark.slow
@pytest.mark.parametrize("phase", [*CLASSIC.phases, *map(parse_phase, ONE_OF_EACH.split())], ids=str)
def test_missing_and_helpful_on_full_hands(phase):
    rng = random.Random(str(phase))
    for _ in range(25):
        check_missing(phase, some_hand(rng, 11), some_rules(rng))
    # Brute force takes seconds for each draw to a full hand that has three groups to fill.
    for _ in range(2):
        cards = rng.sample(full_deck(), 11 if len(phase.groups) < 3 else 7)
        assert list(advise(phase, cards, CLASSIC).draws.helpful) == brute.helpful(phase, cards, CLASSIC)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 100, 50))
def test_helpful_unseen_chance_and_discard(first):
    assert sum(map(compare_outlook, range(first, first + 50))) > 15
