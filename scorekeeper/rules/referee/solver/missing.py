"""How far a hand is from its phase."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ...cards import MAX_CARDS, TOO_MANY_CARDS, WILD, Card, require_numbers
from ...groups import LaidGroup
from ...phases import Group, Phase
from ...problems import N_, Refused, refuse
from ...ruleset import Rules
from .budget import Budget, OutOfBudget, checkpoint
from .matching import Matching, place_cards
from .shapes import CardPool, Fit, Shape, distinct_fits


class Arrangement(NamedTuple):
    """A shape for each group of a phase, and how many cards are missing with those."""

    missing: int
    #: In the phase's order.
    fits: tuple[Fit, ...]
    #: The natural cards that it relies on.
    used: int


class _Candidates:
    """The shapes worth trying for one group with these cards."""

    def __init__(self, fits: Sequence[Fit], cards: int, budget: Budget) -> None:
        self.fits, self.budget = [fit.limited_to(cards) for fit in distinct_fits(fits, cards)], budget
        self.cards = 0
        for fit in self.fits:
            self.cards |= fit.cards
        self._ranked: dict[int, list[tuple[int, int]]] = {}
        budget.left -= len(fits)
        checkpoint.get()()

    def ranked(self, spare: int) -> list[tuple[int, int]]:
        """Return the fewest empty places that each shape would add, and its index, best first."""
        spare &= self.cards
        if spare not in self._ranked:
            self.budget.left -= len(self.fits) // 2
            self._ranked[spare] = sorted([(fit.holes(spare), i) for i, fit in enumerate(self.fits)])
        return self._ranked[spare]


class NearestSearch:
    """Searches any subset of one pool of cards. All its searches share one budget."""

    def __init__(self, phase: Phase, pool: CardPool, budget: Budget, *, natural_each: bool) -> None:
        self.natural_each, self.size = natural_each, phase.size
        self.budget = budget
        groups = phase.groups
        #: For each group, the first that is just like it.
        self._twin = [groups.index(group) for group in groups]
        self._fits = {twin: pool.fits(groups[twin]) for twin in self._twin}
        # Large and choosy groups first, since they fail soonest. Equal groups end up side by side.
        self._order = sorted(range(len(groups)), key=lambda i: _search_order(groups[i]))
        self._candidates: dict[int, dict[int, _Candidates]] = {}

    def best(self, cards: int, wilds: int) -> Arrangement:
        """Return the arrangement that misses the fewest cards."""
        layout = _Search(self, self._candidates_for(cards), wilds, self.size, 0).run()
        assert layout, "no hand misses more than the whole phase"
        return layout

    def within(self, cards: int, wilds: int, missing: int) -> Arrangement | None:
        """Return any arrangement that misses at most so many cards, or None."""
        if not self.budget.sufficed:
            return None
        return _Search(self, self._candidates_for(cards), wilds, missing, missing).run()

    def within_using(self, card: int, cards: int, wilds: int, missing: int) -> Arrangement | None:
        """Return what `within` would with one more card, given that it finds nothing without that card.

        The group that takes the card goes first, so that the other groups' candidates can be reused.
        """
        by_group = self._candidates_for(cards)
        for twin, fits in self._fits.items():
            if not self.budget.sufficed:
                break
            first = _Candidates([fit for fit in fits if fit.cards & card], cards | card, self.budget)
            rest = {index: candidates for index, candidates in by_group.items() if index != twin}
            if layout := _Search(self, {twin: first, **rest}, wilds, missing, missing).run():
                return layout
        return None

    def _candidates_for(self, cards: int) -> dict[int, _Candidates]:
        """Return each group's candidates by its index in the phase, in the order of the search."""
        if cards not in self._candidates:
            per_group = {twin: _Candidates(fits, cards, self.budget) for twin, fits in self._fits.items()}
            self._candidates[cards] = {index: per_group[self._twin[index]] for index in self._order}
        return self._candidates[cards]


class _Search:
    """Accepts an arrangement that misses at most `limit` cards, and stops at one that misses `enough`."""

    def __init__(
        self, nearest: NearestSearch, by_group: dict[int, _Candidates], wilds: int, limit: int, enough: int
    ) -> None:
        self.nearest, self.wilds, self.limit, self.enough = nearest, wilds, limit, enough
        self.indexes, self.per_group = list(by_group), list(by_group.values())
        self.found: Arrangement | None = None
        self.cards = 0
        for candidates in self.per_group:
            self.cards |= candidates.cards

    def run(self) -> Arrangement | None:
        with suppress(OutOfBudget):
            self._extend((), 0, Matching(self.cards), Matching(self.cards))
        return self.found

    def _extend(self, chosen: tuple[Fit, ...], previous: int, places: Matching, anchors: Matching) -> None:
        depth, short = len(chosen), places.holes - self.wilds
        # The phase as a whole needs a natural card.
        floor = anchors.holes or int(not self.cards)
        if depth == len(self.per_group):
            self._keep(max(floor, short), chosen, places.free & anchors.free)
            return
        floor = max(floor, short + self.nearest.size - len(places.places) - places.free.bit_count())
        if self.nearest.natural_each:
            floor = max(floor, anchors.holes + len(self.per_group) - depth - anchors.free.bit_count())
        if floor > self.limit:
            return
        candidates, spare = self.per_group[depth], places.spare()
        for later in self.per_group[depth + 1 :]:
            short += later.ranked(spare)[0][0]
        # Equal groups take their shapes in one order only.
        first = previous if depth and candidates is self.per_group[depth - 1] else 0
        for holes, index in candidates.ranked(spare):
            if floor > self.limit or short + holes > self.limit:
                return
            if index >= first:
                # A search for the best layout may not give up before it has one.
                if self.found or self.enough == self.limit:
                    self.nearest.budget.spend(3)
                fit = candidates.fits[index]
                anchored = anchors.adding([fit.cards]) if self.nearest.natural_each else anchors
                self._extend((*chosen, fit), index, places.adding(fit.places), anchored)

    def _keep(self, missing: int, chosen: Sequence[Fit], unused: int) -> None:
        if missing <= self.limit:
            by_place = dict(zip(self.indexes, chosen, strict=True))
            self.found = Arrangement(
                missing, tuple(by_place[i] for i in sorted(by_place)), self.cards & ~unused
            )
            self.limit = -1 if missing <= self.enough else missing - 1


def _search_order(group: Group) -> tuple[int, bool, str]:
    return -group.size, not group.kind.one_colour, group.kind


@dataclass(frozen=True)
class PartGroup(LaidGroup):
    """A group as far as the hand fills it."""

    #: For each empty place, its number; None where the group leaves that open or has no natural card.
    lacking: tuple[int | None, ...] = ()


@dataclass(frozen=True)
class Distance:
    #: The fewest cards still to be drawn. A card without a colour stays out of colour groups.
    missing: int
    #: In the phase's order.
    groups: tuple[PartGroup, ...]
    #: False if the search reached its limit, so that a nearer grouping may exist.
    exact: bool = True

    @property
    def can_lay(self) -> bool:
        return not self.missing


def find_missing(phase: Phase, cards: Sequence[Card], rules: Rules) -> Distance:
    """Return the fewest cards that a hand still needs for the phase, and its groups as far as they go.

    Raises `Refused` for no cards, more than 30, or one that is only `low` or `high`.

    >>> distance = find_missing(CLASSIC.phase(4), parse_cards("1 2 3 5 6 7 12 12 S S"), CLASSIC)
    >>> distance.missing, distance.groups[0].lacking
    (1, (4,))
    """
    require_hand(cards)
    pool = CardPool(cards)
    nearest = NearestSearch(phase, pool, Budget(), natural_each=rules.natural_per_group)
    layout = nearest.best(pool.naturals, cards.count(WILD))
    return Distance(layout.missing, _fill(layout, pool, rules), nearest.budget.sufficed)


def require_hand(cards: Sequence[Card]) -> None:
    """Raise `Refused` for no cards, too many, or one that is only `low` or `high`."""
    if not cards:
        raise refuse("no_cards", N_("Enter at least one card."))
    if len(cards) > MAX_CARDS:
        raise Refused(TOO_MANY_CARDS.adding(limit=MAX_CARDS))
    require_numbers(cards)


def _fill(layout: Arrangement, pool: CardPool, rules: Rules) -> tuple[PartGroup, ...]:
    positions = place_cards(layout.fits, pool.naturals, len(layout.fits))
    bare = [row for row in positions if row.count(None) == len(row)]
    # These keep a place for the natural card that they still need.
    waiting = bare if rules.natural_per_group else bare[-1:] if len(bare) == len(positions) else []
    wilds = [i for i, card in enumerate(pool.cards) if card == WILD]
    for row in sorted(positions, key=lambda row: row.count(None)):
        holes = [i for i, index in enumerate(row) if index is None]
        for i in holes[any(row is other for other in waiting) :][: len(wilds)]:
            row[i] = wilds.pop(0)
    return tuple(_part(fit.shape, row, pool.cards) for fit, row in zip(layout.fits, positions, strict=True))


def _part(shape: Shape, positions: Sequence[int | None], cards: Sequence[Card]) -> PartGroup:
    settled = any(index is not None and cards[index].natural for index in positions)
    places = list(zip(positions, shape.place_numbers if settled else [None] * len(positions), strict=True))
    filled = [(index, number) for index, number in places if index is not None]
    if not shape.is_run:
        filled.sort(key=lambda place: (cards[place[0]] == WILD, cards[place[0]].number, place[0]))
    return PartGroup(
        shape.group,
        cards=tuple(cards[index] for index, _ in filled),
        positions=tuple(index for index, _ in filled),
        numbers=tuple(cards[index].number or number for index, number in filled),
        colour=shape.colour if settled else None,
        lacking=tuple(number for index, number in places if index is None),
    )
