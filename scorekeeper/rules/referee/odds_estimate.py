"""Finds which of many random deals hold a phase. Each deal is one bit of a large integer.

A count is a tuple of such integers: item `k` has the bit of every deal in which it is more than `k`.

Shapes can be filled when no selection of their places outnumbers the cards that fit it (Hall's
theorem). Colour and even-or-odd groups are broad: a supply is kept for each selection of them, in
which their cards count as Wilds. Sets and runs then draw on each supply's other cards.
"""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from itertools import combinations
from math import comb, prod
from operator import or_
from typing import NamedTuple

from ..cards import NUMBERS, WILD, Card
from ..deck import full_deck
from ..phases import Group, GroupKind
from .solver.budget import checkpoint
from .solver.shapes import CardPool, Fit, bits, position, shapes_of

Count = tuple[int, ...]

#: Each round halves what is left of the starting order.
_ROUNDS = 26


class RandomDeals(NamedTuple):
    everyone: int
    #: For each natural card, and for each of its copies, the deals that hold it.
    naturals: dict[Card, list[int]]
    wilds: list[int]


@lru_cache(maxsize=16)
def deal_many(samples: int, cards: int, decks: int) -> RandomDeals:
    """Return `samples` seeded deals of so many cards each."""
    rng = random.Random(f"{samples} {cards} {decks}")
    deck, everyone = full_deck(decks), (1 << samples) - 1
    dealt = [everyone] * cards + [0] * (len(deck) - cards)
    for _ in range(_ROUNDS):
        checkpoint.get()()
        rng.shuffle(dealt)
        for i in range(0, len(dealt), 2):
            swapped = (dealt[i] ^ dealt[i + 1]) & rng.getrandbits(samples)
            dealt[i] ^= swapped
            dealt[i + 1] ^= swapped
    held: dict[Card, list[int]] = {}
    for card, holders in zip(deck, dealt, strict=True):
        held.setdefault(card, []).append(holders)
    return RandomDeals(everyone, {card: row for card, row in held.items() if card.natural}, held[WILD])


def count_up(start: Count, cards: Iterable[int], cap: int) -> Count:
    """Return the count raised by one in each deal for each of these cards that it holds, up to `cap`."""
    checkpoint.get()()
    count = [*start, *[0] * (cap - len(start))]
    for holders in cards:
        for k in range(cap - 1, 0, -1):
            count[k] |= count[k - 1] & holders
        count[0] |= holders
    return tuple(count)


def count_down_unless(count: Count, spared: int) -> Count:
    """Return the count lowered by one, except in the spared deals. Its cap is one lower too."""
    return tuple([count[k + 1] | count[k] & spared for k in range(len(count) - 1)])


class _Supply(NamedTuple):
    """The cards that remain in every deal, for one selection of the broad groups."""

    #: The kinds of card that count as Wilds here.
    covered: int
    #: The places of the selected broad groups.
    owed: int
    #: One more than the Wilds that remain, so item 0 has the deals that have not run out.
    wilds: Count
    #: How many cards of each number remain.
    numbers: tuple[Count, ...]


def trial_cost(groups: Sequence[Group]) -> int:
    """Return about how many supplies a `Trial` of these groups has to draw on."""
    choices = prod(comb(len(shapes_of(g)) + groups.count(g) - 1, groups.count(g)) for g in set(groups))
    return choices << sum(map(_is_broad, groups))


class Trial:
    """Tries one phase on many deals at once."""

    def __init__(self, groups: Sequence[Group], deals: RandomDeals, natural_each: bool) -> None:
        self.deals, self.natural_each = deals, natural_each
        # A colour run has only one card for each place, so it chooses before sets and runs do.
        self.groups = sorted(groups, key=lambda g: (not _is_broad(g), not g.kind.one_colour, -g.size, g.kind))
        self.size = sum(group.size for group in groups)
        self.pool = CardPool(list(deals.naturals))
        self.copies = list(deals.naturals.values())
        self.fits = [self.pool.fits(group) for group in self.groups]
        self.depth = sum(1 if group.kind.is_run else group.size for group in groups if not _is_broad(group))
        self.wilds = count_up((deals.everyone,), deals.wilds, self.size + 1)
        self.holding = lru_cache(maxsize=512)(self._holding)
        self.supply = lru_cache(maxsize=64)(self._supply)
        self.undecided = self.dealt_natural = self.holding(self.pool.naturals, 1)[0]

    def run(self) -> int:
        """Return a bit mask of the deals that hold the phase."""
        self._choose((), 0, [self.supply(0, 0)], self.undecided)
        return self.dealt_natural ^ self.undecided

    def _choose(self, chosen: tuple[Fit, ...], previous: int, supplies: list[_Supply], alive: int) -> None:
        depth = len(chosen)
        if depth == len(self.groups):
            self.undecided ^= alive
            return
        broad = _is_broad(self.groups[depth])
        first = previous if depth and self.groups[depth] == self.groups[depth - 1] else 0
        for index, fit in enumerate(self.fits[depth][first:], first):
            checkpoint.get()()
            if not (still := alive & self.undecided):
                return
            if broad:
                after = [
                    *supplies,
                    *(self.supply(o.covered | fit.cards, o.owed + len(fit.places)) for o in supplies),
                ]
            else:
                after = [self._draw(supply, fit, chosen) for supply in supplies]
            for supply in after:
                still &= supply.wilds[0]
            if still and self.natural_each:
                still &= self._anchored(fit, chosen)
            if still:
                self._choose((*chosen, fit), index, after, still)

    def _draw(self, supply: _Supply, fit: Fit, chosen: Sequence[Fit]) -> _Supply:
        wilds, numbers = supply.wilds, list(supply.numbers)
        if not fit.is_run:
            number, size = fit.shape.numbers[0], len(fit.places)
            helds, numbers[number] = numbers[number][:size], numbers[number][size:]
            return _Supply(
                supply.covered, supply.owed, reduce(count_down_unless, helds, wilds), tuple(numbers)
            )
        for number, kinds in zip(fit.shape.numbers, fit.places, strict=True):
            count = numbers[number]
            if not fit.shape.colour:
                held, numbers[number] = count[0], count[1:]
            elif kinds & supply.covered:
                held = 0
            else:
                taken = sum(other.is_run and bool(other.cards & kinds) for other in chosen)
                held = self.holding(kinds, taken + 1)[taken]
                if self.groups[-1].kind is not GroupKind.COLORRUN:
                    numbers[number] = count_down_unless(count, self.deals.everyone ^ held)
            wilds = count_down_unless(wilds, held)
        return _Supply(supply.covered, supply.owed, wilds, tuple(numbers))

    def _anchored(self, fit: Fit, chosen: Sequence[Fit]) -> int:
        """Return the deals in which this group and those chosen before it can each have a natural card."""
        alive = self.deals.everyone
        for size in range(len(chosen) + 1):
            for others in combinations((other.cards for other in chosen), size):
                kinds = reduce(or_, others, 0)
                if kinds & fit.cards or not others:
                    alive &= self.holding(kinds | fit.cards, size + 1)[size]
        return alive

    def _supply(self, covered: int, owed: int) -> _Supply:
        wilds = count_up(self.wilds, self._rows(covered), self.size + 1)[owed:]
        places = sum(group.size for group in self.groups if not _is_broad(group))
        numbers = [self.holding(self.pool.by_number[n] & ~covered, self.depth + 1) for n in NUMBERS]
        return _Supply(covered, owed, wilds[: places + 1], ((), *numbers))

    def _holding(self, kinds: int, cap: int) -> Count:
        return count_up((), self._rows(kinds), cap)

    def _rows(self, kinds: int) -> list[int]:
        return [holders for kind in bits(kinds) for holders in self.copies[position(kind)]]


def _is_broad(group: Group) -> bool:
    return not group.kind.is_run and group.kind is not GroupKind.SET
