from collections import Counter
from random import Random

import pytest

from scorekeeper.rules import grouping
from tests.rules import brute
from tests.rules.chance import KINDS, natural_group, phase_text, random_groups
from tests.rules.table import judge, seeds

# An edition whose deck is not known, so that only the groups are judged.
ANY_DECK = {"edition": "masters", "hand_size": 12}


def near_meld(rng, groups, extra):
    """A lay-down with some cards made Wild or stripped of colour, and often one or two spoilt."""
    wild, plain = rng.choice([0, 0.15, 0.4, 0.75]), rng.choice([0, 0, 0.3, 1])
    piles = [natural_group(rng, kind, min(12, size + rng.choice(extra))) for kind, size in groups]
    for pile in rng.choices(piles, k=rng.choice([0, 1, 1, 2])):
        at = rng.randrange(len(pile))
        pile[at : at + rng.randint(0, 1)] = rng.sample(brute.deck(), rng.randint(len(pile) == 1, 1))

    def blur(card):
        return "W" if rng.random() < wild else card.lstrip("RBGY") if rng.random() < plain else card

    return [[blur(card) for card in pile] for pile in piles]


def said(verdict):
    return "legal" if verdict.legal else "undecided" if verdict.undecided else "illegal"


def assert_laid_out_truly(verdict, groups, cards, natural_each):
    assert sorted(i for laid in verdict.groups for i in laid.positions) == list(range(len(cards)))
    for (kind, size), laid in zip(groups, verdict.groups, strict=True):
        pile = [cards[i] for i in laid.positions]
        assert pile == list(map(str, laid.cards))
        assert brute.is_group(kind, size, pile, natural_each=natural_each)
        assert all(card.number in (None, n) for card, n in zip(laid.cards, laid.numbers, strict=True))
        if kind.endswith("run") and set(pile) != {"W"}:
            assert laid.numbers == tuple(range(1, 13))[laid.numbers[0] - 1 :][: len(pile)]


# The narrowest search for a near miss leaves every verdict to the exhaustive search behind it.
@pytest.mark.parametrize("beam", [1, grouping.BEAM_WIDTH])
def test_loose_cards_are_legal_exactly_if_some_grouping_is_in_whatever_order(beam, monkeypatch):
    monkeypatch.setattr(grouping, "BEAM_WIDTH", beam)
    seen = Counter()
    for seed in seeds(250):
        rng = Random(f"{beam} {seed}")
        groups, each = random_groups(rng, rng.choice([6, 8, 8, 10])), rng.random() < 0.4
        cards = [card for pile in near_meld(rng, groups, [0] * len(groups) + [1]) for card in pile]
        truth = brute.verdict(brute.is_meld, groups, cards, each)
        for order in (cards, rng.sample(cards, len(cards))):
            verdict = judge(phase_text(groups), " ".join(order), natural_per_group=each, **ANY_DECK)
            assert said(verdict) == truth, (groups, order, each)
            if verdict.legal:
                assert_laid_out_truly(verdict, groups, order, each)
        seen.update((kind, truth) for kind, _ in groups)
    assert all(seen[kind, truth] > 5 for kind in KINDS for truth in ("legal", "undecided", "illegal"))


def test_typed_groups_are_legal_exactly_if_they_match_the_phase_in_some_order():
    for seed in seeds(300):
        rng = Random(seed)
        groups, each = random_groups(rng, 9), rng.random() < 0.4
        piles = near_meld(rng, groups, [0, 0, 1, 3])
        rng.shuffle(piles)
        text = " + ".join(" ".join(rng.sample(pile, len(pile))) for pile in piles)
        verdict = judge(phase_text(groups), text, natural_per_group=each, **ANY_DECK)
        assert said(verdict) == brute.verdict(brute.are_groups, groups, piles, each), (groups, text, each)


def test_a_long_lay_down_is_found_however_its_cards_are_shuffled():
    for seed in seeds(30):
        rng = Random(seed)
        groups, wild = random_groups(rng, 12), rng.choice([0, 0.2, 0.6])
        piles = [natural_group(rng, kind, max(size, min(12, 24 // len(groups)))) for kind, size in groups]
        cards = [
            card if not i or rng.random() >= wild else "W" for pile in piles for i, card in enumerate(pile)
        ]
        rng.shuffle(cards)
        verdict = judge(phase_text(groups), " ".join(cards), natural_per_group=True, **ANY_DECK)
        assert verdict.legal, (groups, cards)
        assert_laid_out_truly(verdict, groups, cards, True)
