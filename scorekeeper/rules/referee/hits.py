"""Checks whether cards can be hit on a group on the table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..cards import NUMBERS, SKIP, WILD, Card, Colour
from ..deck import check_copies
from ..groups import Entered, blaming
from ..melds import COLOURS_NEEDED, Verdict
from ..problems import N_, Problem
from ..ruleset import Rules
from .solver.missing import require_hand
from .solver.shapes import Shape
from .table_groups import TableGroup

_SKIP = Problem.of("hit_skip", N_("A Skip can only be discarded, never hit."))
_WRONG_COLOUR = Problem.of(
    "hit_wrong_colour", N_("This group takes only cards in %(colour)s, not %(cards)s.")
)
_WRONG_NUMBER = Problem.of(
    "hit_wrong_number", N_("This set takes only %(number)ss and Wilds, not %(cards)s.")
)
_RUN_FULL = Problem.of(
    "hit_run_full", N_("A run from 1 to 12 is full, and takes no more cards (convention).")
)
_WILD_STAYS = Problem.of(
    "hit_wild_stays", N_("A Wild already stands for %(cards)s, and a laid Wild cannot be swapped.")
)
_NUMBER_TAKEN = Problem.of(
    "hit_number_taken", N_("A run takes each number once, and this one has %(cards)s already.")
)
_WRAPS = Problem.of("hit_wraps", N_("Runs stop at 12 and don't wrap to 1."))
_GAP = Problem.of("hit_gap", N_("The run needs %(numbers)s before it takes %(cards)s."))
_NOT_EVEN = Problem.of("hit_wrong_parity", N_("This group takes only even numbers, not %(cards)s."))
_NOT_ODD = Problem.of("hit_wrong_parity", N_("This group takes only odd numbers, not %(cards)s."))


@dataclass(frozen=True)
class Hit:
    card: Card
    #: Where the card was among those entered.
    position: int
    #: The number it counts as; None for a Wild where the group leaves that open.
    number: int | None


@dataclass(frozen=True)
class HitVerdict(Verdict):
    #: The cards that fit, in an order in which they can be played.
    hits: tuple[Hit, ...]
    problems: tuple[Problem, ...]


def check_hit(group: TableGroup, cards: Sequence[Card], rules: Rules) -> HitVerdict:
    """Return a verdict on whether all of these cards, in some order, can be hit on the group.

    Raises `Refused` for no cards, more than 30, or one that is only `low` or `high`.

    >>> run = read_table_group({"kind": "run", "cards": "4 W 6 7"}, CLASSIC)
    >>> [hit.number for hit in check_hit(run, parse_cards("9 8"), CLASSIC).hits]
    [8, 9]
    >>> [problem.code for problem in check_hit(run, parse_cards("5"), CLASSIC).problems]
    ['hit_wild_stays']
    """
    require_hand(cards)
    if group.problems:
        return HitVerdict((), group.problems)
    shapes = group.shapes
    if group.colour_unknown:
        shapes = tuple(shapes[0]._replace(colour=colour) for colour in Colour)
    verdict = max((_Chain(group, shape).judge(cards) for shape in shapes), key=lambda tried: len(tried.hits))
    problems = [*verdict.problems, *check_copies_with(cards, group.cards, rules)]
    naturals = [(i, card) for i, card in enumerate(cards) if card.natural]
    unshown = tuple(i for i, card in naturals if group.group.kind.one_colour and not card.colour)
    if not problems and (unshown or (naturals and group.colour_unknown)):
        problems.append(replace(COLOURS_NEEDED, cards=unshown))
    return replace(verdict, problems=tuple(problems))


def check_copies_with(hand: Sequence[Card], table: Sequence[Card], rules: Rules) -> list[Problem]:
    """Return `check_copies` of the hand and table together, marking only the cards in the hand."""
    problems = check_copies([*hand, *table], rules)
    return [replace(problem, cards=tuple(i for i in problem.cards if i < len(hand))) for problem in problems]


class _Chain:
    """Judges a chain of hits on a group, supposing that the group has this shape."""

    def __init__(self, group: TableGroup, shape: Shape) -> None:
        self.group, self.shape = group, shape
        self.problems: list[Problem] = []

    def judge(self, cards: Sequence[Card]) -> HitVerdict:
        shape, entered = self.shape, list(enumerate(cards))
        self._reject(_SKIP, entered, [item for item in entered if item[1] == SKIP])
        if shape.colour:
            odd = [item for item in entered if item[1].colour not in (None, shape.colour)]
            self._reject(_WRONG_COLOUR, entered, odd, colour=shape.colour)
        hits = self._on_run(entered) if shape.is_run else self._on_other(entered)
        return HitVerdict(tuple(hits), tuple(self.problems))

    def _reject(
        self, problem: Problem, entered: list[Entered], at: Sequence[Entered], **params: object
    ) -> None:
        if at:
            self.problems.append(blaming(problem, at, group=self.group.group, **params))
            entered[:] = [item for item in entered if item not in at]

    def _on_other(self, entered: list[Entered]) -> list[Hit]:
        numbers = self.shape.numbers
        odd = [item for item in entered if item[1].number and item[1].number not in numbers]
        if self.shape.group.kind.is_set:
            self._reject(_WRONG_NUMBER, entered, odd, number=numbers[0])
        else:
            self._reject(_NOT_ODD if numbers[0] % 2 else _NOT_EVEN, entered, odd)
        return [Hit(card, i, card.number or self.shape.place_numbers[0]) for i, card in entered]

    def _on_run(self, entered: list[Entered]) -> list[Hit]:
        laid = self.shape.numbers
        if len(laid) == len(NUMBERS):
            self._reject(_RUN_FULL, entered, entered[:])
            return []
        self._reject_taken(entered)
        naturals = {card.number: (i, card) for i, card in entered if card.number}
        wilds = [item for item in entered if item[1] == WILD]
        span = _longest_span(laid, set(naturals), len(wilds))
        hits = []
        for number in [*range(laid.stop, span.stop), *range(laid.start - 1, span.start - 1, -1)]:
            i, card = naturals.pop(number) if number in naturals else wilds.pop(0)
            hits.append(Hit(card, i, number))
        self._reject(_RUN_FULL, entered, wilds)
        self._reject_beyond(entered, span, naturals)
        return hits

    def _reject_taken(self, entered: list[Entered]) -> None:
        laid = self.shape.numbers
        wild_numbers = {n for n, card in zip(laid, self.group.cards, strict=True) if card == WILD}
        self._reject(_WILD_STAYS, entered, [item for item in entered if item[1].number in wild_numbers])
        first = {card.number: (i, card) for i, card in reversed(entered)}
        naturals = [item for item in entered if item[1].number]
        repeats = [item for item in naturals if item[1].number in laid or item != first[item[1].number]]
        self._reject(_NUMBER_TAKEN, entered, repeats)

    def _reject_beyond(self, entered: list[Entered], span: range, left: dict[int, Entered]) -> None:
        for ends, numbers in ((span[-1] == NUMBERS[-1], NUMBERS), (span[0] == NUMBERS[0], NUMBERS[::-1])):
            wrapped = next(k for k, number in enumerate(numbers) if number not in left) if ends else 0
            self._reject(_WRAPS, entered, [left.pop(number) for number in numbers[:wrapped]])
        reach = range(min([span.start, *left]), max([span[-1], *left]) + 1)
        gaps = tuple(number for number in reach if number not in span and number not in left)
        self._reject(_GAP, entered, sorted(left.values(), key=lambda item: item[0]), numbers=gaps)


def _longest_span(laid: range, naturals: set[int], wilds: int) -> range:
    """Return the run's numbers after as many cards as possible are hit. Spare Wilds go to the high end."""
    spans = [
        range(start, stop)
        for start in range(laid.start, NUMBERS.start - 1, -1)
        for stop in range(laid.stop, NUMBERS.stop + 1)
    ]
    return max((span for span in spans if len(set(span) - naturals) - len(laid) <= wilds), key=len)
