"""Searches for the shapes that bring a hand nearest to its phase."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..phases import Group, Phase
from .budget import Budget, OutOfBudget
from .matching import Matching
from .shapes import Fit, Pool, widest

_STEPS = 600_000


class Layout(NamedTuple):
    missing: int
    #: In the phase's order.
    fits: tuple[Fit, ...]
    #: The natural cards that it relies on.
    used: int


class Nearest:
    """Answers for any part of one pool of cards, all from one budget."""

    def __init__(self, phase: Phase, pool: Pool, *, natural_each: bool) -> None:
        self.natural_each = natural_each
        self.budget = Budget(_STEPS)
        self.fits = {group: pool.fits(group) for group in dict.fromkeys(phase.groups)}
        # Large and choosy groups first, since they fail soonest. Equal groups end up side by side.
        self.order = sorted(range(len(phase.groups)), key=lambda i: _choosiness(phase.groups[i]))
        self.groups = [phase.groups[i] for i in self.order]

    @property
    def exact(self) -> bool:
        return self.budget.left >= 0

    def best(self, cards: int, wilds: int) -> Layout:
        search = _Search(self, cards, wilds, sum(group.size for group in self.groups), 0)
        layout = search.run()
        assert layout, "no hand misses more than the whole phase"
        return layout

    def within(self, cards: int, wilds: int, missing: int) -> Layout | None:
        """Any layout that misses no more than so many cards."""
        return _Search(self, cards, wilds, missing, missing).run() if self.exact else None


class _Search:
    def __init__(self, nearest: Nearest, cards: int, wilds: int, limit: int, enough: int) -> None:
        self.nearest, self.cards, self.wilds = nearest, cards, wilds
        self.limit, self.enough = limit, enough
        self.found: Layout | None = None
        self.groups = groups = nearest.groups
        self.twin = [groups.index(group) for group in groups]
        self.fits = {twin: widest(nearest.fits[groups[twin]], cards) for twin in set(self.twin)}
        self.holes: dict[tuple[int, int], list[tuple[int, int]]] = {}
        # The phase as a whole needs a natural card.
        self.floor = int(not any(fits[0].cards & cards for fits in self.fits.values()))
        nearest.budget.left -= sum(map(len, nearest.fits.values()))

    def run(self) -> Layout | None:
        with suppress(OutOfBudget):
            self._extend((), 0, Matching(self.cards), Matching(self.cards))
        return self.found

    def _extend(self, chosen: tuple[Fit, ...], previous: int, places: Matching, anchors: Matching) -> None:
        depth = len(chosen)
        floor = max(self.floor, anchors.holes)
        if depth == len(self.groups):
            self._keep(max(floor, places.holes - self.wilds), chosen, places.free & anchors.free)
            return
        spare = places.spare()
        options, *later = [self._options(twin, spare) for twin in self.twin[depth:]]
        least = places.holes - self.wilds + sum(other[0][0] for other in later)
        unfilled = sum(group.size for group in self.groups[depth:]) - places.free.bit_count()
        floor = max(floor, places.holes - self.wilds + unfilled)
        if self.nearest.natural_each:
            floor = max(floor, anchors.holes + len(self.groups) - depth - anchors.free.bit_count())
        # Equal groups take their shapes in one order only.
        first = previous if self.twin[depth] < depth else 0
        for holes, index in options:
            if max(floor, least + holes) > self.limit:
                return
            if index >= first:
                self._charge(3)
                fit = self.fits[self.twin[depth]][index]
                anchored = anchors.adding([fit.cards]) if self.nearest.natural_each else anchors
                self._extend((*chosen, fit), index, places.adding(fit.places), anchored)

    def _options(self, twin: int, spare: int) -> list[tuple[int, int]]:
        """A group's shapes, by the fewest holes that each would add."""
        if (twin, spare) not in self.holes:
            self._charge(len(self.fits[twin]) // 2)
            self.holes[twin, spare] = sorted((fit.holes(spare), i) for i, fit in enumerate(self.fits[twin]))
        return self.holes[twin, spare]

    def _charge(self, steps: int) -> None:
        # A search for the best layout may not give up before it has one.
        if self.found or self.enough == self.limit:
            self.nearest.budget.spend(steps)

    def _keep(self, missing: int, chosen: Sequence[Fit], unused: int) -> None:
        if missing <= self.limit:
            by_place = dict(zip(self.nearest.order, chosen, strict=True))
            self.found = Layout(missing, tuple(by_place[i] for i in sorted(by_place)), self.cards & ~unused)
            self.limit = -1 if missing <= self.enough else missing - 1


def _choosiness(group: Group) -> tuple[int, bool, str]:
    return -group.size, not group.kind.one_colour, group.kind
