"""Which cards would help a hand, and which card it can best do without."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...cards import NUMBERS, WILD, Card, Colour, natural
from ...deck import DECK_SIZE, copies, ways_to_name
from ...phases import Phase
from ...ruleset import Rules
from .budget import Budget
from .missing import NearestSearch
from .shapes import CardPool

#: Each card that can help, without its colour.
_PLAIN = {card.number: card for card in (*map(natural, NUMBERS), WILD)}


@dataclass(frozen=True)
class Draws:
    """The cards that would lower `missing`."""

    helpful: tuple[Card, ...] = ()
    #: How many of them are neither in the hand nor on the table.
    unseen: int = 0
    #: That the next card drawn unseen is one of them.
    chance: float = 0.0


@dataclass(frozen=True)
class Discard:
    card: Card
    position: int
    #: What would help the cards that remain.
    draws: Draws = Draws()


class LookAhead:
    """Looks one card ahead for a hand that lacks its phase."""

    def __init__(self, phase: Phase, cards: Sequence[Card], table: Sequence[Card], rules: Rules) -> None:
        self.cards, self.rules = cards, rules
        colours = list(Colour) if phase.needs_colour else [None]
        drawable = [natural(number, colour) for number in NUMBERS for colour in colours]
        #: The pool holds one of each card that could be drawn, after those of the hand.
        self.drawn = {card: 1 << i for i, card in enumerate(drawable, len(cards))} | {WILD: 0}
        pool = CardPool([*cards, *drawable])
        self.nearest = NearestSearch(phase, pool, Budget(), natural_each=rules.natural_per_group)
        self.naturals, self.wilds = pool.naturals & (1 << len(cards)) - 1, cards.count(WILD)
        seen = Counter(name for card in (*cards, *table) for name in ways_to_name(card))
        #: The copies that are neither in the hand nor on the table.
        self.left = {
            card: max(0, copies(card, rules.decks) - seen[card]) for card in (*self.drawn, *_PLAIN.values())
        }
        self.hidden = DECK_SIZE * rules.decks - len(cards) - len(table)
        #: For each card drawn, the cards in hand that a layout found with it relied on.
        self.relied: dict[Card, list[int]] = {}
        self.layout = self.nearest.best(self.naturals, self.wilds)
        self.helpful = [
            card for card in self.drawn if self._helps(card, self.naturals, self.wilds, self.layout.missing)
        ]

    def draws(self) -> Draws:
        return self._count(self.helpful)

    def best_discard(self) -> Discard:
        """Return the discard that stays nearest to the phase, then leaves most draws, then costs most."""
        last = {card: i for i, card in enumerate(self.cards)}
        order = sorted(last.values(), key=lambda i: (-self.rules.values.of(self.cards[i]), -i))
        missing, candidates = self.layout.missing, self.helpful
        if harmless := [i for i in order if self._can_spare(i)]:
            order = harmless
        else:
            missing, candidates = missing + 1, list(self.drawn)
            self.relied.clear()
        best: Discard | None = None
        for i in order:
            draws = self._after_discard(i, missing, candidates, best.draws.unseen if best else -1)
            if draws:
                best = Discard(self.cards[i], i, draws)
        assert best, "the first card tried has nothing to beat"
        return best

    def _without(self, i: int) -> tuple[int, int]:
        return self.naturals & ~(1 << i), self.wilds - (self.cards[i] == WILD)

    def _can_spare(self, i: int) -> bool:
        if self.cards[i] != WILD and not self.layout.used >> i & 1:
            return True
        return bool(self.nearest.within(*self._without(i), self.layout.missing))

    def _after_discard(self, i: int, missing: int, candidates: Sequence[Card], beat: int) -> Draws | None:
        """Return the helpful draws once card `i` is gone, or None unless more than `beat` are unseen."""
        helpful, most = [], sum(self.left[card] for card in candidates)
        for card in candidates:
            if most <= beat:
                return None
            if self._helps(card, *self._without(i), missing):
                helpful.append(card)
            else:
                most -= self.left[card]
        draws = self._count(helpful)
        return draws if draws.unseen > beat else None

    def _helps(self, card: Card, naturals: int, wilds: int, missing: int) -> bool:
        relied = self.relied.setdefault(card, []) if wilds == self.wilds else []
        if any(not used & ~naturals for used in relied):
            return True
        if card.natural:
            layout = self.nearest.within_using(self.drawn[card], naturals, wilds, missing - 1)
        else:
            layout = self.nearest.within(naturals, wilds + 1, missing - 1)
        if layout:
            relied.append(layout.used & self.naturals)
        return bool(layout)

    def _count(self, helpful: Sequence[Card]) -> Draws:
        unseen = self._unseen(helpful)
        return Draws(tuple(helpful), unseen, unseen / max(self.hidden, unseen, 1))

    def _unseen(self, cards: Sequence[Card]) -> int:
        # A 7 seen without its colour still leaves one 7 fewer among the four colours.
        by_number = dict.fromkeys(_PLAIN, 0)
        for card in cards:
            by_number[card.number] += self.left[card]
        return sum(min(count, self.left[_PLAIN[number]]) for number, count in by_number.items() if count)
