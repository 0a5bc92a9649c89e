"""How likely a deal is to hold a phase."""

import random
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

from ..cards import MAX_CARDS, WILD
from ..deck import full_deck
from ..phases import Group, Phase
from ..ruleset import Rules
from ..shapes import whole_number
from .odds_estimate import Trial, deal_many, trial_cost
from .odds_exact import can_count, exact_chance
from .solver.budget import Budget, OutOfBudget
from .solver.missing import NearestSearch
from .solver.shapes import CardPool

#: How many deals are tried at once, for a phase of up to this `trial_cost`.
_BATCHES = ((1500, 16384), (10_000, 4096))
_STEPS = 150_000


@dataclass(frozen=True)
class Odds:
    probability: float
    #: False for a seeded estimate, which is the same every time.
    exact: bool = True
    #: How far off an estimate may be, at about 95% confidence.
    margin: float = 0.0


def deal_odds(phase: Phase, rules: Rules, cards: int | None = None) -> Odds:
    """Return the chance that a deal from the rules' decks already holds the phase.

    `cards` is how many are dealt, by default a hand. The chance is exact for the classic phases and most
    others, and otherwise a seeded estimate.

    Raises `Refused` unless `cards` is from 1 to 30.

    >>> odds = deal_odds(CLASSIC.phase(1), CLASSIC)
    >>> round(odds.probability, 6), odds.exact
    (0.182752, True)
    """
    count = whole_number("cards", rules.hand_size if cards is None else cards, range(1, MAX_CARDS + 1))
    groups = tuple(sorted(phase.groups, key=str))
    # With one group, the phase's natural card is the group's.
    return _odds(groups, count, rules.decks, rules.natural_per_group and len(groups) > 1)


@lru_cache(maxsize=4096)
def _odds(groups: tuple[Group, ...], cards: int, decks: int, natural_each: bool) -> Odds:
    if cards < sum(group.size for group in groups):
        return Odds(0.0)
    if can_count(groups):
        with suppress(OutOfBudget):
            return Odds(exact_chance(groups, cards, decks, natural_each))
    held, deals = _estimate(groups, cards, decks, natural_each)
    # Agresti and Coull's interval, which stays honest when no deal or every deal held the phase.
    centre = (held + 2) / (deals + 4)
    margin = 2 * sqrt(centre * (1 - centre) / (deals + 4)) + abs(centre - held / deals)
    return Odds(held / deals, exact=False, margin=margin)


def _estimate(groups: tuple[Group, ...], cards: int, decks: int, natural_each: bool) -> tuple[int, int]:
    """Return how many random deals held the phase, and how many were tried."""
    for most, samples in _BATCHES:
        if trial_cost(groups) <= most:
            return Trial(groups, deal_many(samples, cards, decks), natural_each).run().bit_count(), samples
    # Too many choices of shapes to try them all, so each deal is searched on its own.
    rng, pool = random.Random(cards), CardPool(full_deck(decks))
    phase, budget = Phase(0, groups), Budget()
    stop, held, deals = budget.left - _STEPS, 0, 0
    while budget.left > stop:
        # A search of its own for each deal, since one search would keep what it learnt of them all.
        nearest = NearestSearch(phase, pool, budget, natural_each=natural_each)
        dealt = rng.sample(range(len(pool.cards)), cards)
        wilds = sum(pool.cards[i] == WILD for i in dealt)
        held += bool(nearest.within(sum(1 << i for i in dealt) & pool.naturals, wilds, 0))
        deals += 1
    return held, deals
