"""Finds which cards belong to which group of a phase when nobody has said."""

from collections.abc import Sequence
from typing import NamedTuple

from .cards import NUMBERS, WILD, Card
from .groups import Entered
from .phases import Group

STRAY = -1
#: Part-built groupings kept per card while looking for the nearest miss.
_BEAM = 250


class _Pile(NamedTuple):
    """All that matters about a part-built group when cards arrive in rising order."""

    group: Group
    #: Places covered, up to the group's size.
    filled: int = 0
    #: A run's highest number, or what the numbers of another kind share.
    mark: int = 0
    colour: str = ""


class _Way(NamedTuple):
    strays: int
    gaps: int
    piles: tuple[_Pile, ...]
    homes: tuple[int, ...]

    @property
    def wanted(self) -> int:
        return self.gaps + sum(pile.group.size - pile.filled for pile in self.piles)


def find_grouping(
    groups: Sequence[Group], entered: Sequence[Entered], *, natural_each: bool, colours_shown: bool
) -> tuple[list[list[Entered]], list[Entered]]:
    """The cards of each group and those left over: a legal grouping if there is one, else a near miss.

    With `colours_shown`, a card whose colour is not known stays out of colour groups.
    """
    naturals = sorted((item for item in entered if item[1].number), key=lambda item: item[1].number or 0)
    wilds = [item for item in entered if item[1] == WILD]

    def faults(way: _Way) -> tuple[int, int, int, int]:
        bare = sum(not pile.filled for pile in way.piles)
        lacking = max(0, way.wanted - len(wilds))
        return way.strays + lacking + bare * natural_each, way.strays, bare, way.wanted

    cards = [card for _, card in naturals]
    ways, complete = _search(groups, cards, len(wilds), colours_shown, exact=False)
    best = min(ways, key=faults)
    if faults(best)[0] and not complete:
        ways, _ = _search(groups, cards, len(wilds), colours_shown, exact=True)
        best = min([best, *ways], key=faults)

    homes = list(zip(naturals, best.homes, strict=True))
    piles = [[item for item, home in homes if home == index] for index in range(len(groups))]
    _share_wilds(groups, piles, wilds)
    return piles, [item for item, home in homes if home == STRAY]


def _search(
    groups: Sequence[Group], cards: Sequence[Card], wilds: int, colours_shown: bool, *, exact: bool
) -> tuple[list[_Way], bool]:
    """Ways to place the cards, and whether none was dropped. An exact search allows no strays."""
    ways, complete = [_Way(0, 0, tuple(map(_Pile, groups)), ())], True
    twins = [groups.index(group) for group in groups]
    for placed, card in enumerate(cards, 1):
        found: dict[object, _Way] = {}
        for way in ways:
            options = [] if exact else [way._replace(strays=way.strays + 1, homes=(*way.homes, STRAY))]
            for index, pile in enumerate(way.piles):
                if step := _add(pile, card, colours_shown):
                    piles = (*way.piles[:index], step[0], *way.piles[index + 1 :])
                    options.append(_Way(way.strays, way.gaps + step[1], piles, (*way.homes, index)))
            for option in options:
                if exact and max(option.gaps, option.wanted - len(cards) + placed) > wilds:
                    continue
                # Equal groups are interchangeable, so their order is no part of the key.
                shape = sorted(zip(twins, (pile[1:] for pile in option.piles), strict=True))
                key = (option.strays, *shape)
                if key not in found or option.gaps < found[key].gaps:
                    found[key] = option
        ways = list(found.values())
        if not exact and len(ways) > _BEAM:
            ways.sort(key=lambda way: (way.strays + max(0, way.gaps - wilds), way.wanted))
            ways, complete = ways[:_BEAM], False
    return ways, complete


def _add(pile: _Pile, card: Card, colours_shown: bool) -> tuple[_Pile, int] | None:
    """The pile with this card on it and the gaps that opens, or None if it does not belong."""
    kind, number, colour = pile.group.kind, card.number or 0, pile.colour
    if kind.one_colour:
        if (colours_shown and not card.colour) or (colour and card.colour and card.colour != colour):
            return None
        colour = colour or card.colour or ""
    mark = number if kind.is_run else kind.shared(number)
    if pile.filled and (mark == pile.mark if kind.is_run else mark != pile.mark):
        return None
    gaps = mark - pile.mark - 1 if kind.is_run and pile.filled else 0
    return _Pile(pile.group, min(pile.group.size, pile.filled + gaps + 1), mark, colour), gaps


def _share_wilds(groups: Sequence[Group], piles: list[list[Entered]], wilds: Sequence[Entered]) -> None:
    def lacking(index: int) -> tuple[int, bool]:
        group, pile = groups[index], piles[index]
        numbers = [card.number for _, card in pile if card.number]
        span = max(numbers) - min(numbers) + 1 if group.kind.is_run and numbers else 0
        has_room = not group.kind.is_run or len(pile) < len(NUMBERS)
        return max(0, max(group.size, span) - len(pile)), has_room

    for wild in wilds:
        piles[max(range(len(groups)), key=lacking)].append(wild)
