"""The lay-down, hits and discard that go out or leave the fewest points."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...cards import MAX_CARDS, NUMBERS, WILD, Card
from ...deck import check_copies
from ...groups import LaidGroup
from ...melds import check_meld
from ...phases import Phase
from ...ruleset import Rules
from ..hits import Hit
from ..table_groups import TableGroup, require_table_size
from .budget import STEPS, Budget
from .matching import place_cards
from .missing import NearestSearch, require_hand
from .moves import Placement, Target, WeighedCards
from .search import TurnSearch
from .shapes import Shape, bits, position, shapes_of


@dataclass
class Pile:
    """The cards that go from the hand to one group."""

    hand: WeighedCards
    shape: Shape
    own: bool
    #: Each card's position in the hand, and the number of its place if the group settles it.
    seats: list[tuple[int, int | None]]

    def take_wild(self, wild: int) -> bool:
        """Add a Wild, if there is room, and return whether there was."""
        number = self.shape.place_numbers[0]
        if self.shape.is_run:
            covered = [n for _, n in self.seats if n] + ([] if self.own else list(self.shape.numbers))
            number = next((n for n in (max(covered) + 1, min(covered) - 1) if n in NUMBERS), None)
            if number is None:
                return False
        self.seats.append((wild, number))
        return True

    def take_back(self) -> bool:
        """Put a card back in the hand, if the group can do without one, and return whether it could."""
        if len(self.seats) <= (self.shape.group.size if self.own else 0):
            return False
        ordered = self._ordered()
        # A Wild goes first, so that one's own group keeps its natural card.
        low_wild = self.own and self.hand.cards[ordered[0][0]] == WILD
        self.seats.remove(ordered[0 if low_wild else -1])
        return True

    def hits(self) -> tuple[Hit, ...]:
        cards = self.hand.cards
        return tuple(Hit(cards[i], i, cards[i].number or number) for i, number in self._ordered())

    def laid(self) -> LaidGroup:
        hits = self.hits()
        return LaidGroup(
            self.shape.group,
            cards=tuple(hit.card for hit in hits),
            positions=tuple(hit.position for hit in hits),
            numbers=tuple(hit.number for hit in hits),
            colour=self.shape.colour,
        )

    def _ordered(self) -> list[tuple[int, int | None]]:
        if not self.shape.is_run:
            return sorted(
                self.seats, key=lambda seat: (self.hand.cards[seat[0]].number or NUMBERS.stop, seat[0])
            )
        rising = sorted(self.seats, key=lambda seat: seat[1] or 0)
        below = [] if self.own else [seat for seat in rising if (seat[1] or 0) < self.shape.numbers.start]
        return [*rising[len(below) :], *reversed(below)]


def make_piles(hand: WeighedCards, targets: Sequence[Target], spread: Placement) -> list[Pile]:
    """Return the pile of cards that goes to each target."""
    fits = list(map(hand.to_fill, targets, spread.shapes, spread.spans))
    safe = 0
    for fit in fits:
        safe |= 0 if fit.is_run else fit.cards
    own = sum(target.own for target in targets)
    rows = place_cards(fits, spread.played, own, prefer=spread.played & ~safe)
    wilds = [i for i, card in enumerate(hand.cards) if card == WILD]
    unplaced = spread.played - sum(1 << seat for row in rows for seat in row if seat is not None)
    piles = []
    for target, shape, fit, row in zip(targets, spread.shapes, fits, rows, strict=True):
        numbers = [n for n in fit.shape.place_numbers if target.own or n not in shape.numbers]
        places = zip(row, numbers, strict=False)
        seats = [(wilds.pop(0) if seat is None else seat, number) for seat, number in places]
        if not fit.is_run:
            seats += [(position(card), None) for card in bits(unplaced & fit.cards)]
            unplaced &= ~fit.cards
        piles.append(Pile(hand, shape, target.own, seats))
    # A spare Wild on a run would open new numbers to the other players, so other groups come first.
    for pile in sorted(piles, key=lambda pile: pile.shape.is_run):
        while wilds and pile.take_wild(wilds[0]):
            del wilds[0]
    return piles


@dataclass(frozen=True)
class LayStep:
    #: In the phase's order. Cards that would be hit on one's own groups are laid with them.
    groups: tuple[LaidGroup, ...]


@dataclass(frozen=True)
class HitStep:
    #: The group's place in the table that was given.
    table_index: int
    #: In an order in which they can be played.
    hits: tuple[Hit, ...]


@dataclass(frozen=True)
class DiscardStep:
    card: Card
    position: int


Step = LayStep | HitStep | DiscardStep


@dataclass(frozen=True)
class Plan:
    """A whole turn after the draw, as steps to play in order."""

    steps: tuple[Step, ...]
    #: The cards that stay in the hand.
    left: tuple[Card, ...]
    points_left: int
    #: The lay-down takes every card, and the rules ask for a discard to go out.
    floats: bool = False
    #: False if the search reached its limit: the steps are legal, but better ones may exist.
    exact: bool = True

    @property
    def can_go_out(self) -> bool:
        return not self.left and not self.floats


def plan_turn(phase: Phase | None, cards: Sequence[Card], table: Sequence[TableGroup], rules: Rules) -> Plan:
    """Return the lay-down, hits and discard that go out, or else leave the fewest points.

    `cards` includes the card just drawn. `phase` is None for a player whose phase is down. A card is hit on a
    colour group only if both colours are known.

    Raises `Refused` for no cards, more than 30, one that is only `low` or `high`, or too large a table.

    >>> plan = plan_turn(CLASSIC.phase(6), parse_cards("2 3 5 6 7 8 9 10 W W 12"), [], CLASSIC)
    >>> plan.can_go_out, plan.points_left
    (True, 0)
    """
    require_hand(cards)
    require_table_size(len(table))
    hand, budget = WeighedCards(cards, rules), Budget()
    usable = [i for i, group in enumerate(table) if not group.problems]
    others = [Target(table[i].shapes, own=False) for i in usable]
    targets = [*_own_targets(phase), *others]
    # Laying the whole hand would leave nothing for the discard.
    stuck = phase and phase.size == len(cards) and rules.must_discard and not rules.floating
    placement = None if stuck else _search(phase, TurnSearch(hand, budget), targets)
    piles = make_piles(hand, targets, placement) if placement else []
    if rules.must_discard and sum(len(pile.seats) for pile in piles) == len(cards):
        any(pile.take_back() for pile in reversed(piles))
    steps: list[Step] = [
        HitStep(index, pile.hits())
        for index, pile in zip(usable, (pile for pile in piles if not pile.own), strict=False)
        if pile.seats
    ]
    if laid := tuple(pile.laid() for pile in piles if pile.own):
        steps.insert(0, LayStep(laid))
    return _finish(steps, piles, cards, rules, exact=budget.sufficed)


def phases_made(cards: Sequence[Card], rules: Rules, besides: Phase | None = None) -> tuple[Phase, ...]:
    """Return the phases of these rules of which exactly these cards are a lay-down, however grouped.

    Raises `Refused` for more than 30 cards, or one that is only `low` or `high`.

    >>> [phase.number for phase in phases_made(parse_cards("1 2 3 4 5 6 7 8"), CLASSIC)]
    [4, 5]
    """
    if not cards:
        return ()
    require_hand(cards)
    hand = WeighedCards(cards, rules, discards=False)
    if hand.skip_weights or check_copies(cards, rules):
        return ()
    return tuple(
        phase
        for phase in rules.phases
        if not (besides and phase.groups == besides.groups) and _makes(phase, hand, rules)
    )


def _makes(phase: Phase, hand: WeighedCards, rules: Rules) -> bool:
    room = sum(len(NUMBERS) if group.kind.is_run else MAX_CARDS for group in phase.groups)
    if not phase.size <= len(hand.cards) <= room:
        return False
    budget = Budget(STEPS // len(rules.phases))
    if _search(phase, TurnSearch(hand, budget, limit=1), _own_targets(phase)):
        return True
    # The meld's own judge has no limit, but is slower on nearly every hand.
    return not budget.sufficed and check_meld(phase, [hand.cards], rules).legal


def _own_targets(phase: Phase | None) -> list[Target]:
    return [Target(shapes_of(group), own=True) for group in phase.groups] if phase else []


def _search(phase: Phase | None, search: TurnSearch, targets: Sequence[Target]) -> Placement | None:
    if not phase:
        return search.run(targets, ())
    hand = search.hand
    nearest = NearestSearch(phase, hand, search.budget, natural_each=hand.natural_each)
    layout = nearest.within(hand.naturals, hand.wilds, 0)
    return search.run(targets, [fit.shape for fit in layout.fits]) if layout else None


def _finish(
    steps: list[Step], piles: Sequence[Pile], cards: Sequence[Card], rules: Rules, exact: bool
) -> Plan:
    played = {position for pile in piles for position, _ in pile.seats}
    kept = [i for i in range(len(cards)) if i not in played]
    floats = rules.must_discard and not kept
    if kept:
        # Among equal costs a Wild stays: it is the better card to hold, and the worse one to give away.
        discard = max(kept, key=lambda i: (rules.values.of(cards[i]), cards[i] != WILD, i))
        kept.remove(discard)
        steps.append(DiscardStep(cards[discard], discard))
    left = tuple(cards[i] for i in kept)
    return Plan(tuple(steps), left, rules.values.total(left), floats, exact)
