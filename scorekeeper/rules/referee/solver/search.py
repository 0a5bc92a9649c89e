"""Finds the turn that loses least, by branch and bound.

Where only runs take cards and there are more cards than places, every run ends up from 1 to 12. That is
solved apart, since a natural card may do well to leave its place to a Wild.
"""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from itertools import product

from ...cards import NUMBERS
from .budget import Budget, OutOfBudget
from .lower_bound import LowerBound
from .matching import Matching
from .moves import Moves, PartialTurn, Placement, Target, WeighedCards
from .shapes import Shape, bits


def runs_may_fill_up(hand: WeighedCards, targets: Sequence[Target]) -> bool:
    """Return whether all targets are runs, with fewer free places than the hand has cards to play."""
    shapes = [target.shapes[0] for target in targets]
    laid = sum(len(shape.numbers) for shape, target in zip(shapes, targets, strict=True) if not target.own)
    room = len(NUMBERS) * len(targets) - laid
    return hand.wilds > 0 and all(s.is_run for s in shapes) and room < hand.wilds + hand.naturals.bit_count()


def fix_shapes(target: Target) -> list[Target]:
    """Return one target for each variant of this one that has different free places as a run of 1 to 12."""
    if not target.own:
        return [Target((shape,), own=False) for shape in target.shapes]
    colours = dict.fromkeys(shape.colour for shape in target.shapes)
    return [Target(tuple(s for s in target.shapes if s.colour is colour), own=True) for colour in colours]


def fill_runs(hand: WeighedCards, targets: Sequence[Target], budget: Budget) -> list[Placement] | None:
    """Return the best ways to fill targets from `fix_shapes`, or None if there is room for every Wild."""
    shapes = tuple(target.shapes[0] for target in targets)
    rows = [
        hand.to_fill(target, shape, NUMBERS).places for target, shape in zip(targets, shapes, strict=True)
    ]
    places = [place for row in rows for place in row]
    budget.spend(len(targets) + len(places))
    if Matching(hand.naturals).adding(places).holes >= hand.wilds:
        return None
    # One's own groups come first. Each list holds places of which one must keep a natural card.
    own = sum(target.own for target in targets) * len(NUMBERS)
    width = len(NUMBERS) if hand.natural_each or not own else own
    choices = [[i for i in range(start, start + width) if places[i]] for start in range(0, own, width)]
    placements = []
    for anchors in product(*choices):
        budget.spend(len(places) // 2)
        matching = Matching(hand.naturals).adding(places[i] for i in anchors)
        if not matching.holes:
            matching = matching.adding(place for i, place in enumerate(places) if i not in anchors)
            placements.append(_make_room(hand, shapes, matching, len(anchors)))
    return placements


def _make_room(hand: WeighedCards, shapes: tuple[Shape, ...], matching: Matching, anchors: int) -> Placement:
    """Take back as many of the cheapest cards as it pays to replace with Wilds."""
    surplus = hand.wilds - matching.holes
    loose = sum(card for card, place in matching.holder.items() if place >= anchors)
    cheapest = sorted(bits(loose), key=hand.weigh)[:surplus]
    options = []
    for count in range(len(cheapest) + 1):
        kept = matching.free + sum(cheapest[:count])
        options.append((hand.loss([*hand.weigh(kept), *[hand.wild_weight] * (surplus - count)]), kept))
    loss, kept = min(options)
    return Placement(loss, shapes, (NUMBERS,) * len(shapes), hand.naturals & ~kept)


class TurnSearch:
    """Finds the best turn that loses less than `limit`. The player's own targets must come first."""

    def __init__(self, hand: WeighedCards, budget: Budget, limit: float = float("inf")) -> None:
        self.hand, self.budget, self.limit = hand, budget, limit
        self.best: Placement | None = None

    def run(self, targets: Sequence[Target], lay_down: Sequence[Shape]) -> Placement | None:
        """Return the best placement. `lay_down` is any legal one, to fall back on if the budget runs out."""
        with suppress(OutOfBudget):
            shapes = [*lay_down, *(target.shapes[0] for target in targets[len(lay_down) :])]
            fixed = [Target((shape,), target.own) for shape, target in zip(shapes, targets, strict=True)]
            plain = Moves(self.hand, fixed)
            may_fill_up = runs_may_fill_up(self.hand, targets)
            self.offer(plain, plain.start(), self.hand.wilds if may_fill_up else 0)
            if may_fill_up:
                for variant in product(*map(fix_shapes, targets)):
                    self._search_full_runs(variant)
            else:
                _Tree(self, targets).explore()
        return self.best

    def offer(self, moves: Moves, at: PartialTurn, wilds_at_risk: int = 0) -> None:
        """Keep this turn if it is legal and the best so far."""
        kept = self.hand.weigh(at.places.free & ~at.safe)
        loss = self.hand.loss([*kept, *[self.hand.wild_weight] * (wilds_at_risk - at.places.holes)])
        has_natural = at.anchors.holder or not at.anchors.places
        if loss < self.limit and has_natural:
            self.best, self.limit = moves.spread(at, loss), loss

    def _search_full_runs(self, targets: Sequence[Target]) -> None:
        placements = fill_runs(self.hand, targets, self.budget)
        if placements is None:
            _Tree(self, targets).explore()
        for placement in placements or ():
            if placement.loss < self.limit:
                self.best, self.limit = placement, placement.loss


class _Tree:
    def __init__(self, search: TurnSearch, targets: Sequence[Target]) -> None:
        self.search, self.hand = search, search.hand
        self.moves = Moves(search.hand, targets)
        self.bound = LowerBound(self.moves)
        self.seen: set[Hashable] = set()
        search.budget.spend(5 * sum(map(len, self.moves.choices.values())))

    def explore(self) -> None:
        start = self.moves.start()
        if bound := self.bound.of(start):
            self._visit(start, bound[0])

    def _visit(self, at: PartialTurn, least: int) -> None:
        if laid := self.moves.is_laid(at):
            self.search.offer(self.moves, at)
        if least >= self.search.limit or (laid and not at.unplaced):
            return
        children = []
        for child in self._next(at):
            self.search.budget.spend(10 + len(child.waiting) // 4)
            if (key := self._key(child)) not in self.seen:
                self.seen.add(key)
                if bound := self.bound.of(child):
                    estimate = bound[0], -bound[1], child.unplaced.bit_count()
                    children.append((estimate, child))
        for estimate, child in sorted(children, key=lambda pair: pair[0]):
            if max(least, estimate[0]) < self.search.limit:
                self._visit(child, max(least, estimate[0]))

    def _next(self, at: PartialTurn) -> Iterable[PartialTurn]:
        if not at.unplaced:
            return self.moves.to_finish(at)
        return self.moves.for_card(at, self._pick(at))

    def _pick(self, at: PartialTurn) -> int:
        return max(
            bits(self.bound.hardest(at)), key=lambda card: (self.hand.weigh(card), self.hand.numbers[card])
        )

    def _key(self, at: PartialTurn) -> Hashable:
        """Return all that the rest of the turn depends on, to skip one that was reached in another order."""
        anchors = tuple(sorted(at.anchors.places)) if self.hand.natural_each else bool(at.anchors.holder)
        waiting = tuple(sorted(self.moves.twin[target] for target in at.waiting))
        return at.ends, at.lost, at.barred, at.safe, waiting, anchors, tuple(sorted(at.places.places))
