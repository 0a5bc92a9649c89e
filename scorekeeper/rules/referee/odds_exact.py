"""Counts the deals that hold a phase.

The numbers 1 to 12 are dealt one after another. All that the cards so far mean for the phase is a
standing: for each way the groups may have got on, the fewest places left to Wilds. Deals with equal
standings are counted together, in a tally: one integer that packs a count for each number of cards.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import comb
from typing import NamedTuple

from ..cards import NUMBERS, SKIP, WILD, Colour, natural
from ..deck import DECK_SIZE, copies
from ..phases import Group
from .solver.budget import Budget

_STEPS = 120_000


class _GroupState(NamedTuple):
    """One group, part of the way through the numbers."""

    group: Group
    covered: int = 0
    #: The group holds a natural card, or needs none.
    anchored: bool = False
    #: What the group's numbers share, once it has one.
    mark: int = -1


class _Move(NamedTuple):
    after: _GroupState
    places: int = 0
    #: How many of those places must have a natural card.
    naturals: int = 0


_Way = tuple[_GroupState, ...]
_Standing = frozenset[tuple[int, int]]


def can_count(groups: Sequence[Group]) -> bool:
    """Return whether `exact_chance` applies. It cannot share cards between a colour group and another."""
    return len(groups) == 1 or not any(group.kind.one_colour for group in groups)


def exact_chance(groups: Sequence[Group], cards: int, decks: int, natural_each: bool) -> float:
    """Return the chance that so many cards hold the groups. Raises `OutOfBudget` if that takes too long."""
    # Each colour is counted alone, as a lane of its own, where the groups are of one colour.
    lanes = len(Colour) if groups[0].kind.one_colour else 1
    deals = comb(DECK_SIZE * decks, cards)
    sweep = _Sweep(groups, copies(natural(1), decks) // lanes, cards, deals.bit_length(), natural_each)
    by_holes = sweep.run()
    wild_copies, skip_copies = copies(WILD, decks), copies(SKIP, decks)
    every, held = pow(sum(by_holes.values()), lanes, sweep.modulus), 0
    for wilds in range(min(cards, wild_copies) + 1):
        short = sum(tally for holes, tally in by_holes.items() if holes > wilds)
        holding = every - pow(short, lanes, sweep.modulus)
        # From 1, since the phase needs a natural card.
        for naturals in range(1, cards - wilds + 1):
            others = comb(wild_copies, wilds) * comb(skip_copies, cards - wilds - naturals)
            held += others * (holding >> sweep.width * naturals & (1 << sweep.width) - 1)
    return held / deals


class _Sweep:
    def __init__(
        self, groups: Sequence[Group], each: int, cards: int, width: int, natural_each: bool
    ) -> None:
        self.size, self.width = sum(group.size for group in groups), width
        self.modulus = 1 << width * (cards + 1)
        self.budget = Budget(_STEPS)
        self.by_parity = any(group.kind.one_parity for group in groups)
        # More cards of one number than the groups can use all come to the same.
        useful = min(each, cards, sum(1 if group.kind.is_run else group.size for group in groups))
        self.tallies = [0] * (useful + 1)
        for count in range(min(each, cards) + 1):
            self.tallies[min(count, useful)] += comb(each, count) << width * count
        self.ids: dict[_Way, int] = {}
        self.ways: list[_Way] = []
        self.start = self._id([_GroupState(group, anchored=not natural_each) for group in groups])
        self._moves, self._step = cache(self._moves_of), cache(self._step_from)

    def run(self) -> dict[int, int]:
        """Return the tally of deals for each number of Wilds that they need."""
        standings: dict[_Standing, int] = {frozenset({(self.start, 0)}): 1}
        for number in NUMBERS:
            after: dict[_Standing, int] = defaultdict(int)
            self.budget.spend(len(standings) * len(self.tallies))
            for (standing, tally), (count, ways) in product(standings.items(), enumerate(self.tallies)):
                if grown := tally * ways & self.modulus - 1:
                    after[self._step(standing, count, number % 2 * self.by_parity)] += grown
            standings = after
        by_holes: dict[int, int] = defaultdict(int)
        for standing, tally in standings.items():
            needs = [
                holes + rest for way, holes in standing if (rest := _to_close(self.ways[way])) is not None
            ]
            by_holes[min(needs, default=DECK_SIZE)] += tally
        return by_holes

    def _id(self, states: Sequence[_GroupState]) -> int:
        way = tuple(sorted(states, key=lambda p: (str(p.group), p[1:])))
        if way not in self.ids:
            self.ids[way] = len(self.ways)
            self.ways.append(way)
        return self.ids[way]

    def _moves_of(self, way: int, parity: int) -> set[tuple[int, int, int, bool]]:
        """Return each next way, with its places and natural cards at this number, and whether it is done."""
        found = set()
        for moves in product(*(_advance(state, parity) for state in self.ways[way])):
            self.budget.spend(10)
            after = [move.after for move in moves]
            places, naturals = sum(move.places for move in moves), sum(move.naturals for move in moves)
            found.add((self._id(after), places, naturals, all(p.covered == p.group.size for p in after)))
        return found

    def _step_from(self, standing: _Standing, count: int, parity: int) -> _Standing:
        fewest: dict[int, int] = {}
        done, best = self.start, self.size + 1
        for way, holes in standing:
            moves = self._moves(way, parity)
            self.budget.spend(len(moves))
            for after, places, naturals, complete in moves:
                total = holes + places - count if places > count else holes
                if naturals <= count and total < fewest.get(after, best):
                    fewest[after] = total
                    if complete:
                        done, best = after, total
        # Whatever needs as many Wilds as a complete phase does can be forgotten.
        return frozenset(pair for pair in fewest.items() if pair[1] < best or pair == (done, best))


def _advance(state: _GroupState, parity: int) -> Iterator[_Move]:
    """Yield each thing that one group can do at one number."""
    group, covered, anchored, mark = state
    if covered == group.size or not covered or not group.kind.is_run:
        yield _Move(state)
    if covered == group.size:
        return
    if group.kind.is_set:
        yield _Move(_GroupState(group, group.size, True), group.size, not anchored)
    elif group.kind.is_run:
        if anchored or covered + 1 < group.size:
            yield _Move(state._replace(covered=covered + 1), 1)
        if not anchored:
            yield _Move(_GroupState(group, covered + 1, True), 1, 1)
    elif mark in (-1, shared := group.kind.shared(parity)):
        for total in range(covered + 1, group.size + 1):
            after = _GroupState(group, total, True, shared if total < group.size else -1)
            yield _Move(after, total - covered, total - covered)


def _to_close(way: _Way) -> int | None:
    """Return how many Wilds complete the groups after the last number, or None if no number would."""
    unfinished = [p for p in way if p.covered < p.group.size]
    if any(p.group.kind.is_run or not p.anchored for p in unfinished):
        return None
    return sum(p.group.size - p.covered for p in unfinished)
