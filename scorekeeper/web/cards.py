"""Phases and melds as they are drawn, card by card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import cycle, islice
from typing import NamedTuple

from ..rules.cards import NUMBERS, WILD, Card, Colour, natural, parse_groups
from ..rules.deck import copies
from ..rules.groups import LaidGroup, lay_out, wrapped_numbers
from ..rules.melds import check_meld
from ..rules.phases import Group, Phase
from ..rules.problems import Refused
from ..rules.referee import HitStep, HitVerdict, PartGroup
from ..rules.ruleset import Rules


def recorded_groups(
    melds: str, choices: Sequence[Phase], number: int | None, rules: Rules
) -> Sequence[LaidGroup]:
    """Return the groups that the melds make for the phase of that number, or else for any of the choices.

    Returns none if they are no legal lay.
    """
    phases = [phase for phase in choices if phase.number == number] or choices
    with suppress(Refused):
        verdicts = (check_meld(phase, parse_groups(melds), rules) for phase in phases)
        return next((verdict.groups for verdict in verdicts if verdict.legal or verdict.undecided), ())
    return ()


_SET_NUMBERS = (7, 2, 11, 9, 1)
#: In no order, so that they are not taken for a run.
_ANY_NUMBERS = (2, 9, 4, 12, 7, 1, 5, 11, 3, 8, 10, 6)
_COLOURS = (Colour.RED, Colour.BLUE, Colour.YELLOW, Colour.GREEN)


def example_cards(phase: Phase) -> list[list[Card]]:
    """Return cards for each of the phase's groups."""
    return [_example(group, place) for place, group in enumerate(phase.groups)]


def _example(group: Group, place: int) -> list[Card]:
    if group.kind.is_set:
        numbers = [_SET_NUMBERS[place]]
    elif group.kind.is_run:
        numbers = list(NUMBERS[min(2, len(NUMBERS) - group.size) :])
    else:
        numbers = [number for number in _ANY_NUMBERS if not group.kind.one_parity or number % 2 == place % 2]
    colours = [_COLOURS[(place + 1) % len(_COLOURS)]] if group.kind.one_colour else _COLOURS
    return list(islice(map(natural, cycle(numbers), cycle(colours)), group.size))


class Place(NamedTuple):
    #: None for an empty place.
    card: Card | None
    number: int | None
    #: Where the card was among those entered.
    position: int | None = None


def places(laid: LaidGroup) -> list[Place]:
    """Return the group's cards and its gaps, in the order in which they are drawn."""
    filled = [Place(*place) for place in zip(laid.cards, laid.numbers, laid.positions, strict=True)]
    kind, numbers = laid.group.kind, sorted({number for number in laid.numbers if number})
    naturals = sorted({card.number for card in laid.cards if card.number})
    if isinstance(laid, PartGroup):
        lacking = list(laid.lacking)
    elif kind.is_run and (wrapped := wrapped_numbers(naturals, len(filled))):
        # A run that wraps past 12 is drawn as the player meant it, and its Wilds get no number.
        meant = [Place(card, card.number if card else None, position) for card, _, position in filled]
        return sorted(meant, key=lambda place: (place.number in wrapped, place.number or 0))
    else:
        span = range(numbers[0], numbers[-1]) if kind.is_run and numbers else ()
        lacking = [number for number in span if number not in numbers]
        set_number = numbers[0] if kind.is_set and len(numbers) == 1 else None
        lacking += [set_number] * (laid.group.size - len(filled) - len(lacking))
    return _sorted_if_run(laid, filled + [Place(None, number) for number in lacking])


def places_hit(laid: LaidGroup, played: HitStep | HitVerdict) -> list[Place]:
    """Return the group's places once these cards are hit on it. Only the hits have a `position`."""
    before = [Place(card, number) for card, number in zip(laid.cards, laid.numbers, strict=True)]
    return _sorted_if_run(laid, before + [Place(hit.card, hit.number, hit.position) for hit in played.hits])


def _sorted_if_run(laid: LaidGroup, found: list[Place]) -> list[Place]:
    return (
        sorted(found, key=lambda place: (not place.number, place.number or 0))
        if laid.group.kind.is_run
        else found
    )


_ALL_COLOURS = list(Colour)


@lru_cache(maxsize=256)
def example(phase: Phase) -> tuple[LaidGroup, ...]:
    """Return a lay-down of the phase from one deck, with a Wild in the last group to show what it does."""
    used, groups = Counter[Card](), []
    for index, group in enumerate(phase.groups):
        cards = []
        for card in _natural_cards(group, phase.number + index, 5 * (phase.number + index)):
            used[card] += 1
            cards.append(card if used[card] <= copies(card) else WILD)
        if index == len(phase.groups) - 1 and group.size > 2 and WILD not in cards:
            cards[group.size // 2 if group.kind.is_run else -1] = WILD
        groups.append(lay_out(group, list(enumerate(cards))))
    return tuple(groups)


def _natural_cards(group: Group, colour: int, offset: int) -> Iterator[Card]:
    """Yield natural cards that make the group. `colour` and `offset` vary them from group to group."""
    kind, size = group.kind, group.size
    if kind.is_run:
        start = offset % (len(NUMBERS) - size + 1)
        numbers = list(NUMBERS[start : start + size])
    elif kind.is_set:
        numbers = [NUMBERS[(offset + 1) % len(NUMBERS)]] * size
    else:
        # Scattered, so that they are not mistaken for a run.
        pool, stride = (NUMBERS[offset % 2 :: 2], 5) if kind.one_parity else (NUMBERS, 7)
        numbers = sorted(pool[(offset + stride * i) % len(pool)] for i in range(size))
    for i, number in enumerate(numbers):
        yield natural(number, _ALL_COLOURS[(colour + (0 if kind.one_colour else i)) % len(_ALL_COLOURS)])
