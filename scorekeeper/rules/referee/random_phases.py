"""Random lists of phases, in the order of how likely a deal is to hold them."""

import random
from dataclasses import dataclass

from ..phases import MIN_GROUP_SIZE, Group, GroupKind, Phase
from ..ruleset import MAX_PHASES, Rules
from ..shapes import whole_number
from .odds import Odds, deal_odds
from .odds_estimate import trial_cost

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
