"""Judges the cards of one group, and lays them out."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from .cards import NUMBERS, SKIP, WILD, Card, Colour
from .phases import Group, GroupKind
from .problems import N_, Either, Nn_, Problem

#: A card and its position among all the cards entered.
Entered = tuple[int, Card]

SKIP_IN_GROUP = Problem.of("skip_in_group", N_("A Skip is never part of a group."))
ALL_WILDS = Problem.of(
    "natural_per_group", N_("%(group)s is all Wilds. By your house rule it needs a natural card.")
)
_MIXED_COLOURS = Problem.of(
    "mixed_colours", N_("%(group)s must be all one colour, which rules out %(cards)s.")
)
_MIXED_NUMBERS = Problem.of(
    "mixed_numbers", N_("%(group)s must be all one number, which rules out %(cards)s.")
)
_MIXED_PARITY = Problem.of(
    "mixed_parity", N_("%(group)s must be all even or all odd, which rules out %(cards)s.")
)
_RUN_REPEATS = Problem.of("run_repeats", N_("%(group)s takes each number once, and already has %(cards)s."))
_RUN_WRAPS = Problem.of("run_wraps", N_("Runs stop at 12 and don't wrap to 1."))
_RUN_TOO_LONG = Problem.of(
    "run_too_long", N_("A run from 1 to 12 is full, and takes no more cards (convention).")
)


@dataclass(frozen=True)
class LaidGroup:
    """A group as it lies on the table. A run rises from left to right."""

    group: Group
    cards: tuple[Card, ...]
    #: Where each card was among those entered.
    positions: tuple[int, ...]
    #: The number each card counts as, Wilds included; None where the group leaves it open.
    numbers: tuple[int | None, ...]
    #: The group's colour, if it needs one and a natural card shows it.
    colour: Colour | None = None


def blaming(problem: Problem, at: Sequence[Entered], /, **params: object) -> Problem:
    """Return the problem with these cards named, and marked among those entered."""
    return replace(
        problem.adding(cards=tuple(card for _, card in at), **params), cards=tuple(i for i, _ in at)
    )


def check_group(group: Group, entered: Sequence[Entered]) -> list[Problem]:
    """Return the reasons why these cards are not this group. A card without a colour fits any colour."""
    kind = group.kind
    naturals = [(i, card) for i, card in entered if card.number]
    wilds = sum(card == WILD for _, card in entered)
    problems = []

    def fault(problem: Problem, at: Sequence[Entered] = (), **params: object) -> None:
        problems.append(blaming(problem, at, group=group, **params))

    if skips := [item for item in entered if item[1] == SKIP]:
        fault(SKIP_IN_GROUP, skips)
    if kind.one_colour:
        coloured = [item for item in naturals if item[1].colour]
        if odd := _minority(coloured, lambda card: card.colour):
            fault(_MIXED_COLOURS, odd)
            naturals = [item for item in naturals if item not in odd]
    if odd := _minority(naturals, lambda card: kind.shared(card.number or 0)):
        fault(_MIXED_NUMBERS if kind.is_set else _MIXED_PARITY, odd)
        naturals = [item for item in naturals if item not in odd]

    length = len(naturals) + wilds
    if kind.is_run and naturals:
        first = {card.number or 0: (i, card) for i, card in reversed(naturals)}
        if repeats := [item for item in naturals if item not in first.values()]:
            fault(_RUN_REPEATS, repeats)
        length = len(first) + wilds
        span = range(min(first), max(first) + 1)
        if len(span) > length:
            if wrapped := wrapped_numbers(sorted(first), length):
                fault(_RUN_WRAPS, [first[number] for number in wrapped])
            else:
                holes = tuple(number for number in span if number not in first)
                fault(_gap(holes, len(span) - length))
                length = len(span)
    if kind.is_run and length > len(NUMBERS):
        fault(_RUN_TOO_LONG, [item for item in entered if item[1] == WILD][len(NUMBERS) - length :])
    if length < group.size:
        fault(_short(kind, naturals[0][1] if naturals else None), count=group.size - length)
    return problems


def _gap(holes: tuple[int, ...], count: int) -> Problem:
    """Return the problem of a run that has Wilds for all but `count` of its holes."""
    if count == len(holes):
        return Problem.of("run_gap", N_("%(group)s has a gap at %(numbers)s."), numbers=holes, count=count)
    message = Nn_(
        "%(group)s has more gaps than Wilds. It needs one of %(numbers)s.",
        "%(group)s has more gaps than Wilds. It needs %(num)s of %(numbers)s.",
    )
    return Problem.of("run_gap", message, numbers=Either(holes), count=count)


def _short(kind: GroupKind, like: Card | None) -> Problem:
    """Return the problem of a group that needs more cards `like` this one of its own."""
    if like and kind.is_set:
        message = Nn_("%(group)s needs one more %(number)s.", "%(group)s needs %(num)s more %(number)ss.")
        return Problem.of("group_short", message, number=like.number)
    if like and like.colour and kind is GroupKind.COLOR:
        message = Nn_(
            "%(group)s needs one more card in %(colour)s.",
            "%(group)s needs %(num)s more cards in %(colour)s.",
        )
        return Problem.of("group_short", message, colour=like.colour)
    return Problem.of(
        "group_short", Nn_("%(group)s needs one more card.", "%(group)s needs %(num)s more cards.")
    )


def wrapped_numbers(numbers: Sequence[int], length: int) -> Sequence[int]:
    """Return the low numbers that would follow 12, if these sorted numbers fit in `length` cards only so."""
    if not numbers or numbers[-1] - numbers[0] < length:
        return ()
    for cut in range(1, len(numbers)):
        if numbers[cut - 1] + len(NUMBERS) - numbers[cut] < length:
            return numbers[:cut]
    return ()


def typed_run(cards: Sequence[Card]) -> range | None:
    """Return the numbers that the cards stand for if, in this order, they rise or fall as a run."""
    known = [(i, card.number) for i, card in enumerate(cards) if card.number]
    for step in (1, -1) if known else ():
        start = known[0][1] - step * known[0][0]
        run = range(start, start + step * len(cards), step)
        if run[0] in NUMBERS and run[-1] in NUMBERS and all(run[i] == number for i, number in known):
            return run
    return None


def lay_out(group: Group, entered: Sequence[Entered]) -> LaidGroup:
    """Order the cards and say what each Wild stands for. Faulty groups are laid out as well as they go."""
    naturals = [card for _, card in entered if card.number]
    placed: list[tuple[Entered, int | None]] = [(item, item[1].number) for item in entered]
    if group.kind.is_run and naturals:
        placed = _lay_out_run(entered)
    elif group.kind.is_set and naturals:
        number = Counter(card.number for card in naturals).most_common(1)[0][0]
        placed = [(item, number if item[1] == WILD else own) for item, own in placed]
    colours = Counter(card.colour for card in naturals if card.colour and group.kind.one_colour)
    return LaidGroup(
        group,
        cards=tuple(card for (_, card), _ in placed),
        positions=tuple(i for (i, _), _ in placed),
        numbers=tuple(number for _, number in placed),
        colour=colours.most_common(1)[0][0] if colours else None,
    )


def _lay_out_run(entered: Sequence[Entered]) -> list[tuple[Entered, int | None]]:
    usable = [item for item in entered if item[1] != SKIP]
    numbered: list[tuple[Entered, int | None]]
    if run := typed_run([card for _, card in usable]):
        numbered = list(zip(usable, run, strict=True))
    else:
        numbered = [(item, item[1].number) for item in usable if item[1].number]
        held = {number for _, number in numbered if number}
        inside = [number for number in range(min(held), max(held)) if number not in held]
        free = iter([*inside, *range(max(held) + 1, NUMBERS.stop), *range(min(held) - 1, 0, -1)])
        numbered += [(item, next(free, None)) for item in usable if item[1] == WILD]
    numbered += [(item, None) for item in entered if item[1] == SKIP]
    return sorted(numbered, key=lambda pair: pair[1] or NUMBERS.stop)


def _minority(entered: Sequence[Entered], trait: Callable[[Card], Hashable]) -> list[Entered]:
    commonest = Counter(trait(card) for _, card in entered).most_common(1)
    return [item for item in entered if trait(item[1]) != commonest[0][0]]
