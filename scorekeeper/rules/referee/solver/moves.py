"""A turn as the search sees it: what it is given, its partial states, and the moves between them.

A group that is not a run takes every card of its kind, so those cards are safe. Any other card is needy: it
is lost unless it gets a place in a run, or one of the player's own groups is shaped to suit it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import add
from typing import NamedTuple

from ...cards import MAX_CARDS, NUMBERS, SKIP, WILD, Card, natural
from ...ruleset import Rules
from .matching import Matching
from .run_ends import NO_ENDS, TRACKS, Ends, Stretch, ends_of, nearest_end, stretched
from .shapes import CardPool, Fit, Shape, bits, distinct_fits


class Target(NamedTuple):
    """A group that can take cards this turn."""

    #: What it may be. One's own groups and all-Wild ones have a choice.
    shapes: tuple[Shape, ...]
    #: One's own group, still to be laid; otherwise it is on the table.
    own: bool


class Placement(NamedTuple):
    """Where the cards go. Which card takes which place follows from it."""

    loss: int
    #: For each target, its shape before any hit.
    shapes: tuple[Shape, ...]
    #: For each target that is a run, the numbers it ends up covering.
    spans: tuple[range, ...]
    #: The natural cards that may be played.
    played: int


class WeighedCards(CardPool):
    """The cards in a player's hand, with what it costs to be left with each."""

    def __init__(self, cards: Sequence[Card], rules: Rules, *, discards: bool = True) -> None:
        super().__init__(cards)
        self.discards, self.natural_each = discards, rules.natural_per_group
        self.wilds = cards.count(WILD)

        def weight(card: Card) -> int:
            # Points come first; among equal points, fewer cards.
            return rules.values.of(card) * (MAX_CARDS + 1) + 1

        self.weights = [0, *(weight(natural(number)) for number in NUMBERS)]
        self.numbers = {1 << i: card.number or 0 for i, card in enumerate(cards)}
        self.wild_weight = weight(WILD)
        self.skip_weights = [weight(SKIP)] * cards.count(SKIP)

    def weigh(self, cards: int) -> list[int]:
        return [self.weights[self.numbers[card]] for card in bits(cards)]

    def loss(self, weights: Iterable[int]) -> int:
        """Return the cost of keeping cards of these weights and every Skip, less the best discard."""
        kept = [*weights, *self.skip_weights]
        return sum(kept) - (max(kept) if kept and self.discards else 0)

    def to_fill(self, target: Target, shape: Shape, span: range) -> Fit:
        """Return the places that the hand must fill for the target to have this shape and cover `span`."""
        fit = self.fit(shape._replace(numbers=span))
        if target.own:
            return fit
        places = zip(span, fit.places, strict=False)
        return fit._replace(places=tuple(cards for number, cards in places if number not in shape.numbers))


class ShapeChoice(NamedTuple):
    """One shape that a target could take."""

    fit: Fit
    ends: Ends


class PartialTurn(NamedTuple):
    """A node of the search for the best turn. Sets of cards are bit masks."""

    places: Matching
    #: One's own groups, each matched with a natural card.
    anchors: Matching
    ends: Ends
    needy: int
    lost: int
    #: The lost cards and their rivals. A further place for one of these would undo the loss.
    barred: int
    safe: int
    #: The targets that have no shape yet.
    waiting: tuple[int, ...]
    shaped: tuple[tuple[int, Shape], ...]
    stretches: tuple[Stretch, ...]

    @property
    def unplaced(self) -> int:
        """The needy cards that have no place yet."""
        return self.needy & self.places.free


class Moves:
    def __init__(self, hand: WeighedCards, targets: Sequence[Target]) -> None:
        self.hand, self.targets = hand, targets
        first: dict[Target, int] = {}
        #: For each target, the first that is just like it.
        self.twin = [first.setdefault(target, i) for i, target in enumerate(targets)]
        self.choices = {i: [self.choice(i, shape) for shape in targets[i].shapes] for i in first.values()}
        self.fits = cache(self._allowed_fits)
        self._approaches = cache(self._lead_to)
        #: For each step of each track, the cards that fit there.
        self.steps = [
            [0, *(hand.by_number[track.turn(step)] & suited for step in NUMBERS)]
            for track in TRACKS
            for suited in [hand.by_colour[track.colour] if track.colour else hand.naturals]
        ]

    def choice(self, target: int, shape: Shape) -> ShapeChoice:
        return ShapeChoice(self.hand.to_fill(self.targets[target], shape, shape.numbers), ends_of(shape))

    def _allowed_fits(self, twin: int, barred: int) -> list[Fit]:
        return distinct_fits(
            (c.fit for c in self.choices[twin] if not c.fit.cards & barred), self.hand.naturals
        )

    def is_laid(self, at: PartialTurn) -> bool:
        return not at.waiting or not self.targets[at.waiting[0]].own

    def start(self) -> PartialTurn:
        cards = self.hand.naturals
        waiting = tuple(range(len(self.targets)))
        at = PartialTurn(Matching(cards), Matching(cards), NO_ENDS, cards, 0, 0, 0, waiting, (), ())
        for target in waiting:
            if len(choices := self.choices[self.twin[target]]) == 1:
                at = self.shape(at, target, choices[0])
        return at

    def shape(self, at: PartialTurn, target: int, choice: ShapeChoice) -> PartialTurn:
        fit = choice.fit
        safe = at.safe if fit.is_run else at.safe | fit.cards
        needy = at.needy & ~safe
        places = at.places.adding(())
        places.give_way(at.needy & safe, needy)
        return PartialTurn(
            places.adding(fit.places, needy),
            at.anchors.adding([fit.cards]) if self.targets[target].own else at.anchors,
            tuple(map(add, at.ends, choice.ends)),
            needy,
            at.lost,
            at.barred,
            safe,
            tuple(other for other in at.waiting if other != target),
            (*at.shaped, (target, fit.shape)),
            at.stretches,
        )

    def for_card(self, at: PartialTurn, card: int) -> Iterator[PartialTurn]:
        """Yield every way to make room for an unplaced card, and last the turn in which it is kept."""
        number, rivals = self.hand.numbers[card], self._rivals(at, card)
        for track in range(len(TRACKS)):
            yield from self._stretch_to(at, track, number, rivals)
        for twin, target in {self.twin[target]: target for target in at.waiting}.items():
            if self.choices[twin][0].fit.is_run and not self.targets[target].own:
                yield from self._place_run(at, target, number, rivals)
                continue
            for choice in self.choices[twin]:
                if choice.fit.cards & rivals and not choice.fit.cards & at.barred:
                    yield self.shape(at, target, choice)
        given_up = rivals & at.places.free
        yield at._replace(needy=at.needy & ~given_up, lost=at.lost | given_up, barred=at.barred | rivals)

    def to_finish(self, at: PartialTurn) -> Iterator[PartialTurn]:
        """Yield each way to lay the next group, for when no card is left to place."""
        target = at.waiting[0]
        for fit in self.fits(self.twin[target], at.barred):
            yield self.shape(at, target, ShapeChoice(fit, NO_ENDS))

    def spread(self, at: PartialTurn, loss: int) -> Placement:
        shaped = dict(at.shaped)
        shapes = tuple(shaped.get(i, target.shapes[0]) for i, target in enumerate(self.targets))
        spans = [shape.numbers for shape in shapes]
        for index, start, stop in at.stretches:
            track = TRACKS[index]
            run = next(
                i for i, s in enumerate(shapes) if track.carries(s) and track.end_of(spans[i]) == start
            )
            spans[run] = track.stretch(spans[run], stop)
        return Placement(loss, shapes, tuple(spans), self.hand.naturals)

    def _stretch_to(self, at: PartialTurn, track: int, number: int, rivals: int) -> Iterator[PartialTurn]:
        step = TRACKS[track].turn(number)
        # A run of the same track that stops further back would fill the same places and more.
        if self.steps[track][step] & rivals and (start := nearest_end(at.ends[track], step)):
            places, stretch = self.steps[track][start + 1 : step + 1], Stretch(track, start, step)
            if not sum(places) & at.barred:
                yield at._replace(
                    places=at.places.adding(places, at.needy),
                    ends=stretched(at.ends, stretch),
                    stretches=(*at.stretches, stretch),
                )

    def _place_run(self, at: PartialTurn, target: int, number: int, rivals: int) -> Iterator[PartialTurn]:
        """Settle what an all-Wild run on the table stands for, if it is then the nearest to the card."""
        for choice, track, step, stop in self._approaches(self.twin[target], number, rivals):
            if stop > nearest_end(at.ends[track], step):
                yield from self._stretch_to(self.shape(at, target, choice), track, number, rivals)

    def _lead_to(self, twin: int, number: int, rivals: int) -> list[tuple[ShapeChoice, int, int, int]]:
        """Return each run that could be extended to the card, with its track, the card's step and its own."""
        return [
            (choice, track, step, stop)
            for choice in self.choices[twin]
            for track, end in enumerate(choice.ends)
            if end and self.steps[track][step := TRACKS[track].turn(number)] & rivals
            # Where only a Wild could follow, the run does as well to stand one step further on.
            if (stop := nearest_end(end, step)) and self.steps[track][stop + 1]
        ]

    def _rivals(self, at: PartialTurn, card: int) -> int:
        """Return the card, its copies, and the needy cards whose place it could take if they moved."""
        places, cards = at.places, self.hand.cards
        peers = at.needy & self.hand.by_number[self.hand.numbers[card]]
        own = cards[card.bit_length() - 1]
        rivals, before = sum(peer for peer in bits(peers) if cards[peer.bit_length() - 1] == own), 0
        while rivals != before:
            before = rivals
            for peer in bits(peers & ~places.free & ~rivals):
                if places.places[places.holder[peer]] & rivals:
                    rivals |= peer
        return rivals
