"""A lower bound on what a partial turn can still lose, for pruning the search.

Each estimate is optimistic: it lets runs and groups count on the same spare cards.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...cards import NUMBERS
from .budget import Budget
from .matching import Matching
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
    #: An all-Wild group on the table. As a run, its own cards may bridge a gap.
    on_table: bool


class LowerBound:
    def __init__(self, moves: Moves, budget: Budget) -> None:
        self.moves, self.hand, self.budget = moves, moves.hand, budget
        #: A lane is the cards that one kind of run can take: all of them, or those of one colour.
        self._lanes = [sum(steps) for steps in moves.steps]
        self._reach = {
            twin: GroupReach(
                choices[0].fit.is_run,
                frozenset(self.hand.suited(c.fit.shape) if c.fit.is_run else c.fit.cards for c in choices),
                not moves.targets[twin].own,
            )
            for twin, choices in moves.choices.items()
        }
        self._least_holes = cache(self._count_holes)
        self._fit_together = cache(self._share)
        self._reachable = cache(self._walk)
        self._placings = cache(self._within_reach)
        self._stretches = cache(self._unbroken)

    def of(self, at: PartialTurn) -> tuple[int, int] | None:
        """Return the least loss and the most Wilds left over, or None if the phase can no longer be laid."""
        hand, moves = self.hand, self.moves
        if hand.natural_each and at.anchors.holes:
            return None
        spare = at.places.spare() & ~at.barred
        unused = hand.wilds - at.places.holes
        own = self._own(at)
        holes = sum(self._least_holes(twin, spare, at.barred) for twin in own)
        needed = sum(len(moves.choices[twin][0].fit.places) for twin in own)
        wilds = unused - max(holes, needed - (at.places.free & spare).bit_count())
        if wilds < 0:
            return None
        lost = hand.weigh(at.lost)
        least = hand.loss(lost)
        if stranded := at.unplaced and self._stranded(at, spare, unused - holes):
            rescued = self._rescued(at, stranded, spare, unused)
            weights = [hand.weights[number] for number, count, _ in stranded for _ in range(count)]
            least = max(least, hand.loss([*lost, *weights]) - rescued)
        return least, wilds

    def can_lay(self, at: PartialTurn) -> bool:
        """Return exactly whether the player's waiting groups can still be laid, which `of` only estimates."""
        return self._can_add(self._own(at), at.places, at.barred)

    def _can_add(self, own: tuple[int, ...], places: Matching, barred: int) -> bool:
        spare, wilds = places.spare() & ~barred, self.hand.wilds - places.holes
        if not own or wilds < 0:
            return wilds >= 0
        if self._fit_together(own, spare, barred, wilds):
            for fit in sorted(self.moves.fits(own[0], barred), key=lambda fit: fit.holes(spare)):
                if fit.holes(spare) > wilds:
                    break
                self.budget.spend(2)
                if self._can_add(own[1:], places.adding(fit.places), barred):
                    return True
        return False

    def hardest(self, at: PartialTurn) -> int:
        """Return the cards that are hardest to place, which the search should try first."""
        spare = at.places.spare() & ~at.barred
        for wilds in (self.hand.wilds - at.places.holes, 0):
            if cards := sum(row.cards for row in self._stranded(at, spare, wilds)) & at.unplaced:
                return cards
        return at.unplaced

    def _own(self, at: PartialTurn) -> tuple[int, ...]:
        return tuple(self.moves.twin[target] for target in at.waiting if self.moves.targets[target].own)

    def _share(self, own: tuple[int, ...], spare: int, barred: int, wilds: int) -> bool:
        if sum(self._least_holes(twin, spare, barred) for twin in own) > wilds:
            return False
        if len(own) < 2:
            return True
        for fit in sorted(self.moves.fits(own[0], barred), key=lambda fit: fit.holes(spare)):
            if fit.holes(spare) > wilds:
                break
            self.budget.spend(2)
            places = Matching(spare).adding(fit.places)
            if self._fit_together(own[1:], places.spare(), barred, wilds - places.holes):
                return True
        return False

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

    def _unbroken(self, lane: int, spare: int, barred: int, wilds: int) -> list[int]:
        """Return the cards of each stretch of numbers between gaps that no run can cross."""
        stretches, gaps = [0], 0
        for cards in self.hand.by_number[1:]:
            if cards & spare and not cards & barred:
                stretches[-1] |= cards & lane
                gaps = 0
            elif (gaps := gaps + 1) > wilds or cards & barred:
                stretches.append(0)
        return [cards for cards in stretches if cards]

    def _rescued(self, at: PartialTurn, stranded: Sequence[StrandedCards], spare: int, wilds: int) -> int:
        """Return the most weight that the groups without a shape could take from the stranded cards."""
        waiting: dict[GroupReach, list[int]] = {}
        for target in at.waiting:
            twin = self.moves.twin[target]
            waiting.setdefault(self._reach[twin], []).append(twin)
        total, barred = 0, at.barred
        for reach, twins in waiting.items():
            most = self._rescue(reach, len(twins), stranded, spare, barred, wilds)
            if most and reach.is_run and reach.on_table:
                most = min(most, sum(self._best_placed(t, stranded, spare, barred, wilds) for t in twins))
            total += most
        return total

    def _best_placed(
        self, twin: int, stranded: Sequence[StrandedCards], spare: int, barred: int, wilds: int
    ) -> int:
        """Return the most weight that one all-Wild run on the table could take from the stranded cards."""
        return max(
            sum(self.hand.weights[number] for number, _, cards in stranded if cards & within)
            for within in self._placings(twin, spare, barred, wilds)
        )

    def _within_reach(self, twin: int, spare: int, barred: int, wilds: int) -> set[int]:
        """Return, for each thing that an all-Wild run could stand for, the cards that could be hit on it."""
        return {
            sum(
                cards
                for track, (ends, lane) in enumerate(zip(choice.ends, self._lanes, strict=True))
                if ends and lane & spare
                for _, cards, _ in self._reachable(track, ends, spare & lane, barred & lane, wilds)
            )
            for choice in self.moves.choices[twin]
        }

    def _rescue(
        self,
        reach: GroupReach,
        groups: int,
        stranded: Sequence[StrandedCards],
        spare: int,
        barred: int,
        wilds: int,
    ) -> int:
        """Return the most weight that so many groups of one kind could take from the stranded cards."""
        weights = self.hand.weights
        gains: list[int] = []
        for choice in reach.choices:
            if reach.is_run:
                stretches = self._stretches(choice, spare & choice, barred & choice, wilds)
                for stretch in [choice] if reach.on_table else stretches:
                    layers = [0] * groups
                    for number, count, cards in stranded:
                        if cards & stretch:
                            for layer in range(min(groups, count, (cards & stretch).bit_count())):
                                layers[layer] += weights[number]
                    gains += layers
            elif not choice & barred:
                gains.append(
                    sum(weights[n] * min(k, (c & choice).bit_count()) for n, k, c in stranded if c & choice)
                )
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
