"""Finds which cards belong to which group of a phase when nobody has said."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from .cards import NUMBERS, WILD, Card
from .groups import Entered, typed_run
from .phases import Group, GroupKind

STRAY = -1
#: Part-built groupings kept per card while looking for the nearest miss.
BEAM_WIDTH = 120
_EMPTY = -1


class _Pile(NamedTuple):
    """All that matters about a part-built group when cards arrive in rising order."""

    kind: GroupKind
    #: Places still to cover before the group is long enough.
    short: int
    #: A run's highest number, or what the numbers of another kind share.
    mark: int = _EMPTY
    colour: str = ""


#: A run that takes no more cards.
_ENDED = _Pile(GroupKind.RUN, 0, NUMBERS.stop)

_Piles = tuple[_Pile, ...]


class _Way(NamedTuple):
    strays: int
    gaps: int
    #: The gaps, and the places that the piles are short of.
    wanted: int
    piles: _Piles
    targets: tuple[int, ...]


def find_grouping(
    groups: Sequence[Group], entered: Sequence[Entered], *, natural_each: bool, colours_shown: bool
) -> tuple[list[list[Entered]], list[Entered]]:
    """Return the cards of each group and those left over: a legal grouping, or else the nearest miss.

    Among equally near misses, it prefers one with whole groups, above all those typed in one piece. With
    `colours_shown`, a card whose colour is not known stays out of colour groups.
    """
    naturals = sorted((item for item in entered if item[1].number), key=lambda item: item[1].number or 0)
    wilds = [item for item in entered if item[1] == WILD]

    def faults(way: _Way) -> tuple[int, int, int, int]:
        empty = sum(pile.mark == _EMPTY for pile in way.piles)
        lacking = max(0, way.wanted - len(wilds))
        return way.strays + lacking + empty * natural_each, way.strays, empty, way.wanted

    def arrange(targets: Sequence[int]) -> tuple[list[list[Entered]], list[Entered]]:
        placed = list(zip(naturals, targets, strict=True))
        piles = [[item for item, target in placed if target == index] for index in range(len(groups))]
        _share_wilds(groups, piles, wilds)
        return piles, [item for item, target in placed if target == STRAY]

    cards = [card for _, card in naturals]
    start = tuple(_Pile(group.kind, group.size) for group in groups)
    ways, complete = _near_ways(start, cards, len(wilds), colours_shown)
    ways.sort(key=faults)
    least = faults(ways[0])
    if not least[0]:
        return arrange(ways[0].targets)
    if not complete and (
        targets := _Search(cards, colours_shown, natural_each).targets(0, start, len(wilds))
    ):
        return arrange(targets)
    nearest = (arrange(way.targets) for way in ways if faults(way)[:2] == least[:2])
    return max(nearest, key=lambda found: _wholeness(groups, found[0]))


def _near_ways(
    start: _Piles, cards: Sequence[Card], wilds: int, colours_shown: bool
) -> tuple[list[_Way], bool]:
    """Return the most promising ways to place the cards, and whether no other way was dropped."""
    ways, complete = [_Way(0, 0, sum(pile.short for pile in start), start, ())], True
    for card in cards:
        found: dict[object, _Way] = {}
        for strays, gaps, wanted, piles, targets in ways:
            options = [_Way(strays + 1, gaps, wanted, piles, (*targets, STRAY))]
            for index, pile, opened in _moves(piles, card, colours_shown):
                more = opened + pile.short - piles[index].short
                after = (*piles[:index], pile, *piles[index + 1 :])
                options.append(_Way(strays, gaps + opened, wanted + more, after, (*targets, index)))
            for option in options:
                # Equal piles are interchangeable, so their order is no part of the key.
                key = (option.strays, *sorted(option.piles))
                if key not in found or option.gaps < found[key].gaps:
                    found[key] = option
        ways = list(found.values())
        if len(ways) > BEAM_WIDTH:
            ways.sort(key=lambda way: (way.strays + max(0, way.gaps - wilds), way.wanted))
            ways, complete = ways[:BEAM_WIDTH], False
    return ways, complete


class _Search:
    """An exhaustive search for a pile for every card, such that the Wilds fill the remaining places."""

    def __init__(self, cards: Sequence[Card], colours_shown: bool, natural_each: bool) -> None:
        self._cards, self._colours_shown, self._natural_each = cards, colours_shown, natural_each
        self._failed: dict[object, int] = {}
        self._room: dict[object, bool] = {}
        self._fits: dict[object, bool] = {}
        # What fails even with colours ignored is given up early: that search has far fewer piles to try.
        plain = [Card(card.kind, card.number) for card in cards]
        self._colour_blind = None if plain == cards else _Search(plain, False, natural_each)

    def targets(self, at: int, piles: _Piles, spare: int) -> tuple[int, ...] | None:
        """Return the pile of each card from `at` on, using at most `spare` Wilds, or else None."""
        left = len(self._cards) - at
        if left:
            piles, spare = _bridge(piles, spare, self._cards[at].number or 0)
        if spare < max(0, sum(pile.short for pile in piles) - left):
            return None
        if not left:
            return None if self._natural_each and any(pile.mark == _EMPTY for pile in piles) else ()
        key = (at, *sorted(piles))
        if self._failed.get(key, -1) < spare and self._worth_trying(at, piles, spare):
            for index, pile, _ in _moves(piles, self._cards[at], self._colours_shown):
                for put, cost in ((pile, 0), (_ENDED, pile.short))[: 1 + pile.kind.is_run]:
                    rest = self.targets(at + 1, (*piles[:index], put, *piles[index + 1 :]), spare - cost)
                    if rest is not None:
                        return (index, *rest)
            self._failed[key] = spare
        return None

    def fits(self, at: int, piles: _Piles, spare: int) -> bool:
        key = (at, piles, spare)
        if key not in self._fits:
            self._fits[key] = self.targets(at, piles, spare) is not None
        return self._fits[key]

    def _worth_trying(self, at: int, piles: _Piles, spare: int) -> bool:
        if not self._have_room(at, piles):
            return False
        blind = self._colour_blind
        return blind is None or blind.fits(at, tuple(sorted(map(_without_colour, piles))), spare)

    def _have_room(self, at: int, piles: _Piles) -> bool:
        """Return whether the cards from `at` on could all be placed, given unlimited Wilds."""
        if at == len(self._cards):
            return True
        card = self._cards[at]
        piles = tuple(sorted(_outline(pile, card.number or 0) for pile in piles))
        if (at, piles) not in self._room:
            self._room[at, piles] = any(
                self._have_room(at + 1, (*piles[:index], pile, *piles[index + 1 :]))
                for index, pile, _ in _moves(piles, card, self._colours_shown)
            )
        return self._room[at, piles]


def _bridge(piles: _Piles, spare: int, number: int) -> tuple[_Piles, int]:
    """Extend each open run with Wilds up to just below this number. Return the piles and the Wilds left."""
    bridged = []
    for pile in piles:
        if 0 < pile.mark < number - 1 and pile.kind.is_run:
            gaps = number - 1 - pile.mark
            pile, spare = _Pile(pile.kind, max(0, pile.short - gaps), number - 1, pile.colour), spare - gaps
        bridged.append(pile)
    return tuple(bridged), spare


@cache
def _outline(pile: _Pile, number: int) -> _Pile:
    """Return the pile reduced to what decides which cards it takes from this number on."""
    passed = pile.kind.is_run and pile.mark < number
    return _Pile(pile.kind, 0, _EMPTY if passed else pile.mark, pile.colour)


@cache
def _without_colour(pile: _Pile) -> _Pile:
    return _Pile(GroupKind.RUN if pile.kind.is_run else pile.kind, pile.short, pile.mark)


def _moves(piles: _Piles, card: Card, colours_shown: bool) -> Iterator[tuple[int, _Pile, int]]:
    """Yield each pile that takes this card: its index, its new state, and the gaps that the card opens."""
    number, colour = card.number or 0, card.colour or ""
    for index, pile in enumerate(piles):
        if step := _add(pile, number, colour, colours_shown):
            yield index, *step


@lru_cache(maxsize=1 << 15)
def _add(pile: _Pile, number: int, shown: str, colours_shown: bool) -> tuple[_Pile, int] | None:
    kind, colour, begun = pile.kind, pile.colour, pile.mark != _EMPTY
    if kind.one_colour:
        if (colours_shown and not shown) or (colour and shown and shown != colour):
            return None
        colour = colour or shown
    mark = number if kind.is_run else kind.shared(number)
    if begun and (mark <= pile.mark if kind.is_run else mark != pile.mark):
        return None
    gaps = mark - pile.mark - 1 if kind.is_run and begun else 0
    return _Pile(kind, max(0, pile.short - gaps - 1), mark, colour), gaps


def _share_wilds(groups: Sequence[Group], piles: list[list[Entered]], wilds: Sequence[Entered]) -> None:
    """Add the Wilds to the piles. They complete what they can, first the piles that they were typed with."""
    spare = list(wilds)

    def lacking(index: int) -> int:
        return _lacking(groups[index], piles[index])

    def completed(index: int) -> list[Entered]:
        pile = piles[index]
        middle = sum(i for i, _ in pile) / len(pile)
        return pile + sorted(spare, key=lambda wild: abs(wild[0] - middle))[: lacking(index)]

    def unlikeliness(index: int) -> tuple[bool, bool, int, int]:
        """Return a sort key that is lowest for the pile that the nearest Wilds were likeliest meant for."""
        group, pile = groups[index], sorted(completed(index))
        jumbled = group.kind.is_run and not typed_run([card for _, card in pile])
        return not _in_one_piece(pile), jumbled, -group.size, pile[0][0]

    def has_room(index: int) -> bool:
        return not groups[index].kind.is_run or len(piles[index]) < len(NUMBERS)

    while ready := [i for i, pile in enumerate(piles) if pile and 0 < lacking(i) <= len(spare)]:
        index = min(ready, key=unlikeliness)
        piles[index] = completed(index)
        spare = [wild for wild in spare if wild not in piles[index]]
    for wild in spare:
        piles[max(range(len(groups)), key=lambda i: (lacking(i), has_room(i)))].append(wild)


def _lacking(group: Group, pile: Sequence[Entered]) -> int:
    numbers = [card.number for _, card in pile if card.number]
    span = max(numbers) - min(numbers) + 1 if group.kind.is_run and numbers else 0
    return max(0, max(group.size, span) - len(pile))


def _in_one_piece(pile: Sequence[Entered]) -> bool:
    positions = [i for i, _ in pile]
    return max(positions) - min(positions) < len(pile)


def _wholeness(groups: Sequence[Group], piles: Sequence[Sequence[Entered]]) -> tuple[int, int]:
    """Return the total size of the complete groups typed in one piece, and of all complete groups."""
    whole = [(group, pile) for group, pile in zip(groups, piles, strict=True) if not _lacking(group, pile)]
    return sum(group.size for group, pile in whole if _in_one_piece(pile)), sum(g.size for g, _ in whole)
