"""The least that a part-made turn can still lose.

Each estimate here is hopeful: it lets runs and groups count on the same spare cards.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..cards import NUMBERS
from .budget import Budget
from .ends import TRACKS, runs_at
from .matching import Matching
from .position import Choice, Moves, Position
from .shapes import bits


class Stranded(NamedTuple):
    """Homeless cards of one number that no run in play can reach."""

    number: int
    copies: int
    #: The cards that they may be.
    cards: int


class Reach(NamedTuple):
    """What one group that has no shape yet could choose between."""

    is_run: bool
    choices: frozenset[int]
    #: An all-Wild run on the table, whose own cards may bridge any gap.
    bridges: bool


class Bound:
    def __init__(self, moves: Moves, budget: Budget) -> None:
        self.moves, self.hand, self.budget = moves, moves.hand, budget
        self._lanes = [sum(steps) for steps in moves.steps]
        self._reach = {
            twin: Reach(
                choices[0].fit.is_run,
                frozenset(self.hand.suited(c.fit.shape) if c.fit.is_run else c.fit.cards for c in choices),
                not moves.targets[twin].own,
            )
            for twin, choices in moves.choices.items()
        }
        self._least_holes = cache(self._count_holes)
        self._fit_together = cache(self._share)
        self._reachable = cache(self._walk)
        self._stretches = cache(self._unbroken)

    def of(self, at: Position) -> tuple[int, int] | None:
        """The least loss and the most Wilds left over, or None if the phase can no longer be laid."""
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
        if stranded := at.homeless and self._stranded(at, spare, unused - holes):
            waiting = Counter(self._reach[moves.twin[target]] for target in at.waiting)
            rescued = sum(
                self._rescue(reach, count, stranded, spare, at.barred, unused)
                for reach, count in waiting.items()
            )
            weights = [hand.weights[number] for number, count, _ in stranded for _ in range(count)]
            least = max(least, hand.loss([*lost, *weights]) - rescued)
        return least, wilds

    def can_lay(self, at: Position) -> bool:
        """A closer look than `of` takes: whether one's waiting groups can share the spare cards."""
        own, spare = self._own(at), at.places.spare() & ~at.barred
        return len(own) < 2 or self._fit_together(own, spare, at.barred, self.hand.wilds - at.places.holes)

    def tightest(self, at: Position) -> tuple[int, list[Choice]]:
        """The waiting group of one's own that has the fewest shapes left, and those shapes."""
        spare, wilds = at.places.spare() & ~at.barred, self.hand.wilds - at.places.holes
        own = {self.moves.twin[target]: target for target in at.waiting if self.moves.targets[target].own}
        options = [(target, self._possible(twin, spare, at.barred, wilds)) for twin, target in own.items()]
        return min(options, key=lambda option: len(option[1]))

    def _possible(self, twin: int, spare: int, barred: int, wilds: int) -> list[Choice]:
        return [
            c for c in self.moves.choices[twin] if not c.fit.cards & barred and c.fit.holes(spare) <= wilds
        ]

    def hardest(self, at: Position) -> int:
        """The cards that are hardest to place, where a search does best to start."""
        spare = at.places.spare() & ~at.barred
        for wilds in (self.hand.wilds - at.places.holes, 0):
            if cards := sum(row.cards for row in self._stranded(at, spare, wilds)) & at.homeless:
                return cards
        return at.homeless

    def _own(self, at: Position) -> tuple[int, ...]:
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

    def _stranded(self, at: Position, spare: int, wilds: int) -> list[Stranded]:
        homeless = at.homeless
        movable = spare & at.needy & ~homeless
        room = [0] * NUMBERS.stop
        for track, ends in enumerate(at.ends):
            lane = self._lanes[track]
            if ends and lane & (homeless | movable):
                for number, cards, runs in self._reachable(
                    track, ends, spare & lane, at.barred & lane, wilds
                ):
                    if not TRACKS[track].colour or cards & movable:
                        room[number] += runs
                    elif cards & homeless:
                        homeless -= sum(list(bits(cards & homeless))[:runs])
        by_number = self.hand.by_number
        return [
            Stranded(number, count, (homeless | movable) & by_number[number])
            for number in NUMBERS
            if (count := (homeless & by_number[number]).bit_count() - room[number]) > 0
        ]

    def _walk(self, track: int, ends: int, spare: int, barred: int, wilds: int) -> list[tuple[int, int, int]]:
        """The numbers on a track with spare cards, those cards, and how many runs could get there."""
        found = []
        behind: list[int] = []
        gaps = 0
        for step in NUMBERS:
            cards = self.moves.steps[track][step]
            if cards & barred:
                behind = []
            elif not cards & spare:
                gaps += 1
            elif runs := sum(gaps - start <= wilds for start in behind):
                found.append((TRACKS[track].turn(step), cards, runs))
            behind += [gaps] * runs_at(ends, step)
        return found

    def _unbroken(self, lane: int, spare: int, barred: int, wilds: int) -> list[int]:
        """The cards of each stretch of numbers that no run could leave."""
        stretches, gaps = [0], 0
        for cards in self.hand.by_number[1:]:
            if cards & spare and not cards & barred:
                stretches[-1] |= cards & lane
                gaps = 0
            elif (gaps := gaps + 1) > wilds or cards & barred:
                stretches.append(0)
        return [cards for cards in stretches if cards]

    def _rescue(
        self, reach: Reach, groups: int, stranded: Sequence[Stranded], spare: int, barred: int, wilds: int
    ) -> int:
        """The most weight that so many groups of one kind could take from the stranded cards."""
        weights = self.hand.weights
        gains: list[int] = []
        for choice in reach.choices:
            if reach.is_run:
                stretches = self._stretches(choice, spare & choice, barred & choice, wilds)
                for stretch in [choice] if reach.bridges else stretches:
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
