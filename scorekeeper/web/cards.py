"""Phases and melds as they are drawn, card by card."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
    if not laid.group.kind.is_run:
        return found
    return sorted(found, key=lambda place: (not place.number, place.number or 0))


_ALL_COLOURS = list(Colour)


def example_cards(phase: Phase) -> list[list[Card]]:
    """Return natural cards for each of the phase's groups."""
    return [list(_natural_cards(group, seed)) for seed, group in enumerate(phase.groups, phase.number)]


def example(phase: Phase) -> tuple[LaidGroup, ...]:
    """Return a lay-down of the phase from one deck, with a Wild in the last group to show what it does."""
    used, groups = Counter[Card](), []
    for index, (group, naturals) in enumerate(zip(phase.groups, example_cards(phase), strict=True)):
        cards = []
        for card in naturals:
            used[card] += 1
            cards.append(card if used[card] <= copies(card) else WILD)
        if index == len(phase.groups) - 1 and group.size > 2 and WILD not in cards:
            cards[group.size // 2 if group.kind.is_run else -1] = WILD
        groups.append(lay_out(group, list(enumerate(cards))))
    return tuple(groups)


def _natural_cards(group: Group, seed: int) -> Iterator[Card]:
    """Yield natural cards that make the group. The `seed` varies them from group to group."""
    kind, size, offset = group.kind, group.size, 5 * seed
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
        yield natural(number, _ALL_COLOURS[(seed + (0 if kind.one_colour else i)) % len(_ALL_COLOURS)])
