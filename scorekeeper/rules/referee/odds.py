"""How likely a deal is to hold a phase, and random lists of phases ordered by that."""

import random
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt

from ..cards import MAX_CARDS, WILD
from ..deck import full_deck
from ..phases import MIN_GROUP_SIZE, Group, GroupKind, Phase
from ..ruleset import MAX_PHASES, Rules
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


#: Phases whose chance costs more than this to estimate are passed over.
_MAX_COST = 1000
#: A deck has each card only twice, so a set in one colour would be a wait for Wilds.
_KINDS = [kind for kind in GroupKind if kind is not GroupKind.COLORSET]
_MIN_SIZE = 4
_TRIES = 12
#: Phases that are dealt nearly always are no game, and the very rare ones would never end.
_PLAYABLE = (0.001, 0.97)


@dataclass(frozen=True)
class RatedPhase:
    phase: Phase
    odds: Odds


def generate_phases(count: int, rules: Rules, seed: int) -> tuple[RatedPhase, ...]:
    """Return distinct random phases numbered from 1, each less likely to be dealt than the one before.

    The same seed gives the same list. Raises `Refused` unless `count` is from 1 to 30.

    >>> easy, hard = generate_phases(2, CLASSIC, seed=1)
    >>> easy.phase.number, easy.odds.probability > hard.odds.probability
    (1, True)
    """
    count = whole_number("count", count, range(1, MAX_PHASES + 1))
    rng = random.Random(seed)
    kinds = rng.sample(_KINDS, len(_KINDS))
    rated: dict[float, RatedPhase] = {}
    tries = 0
    while len(rated) < count:
        # Sizes are spread from small to large, and kinds take turns. A turn that finds nothing is passed on.
        turn, tries = len(rated) + tries // _TRIES, tries + 1
        share = (turn % count + rng.random()) / count
        size = _MIN_SIZE + int(share * (rules.hand_size - _MIN_SIZE) + rng.uniform(-1, 1))
        # A hand keeps a card to go out with.
        phase = _random_phase(rng, kinds[turn % len(kinds)], min(max(size, _MIN_SIZE), rules.hand_size - 1))
        if trial_cost(phase.groups) > _MAX_COST:
            continue
        odds = deal_odds(phase, rules)
        if _PLAYABLE[0] <= odds.probability <= _PLAYABLE[1] and odds.probability not in rated:
            rated[odds.probability], tries = RatedPhase(phase, odds), 0
    rising = [rated[chance] for chance in sorted(rated, reverse=True)]
    return tuple(RatedPhase(Phase(number, r.phase.groups), r.odds) for number, r in enumerate(rising, 1))


def _random_phase(rng: random.Random, kind: GroupKind, size: int) -> Phase:
    sizes = [MIN_GROUP_SIZE] * min(rng.choice([1, 2, 2, 2, 3]), size // MIN_GROUP_SIZE)
    for _ in range(size - sum(sizes)):
        sizes[rng.randrange(len(sizes))] += 1
    # Sets and runs are the heart of the game, so they make most of the other groups.
    others = rng.choices([*_KINDS, *[GroupKind.SET, GroupKind.RUN] * 3], k=len(sizes) - 1)
    groups = map(Group, [kind, *others], sizes)
    return Phase(0, tuple(sorted(groups, key=lambda group: (-group.size, group.kind))))
