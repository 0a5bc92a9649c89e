"""A lower bound on what a partial turn can still lose, for pruning the search.

Each estimate is optimistic: it lets runs and groups count on the same spare cards.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...cards import NUMBERS
from .moves import Moves, PartialTurn
from .run_ends import TRACKS, runs_at
from .shapes import bits


class StrandedCards(NamedTuple):
    """Unplaced cards of one number that no run in play can reach."""

    number: int
    copies: int
    #: The cards that they may be.
    cards: int


class GroupReach(NamedTuple):
    """What one group that has no shape yet could choose between."""

    is_run: bool
    choices: frozenset[int]


class LowerBound:
    def __init__(self, moves: Moves) -> None:
        self.moves, self.hand = moves, moves.hand
        #: A lane is the cards that one kind of run can take: all of them, or those of one colour.
        self._lanes = [sum(steps) for steps in moves.steps]
        self._reach = {
            twin: GroupReach(
                choices[0].fit.is_run,
                frozenset(self.hand.suited(c.fit.shape) if c.fit.is_run else c.fit.cards for c in choices),
            )
            for twin, choices in moves.choices.items()
        }
        self._least_holes = cache(self._count_holes)
        self._reachable = cache(self._walk)

    def of(self, at: PartialTurn) -> tuple[int, int] | None:
        """Return the least loss and the most Wilds left over, or None if the phase can no longer be laid."""
        hand, moves = self.hand, self.moves
        if hand.natural_each and at.anchors.holes:
            return None
        spare = at.places.spare() & ~at.barred
        unused = hand.wilds - at.places.holes
        own = [moves.twin[target] for target in at.waiting if moves.targets[target].own]
        holes = sum(self._least_holes(twin, spare, at.barred) for twin in own)
        needed = sum(len(moves.choices[twin][0].fit.places) for twin in own)
        wilds = unused - max(holes, needed - (at.places.free & spare).bit_count())
        if wilds < 0:
            return None
        lost = hand.weigh(at.lost)
        least = hand.loss(lost)
        if stranded := at.unplaced and self._stranded(at, spare, unused - holes):
            rescued = self._rescued(at, stranded)
            weights = [hand.weights[number] for number, count, _ in stranded for _ in range(count)]
            least = max(least, hand.loss([*lost, *weights]) - rescued)
        return least, wilds

    def hardest(self, at: PartialTurn) -> int:
        """Return the cards that are hardest to place, which the search should try first."""
        spare = at.places.spare() & ~at.barred
        for wilds in (self.hand.wilds - at.places.holes, 0):
            if cards := sum(row.cards for row in self._stranded(at, spare, wilds)) & at.unplaced:
                return cards
        return at.unplaced

    def _count_holes(self, twin: int, spare: int, barred: int) -> int:
        return min((fit.holes(spare) for fit in self.moves.fits(twin, barred)), default=self.hand.wilds + 1)

    def _stranded(self, at: PartialTurn, spare: int, wilds: int) -> list[StrandedCards]:
        unplaced = at.unplaced
        movable = spare & at.needy & ~unplaced
        room = [0] * NUMBERS.stop
        for track, ends in enumerate(at.ends):
            lane = self._lanes[track]
            if ends and lane & (unplaced | movable):
                for number, cards, runs in self._reachable(
                    track, ends, spare & lane, at.barred & lane, wilds
                ):
                    if not TRACKS[track].colour or cards & movable:
                        room[number] += runs
                    elif cards & unplaced:
                        unplaced -= sum(list(bits(cards & unplaced))[:runs])
        by_number = self.hand.by_number
        return [
            StrandedCards(number, count, (unplaced | movable) & by_number[number])
            for number in NUMBERS
            if (count := (unplaced & by_number[number]).bit_count() - room[number]) > 0
        ]

    def _walk(self, track: int, ends: int, spare: int, barred: int, wilds: int) -> list[tuple[int, int, int]]:
        """Return the numbers on a track with spare cards, those cards, and how many runs can get there."""
        found = []
        behind: list[int] = []
        supply = [(cards & spare).bit_count() for cards in self.moves.steps[track]]
        for step in NUMBERS:
            cards = self.moves.steps[track][step]
            if cards & barred:
                behind = []
            elif behind and supply[step] and (runs := _arrivals(behind, supply[:step], supply[step], wilds)):
                found.append((TRACKS[track].turn(step), cards, runs))
            if here := runs_at(ends, step):
                behind += [step] * here
        return found

    def _rescued(self, at: PartialTurn, stranded: Sequence[StrandedCards]) -> int:
        """Return the most weight that the groups without a shape could take from the stranded cards."""
        waiting = Counter(self._reach[self.moves.twin[target]] for target in at.waiting)
        return sum(self._rescue(reach, groups, stranded, at.barred) for reach, groups in waiting.items())

    def _rescue(self, reach: GroupReach, groups: int, stranded: Sequence[StrandedCards], barred: int) -> int:
        """Return the most weight that so many groups of one kind could take from the stranded cards."""
        gains: list[int] = []
        for choice in reach.choices:
            within = [
                (self.hand.weights[number], min(count, (cards & choice).bit_count()))
                for number, count, cards in stranded
            ]
            if reach.is_run:
                # Each run takes one card of a number.
                gains += [sum(weight for weight, count in within if count > run) for run in range(groups)]
            elif not choice & barred:
                gains.append(sum(weight * count for weight, count in within))
        return sum(sorted(gains)[-groups:])


def _arrivals(stops: Sequence[int], supply: list[int], wanted: int, wilds: int) -> int:
    """Return how many runs, up to `wanted`, can get past the last step of `supply`, which they use up."""
    nearest = stops[: -wanted - 1 : -1]
    for arrived, stop in enumerate(nearest):
        for step in range(stop + 1, len(supply)):
            supply[step] -= 1
            wilds -= supply[step] < 0
        if wilds < 0:
            return arrived
    return len(nearest)
